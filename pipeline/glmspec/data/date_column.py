"""A column as dates: settling which number is the day."""

from __future__ import annotations

import re

from glmspec.data.dates import formatted_date, orders_shown, reading_of
from glmspec.data.kinds import declared_fix, stray
from glmspec.data.raw_column import Convert, RawColumn, stored_text
from glmspec.data.spelling import is_number, quoted
from glmspec.errors import DataError


def as_dates(column: RawColumn, pattern: str | None) -> Convert:
    if column.tally.has_numbers and any(not is_date for _, is_date in column.stored()):
        raise _plain_number(column, next(stored_text(*key) for key in column.stored() if not key[1]))
    days = _formatted(column, pattern) if pattern else _by_shape(column)
    return column.to_numbers(dict.fromkeys(column.tally.words, days))


def _plain_number(column: RawColumn, number: str) -> DataError:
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
            raise _plain_number(column, word) if is_number(word) else stray(column, word, "date")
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
