"""Totals and notes below the data of a text file or a sheet, which must not count as observations."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from glmspec.data.cells import Request, is_stored_number, missing_words, text_of
from glmspec.data.dates import reading_of
from glmspec.data.readers.header import Record, extent, is_blank
from glmspec.data.spelling import OTHER_MARK, clean, is_number, quoted, read_number
from glmspec.errors import DataError, Place, Problem

MOST_FOOTER_ROWS = 30
# An unlabelled row must repeat the sums of this many values before that is no coincidence.
ENOUGH_SUMMED = 8

TOTAL = re.compile(
    r"(?:(?:grand|sub|row|column|col\.?) ?)?(?:totals?|sums?|totale|totaal|totalt|suma|somme|summa|[σ∑])"
    r"|(?:gesamt|zeilen|spalten|zwischen|rand)?summen?|gesamt(?:ergebnis)?|insgesamt|zusammen|итого|всего|合计|合計"
)
_SUMMARY = re.compile(r"mean|average|avg|median|mittelwert|durchschnitt|sd|std\.? ?dev\.?|min(?:imum)?|max(?:imum)?")
_NOTE = re.compile(r"[*#†©¹²³(]|\S+ ?: |(?:\S+ +){3}")


def label_of(text: str) -> str:
    """Total, "Total:" and "Total (n = 70)" are one label."""
    return re.sub(r"\s*(?:\(.*\))?[\s:.*]*$", "", clean(text)[:60].lower())


def is_total_label(text: str) -> bool:
    return bool(TOTAL.fullmatch(label_of(text)))


def is_named_in_spec(text: str, request: Request) -> bool:
    """A label that the spec deals with is the user's own business."""
    source = request.source
    listed = [word for one in source.columns.values() for word in (*(one.levels or ()), *one.recode)]
    word = clean(text).lower()
    return word in map(str.lower, listed) or any(f"{q}{word}{q}" in (source.filter or "").lower() for q in "\"'")


