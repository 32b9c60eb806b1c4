"""Totals and notes below the data of a text file or a sheet, which must not count as observations."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high, median_low
from typing import Any

from glmspec.data.cells import missing_words
from glmspec.data.dates import reading_of
from glmspec.data.readers.body import Body, Row, filled_in, left_out, text_at
from glmspec.data.readers.header import Record, extent
from glmspec.data.spelling import is_number, quoted
from glmspec.data.total_words import is_mean_label, is_named_in, is_summary_label, is_total_label
from glmspec.errors import DataError, Place, Problem

MOST_FOOTER_ROWS = 30
# A row without a telling label must repeat the sums of this many values before that is no coincidence.
ENOUGH_SUMMED = 8

# A footnote's sign, "Source: ...", or a sentence.
_NOTE = re.compile(r"[*#†©¹²³(`]|\S+ ?: |(?:\S+ +){3}")


def _has_summary_label(row: Row) -> bool:
    return any(isinstance(cell, str) and is_summary_label(cell) for cell in row)


@dataclass(frozen=True)
class Footer:
    body: Body

    def rows_left_out(self, last: Sequence[Record]) -> list[dict[str, Any]]:
        """`last` are the file's last records, blank ones too. The rows returned run to the end of the file."""
        known = [(line, row) for line, row in sorted(dict([*self.body.sample, *last[-200:]]).items()) if extent(row)]
        found: list[dict[str, Any]] = []
        while len(known) > 2 and len(found) < MOST_FOOTER_ROWS:
            line, row = known[-1]
            above = [other for _, other in known[:-1]]
            if self._is_note(row, above, _follows_gap(last, line)):
                kind = "note"
            elif not self.body.source.wide and self._is_total(line, row, above):
                kind = "total"
            else:
                break
            found.insert(0, left_out(line, row, kind))
            known.pop()
        if len(known) > 2 and not self.body.source.wide:
            self._refuse_total_on_top(*known[0], [row for _, row in known[1:]])
        return found

    def _is_note(self, row: Row, above: Sequence[Row], follows_gap: bool) -> bool:
        filled, shapes = filled_in(row), [filled_in(other) for other in above[:20]]
        start, usual = median_low(shape[0] for shape in shapes), median_high(map(len, shapes))
        first = text_at(row, filled[0])
        if filled[0] > start or not isinstance(row[filled[0]], str) or is_number(first) or reading_of(first):
            return False
        column = [text for other in above if (text := text_at(other, filled[0]))]
        if first in column or first in missing_words(self.body.source):
            return False
        is_worded = bool(_NOTE.match(first)) and not any(map(_NOTE.match, column[: min(5, len(column) // 2)]))
        if len(filled) == 1 and usual > 1:
            return follows_gap or is_worded or (self.body.holds_numbers(above, filled[0]) and not self.body.source.wide)
        if not is_worded:
            return False
        # A comma in a sentence splits it like a row of data, but leaves no number where the data have theirs.
        numeric = [index for index in shapes[0] if self.body.holds_numbers(above, index)]
        if any(index < len(row) and self.body.number(row[index]) is not None for index in numeric):
            return follows_gap and len(filled) < usual
        return len(filled) < usual or (follows_gap and bool(numeric))

    def _parts(self, row: Row, others: Sequence[Row]) -> tuple[dict[int, float], dict[int, str], bool]:
        """Its numbers, the words that no other row has, and whether it has any that others have too."""
        numbers = self.body.numbers(row)
        words = {index: text_at(row, index) for index in filled_in(row) if index not in numbers}
        new = {index: word for index, word in words.items() if all(text_at(other, index) != word for other in others)}
        if any(is_named_in(self.body.source, word) for word in new.values()):
            return {}, {}, True
        return numbers, new, len(new) < len(words)

    def _is_total(self, line: int, row: Row, above: Sequence[Row]) -> bool:
        numbers, new, shares_words = self._parts(row, above)
        index, label = next(((index, word) for index, word in new.items() if is_summary_label(word)), (0, ""))
        if not numbers:
            return False
        if not label:
            return not shares_words and self._is_unlabelled_total(line, numbers, above)
        if self.body.holds_numbers(above, index) or (is_total_label(label) and self._summed(line, numbers, 1e-3)):
            return True
        if shares_words:
            # Beside levels that other rows have too, it is more likely a level itself.
            return False
        if _has_summary_label(above[-1]) or (is_mean_label(label) and self._summed(line, numbers, 5e-3, mean=True)):
            return True
        if len(label) <= 3 and not is_total_label(label):
            # Max and Min are names too.
            return False
        if len(filled_in(row)) < min(len(filled_in(other)) for other in above[:20]):
            return True
        cause = f"This row is labelled {quoted(label)}, as if it summed up the rows above, but its numbers don't."
        fix = "If it is no observation, delete it. If it is one, list its label in the column's `levels`."
        raise DataError(Problem(cause, fix, Place(self.body.name, line)))

    def _is_unlabelled_total(self, line: int, numbers: dict[int, float], above: Sequence[Row]) -> bool:
        summed = self._summed(line, numbers, 1e-6) if self._exceeds_sample(numbers, above) else []
        if 2 * len(summed) <= len(numbers) or sum(summed) < ENOUGH_SUMMED:
            return False
        if len(summed) == 1 and all(value.is_integer() for value in numbers.values()):
            # One count that is far above the rest can be their sum by chance.
            fix = "If it is a total, delete it. If it is an observation, move it up one row."
            raise DataError(Problem("This last row is the sum of the rows above it.", fix, Place(self.body.name, line)))
        return True

    def _refuse_total_on_top(self, line: int, row: Row, below: Sequence[Row]) -> None:
        if _has_summary_label(row):
            numbers, new, _ = self._parts(row, below)
            label = next(filter(is_total_label, new.values()), None)
            if label and self._summed(line, numbers, 1e-3):
                fix = f"Delete it, or leave it out with a `filter` such as: name != {quoted(label)}."
                raise DataError(
                    Problem("This row is the total of the rows below it.", fix, Place(self.body.name, line))
                )

    def _exceeds_sample(self, numbers: dict[int, float], above: Sequence[Row]) -> bool:
        """A cheap test that spares nearly every file the pass over all its rows."""
        sums = {i: sum(self.body.number(row[i]) or 0 for row in above[:30] if i < len(row)) for i in list(numbers)[:12]}
        return 2 * sum(0 < 0.999 * total <= numbers[index] for index, total in sums.items()) > len(sums)

    def _summed(self, own_line: int, numbers: dict[int, float], tolerance: float, mean: bool = False) -> list[int]:
        """For each of the numbers that is its column's sum or mean, how many values other than 0 went into that."""
        sums, counts, nonzero = dict.fromkeys(numbers, 0.0), dict.fromkeys(numbers, 0), dict.fromkeys(numbers, 0)
        for line, row in self.body.rows():
            if line == own_line or (abs(line - own_line) < MOST_FOOTER_ROWS and _has_summary_label(row)):
                continue
            for index in numbers:
                if index < len(row) and (value := self.body.number(row[index])) is not None:
                    sums[index] += value
                    counts[index] += 1
                    nonzero[index] += value != 0
        expected = {index: sums[index] / (counts[index] if mean else 1) for index in numbers if nonzero[index] > 1}
        return [nonzero[i] for i, value in expected.items() if math.isclose(value, numbers[i], rel_tol=tolerance)]


def _follows_gap(last: Sequence[Record], line: int) -> bool:
    """Whether an empty row, and nothing but single cells, lies between the data and this line."""
    counts = (len(filled_in(row)) for other, row in reversed(last) if other < line)
    return next((count for count in counts if count != 1), 1) == 0
