"""Exact tests: the probability, given the margins, of all tables that are no more likely than the one observed."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from glmspec.rows.table import Array
from glmspec.stats.tables.association import informative

MOST_TABLES = 2_000_000
# Sorting more partial tables than this costs more than merging them saves.
_MERGE_UP_TO = 50_000


def log_factorial(counts: Array) -> Array:
    largest = int(counts.max(initial=0))
    if largest < counts.size:
        return gammaln(np.arange(1.0, largest + 2))[counts.astype(np.intp, copy=False)]
    return gammaln(counts + 1.0)


def rarity_threshold(counts: Array) -> float:
    """Given its margins, a table's probability falls with its rarity Σ log(count!). This is ours, less rounding."""
    rarity = float(log_factorial(counts).sum())
    return rarity - 1e-7 - 1e-15 * rarity


@dataclass(frozen=True)
class _Partial:
    """Tables filled up to some cell, one entry for those that can't be told apart from here on."""

    # For each row, how much of its total is left.
    left: list[Array]
    rarity: Array
    ways: Array


def fisher_exact(counts: Array) -> float | None:
    """Fisher's test of an r×c table, or None if too many tables share its margins."""
    table = (counts if counts.shape[0] <= counts.shape[1] else counts.T).astype(np.int64)
    # The most lopsided margins allow the fewest tables, and even those allow every order of the rows.
    if math.factorial(len(table)) > MOST_TABLES:
        return None
    # The largest row and column come last, where they follow from the others.
    rows, columns = np.sort(table.sum(axis=1)), np.sort(table.sum(axis=0))
    tables = _Partial(list(rows[:, None]), np.zeros(1), np.ones(1))
    for total in columns[:-1]:
        filled = _fill_column(_merged(tables) if len(tables.ways) <= _MERGE_UP_TO else tables, total)
        if filled is None:
            return None
        tables = filled
    rarity = tables.rarity + sum(log_factorial(left) for left in tables.left)
    weights = tables.ways * np.exp(rarity.min() - rarity)
    return min(float(weights[rarity >= rarity_threshold(table)].sum() / weights.sum()), 1.0)


def _fill_column(tables: _Partial, total: int) -> _Partial | None:
    """Every value tried leads to at least one whole table, so the number of ways never overshoots."""
    left, rarity, ways = list(tables.left), tables.rarity, tables.ways
    needed = np.full(len(ways), total)
    for row in range(len(left) - 1):
        least = np.maximum(needed - sum(left[row + 1 :]), 0)
        choices = np.minimum(needed, left[row]) - least + 1
        if choices @ ways > MOST_TABLES:
            return None
        cell = np.arange(choices.sum()) - np.repeat(np.cumsum(choices) - choices - least, choices)
        needed, rarity, ways, *left = (np.repeat(values, choices) for values in (needed, rarity, ways, *left))
        left[row] -= cell
        needed -= cell
        rarity += log_factorial(cell)
    left[-1] = left[-1] - needed
    return _Partial(left, rarity + log_factorial(needed), ways)


def _merged(tables: _Partial) -> _Partial:
    left = np.sort(tables.left, axis=0)
    keys = np.vstack([left, np.round(tables.rarity, 10)])
    order = np.lexsort(keys)
    starts = np.flatnonzero(np.diff(keys[:, order], prepend=-1).any(axis=0))
    kept = order[starts]
    return _Partial(list(left[:, kept]), tables.rarity[kept], np.add.reduceat(tables.ways[order], starts))


def mantel_haenszel_exact(table: Array) -> float:
    """The two-sided test that the first two factors of a 2×2×K table are independent in every stratum."""
    strata = informative(table)
    if not strata.size:
        return math.nan
    # The distribution of the first cell's sum over the strata, and where the observed sum lies in it.
    chances, observed = np.ones(1), 0
    for a, b, c, d in strata.reshape(4, -1).T:
        # Hoeffding's bound leaves less than 1e-300 beyond this distance from the mean.
        reach = 19 * math.sqrt(min(a + b, c + d, a + c, b + d)) + 1
        centre = (b * c - a * d) / (a + b + c + d)
        shift = np.arange(max(-min(a, d), round(centre - reach)), min(b, c, round(centre + reach)) + 1)
        rarity = log_factorial(np.array([a + shift, b - shift, c - shift, d + shift])).sum(axis=0)
        chances = np.convolve(chances, np.exp(rarity.min() - rarity))
        chances /= chances.sum()
        first, last = np.flatnonzero(chances > 1e-300)[[0, -1]]
        chances, observed = chances[first : last + 1], observed - int(shift[0]) - first
    if not 0 <= observed < len(chances):
        return 0.0
    return min(float(chances[chances <= chances[observed] * (1 + 1e-7)].sum()), 1.0)
