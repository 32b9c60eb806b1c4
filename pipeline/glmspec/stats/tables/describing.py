"""Descriptive statistics of one column, over all rows and within groups."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from glmspec.rows.blocks import Blocks
from glmspec.rows.table import Array, Frame

MOST_DECIMALS = 4

# A category's name and its number of levels.
Grouping = tuple[str, int]


@dataclass(frozen=True)
class Spread:
    n: int
    mean: float = math.nan
    sd: float = math.nan
    median: float = math.nan
    q1: float = math.nan
    q3: float = math.nan
    min: float = math.nan
    max: float = math.nan


def level_counts(blocks: Blocks[Frame], name: str, n_levels: int, by: Grouping | None = None) -> Array:
    """How many rows have each level: a line for all rows, then one for each group."""
    n_groups = by[1] if by else 0

    def in_block(frame: Frame) -> Array:
        cells = frame[name].astype(np.intp) + 1
        if by:
            cells += (frame[by[0]].astype(np.intp) + 1) * (n_levels + 1)
        return np.bincount(cells, minlength=(n_groups + 1) * (n_levels + 1))

    # The first line and the first column hold the rows whose group or level is missing.
    counts = blocks.reduce(in_block).reshape(n_groups + 1, n_levels + 1)[:, 1:]
    return np.vstack([counts.sum(axis=0), counts[1:]])


def spreads(blocks: Blocks[Frame], name: str, by: Grouping | None = None) -> list[Spread]:
    """For all rows, then for each group. Quartiles need every value, so this one column is held whole."""

    def in_block(frame: Frame) -> tuple[Array, Array]:
        present = ~np.isnan(frame[name])
        return frame[name][present], frame[by[0]][present].astype(np.int16) if by else np.empty(0, np.int16)

    values, groups = map(np.concatenate, zip(*blocks.each(in_block), strict=True))
    within = []
    if by:
        ends = np.cumsum(np.bincount(groups + 1, minlength=by[1] + 1))
        within = [_spread(part) for part in np.split(values[np.argsort(groups, kind="stable")], ends[:-1])[1:]]
    return [_spread(values), *within]


def _spread(values: Array) -> Spread:
    """Reorders `values`. NumPy's default quantile is R's default, type 7."""
    if not len(values):
        return Spread(0)
    mean, sd = float(values.mean()), float(values.std(ddof=1)) if len(values) > 1 else math.nan
    values.sort()
    q1, median, q3 = np.quantile(values, [0.25, 0.5, 0.75], overwrite_input=True).tolist()
    low, high = float(values.min()), float(values.max())
    return Spread(len(values), mean, 0.0 if low == high and len(values) > 1 else sd, median, q1, q3, low, high)


def decimals(blocks: Blocks[Frame], name: str) -> int:
    """How many decimal places the values were recorded with."""

    def in_block(frame: Frame) -> int:
        values = frame[name]
        for places in range(MOST_DECIMALS):
            if not np.any(np.abs(values - values.round(places)) > 1e-7 * np.minimum(np.abs(values), 1)):
                return places
        return MOST_DECIMALS

    return blocks.reduce(in_block, max)


def is_indicator(blocks: Blocks[Frame], name: str) -> bool:
    """Whether the column has values, and all are 0 or 1."""

    def in_block(frame: Frame) -> tuple[int, int]:
        values = frame[name]
        return int(np.sum((values == 0) | (values == 1))), int(np.sum(~np.isnan(values)))

    binary, present = blocks.reduce(in_block)
    return binary == present > 0
