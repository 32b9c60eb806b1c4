"""Which columns of a file are worth analysing, and how to describe them."""

from __future__ import annotations

import re

import numpy as np

from glmspec.data import ColumnSurvey
from glmspec.names import listing
from glmspec.rows.table import Array, is_missing

MOST_LEVELS = 20
# Below this, a perfect prediction may be chance.
FEWEST_TO_JUDGE = 20
IDENTIFIER_WORDS = {"id", "key", "uuid", "index", "zip", "postcode", "plz", "phone"}
IDENTIFIER_NAMES = {"no", "nr", "row", "rownames", "obs", "case", "subject", "patient", "participant", "respondent"}
# What questionnaires and instruments write where a value is missing.
MISSING_CODES = (-9999, -999, -99, -9, 999, 9999, 99999)


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def described(column: ColumnSurvey) -> str:
    if column.kind == "number" and column.distinct == 2:
        what = f"{column.low:.10g} or {column.high:.10g}"
    elif column.kind == "number" and column.distinct:
        what = f"{'whole ' * column.whole}numbers from {column.low:.10g} to {column.high:.10g}"
    elif column.kind == "category":
        what = listing(column.levels) if column.distinct <= MOST_LEVELS else "text"
    else:
        what = {"date": "dates", "number": "empty", None: "unreadable"}[column.kind]
    return what + (f"; {column.missing:,} missing" if column.missing else "")


def why_unusable(column: ColumnSurvey, rows: int) -> str | None:
    present = rows - column.missing
    if column.kind is None and present:
        return (column.problem or "it can't be read").rstrip(".")
    if column.distinct < 2:
        return "it has only one value" if present else "it is empty"
    if column.kind == "date":
        return "it holds dates (year() or month() under `derive` makes a number of them)"
    if _is_identifier(column, present):
        return "it looks like an identifier"
    if column.kind == "category" and (column.distinct > MOST_LEVELS or column.distinct > max(present / 2, 2)):
        return "it has too many different values, like names or free text"
    return None


def _is_identifier(column: ColumnSurvey, present: int) -> bool:
    words = words_of(column.name)
    if column.distinct == 2 or (column.kind == "number" and not column.whole):
        return False
    if words and (words[-1] in IDENTIFIER_WORDS or words[0] == "id" or "".join(words) in IDENTIFIER_NAMES):
        return True
    if column.kind != "number" or column.distinct < present or column.low is None or column.high is None:
        return False
    counts_rows = column.high - column.low + 1 == present and column.low in (0, 1) and present >= 10
    return counts_rows or words[-1:] in (["no"], ["nr"], ["number"], ["code"])


def missing_codes(values: Array) -> list[int]:
    """The usual codes, where one lies further from the other values than these spread."""
    is_code = np.isin(values, MISSING_CODES)
    others = values[~is_code & ~np.isnan(values)]
    if len(others) < FEWEST_TO_JUDGE / 2:
        return []
    low, high = others.min(), others.max()
    return [int(code) for code in np.unique(values[is_code]) if not low - (high - low) <= code <= high + (high - low)]


def gives_away(values: Array, response: Array) -> bool:
    """Whether a column only restates the response, as a birth weight does "low birth weight"."""
    known = ~is_missing(values) & ~is_missing(response)
    values, response = values[known], response[known]
    if len(values) < FEWEST_TO_JUDGE or np.ptp(response) == 0 or np.ptp(values) == 0:
        return False
    if len(np.unique(response)) == 2 and values.dtype.kind != "f":
        return not np.intersect1d(values[response == response[0]], values[response != response[0]]).size
    if len(np.unique(response)) == 2:
        first, second = values[response == response[0]], values[response != response[0]]
        return bool(first.max() < second.min() or second.max() < first.min())
    return values.dtype.kind == response.dtype.kind == "f" and bool(abs(np.corrcoef(values, response)[0, 1]) > 0.99999)
