"""Predicted means with confidence intervals, and intervals for new observations."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glmspec.rows.table import Array, Frame
from glmspec.stats.distributions import critical_value
from glmspec.stats.fit import Predictor
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.stats.likelihood import Likelihood
from glmspec.stats.links import Inverse
from glmspec.stats.matrix import Matrix

DRAWS = 20_000
# For a file of more rows than this grid has points, intervals are simulated on the grid and interpolated.
GRID = (96, 4)

# From η and its standard error to the two ends of an interval.
Interval = Callable[[Array, Array], Array]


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

    def new_observation(self, eta: Array, std_error: Array, level: float, seed: int, prior: Array | float = 1) -> Array:
        """Exact for the linear model. Otherwise η is drawn from its distribution, and a response given that."""
        if self.likelihood.linear:
            margin = critical_value(level, self.df) * np.sqrt(std_error**2 + self.dispersion / prior)
            return np.array([eta - margin, eta + margin])
        ends, priors = np.full((2, len(eta)), np.nan), np.broadcast_to(prior, eta.shape)
        if self.dispersion > 0:
            for row in np.flatnonzero(np.isfinite(eta + std_error + priors)):
                ends[:, row] = self._simulated(eta[row], std_error[row], priors[row], level, seed)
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

    def for_many_rows(self, eta: Array, std_error: Array, level: float, seed: int) -> Interval:
        """Intervals for new observations whose η and errors are spread like these."""
        finite = np.isfinite(eta + std_error)
        if self.likelihood.linear or finite.sum() <= math.prod(GRID):
            return lambda eta, std_error: self.new_observation(eta, std_error, level, seed)
        etas, errors = (
            np.unique(np.concatenate([np.quantile(values[finite], shares), np.linspace(*_span(values[finite]), size)]))
            for values, shares, size in (
                (eta, np.linspace(0, 1, GRID[0] // 2), GRID[0] // 2),
                (std_error, np.array([0.5, 0.95]), GRID[1]),
            )
        )
        grid = np.array([self.new_observation(etas, np.full(len(etas), error), level, seed) for error in errors])

        def interpolated(eta: Array, std_error: Array) -> Array:
            shares = np.array([np.interp(std_error, errors, node) for node in np.eye(len(errors))])
            at_eta = np.array([[np.interp(eta, etas, end) for end in ends] for ends in grid])
            ends = np.einsum("gr,ger->er", shares, at_eta)
            return np.rint(ends) if self.likelihood.family.discrete else ends

        return interpolated


def _span(values: Array) -> tuple[float, float]:
    return values.min(), values.max()
