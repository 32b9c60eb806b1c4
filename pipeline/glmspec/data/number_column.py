"""A column as numbers: settling its decimal mark."""

from __future__ import annotations

from glmspec.data.kinds import common_unit, stray
from glmspec.data.raw_column import Convert, RawColumn
from glmspec.data.spelling import (
    MARKS,
    OTHER_MARK,
    is_number,
    mark_shown,
    marks_shown,
    quoted,
    read_number,
)
from glmspec.errors import DataError, Problem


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
        raise stray(column, word, "number")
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
