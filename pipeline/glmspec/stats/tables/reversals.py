"""Simpson's paradox: an association that points one way in the pooled table and the other way within its strata."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats.tables.association import Interval, common_odds_ratio, odds_ratio
from glmspec.stats.tables.counting import margin

MOST_REPORTED = 5
# Bounds the search, as triples of factors × cells.
_MOST_WORK = 500_000_000


@dataclass(frozen=True)
class Reversal:
    # The two associated factors, then the one that gives the strata.
    axes: tuple[int, int, int]
    rows: tuple[int, int]
    columns: tuple[int, int]
    pooled: Interval
    adjusted: Interval
    # The strata that point either way, and those of them that point against the pooled table.
    strata: int
    reversed: int


def find_reversals(counts: Array, level: float) -> list[Reversal]:
    """For each pair of factors within each third one. Those of the factors listed first come first."""
    found = []
    triples = itertools.combinations(range(counts.ndim), 3)
    for triple in itertools.islice(triples, _MOST_WORK // counts.size):
        table = margin(counts, triple)
        for order in ((0, 1, 2), (0, 2, 1), (1, 2, 0)):
            axes = (triple[order[0]], triple[order[1]], triple[order[2]])
            if reversal := _reversal(table.transpose(order), axes, level):
                found.append(reversal)
    return sorted(found, key=lambda reversal: reversal.axes)[:MOST_REPORTED]


def _reversal(table: Array, axes: tuple[int, int, int], level: float) -> Reversal | None:
    if min(table.shape) < 2:
        return None
    rows, columns = _clearest_contrast(table.sum(axis=2))
    strata = table[np.ix_(rows, columns)]
    pooled, adjusted = odds_ratio(strata.sum(axis=2), level), common_odds_ratio(strata, level)
    if not (pooled.estimate - 1) * (adjusted.estimate - 1) < -1e-12:
        return None
    (a, b), (c, d) = strata
    directions = np.sign(a * d - b * c) * math.copysign(1, pooled.estimate - 1)
    against, pointing = int((directions < 0).sum()), int(np.count_nonzero(directions))
    # Two estimates near 1 fall on opposite sides of it by chance. So one must be clear, or the textbook case must
    # hold; the latter not for levels that were picked from many.
    textbook = table.shape[:2] == (2, 2) and against == pointing > 1
    if 2 * against >= pointing and (textbook or _is_clear(pooled) or _is_clear(adjusted)):
        return Reversal(axes, rows, columns, pooled, adjusted, pointing, against)
    return None


def _is_clear(ratio: Interval) -> bool:
    return ratio.ci_low > 1 or ratio.ci_high < 1


def _clearest_contrast(pooled: Array) -> tuple[tuple[int, int], tuple[int, int]]:
    """The two rows and two columns that carry most of the association: the ends of its first principal axis."""
    if pooled.shape == (2, 2):
        return (0, 1), (0, 1)
    expected = np.outer(pooled.sum(axis=1), pooled.sum(axis=0)) / pooled.sum()
    residuals = (pooled - expected) / np.sqrt(expected)
    column_scores = residuals[np.square(residuals).sum(axis=1).argmax()]
    for _ in range(5):
        row_scores = residuals @ column_scores
        column_scores = row_scores @ residuals / (row_scores @ row_scores or 1)
    return _ends(row_scores), _ends(column_scores)


def _ends(scores: Array) -> tuple[int, int]:
    first, second = sorted(np.argsort(scores, kind="stable")[[0, -1]].tolist())
    return first, second
