"""Deciding whether a column holds numbers, dates or words, and refusing where that would be a guess."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Literal

from glmspec.data.cells import missing_words
from glmspec.data.dates import formatted_date, orders_shown, reading_of
from glmspec.data.raw_column import Convert, RawColumn, stored_text
from glmspec.data.spelling import (
    MARKS,
    OTHER_MARK,
    is_number,
    mark_shown,
    marks_shown,
    plain_number,
    quoted,
    read_number,
)
from glmspec.errors import DataError, Problem

Kind = Literal["number", "category", "date"]

# Up to here, distinct values may be the codes of a category. More are measurements.
FEW_VALUES = 10
# Words in up to this share of the rows are strays, whatever they are.
STRAY_SHARE = 0.1

_BAND = re.compile(r"(?:[<>≤≥]=? ?)\d+|\d+ ?\+|\d+ ?(?:[-–]|to|bis) ?\d+|\d+ (?:or|and|und|oder) \w+")
# Such words stand in for a value, so they don't speak for a category.
_NO_VALUE = re.compile(r"\W+|#.*|-?inf|nan|null|none|n[./]? ?[ad]\.?|k\. ?a\.|missing|unknown", re.IGNORECASE)
_WITH_UNIT = re.compile(r"([-+−]?[\d.,][\d.,' ]*?) ?([^\d\s.,)−-][^\d]{0,11})")
_DRESSED = re.compile(r"[(<>≤≥~]? ?[-+−]?\d[\d.,' ]*[-)*]?|[-+]?[.,]\d+")


def declared_fix(name: str, entry: str) -> str:
    return f"write under `columns`: {name}: {{{entry}}}"


def kind_of(column: RawColumn) -> Kind:
    words, tally = column.words, column.tally
    if not words:
        if tally.has_dates and tally.has_numbers:
            raise _numbers_among_dates(column)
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
    telling = [word for word in others if not _NO_VALUE.fullmatch(word)]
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


def _stray(column: RawColumn, word: str, kind: str) -> DataError:
    fix = (
        f"Correct the cell, or if it means that the value is unknown, add it to the source's `missing`: "
        f"[{', '.join(map(quoted, [*missing_words(column.source), word]))}]. "
        f"If the values are groups, {declared_fix(column.name, 'type: category')}."
    )
    return column.error(word, f"holds {kind}s, but {quoted(word)} is not a {kind}.", fix)


def as_numbers(column: RawColumn, declared: bool) -> Convert:
    if column.tally.has_dates:
        place = column.place_of_stored(lambda cells: cells.dates)
        cause = f'The column "{column.name}" should hold numbers, but this is a date.'
        raise DataError(Problem(cause, "Correct the cell, or take year() or month() of the dates in `derive`.", place))
    unit = (common_unit(column.words) if declared and not column.tally.has_numbers else None) or ""
    values = {}
    for file in {*column.tally.words, *column.tally.marks}:
        words = column.words_in(file) if file in column.tally.words else {}
        bare = {word: word.removesuffix(unit).strip() for word in words}
        mark = _decimal_mark(column, file, bare)
        values[file] = {word: _value(column, word, text, mark) for word, text in bare.items()}
    return column.to_numbers(values)


def _value(column: RawColumn, word: str, text: str, mark: str) -> float:
    value = read_number(text, mark, column.source.thousands)
    if value is None and is_number(text):
        cause = f'has the decimal mark "{mark}", but {quoted(word)} is written another way.'
        raise column.error(word, cause, "Correct the cell, or check the source's `decimal` and `thousands`.")
    if value is None:
        raise _stray(column, word, "number")
    return value


def declared_mark(decimal: str | None, thousands: str | None) -> str | None:
    return decimal or OTHER_MARK.get(thousands or "")


def _decimal_mark(column: RawColumn, file: int, bare: dict[str, str]) -> str:
    """What the spec says; else what the column shows in this file, the rest of the file, or the other files."""
    if declared := declared_mark(column.source.decimal, column.source.thousands):
        return declared
    opened, used = column.supply.files[file], column.tally.marks.get(file, set())
    if len(used) > 1:
        place = column.place_of_stored(lambda cells: cells.mark == ",")
        cause = f'The column "{column.name}" has a decimal comma from about here, and a decimal point elsewhere.'
        raise DataError(Problem(cause, "Use one decimal mark throughout the file.", place))
    shown = [mark for text in bare.values() if (mark := mark_shown(text))]
    if used or shown:
        return next(iter(used)) if used else max(MARKS, key=shown.count)
    unclear = next((word for word, text in bare.items() if _reads_both_ways(text)), None)
    if unclear is None or opened.mark:
        return opened.mark or "."
    if len(elsewhere := _marks_elsewhere(column)) == 1:
        return elsewhere.pop()
    if opened.point_is_plain and not any("," in text for text in bare.values()):
        return "."
    sign = "," if "," in unclear else "."
    cause = f'holds {quoted(unclear)}, and nothing shows whether "{sign}" is the decimal mark or groups the thousands.'
    raise column.error(unclear, cause, f'Add `decimal: "{sign}"` or `thousands: "{sign}"` to the source.')


def _reads_both_ways(text: str) -> bool:
    return ("." in text or "," in text) and is_number(text)


def _marks_elsewhere(column: RawColumn) -> set[str]:
    found = {file.mark for file in column.supply.files if file.mark}
    for tally in column.supply.tallies.values():
        found.update(*tally.marks.values())
        found.update(*(marks_shown(map(str.strip, words)) for words in tally.words.values()))
    return found


def as_dates(column: RawColumn, pattern: str | None) -> Convert:
    if column.tally.has_numbers and any(not is_date for _, is_date in column.stored()):
        raise _numbers_among_dates(column)
    days = _formatted(column, pattern) if pattern else _by_shape(column)
    return column.to_numbers(dict.fromkeys(column.tally.words, days))


def _numbers_among_dates(column: RawColumn) -> DataError:
    number = next((stored_text(*key) for key in column.stored() if not key[1]), "")
    fix = "Write it as a date, such as 2020-12-31. In a spreadsheet, format the cell as a date."
    return column.error(number, f"should hold dates, but {quoted(number)} is a plain number.", fix)


def _formatted(column: RawColumn, pattern: str) -> dict[str, float]:
    days = {}
    for word in column.words:
        # A spreadsheet's date cells arrive year first, whatever the format of the text around them.
        fallback = reading_of(word) if re.match(r"\d{4}-\d\d-\d\d", word) else None
        value = formatted_date(word, pattern)
        if value is None and (value := fallback.day_first if fallback else None) is None:
            cause = f"holds {quoted(word)}, which is no date of the format {quoted(pattern)}."
            raise column.error(
                word, cause, "Correct the cell, or the `format`: %d is the day, %m the month, %Y the year."
            )
        days[word] = value
    return days


def _by_shape(column: RawColumn) -> dict[str, float]:
    readings = {}
    for word in column.words:
        one = reading_of(word)
        if one is None or (one.day_first is None and one.month_first is None):
            raise _stray(column, word, "date")
        if not one.has_century:
            example = declared_fix(column.name, 'format: "%d.%m.%y"')
            fix = f"Write the years in full. Or, if 69 to 99 mean 19.. and the others 20.., {example} or the like."
            raise column.error(word, f"holds {quoted(word)}, a date with two digits for its year.", fix)
        readings[word] = one
    orders = orders_shown(readings.values())
    unclear = next((word for word, one in readings.items() if one.day_first != one.month_first), None)
    if unclear and len(orders) != 1:
        sign = "/" if "/" in unclear else "-"
        formats = [f'format: "{first}{sign}{second}{sign}%Y"' for first, second in (("%d", "%m"), ("%m", "%d"))]
        how = "some have the day first and some the month" if orders else "nothing shows which number is the day"
        fix = f"If the day comes first, {declared_fix(column.name, formats[0])}. If the month does: {formats[1]}."
        raise column.error(unclear, f"holds dates such as {quoted(unclear)}, and {how}.", fix)
    return {word: float(one[orders == {False}] or 0) for word, one in readings.items()}
