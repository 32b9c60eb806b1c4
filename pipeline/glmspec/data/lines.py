"""From a row's number in its source back to a file and line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glmspec.data.cells import RawBlock
from glmspec.errors import Place
from glmspec.rows.table import Array


def runs_of(block: RawBlock) -> Array:
    """One row (first row, line, file) for each run of rows on consecutive lines."""
    if isinstance(block.lines, range):
        return np.array([[0, block.lines.start, block.file]])
    starts = np.flatnonzero(np.diff(block.lines, prepend=-9) != 1)
    return np.column_stack([starts, block.lines[starts], np.full(len(starts), block.file)])


@dataclass(frozen=True, eq=False)
class Lines:
    files: Sequence[str]
    runs: Array

    def __call__(self, rows: Sequence[int]) -> list[Place]:
        wanted = np.asarray(rows, np.int64)
        first, line, file = self.runs[np.searchsorted(self.runs[:, 0], wanted, side="right") - 1].T
        return [Place(self.files[f], n) for f, n in zip(file.tolist(), (line + wanted - first).tolist(), strict=True)]
