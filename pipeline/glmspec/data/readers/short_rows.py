"""Rows with too few cells. Empty cells at the end are often left out, but one lost in the middle shifts the rest."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from glmspec.data.readers.header import Record
from glmspec.data.spelling import means_no_value

# Fewer values than this say nothing of what else their column may hold.
TELLING_VALUES = 3
# Rows of one length are a habit of the file if they are more than this many and this share.
RARE_ROWS, RARE_SHARE = 3, 0.05

Number = Callable[[str], float | None]


@dataclass
class _Usual:
    """What a column has held so far."""

    number: Number
    values: int = 0
    low: float = math.inf
    high: float = -math.inf
    whole: bool = True
    words: set[str] = field(default_factory=set)

    def learn(self, cells: Sequence[str]) -> None:
        given = {cell: self.number(cell) for cell in set(cells) if not means_no_value(cell.strip())}
        numbers = [value for value in given.values() if value is not None]
        self.values += sum(map(given.__contains__, cells))
        self.low, self.high = min([self.low, *numbers]), max([self.high, *numbers])
        self.whole = self.whole and all(map(float.is_integer, numbers))
        self.words.update(cell.strip() for cell, value in given.items() if value is None)

    def is_odd(self, cell: str) -> bool:
        if self.values < TELLING_VALUES or means_no_value(cell.strip()):
            return False
        value = self.number(cell)
        if value is None:
            is_free_text = len(self.words) > self.values / 2
            return not is_free_text and cell.strip() not in self.words
        slack = (self.high - self.low) / 2
        return not self.low - slack <= value <= self.high + slack or (self.whole and not value.is_integer())


def shifted_row(rows: Sequence[Record], width: int, used: Collection[int], number: Number) -> tuple[Record, int] | None:
    """A row whose cells suit later columns better than their own, and the first column that may have lost its cell."""
    by_length: dict[int, list[Record]] = defaultdict(list)
    for row in rows:
        by_length[min(len(row[1]), width)].append(row)
    writes_empty_ends = any(not cells[width - 1].strip() for _, cells in by_length[width])
    usual = [_Usual(number) for _ in range(width)]
    for length in sorted(by_length, reverse=True):
        group = by_length[length]
        columns = list(zip(*(cells[:length] for _, cells in group), strict=True))
        if length < width:
            is_rare = len(group) <= max(RARE_ROWS, RARE_SHARE * len(rows))
            lines = {line for line, _ in group}
            odd = [set(filter(one.is_odd, set(cells))) for one, cells in zip(usual, columns, strict=False)]
            for line, cells in group:
                # Excel leaves the ends out for 16 rows at a time. A lone row has no such excuse.
                is_lone = is_rare and writes_empty_ends and not lines & {line - 1, line + 1}
                needed = 0 if is_lone else 1 if is_rare else 2
                marks = list(map(set.__contains__, odd, cells))
                if sum(marks) >= needed and (gap := _gap(cells, marks, usual, needed, max(used))) is not None:
                    return (line, cells), gap
        for one, column in zip(usual, columns, strict=False):
            one.learn(column)
    return None


def _gap(cells: Sequence[str], odd: Sequence[bool], usual: Sequence[_Usual], needed: int, last_used: int) -> int | None:
    """Where moving the remaining cells to the right makes all of them fit, and at least `needed` for the first time."""
    mended = _from_the_right(odd)
    for shift in range(1, len(usual) - len(cells) + 1):
        pairs = zip(usual[shift:], cells, strict=False)
        unfit = _from_the_right(one.is_odd(cell) or one.values < TELLING_VALUES for one, cell in pairs)
        gaps = [gap for gap in range(len(cells)) if not unfit[gap] and mended[gap] >= needed]
        # The rightmost gap that mends the most moves the fewest cells.
        gap = max(gaps, key=lambda gap: (mended[gap], gap <= last_used, gap), default=None)
        if gap is not None and gap <= last_used:
            return gap
    return None


def _from_the_right(marks: Iterable[bool]) -> list[int]:
    return list(accumulate(map(int, reversed(list(marks)))))[::-1]
