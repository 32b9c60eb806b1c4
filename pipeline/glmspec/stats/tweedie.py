"""The Tweedie family with a power between 1 and 2: a Poisson number of gamma amounts, added up."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from glmspec.rows.table import Array
from glmspec.stats import links
from glmspec.stats.family import Family, PowerVariance
from glmspec.stats.special import log_poisson_peak

# Terms on each side of the series' peak. With the strides below they reach at least 8 standard deviations out.
REACH = 48
# Beyond this many rows, the series is interpolated from a grid of as many points.
GRID_POINTS = 1024


@dataclass(frozen=True, kw_only=True)
class Tweedie(PowerVariance):
    """Without a power, `stats.solver.power` estimates one."""

    power: float = math.nan
    concave_links = (links.Log,)

    @property
    def amount_shape(self) -> float:
        return (2 - self.power) / (self.power - 1)

    def expected_amounts(self, mean: Array, dispersion: Array) -> Array:
        return mean ** (2 - self.power) / (dispersion * (2 - self.power))

    def unit_deviance(self, y: Array, mean: Array) -> Array:
        rise, fall = 2 - self.power, 1 - self.power
        log_ratio = np.log((y + (y == 0)) / mean)
        positive = np.expm1(rise * log_ratio) / (fall * rise) - np.expm1(log_ratio) / fall
        return 2 * mean**rise * np.where(y > 0, positive, 1 / rise)

    def saturated_log_density(self, y: Array, dispersion: Array) -> Array:
        y, dispersion = np.broadcast_arrays(y, dispersion)
        result, positive = np.zeros(y.shape), y > 0
        peak = self.expected_amounts(y[positive], dispersion[positive])
        result[positive] = self._smooth_series(np.log(peak)) - np.log(y[positive])
        return result

    def _series(self, log_peak: Array) -> Array:
        """log(y × density) at the mean y. It depends on y only through the expected number of amounts."""
        peak, shape = np.exp(log_peak), self.amount_shape

        def height(count: Array) -> Array:
            return log_poisson_peak(count) + log_poisson_peak(count * shape) + np.log(count * shape)

        def log_term(count: Array) -> Array:
            gap = (1 + shape) * (count * np.log1p((count - peak) / peak) - (count - peak))
            largest = count.max(initial=0)
            if largest > count.size:
                return height(count) - gap
            return height(np.arange(1, largest + 1))[count.astype(int) - 1] - gap

        return _log_sum_near(peak, np.sqrt(peak / (1 + shape)), log_term)

    def _smooth_series(self, log_peak: Array) -> Array:
        """For many rows, a spline through the series, used only where it proves right to 9 decimals."""
        if len(log_peak) > 4 * GRID_POINTS and np.ptp(log_peak) > 1e-3:
            from scipy.interpolate import make_interp_spline

            grid = np.linspace(log_peak.min(), log_peak.max(), GRID_POINTS + 1)
            exact = self._series(grid)
            spline = make_interp_spline(grid[::2], exact[::2], k=7)
            if np.abs(spline(grid) - exact).max() < 1e-9:
                return spline(log_peak)
        return self._series(log_peak)

    def cdf(self, y: Array, mean: Array, dispersion: Array) -> Array:
        rate, shape = self.expected_amounts(mean, dispersion), self.amount_shape

        def log_term(count: Array) -> Array:
            below = special.gammainc(count * shape, y * rate * shape / mean)
            return count * np.log(rate) - rate - special.gammaln(count + 1) + np.log(np.maximum(below, 1e-300))

        # The gamma part cuts the bell off more sharply than the bell itself falls.
        sharper = math.sqrt(1 + shape)
        return np.exp(-rate) + np.exp(_log_sum_near(rate, np.sqrt(rate) / sharper, log_term, round(REACH * sharper)))

    def cdf_below(self, y: Array, mean: Array, dispersion: Array) -> Array:
        return np.where(y > 0, self.cdf(y, mean, dispersion), 0.0)

    def draw(self, random: np.random.Generator, mean: Array, dispersion: Array) -> Array:
        rate = np.minimum(self.expected_amounts(mean, dispersion), 1e15)
        return random.gamma(random.poisson(rate) * self.amount_shape, mean / (rate * self.amount_shape))

    def divergence(self, mean: Array, dispersion: Array, other: Family, to_mean: Array, to_dispersion: Array) -> Array:
        """It has no closed form once the dispersion or the power differs."""
        return np.full_like(mean, np.nan)


def _log_sum_near(peak: Array, spread: Array, log_term: Callable[[Array], Array], reach: int = REACH) -> Array:
    """The log of a bell-shaped series over 1, 2, 3 ... A wide bell is as exact when taken in strides."""
    stride = np.maximum(np.floor(spread / 3), 1)
    reach = min(reach, 10 + math.ceil(reach / 4 * np.fmin(spread, 4).max(initial=0)))
    first = np.maximum(np.rint(peak) - reach * stride, 1)
    terms = log_term(first + stride * np.arange(2 * reach + 1)[:, None])
    top = terms.max(axis=0)
    return top + np.log(stride * np.exp(terms - top).sum(axis=0))
