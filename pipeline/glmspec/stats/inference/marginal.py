"""Marginal means: the model at chosen values, with other numbers at their means and other categories averaged."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats.design import Design, Part
from glmspec.stats.distributions import critical_value, range_quantile, range_tail, ratio_to_error, two_sided
from glmspec.stats.inference.uncertainty import Uncertainty


def marginal_rows(design: Design, means: Mapping[str, float | Array], chosen: Mapping[str, Array]) -> Array:
    """One design row for each position in the chosen columns, which hold numbers or level codes.

    A category's mean is the share of each level. Without one, its levels weigh equally.
    """
    count = len(next(iter(chosen.values())))

    def of_part(part: Part) -> Array:
        column = part.factor.column
        if part.levels is None:
            return np.array(design.numbers(part.factor, chosen.get(column, np.array([means[column]])))).T
        if column in chosen:
            return chosen[column][:, None] == np.arange(part.skipped, len(part.levels))
        return np.broadcast_to(means.get(column, 1 / len(part.levels)), (1, len(part.levels)))[:, part.skipped :]

    def crossed(left: Array, right: Array) -> Array:
        product = right[:, :, None] * left[:, None, :]
        return product.reshape(len(product), -1)

    rows = np.ones((count, design.width))
    for columns in design.layout:
        rows[:, columns.span] = reduce(crossed, map(of_part, columns.parts))
    return rows


def determined_estimates(uncertainty: Uncertainty, rows: Array) -> tuple[Array, Array]:
    """As `Uncertainty.combine`, with NaN for what an empty or separated cell leaves open."""
    known = np.where(uncertainty.determined(rows), 1, np.nan)
    estimate, std_error = uncertainty.combine(rows)
    return estimate * known, std_error * known


@dataclass(frozen=True)
class Pairs:
    first: Array
    second: Array
    estimate: Array
    std_error: Array
    p_value: Array
    margin: Array


@np.errstate(all="ignore")
def pairwise(uncertainty: Uncertainty, rows: Array, adjust: str, level: float) -> Pairs:
    """Every difference between two of the rows."""
    first, second = np.triu_indices(len(rows), 1)
    estimate, std_error = determined_estimates(uncertainty, rows[first] - rows[second])
    p_value, critical = ADJUSTMENTS[adjust](
        np.abs(ratio_to_error(estimate, std_error)), len(rows), uncertainty.df, level
    )
    return Pairs(first, second, estimate, std_error, np.minimum(p_value, 1), critical * std_error)


def _unadjusted(statistics: Array, means: int, df: float, level: float) -> tuple[Array, float]:
    return two_sided(statistics, df), critical_value(level, df)


def _bonferroni(statistics: Array, means: int, df: float, level: float) -> tuple[Array, float]:
    count = max(int(np.count_nonzero(~np.isnan(statistics))), 1)
    return count * two_sided(statistics, df), critical_value(1 - (1 - level) / count, df)


def _holm(statistics: Array, means: int, df: float, level: float) -> tuple[Array, float]:
    """Holm's steps have no intervals of their own, so these are Bonferroni's, as in emmeans."""
    raw = two_sided(statistics, df)
    order, adjusted = np.argsort(raw), np.empty(len(raw))
    adjusted[order] = np.maximum.accumulate(raw[order] * (np.count_nonzero(~np.isnan(raw)) - np.arange(len(raw))))
    return adjusted, _bonferroni(statistics, means, df, level)[1]


def _tukey(statistics: Array, means: int, df: float, level: float) -> tuple[Array, float]:
    tails = np.array([range_tail(math.sqrt(2) * statistic, means, df) for statistic in statistics])
    return tails, range_quantile(level, means, df) / math.sqrt(2)


# From the pairs' absolute statistics to their p-values, and the multiple of the standard error in their intervals.
ADJUSTMENTS: dict[str, Callable[[Array, int, float, float], tuple[Array, float]]] = {
    "tukey": _tukey,
    "holm": _holm,
    "bonferroni": _bonferroni,
    "none": _unadjusted,
}
