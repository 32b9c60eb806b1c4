"""Text as it is compared and shown, and numbers as people write them."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import cache

MARKS = (".", ",")
OTHER_MARK = {".": ",", ",": "."}

_UNSEEN = str.maketrans({"\ufeff": None, "\u200b": None, "\u200e": None, "\u200f": None, "\xa0": " ", "\u202f": " "})
_WIDE = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_CURRENCY_CODES = ("EUR", "USD", "GBP", "CHF")
_CURRENCY = f"(?:[$€£¥₹]|{'|'.join(_CURRENCY_CODES)})"
_MONEY = re.compile(rf"([-+]?){_CURRENCY} *(.+)|(.+?) *{_CURRENCY}")
# Accountants put a loss in brackets.
_LOSS = re.compile(rf"\((?={_CURRENCY}|.*{_CURRENCY}\))(.+)\)|{_CURRENCY} *\((.+)\)")
_PLAIN = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_NO_VALUE = re.compile(r"\W*|#.*|-?inf|nan|null|none|n[./]? ?[ad]\.?|k\. ?a\.|missing|unknown", re.IGNORECASE)
_HAS_DIGIT = re.compile(r"\d")


def narrow(text: str) -> str:
    """East Asian keyboards have wide twins of the Latin letters, digits and signs."""
    return text if text.isascii() else text.translate(_WIDE)


def clean(text: str) -> str:
    text = text if text.isascii() else unicodedata.normalize("NFC", text.translate(_UNSEEN))
    return text.replace("\0", "").strip().replace("\r\n", "\n")


def clean_name(text: str) -> str:
    """A heading that wraps in its cell is typed on one line."""
    return re.sub(r"\s*[\r\n\t]\s*", " ", clean(text))


def means_no_value(text: str) -> bool:
    """Such words stand in for a value, so they say nothing of what their column holds."""
    return bool(_NO_VALUE.fullmatch(text))


def quoted(text: str) -> str:
    return '"' + (text if len(text) <= 60 else text[:57] + "...") + '"'


def number_text(value: float) -> str:
    """15 digits are what a spreadsheet shows, and hide the rounding in 0.1 + 0.2."""
    return str(int(value)) if float(value).is_integer() and abs(value) < 1e16 else f"{value:.15g}"


def plain_number(text: str) -> float | None:
    """The value of a level or of a word in the spec: either decimal mark, and no thousands."""
    text = text.replace(",", ".").replace("−", "-")
    return value if _PLAIN.fullmatch(text) and math.isfinite(value := float(text)) else None


def number_pattern(mark: str, thousands: str | None) -> str:
    """Groups are of three digits; India's twos may come before the last."""
    group = re.escape(thousands) if thousands else f"[{OTHER_MARK[mark]} '’]"
    indian = "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if mark == "." else ""
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+{indian})"
    return f"[-+]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"


@cache
def _number(mark: str, thousands: str | None) -> re.Pattern[str]:
    return re.compile(number_pattern(mark, thousands))


def read_number(word: str, mark: str, thousands: str | None = None) -> float | None:
    if len(word) < 16 and word.isdecimal():
        return float(word)
    if len(word) > 400 or not _HAS_DIGIT.search(word) or (word[0].isalpha() and not word.startswith(_CURRENCY_CODES)):
        return None
    pattern = _number(mark, thousands)
    if not pattern.fullmatch(word):
        word = _bare(word)
        if not pattern.fullmatch(word):
            return None
    for sign in (OTHER_MARK[mark], " ", "'", "’", thousands or " "):
        word = word.replace(sign, "")
    value = float(word.replace(mark, "."))
    return value if math.isfinite(value) else None


def _bare(word: str) -> str:
    """Without what typography, a currency format or a spreadsheet's "keep as text" adds."""
    word = narrow(word).replace("−", "-").replace("–", "-").replace("\u2009", " ").removeprefix("'")
    if word.startswith('="') and word.endswith('"'):
        word = word[2:-1]
    if loss := _LOSS.fullmatch(word):
        word = "-" + (loss[1] or loss[2])
    money = _MONEY.fullmatch(word)
    return "".join(part or "" for part in money.groups()) if money else word


def mark_shown(word: str) -> str | None:
    """The decimal mark, if this is a number under only one of the two."""
    if "." not in word and "," not in word:
        return None
    possible = [mark for mark in MARKS if read_number(word, mark) is not None]
    return possible[0] if len(possible) == 1 else None


def marks_shown(words: Iterable[str]) -> set[str]:
    return {mark for mark in map(mark_shown, words) if mark}


def is_number(word: str) -> bool:
    return read_number(word, ".") is not None or read_number(word, ",") is not None
