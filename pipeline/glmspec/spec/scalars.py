"""Single values. YAML leaves each as text, and its key says what the text means."""

from __future__ import annotations

import datetime
import math
import numbers
import os
import re
import unicodedata
from collections.abc import Collection, Mapping

from glmspec.names import listing, suggestion
from glmspec.spec.text import masked

NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
CURLY_QUOTES = "“”„‘’‚«»"
SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
LONGEST_SHOWN = 80


class Unquoted(str):
    """Text that stood in the YAML without quotes. It is empty where nothing follows the colon."""


class Refusal(ValueError):
    """A value that its key can't take. Pydantic gathers these, and adds where each one stands."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(cause)
        self.cause, self.fix = cause, fix


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, Unquoted) and not value)


def shown(text: str) -> str:
    """Quoted for a message, on one line of bearable length."""
    line = "".join(letter if letter.isprintable() else " " for letter in masked(text)[: LONGEST_SHOWN + 1])
    return f'"{line[:LONGEST_SHOWN]}…"' if len(line) > LONGEST_SHOWN else f'"{line}"'


def verbatim(value: object) -> str:
    """The value as text, with any spaces around it."""
    if is_blank(value):
        raise Refusal(
            "The value is missing.",
            'Write one after the colon and a space, or delete the key. A value that starts with # needs quotes: "#1".',
        )
    if isinstance(value, str):
        return str(value)
    if isinstance(value, list):
        raise Refusal(
            "One value is expected here, but this is a list.",
            "Give just one. If the square brackets belong to the text, put the whole text in quotes.",
        )
    if isinstance(value, dict):
        raise Refusal(
            "One value is expected here, but this is a group of keys.",
            "Check the indentation of the lines below. Text that holds a colon, a ? or braces needs quotes around it.",
        )
    return _python_text(value)


def _python_text(value: object) -> str:
    if getattr(value, "ndim", None) == 0 and hasattr(value, "item"):
        value = value.item()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, int) and value.bit_length() > 1024:
        raise Refusal("This number is too large.", "Give a smaller one.")
    if isinstance(value, numbers.Number | datetime.date):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    raise Refusal(
        f"A spec can't hold a {type(value).__name__}.",
        'Use text, numbers, lists and dicts. A DataFrame goes beside the spec: run(spec, data={"name": frame}).',
    )


def trimmed(value: object) -> str:
    """Text that may be empty, if it is written as ""."""
    result = unicodedata.normalize("NFC", verbatim(value)).strip()
    # A word processor turns the quotes around a value into curly ones, which YAML takes for part of it.
    if isinstance(value, Unquoted) and len(result) > 1 and result[0] in CURLY_QUOTES and result[-1] in CURLY_QUOTES:
        inner = result[1:-1]
        if not any(quote in inner for quote in CURLY_QUOTES):
            return inner
    return result


def text(value: object) -> str:
    result = trimmed(value)
    if not result:
        raise Refusal("The value is empty.", "Write one, or delete the key.")
    return result


def prose(value: object) -> str | None:
    return None if is_blank(value) else trimmed(value) or None


def path(value: object) -> str:
    # The file system, not we, decides whether two Unicode spellings are one name.
    typed = verbatim(value).strip()
    if text(value) != unicodedata.normalize("NFC", typed):
        typed = typed[1:-1]
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in typed):
        raise Refusal(
            "This path holds a line break or another invisible character: in double quotes, a backslash makes one.",
            "Write the path with forward slashes, as in data/new.csv. They work on Windows too.",
        )
    if re.match(r"[\w+]{2,}://", typed):
        raise Refusal(
            "This is an address, not the path of a file.",
            "For a database, give the source `database:` and `query:`. A file on the web must be downloaded first.",
        )
    return typed.replace("\\", "/")


def word(
    value: object,
    kind: str,
    words: Collection[str],
    aliases: Mapping[str, str],
    advice: Mapping[str, str] | None = None,
) -> str:
    """`aliases` are other names of the words. `advice` is for what people try that is none of them."""
    typed = text(value)
    by_letters = {_letters(known): known for known in words} | {_letters(alias): to for alias, to in aliases.items()}
    if _letters(typed) in by_letters:
        return by_letters[_letters(typed)]
    fix = suggestion(typed, words)
    if advice and _letters(typed) in advice:
        fix = advice[_letters(typed)]
    elif fix.startswith("Did"):
        fix += f" The choices are: {listing(words)}."
    raise Refusal(f"There is no {kind} {shown(typed)}.", fix)


def _letters(typed: str) -> str:
    """`Negative Binomial` and `cross-validation` are spelt well enough."""
    return re.sub(r"[\s_.-]", "", typed.casefold())


def switch(value: object) -> bool:
    typed = text(value)
    if typed.casefold() not in SWITCH_WORDS:
        raise Refusal(f"{shown(typed)} is neither true nor false.", "Write true or false.")
    return SWITCH_WORDS[typed.casefold()]


def number(value: object, above: float = -math.inf, below: float = math.inf) -> float:
    typed = text(value).replace("−", "-")
    percent = typed.removesuffix("%").strip()
    if below == 1 and NUMBER.fullmatch(percent) and (percent != typed or float(percent) > 1) and float(percent) < 100:
        raise Refusal(f"A share between 0 and 1 is expected, not {shown(typed)}.", f"Write {float(percent) / 100:g}.")
    if not NUMBER.fullmatch(typed) or not math.isfinite(float(typed)):
        raise Refusal(f"{shown(typed)} is not a number.", "Write it in digits, with a point for decimals: 1500 or 0.5.")
    if not above < float(typed) < below:
        wanted = f"above {above:g}" + (f" and below {below:g}" if below < math.inf else "")
        raise Refusal(f"{shown(typed)} is out of range.", f"Give a number {wanted}.")
    return float(typed)


def whole_number(value: object, least: int, otherwise: str = "") -> int:
    typed = text(value)
    if re.fullmatch(r"[+-]?[0-9]{1,40}", typed):
        result = int(typed)
    # 1.000 is a thousand to some people and one to others.
    elif NUMBER.fullmatch(typed) and float(typed).is_integer() and not typed.endswith(".000"):
        result = int(float(typed))
    else:
        result = least - 1
    if result < least:
        raise Refusal(
            f"{shown(typed)} won't do here.", f"Give a whole number of {least} or more, in digits{otherwise}."
        )
    return result
