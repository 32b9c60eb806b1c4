"""How strongly two factors go together, each measure with its interval.

In a 2×2 table the first row is the reference group and the second column is the event, as in a logistic model.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from glmspec.rows.table import Array
from glmspec.stats.distributions import critical_value

# Above this χ², the noncentral distribution's square root is normal to more digits than a report shows.
_NORMAL_FROM = 1e6


@dataclass(frozen=True)
class Interval:
    estimate: float
    ci_low: float
    ci_high: float


def wilson(events: Array, trials: Array | float, level: float) -> tuple[Array, Array]:
    """The score interval of a share."""
    z = critical_value(level)

    def lower(hits: Array) -> Array:
        # The smaller root of the quadratic, in the form that is exactly 0 without events.
        return hits**2 / trials / (hits + z * z / 2 + z * np.sqrt(hits * (trials - hits) / trials + z * z / 4))

    return lower(events), 1 - lower(trials - events)


def garwood(counts: Array, level: float) -> tuple[Array, Array]:
    """The exact interval of a Poisson mean."""
    tail = (1 - level) / 2
    distinct, where = np.unique(counts, return_inverse=True)
    low = np.where(distinct > 0, special.gammaincinv(np.maximum(distinct, 1), tail), 0)
    return low[where], special.gammainccinv(distinct + 1, tail)[where]


def cramers_v(pearson_chi2: float, counts: Array, level: float) -> Interval:
    """The interval inverts the noncentral χ² distribution."""
    largest = counts.sum() * (min(counts.shape) - 1)
    if not largest:
        return Interval(math.nan, math.nan, math.nan)
    df = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    low, high = (_noncentrality(pearson_chi2, df, below) for below in ((1 + level) / 2, (1 - level) / 2))
    # A table closer to independence than chance allows would otherwise lie above its own interval.
    values = (pearson_chi2, low, max(high, pearson_chi2))
    return Interval(*(math.sqrt(min(value / largest, 1)) for value in values))


def _noncentrality(statistic: float, df: int, below: float) -> float:
    if special.chdtr(df, statistic) <= below:
        return 0.0
    if statistic < _NORMAL_FROM:
        return float(special.chndtrinc(statistic, df, below))
    shift = (df - 1) / 2
    return max((math.sqrt(statistic - shift) - float(special.ndtri(below))) ** 2 - shift, 0)


def odds_ratio(table: Array, level: float) -> Interval:
    (a, b), (c, d) = table
    with np.errstate(divide="ignore"):
        return _ratio(a * d, b * c, (1 / table).sum(), level)


def risks(table: Array) -> Array:
    return table[:, 1] / table.sum(axis=1)


def risk_ratio(table: Array, level: float) -> Interval:
    reference, risk = risks(table)
    with np.errstate(divide="ignore"):
        return _ratio(risk, reference, (1 / table[:, 1] - 1 / table.sum(axis=1)).sum(), level)


def risk_difference(table: Array, level: float) -> Interval:
    """With Newcombe's interval, which unlike Wald's holds its level at risks near 0 and 1."""
    risk = risks(table)
    low, high = wilson(table[:, 1], table.sum(axis=1), level)
    down, up = risk - low, high - risk
    difference = float(risk[1] - risk[0])
    return Interval(difference, difference - math.hypot(down[1], up[0]), difference + math.hypot(up[1], down[0]))


def common_odds_ratio(table: Array, level: float) -> Interval:
    """Mantel and Haenszel's estimate over the third axis, with the variance of Robins, Breslow and Greenland."""
    strata = informative(table)
    (a, b), (c, d) = strata
    n = strata.sum(axis=(0, 1))
    up, down, diagonal = a * d / n, b * c / n, (a + d) / n
    if not (up.any() and down.any()):
        return _ratio(up.sum(), down.sum(), math.inf, level)
    shares = up / up.sum() + down / down.sum()
    variance = (shares @ diagonal / up.sum() + shares @ (1 - diagonal) / down.sum()) / 2
    return _ratio(up.sum(), down.sum(), variance, level)


def mantel_haenszel_statistic(table: Array) -> float:
    strata = informative(table)
    rows, columns, n = strata.sum(axis=1), strata.sum(axis=0), strata.sum(axis=(0, 1))
    excess = (strata[0, 0] - rows[0] * columns[0] / n).sum()
    variance = (rows.prod(axis=0) * columns.prod(axis=0) / (n * n * (n - 1))).sum()
    return float(excess**2 / variance) if variance else math.nan


def informative(table: Array) -> Array:
    """The strata of a 2×2×K table in which both factors vary. The others say nothing of the association."""
    return table[..., table.sum(axis=0).all(axis=0) & table.sum(axis=1).all(axis=0)]


def _ratio(above: float, below: float, log_variance: float, level: float) -> Interval:
    """A ratio with Wald's interval on the log scale, which a zero leaves undefined."""
    if not (above and below):
        return Interval(0.0 if below else math.inf if above else math.nan, math.nan, math.nan)
    estimate, spread = float(above / below), math.exp(critical_value(level) * math.sqrt(log_variance))
    return Interval(estimate, estimate / spread, estimate * spread)
