"""A table as a plain grid in which numbers are numbers, for spreadsheets and data frames."""

from __future__ import annotations

import math
from collections import Counter
from itertools import accumulate

from glmspec.report.document import Row, Table
from glmspec.report.text import plain
from glmspec.report.writers.cells import head_rows, place

Value = str | float | None


class Grid:
    """A cell with several numbers, such as an estimate with its interval, is spread over as many columns."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.counts = [max(len(column.parts), 1) for column in table.columns]
        for row in table.rows:
            for cell, column, *_ in place(table, row):
                if cell.span == 1:
                    self.counts[column] = max(self.counts[column], len(cell.values))
        self.starts = [0, *accumulate(self.counts)]

    def heads(self) -> list[str]:
        heads = []
        for column, count in zip(self._table.columns, self.counts, strict=True):
            unnamed = range(len(column.parts) + 1, count + 1)
            heads += [*column.parts, *(plain(column.head) + f" ({index})" * (count > 1) for index in unnamed)]
        return heads

    def spanners(self) -> list[list[tuple[str, int, int]]]:
        """Each line above the heads, as texts with the first column under them and the one after the last."""
        lines = head_rows(self._table)[:-1]
        return [[(plain(c.text), self.starts[at], self.starts[at + c.span]) for c, at, *_ in line] for line in lines]

    def values(self, row: Row) -> list[Value]:
        values: list[Value] = [None] * self.starts[-1]
        for cell, column, *_ in place(self._table, row):
            numbers: list[Value] = [v if v is not None and math.isfinite(v) else None for v in cell.values]
            shown = numbers if any(number is not None for number in numbers) else [plain(cell.text) or None]
            start = self.starts[column]
            shown = shown[: self.starts[column + cell.span] - start]
            values[start : start + len(shown)] = shown
        return values


def grid(table: Table) -> tuple[list[str], list[list[Value]]]:
    """Heads that stand alone and differ from each other, and the rows."""
    spread = Grid(table)
    heads = spread.heads()
    for line in reversed(spread.spanners()):
        for text, start, end in line:
            heads[start:end] = [": ".join(filter(None, (text, head))) for head in heads[start:end]]
    seen: Counter[str] = Counter()
    for index, head in enumerate(heads):
        seen[head] += 1
        heads[index] += f" ({seen[head]})" * (seen[head] > 1)
    return heads, [spread.values(row) for row in table.rows]
