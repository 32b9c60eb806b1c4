"""Deciding whether a column holds numbers, dates or words, and refusing where that would be a guess."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import islice
from typing import Literal

from glmspec.data.cells import missing_words
from glmspec.data.dates import reading_of
from glmspec.data.raw_column import RawColumn
from glmspec.data.spelling import (
    MARKS,
    is_number,
    means_no_value,
    plain_number,
    quoted,
    read_number,
)
from glmspec.data.total_words import is_named_in
from glmspec.errors import DataError

Kind = Literal["number", "category", "date"]

# Up to here, distinct values may be the codes of a category. More are measurements.
FEW_VALUES = 10
# Words in up to this share of the rows are strays, whatever they are.
STRAY_SHARE = 0.1

_BAND = re.compile(r"(?:[<>≤≥]=? ?)\d+|\d+ ?\+|\d+ ?(?:[-–]|to|bis) ?\d+|\d+ (?:or|and|und|oder) \w+")
_WITH_UNIT = re.compile(r"([-+−]?[\d.,][\d.,' ]*?) ?([^\d\s.,)−-][^\d]{0,11})")
_DRESSED = re.compile(r"[(<>≤≥~]? ?[-+−]?\d[\d.,' ]*[-)*]?|[-+]?[.,]\d+|\d+(?::\d\d){1,2}")
_LIMIT = re.compile(r"[<>≤≥]=? ?(?:[\d.,]*\d|LO[DQ])", re.IGNORECASE)
_FAILED_FORMULA = re.compile(r"#(?:N/A|NV|[A-Z]+(?:/0)?[!?])|NaN")
_NO_CODE = re.compile("nan|null|n/a|-?inf", re.IGNORECASE)


def declared_fix(name: str, entry: str) -> str:
    return f"write under `columns`: {name}: {{{entry}}}"


def kind_of(column: RawColumn) -> Kind:
    words, tally = column.words, column.tally
    if not words:
        return "date" if tally.has_dates else "number"
    numeric = {word for word in words if _is_numeric(word, column.source.thousands)}
    dated = {word for word in words if word not in numeric and reading_of(word)}
    if len(numeric) == len(words) and not tally.has_dates:
        return "number"
    stored = column.stored(most=1000)
    rows = words.total() + stored.total()
    others = [word for word in words if word not in numeric and word not in dated]
    rows_of = {kind: sum(words[word] for word in group) for kind, group in (("number", numeric), ("date", dated))}
    values: dict[str, set[object]] = {"number": set(map(_rough_value, numeric)), "date": set(dated)}
    for (value, is_date), count in stored.items():
        rows_of["date" if is_date else "number"] += count
        values["date" if is_date else "number"].add(value)
    distinct = {kind: len(found) for kind, found in values.items()}
    kind: Kind = "date" if rows_of["date"] > rows_of["number"] else "number"
    if rows_of[kind] >= (1 - STRAY_SHARE) * rows:
        return kind
    are_bands = distinct[kind] <= FEW_VALUES and not dated and all(map(_BAND.fullmatch, others))
    if are_bands:
        return "category"
    telling = [word for word in others if not means_no_value(word) and not _LIMIT.fullmatch(word)]
    if distinct[kind] > len(telling) or (distinct[kind] == len(telling) > 1 and 2 * rows_of[kind] > rows):
        return kind
    _refuse_disguised_numbers(column, others)
    return "category"


def _rough_value(word: str) -> object:
    """So that a value counts once, though some blocks hold it as a number and others as text."""
    return word if (value := plain_number(word)) is None else value


def _is_numeric(word: str, thousands: str | None) -> bool:
    return is_number(word) or (bool(thousands) and any(read_number(word, m, thousands) is not None for m in MARKS))


def common_unit(words: Collection[str]) -> str | None:
    """As in 12%, or 3.5 kg. Every value must have it: beside 900, the k of 1.2k is no unit."""
    found = [_WITH_UNIT.fullmatch(word) for word in words if word != "0"]
    units = {match[2] if match and is_number(match[1]) else None for match in found}
    return units.pop() if len(units) == 1 else None


def _refuse_disguised_numbers(column: RawColumn, others: list[str]) -> None:
    if len(column.words) <= FEW_VALUES or not others:
        return
    as_category = f"If the values are groups, {declared_fix(column.name, 'type: category')}."
    if unit := common_unit(column.words):
        fix = f"To read the numbers without it, {declared_fix(column.name, 'type: number')}. {as_category}"
        raise column.error(others[0], f'holds numbers with "{unit}" after them, such as {quoted(others[0])}.', fix)
    dressed = [word for word in others if _DRESSED.fullmatch(word) or _WITH_UNIT.fullmatch(word)]
    measured = [word for word in dressed if re.search(r"\d[.,]\d", word) or _DRESSED.fullmatch(word)]
    if len(measured) > FEW_VALUES and len(dressed) > len(others) / 2:
        cause = f"seems to hold numbers, but {quoted(measured[0])} can't be read as one."
        raise column.error(measured[0], cause, f"Leave only the number in each cell. {as_category}")


def refuse_false_levels(column: RawColumn, has_stored: bool) -> None:
    """#N/A is never a group, nor is NULL among numbered ones. Beside other words, NULL may be."""
    suspects = [word for word in column.words if _FAILED_FORMULA.fullmatch(word) or _NO_CODE.fullmatch(word)]
    others = column.words.keys() - suspects if suspects else ()
    are_numbered = (has_stored or bool(others)) and all(map(is_number, others))
    for word in suspects:
        if (are_numbered or _FAILED_FORMULA.fullmatch(word)) and not is_named_in(column.source, word):
            cause = f"holds {quoted(word)}, which programs write for a missing value or a failed formula."
            raise column.error(word, cause, f"{_missing_fix(column, word)} If it is a group, list it in `levels`.")


def _missing_fix(column: RawColumn, word: str) -> str:
    """With the column's other such words, which would else take a run each."""
    words = dict.fromkeys([*missing_words(column.source), word, *islice(filter(means_no_value, column.words), 9)])
    listed = ", ".join(map(quoted, words))
    return f"Correct the cell, or if it means that the value is unknown, add it to the source's `missing`: [{listed}]."


def stray(column: RawColumn, word: str, kind: str) -> DataError:
    fix = _missing_fix(column, word)
    if kind == "number" and _LIMIT.fullmatch(word):
        fix = (
            "If this is a limit of detection, put in the number that should stand for it. "
            "Treating it as missing would drop the extreme values, and bias the results."
        )
    fix += f" If the values are groups, {declared_fix(column.name, 'type: category')}."
    return column.error(word, f"holds {kind}s, but {quoted(word)} is not a {kind}.", fix)
