"""The words that label a total, or another summary of the rows above it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from glmspec.data.spelling import clean

if TYPE_CHECKING:
    from glmspec.spec import Source

_TOTAL = re.compile(
    r"(?:(?:grand|sub|row|column|col\.?) ?)?(?:totals?|sums?|totale|totaal|totalt|suma|somme|summa|[σ∑])"
    r"|(?:gesamt|zeilen|spalten|zwischen|rand)?summen?|gesamt|(?:gesamt|teil)?ergebnis|insgesamt|zusammen|итого|всего|合计|合計"
)
# Every word above has one of these parts, which are quick to search for in a whole file.
TOTAL_HINT = r"total|totaal|sum[as]?\b|s[ou]mm[ea]n?\b|gesamt|ergebnis|zusammen|σ|∑|итого|всего|合计|合計"
_MEAN = re.compile("mean|average|avg|mittelwert|durchschnitt")
_OTHER = re.compile(r"median|sd|std\.? ?dev\.?|standard deviation|min(?:imum)?|max(?:imum)?")


def label_of(text: str) -> str:
    """Total, "Total:" and "Total (n = 70)" are one label."""
    return re.sub(r"\s*(?:\(.*\))?[\s:.*]*$", "", clean(text)[:60].lower())


def is_total_label(text: str) -> bool:
    return bool(_TOTAL.fullmatch(label_of(text)))


def mentions_total(text: str) -> bool:
    """As in "North total"."""
    return bool(_TOTAL.search(text.lower())) and any(map(is_total_label, [text, *re.findall(r"\w+", text)]))


def is_mean_label(text: str) -> bool:
    return bool(_MEAN.fullmatch(label_of(text)))


def is_summary_label(text: str) -> bool:
    return any(pattern.fullmatch(label_of(text)) for pattern in (_TOTAL, _MEAN, _OTHER))


def is_named_in(source: Source, text: str) -> bool:
    """A label that the spec deals with is the user's own business."""
    listed = [word for one in source.columns.values() for word in (*(one.levels or ()), *one.recode)]
    word, condition = clean(text).lower(), (source.filter or "").lower()
    return word in map(str.lower, listed) or f'"{word}"' in condition or f"'{word}'" in condition