@dataclass(frozen=True)
class Footer:
    name: str
    request: Request
    mark: str
    # The first rows of data, and a way to go through all of them, which is taken only to confirm a suspicion.
    sample: Sequence[Record]
    body: Callable[[], Iterable[Record]]

    def rows_left_out(self, last: Sequence[Record]) -> list[dict[str, Any]]:
        """`last` are the file's last records, blank ones too. The rows returned run to the end of the file."""
        filled = [index for index, (_, cells) in enumerate(last) if extent(cells)][-MOST_FOOTER_ROWS:]
        kinds: dict[int, str] = {}
        for index in reversed(filled):
            line, cells = last[index]
            above = [cells for other, cells in self.sample if other < line and extent(cells)]
            if len(above) < 2:
                break
            if self._is_note(cells, above, self._follows_gap(last, index)):
                kinds[index] = "note"
            elif not self.request.source.wide and self._is_total(last[index], above):
                kinds[index] = "total"
            else:
                break
        texts = {index: next(clean(text_of(c)) for c in last[index][1] if not is_blank(c))[:100] for index in kinds}
        return [{"line": last[index][0], "kind": kinds[index], "text": texts[index]} for index in sorted(kinds)]

    def _follows_gap(self, last: Sequence[Record], index: int) -> bool:
        """Whether an empty row, and nothing but single cells, lies between the data and this row."""
        counts = (sum(not is_blank(cell) for cell in cells) for _, cells in reversed(last[:index]))
        return next((count for count in counts if count != 1), 1) == 0

    def _is_note(self, cells: Sequence[Any], above: Sequence[Sequence[Any]], follows_gap: bool) -> bool:
        filled = [index for index, cell in enumerate(cells) if not is_blank(cell)]
        usual = sorted(sum(not is_blank(cell) for cell in row) for row in above)[len(above) // 2]
        first = cells[filled[0]]
        if filled[0] or not isinstance(first, str) or is_number(clean(first)) or reading_of(clean(first)):
            return False
        column = [row[0] for row in above if not is_blank(row[0])]
        if first in column or clean(first) in missing_words(self.request.source):
            return False
        is_worded = bool(_NOTE.match(clean(first))) and not any(_NOTE.match(text_of(cell)) for cell in column[:5])
        if len(filled) == 1 and usual > 1:
            return follows_gap or is_worded or self._holds_numbers(above, 0)
        # A comma in a sentence splits it like a row of data, but leaves no number where the data have theirs.
        numeric = [index for index in range(extent(above[0])) if self._holds_numbers(above, index)]
        has_numbers = any(index < len(cells) and self._number(cells[index]) is not None for index in numeric)
        return (
            is_worded
            and (follows_gap or not has_numbers)
            and (len(filled) < usual or (bool(numeric) and not has_numbers))
        )

    def _number(self, cell: Any) -> float | None:
        if not isinstance(cell, str):
            return float(cell) if is_stored_number(cell) else None
        value = read_number(clean(cell), self.mark, self.request.source.thousands)
        return read_number(clean(cell), OTHER_MARK[self.mark]) if value is None else value

    def _holds_numbers(self, rows: Sequence[Sequence[Any]], index: int) -> bool:
        cells = [row[index] for row in rows[:20] if index < len(row) and not is_blank(row[index])]
        return 2 * sum(self._number(cell) is not None for cell in cells) > len(cells)

    def _is_total(self, record: Record, above: Sequence[Sequence[Any]]) -> bool:
        line, cells = record
        numbers = {index: value for index, cell in enumerate(cells) if (value := self._number(cell)) is not None}
        words = {index: clean(text_of(c)) for index, c in enumerate(cells) if index not in numbers and not is_blank(c)}
        new = {i: w for i, w in words.items() if all(i >= len(row) or clean(text_of(row[i])) != w for row in above)}
        label = next((w for w in new.values() if is_total_label(w) or _SUMMARY.fullmatch(label_of(w))), None)
        if not numbers or any(is_named_in_spec(word, self.request) for word in new.values()):
            return False
        if label is None:
            return (
                len(new) == len(words) and self._exceeds_sample(numbers, above) and self._repeats_sums(record, numbers)
            )
        if len(new) < len(words) and not self._repeats_sums(record, numbers, enough=2):
            # Beside levels that other rows have too, it may be a subtotal or a level of its own.
            return False
        has_gaps = extent(cells) < extent(above[0]) or any(map(is_blank, cells[: extent(cells)]))
        is_misplaced = any(self._holds_numbers(above, index) for index, word in new.items() if word == label)
        if is_misplaced or self._repeats_sums(record, numbers, enough=2) or (has_gaps and len(label) > 3):
            return True
        if not is_total_label(label) and len(label) <= 3:
            return False
        cause = f"This row is labelled {quoted(label)}, so it seems to sum up the rows above, but it isn't their sum."
        fix = "If it is no observation, delete it. If it is one, list its label in the column's `levels`."
        raise DataError(Problem(cause, fix, Place(self.name, line)))

    def _exceeds_sample(self, numbers: dict[int, float], above: Sequence[Sequence[Any]]) -> bool:
        """A cheap test that spares nearly every file the pass over all its rows."""
        first = above[:50]
        sums = {i: sum(self._number(row[i]) or 0 for row in first if i < len(row)) for i in list(numbers)[:20]}
        return 2 * sum(0 < 0.999 * total <= numbers[index] for index, total in sums.items()) > len(sums)

    def _repeats_sums(self, record: Record, numbers: dict[int, float], enough: int = ENOUGH_SUMMED) -> bool:
        """Whether most of the row's numbers are their columns' sums, or for a labelled row, any is a sum or a mean."""
        sums, counts, nonzero = dict.fromkeys(numbers, 0.0), dict.fromkeys(numbers, 0), dict.fromkeys(numbers, 0)
        for line, cells in self.body():
            if line >= record[0] or (line > record[0] - MOST_FOOTER_ROWS and _has_summary_label(cells)):
                continue
            for index in numbers:
                if index < len(cells) and (value := self._number(cells[index])) is not None:
                    sums[index] += value
                    counts[index] += 1
                    nonzero[index] += value != 0
        summed = [i for i in numbers if nonzero[i] > 1 and math.isclose(sums[i], numbers[i], rel_tol=1e-6)]
        if enough == ENOUGH_SUMMED:
            return 2 * len(summed) > len(numbers) and sum(nonzero[index] for index in summed) >= enough
        rounded = any(nonzero[i] > 1 and math.isclose(sums[i], numbers[i], rel_tol=1e-3) for i in numbers)
        return rounded or any(
            counts[i] > 1 and math.isclose(sums[i] / counts[i], numbers[i], rel_tol=5e-3) for i in numbers
        )


def _has_summary_label(cells: Sequence[Any]) -> bool:
    labels = [label_of(cell) for cell in cells if isinstance(cell, str)]
    return any(TOTAL.fullmatch(label) or _SUMMARY.fullmatch(label) for label in labels)
