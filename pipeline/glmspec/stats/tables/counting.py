"""From rows to a table of counts, in one pass over the blocks."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from glmspec.rows.blocks import BLOCK_ROWS, Blocks
from glmspec.rows.table import Array, Frame

MOST_CELLS = 10_000_000


@dataclass(frozen=True)
class Counted:
    counts: Array
    # Observations left out because a factor or the count is missing, and how many lack each column.
    dropped: int
    missing: dict[str, int]


def count_cells(blocks: Blocks[Frame], sizes: Mapping[str, int], count: str | None = None) -> Counted:
    """Cross-tabulate the categories in `sizes`. A row stands for `count` observations, or for one."""
    counts = np.zeros(math.prod(sizes.values()))
    names = [*sizes, *([count] if count else [])]
    lost = np.zeros(1 + len(names))
    for cells, amounts, lost_here in blocks.each(partial(_count_block, sizes=sizes, count=count)):
        if cells is None:
            counts += amounts
        else:
            np.add.at(counts, cells, amounts)
        lost += lost_here
    missing = {name: int(amount) for name, amount in zip(names, lost[1:], strict=True) if amount}
    return Counted(counts.reshape(tuple(sizes.values())), int(lost[0]), missing)


def _count_block(frame: Frame, sizes: Mapping[str, int], count: str | None) -> tuple[Array | None, Array, Array]:
    """The cells met (None for all of them), what to add to each, and the observations lost."""
    lost = np.zeros(1 + len(sizes) + bool(count))
    if count or any(frame[name].min(initial=0) < 0 for name in sizes):
        gaps = [frame[name] < 0 for name in sizes] + ([np.isnan(frame[count])] if count else [])
        incomplete = np.logical_or.reduce(gaps)
        # A row without a count stands for an unknown number of observations, and is reported as one.
        worth = np.nan_to_num(frame[count], nan=1.0) if count else np.ones(len(frame))
        lost = np.array([worth[gap].sum() for gap in (incomplete, *gaps)])
        frame = frame.take(~incomplete)
    cells = np.zeros(len(frame), np.int32)
    for name, size in sizes.items():
        cells *= size
        cells += frame[name]
    weights = frame[count] if count else None
    n_cells = math.prod(sizes.values())
    if n_cells <= BLOCK_ROWS:
        return None, np.bincount(cells, weights, n_cells), lost
    # A whole table for each block would cost cells × blocks.
    return cells, np.ones(len(cells)) if weights is None else weights, lost


def first_bad_count(blocks: Blocks[Frame], count: str, largest: float) -> tuple[int, float] | None:
    """The first row whose count is negative, fractional or too large, and that count."""

    def in_block(frame: Frame) -> tuple[int, float] | None:
        values = frame[count]
        # A spreadsheet's formula may leave 11.999999999999998 for 12.
        bad = np.flatnonzero((values < 0) | (values > largest) | (np.abs(values - np.rint(values)) > 1e-9))
        return (int(frame.rows[bad[0]]), float(values[bad[0]])) if len(bad) else None

    return blocks.reduce(in_block, lambda first, second: first or second)


def margin(counts: Array, axes: tuple[int, ...], keepdims: bool = False) -> Array:
    """The table of `axes` alone, in the order of the whole table."""
    # Several times as fast as `sum` where axes are short.
    sums = np.einsum(counts, list(range(counts.ndim)), list(axes))
    return sums.reshape([size if axis in axes else 1 for axis, size in enumerate(counts.shape)]) if keepdims else sums
