"""Predicted means with confidence intervals, and intervals for new observations."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from glmspec.rows.table import Array, Frame
from glmspec.stats.distributions import critical_value
from glmspec.stats.fit import Predictor
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.stats.likelihood import Likelihood
from glmspec.stats.links import Inverse
from glmspec.stats.matrix import Matrix

DRAWS = 20_000
# For a file of more rows than this grid of η, errors and weights has points, intervals are interpolated.
GRID = (48, 4, 10)

# From η, its standard error and the observation's weight to the two ends of an interval.
Interval = Callable[[Array, Array, Array], Array]


def mean_interval(likelihood: Likelihood, eta: Array, margin: Array) -> Array:
    """Built on the link scale and mapped back; a falling link swaps the ends."""
    ends = likelihood.mean(np.array([eta - margin, eta + margin]))
    if isinstance(likelihood.link, Inverse) and not likelihood.bounded:
        # The inverse link of a normal response jumps at 0, so an interval across it has no ends.
        ends[:, np.abs(eta) <= margin] = np.nan
    return np.sort(ends, axis=0)


@dataclass(frozen=True)
class Forecaster:
    """All that predictions need of a fit. It holds no rows, so it can travel to other machines."""

    limit: Predictor
    likelihood: Likelihood
    covariance: Array
    dispersion: float
    df: float
    # Whether a row beyond the separated ones can be given their limit.
    limits_known: bool

    @classmethod
    def of(cls, uncertainty: Uncertainty) -> Forecaster:
        fit = uncertainty.fit
        covariance = fit.basis.pad_square(uncertainty.root @ uncertainty.root.T)
        known = bool(fit.separation and fit.separation.unique)
        return cls(fit.predictor(), fit.likelihood, covariance, uncertainty.dispersion, uncertainty.df, known)

    def predictor(self, frame: Frame, matrix: Matrix, offset: Array) -> Array:
        """η, which is NaN for a row that the fitted rows don't determine, such as one in an empty cell."""
        eta, basis = matrix.times(self.limit.beta) + offset, self.limit.basis
        if basis.aliased.any():
            unknown = ~(np.abs(matrix.times(basis.blind_direction)) < 1e-6)
            side = self.limit.sides(frame) if self.limit.sides and self.limits_known else np.zeros(len(eta))
            eta[unknown] = np.choose(side[unknown].astype(int) + 1, [-np.inf, np.nan, np.inf])
        return eta

    def on_link_scale(self, frame: Frame, offset: Array) -> tuple[Array, Array]:
        """η and its standard error. Where the link has no valid mean for η, there is no prediction."""
        matrix = self.limit.basis.encode(frame)
        eta, (low, high) = self.predictor(frame, matrix, offset), self.likelihood.eta_range
        eta[(eta < low) | (eta > high)] = np.nan
        return eta, np.where(np.isfinite(eta), np.sqrt(np.maximum(matrix.quadratic(self.covariance), 0)), np.nan)

    def confidence(self, eta: Array, std_error: Array, level: float) -> Array:
        return mean_interval(self.likelihood, eta, critical_value(level, self.df) * std_error)

    def new_observation(self, eta: Array, std_error: Array, prior: Array, level: float, seed: int) -> Array:
        """Exact for the linear model. Otherwise η is drawn from its distribution, and a response given that."""
        if self.likelihood.linear:
            margin = critical_value(level, self.df) * np.sqrt(std_error**2 + self.dispersion / prior)
            return np.array([eta - margin, eta + margin])
        ends = np.full((2, len(eta)), np.nan)
        if self.dispersion > 0:
            for row in np.flatnonzero(np.isfinite(eta + std_error + prior)):
                ends[:, row] = self._simulated(eta[row], std_error[row], prior[row], level, seed)
        return ends

    @np.errstate(all="ignore")
    def _simulated(self, eta: float, std_error: float, prior: float, level: float, seed: int) -> Array:
        # The same seed for every row, so that a row's interval doesn't depend on its neighbours.
        random, family = np.random.default_rng(seed), self.likelihood.family
        doubt = np.ones(DRAWS) if math.isinf(self.df) else self.df / random.chisquare(self.df, DRAWS)
        mean = self.likelihood.mean(eta + std_error * np.sqrt(doubt) * random.standard_normal(DRAWS))
        mean = np.clip(mean, max(family.mean_range[0] + 1e-100, -1e100), 1e100)
        dispersion = self.dispersion * doubt / prior
        if family.mean_range == (0, 1):
            dispersion = 1 / np.maximum(np.rint(1 / dispersion), 1)
        draws = family.draw(random, mean, dispersion)
        ends = np.quantile(draws, [(1 - level) / 2, (1 + level) / 2], method="inverted_cdf")
        # Overdispersed counts are drawn on a stretched lattice.
        if family.discrete:
            ends = np.array([np.floor(ends[0] * prior + 1e-9), np.ceil(ends[1] * prior - 1e-9)]) / prior
        return np.where(np.abs(ends) < 1e17, ends, np.nan) if mean.max() >= 1e100 else ends

    def for_many_rows(self, outline: Array, rows: int, level: float, seed: int) -> Interval:
        """Intervals for `rows` observations whose η, errors and weights are spread like the rows of `outline`."""
        axes = [_nodes(values, size) for values, size in zip(outline, GRID, strict=True)] if outline.size else []
        if self.likelihood.linear or not axes or rows <= math.prod(map(len, axes)):
            return partial(self.new_observation, level=level, seed=seed)
        points = [values.ravel() for values in np.meshgrid(*axes, indexing="ij")]
        grid = self.new_observation(*points, level, seed).reshape(2, *map(len, axes))  # type: ignore[call-arg]
        return partial(_interpolated, axes, grid, self.likelihood.family.discrete)


def _nodes(values: Array, size: int) -> Array:
    """All the distinct values if they are few, else a mix of quantiles and even steps."""
    distinct = np.unique(values)
    if len(distinct) <= size:
        return distinct
    shares = np.linspace(0, 1, size // 2 + 1)
    return np.unique(np.concatenate([np.quantile(values, shares), distinct[0] + shares * np.ptp(distinct)]))


def _interpolated(axes: list[Array], grid: Array, whole: bool, eta: Array, std_error: Array, prior: Array) -> Array:
    from scipy import ndimage

    values = (eta, std_error, prior)
    known = np.isfinite(eta + std_error + prior)
    places = [np.interp(own[known], axis, np.arange(len(axis))) for own, axis in zip(values, axes, strict=True)]
    ends = np.full((2, len(eta)), np.nan)
    ends[:, known] = [ndimage.map_coordinates(end, places, order=1, mode="nearest") for end in grid]
    return np.rint(ends * prior) / prior if whole else ends
