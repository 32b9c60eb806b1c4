"""The negative binomial's theta, by maximum likelihood jointly with the coefficients."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from scipy import special

from glmspec.rows.blocks import Blocks
from glmspec.rows.table import Array
from glmspec.stats.families import NegativeBinomial
from glmspec.stats.likelihood import Likelihood, join
from glmspec.stats.matrix import Matrix
from glmspec.stats.sample import Rows
from glmspec.stats.solver.deviance import Deviance
from glmspec.stats.special import digamma_less_log

# y, the mean, the prior weight and the frequency of each row, and the distinct (y, weight) with their totals.
Fitted = tuple[Array, Array, Array, Array, Array]
# Where theta exceeds every mean this many times, the model is Poisson's to all reported digits.
POISSON_FROM = 1e9


def with_theta(likelihood: Likelihood, theta: float) -> Likelihood:
    return join(NegativeBinomial(theta=theta, shape_estimated=True), likelihood.link)


def best_theta(objective: Deviance, beta: Array, theta: float) -> float:
    """The theta that fits these means best, searched from `theta`. It is infinite without overdispersion."""
    padded, likelihood = objective.basis.pad(beta), objective.likelihood

    def fitted(block: tuple[Rows, Matrix]) -> Fitted:
        rows, matrix = block
        mean = likelihood.mean(matrix.times(padded) + rows.offset)
        if (rows.prior != 1).any():
            return rows.y, mean, rows.weight, np.array([rows.y, rows.prior]), rows.weight
        counts, which = np.unique(rows.y, return_inverse=True)
        return rows.y, mean, rows.weight, np.array([counts, np.ones(len(counts))]), np.bincount(which, rows.weight)

    means = objective.blocks.map(fitted).keep()
    excess, squares, total = means.reduce(_moments)
    if math.isinf(theta):
        if excess <= 0:
            return math.inf
        theta = squares / excess
    return _climb(means, theta, POISSON_FROM * max(squares / total, 1))


def _moments(fitted: Fitted) -> Array:
    """The score of 1 / theta at 0, and what scales it."""
    y, mean, weight, (counts, prior), totals = fitted
    return np.array([weight @ (y - mean) ** 2 - totals @ (counts / prior), weight @ mean**2, weight @ mean])


def _climb(means: Blocks[Fitted], theta: float, largest: float) -> float:
    """Newton's method on log theta, kept inside the bracket that the slopes' signs have shown."""
    position, low, high = math.log(theta), -math.inf, math.inf
    for _ in range(200):
        theta = math.exp(position)
        if theta > largest:
            return math.inf
        slope, bend = means.reduce(lambda fitted, theta=theta: _derivatives(fitted, theta))  # type: ignore[misc]
        low, high = (position, high) if slope > 0 else (low, position)
        step = max(-2.0, min(2.0, -slope / bend)) if bend < 0 else math.copysign(2, slope)
        if abs(step) < 1e-6 or high - low < 1e-10:
            return math.exp(position + step * (abs(step) < 1e-6))
        position = position + step if low < position + step < high else (low + high) / 2
    return math.exp(position)


def _derivatives(fitted: Fitted, theta: float) -> tuple[float, float]:
    y, mean, weight, (counts, prior), totals = fitted
    excess = (y - mean) / (mean + theta)
    wide, narrow = prior * (counts + theta), prior * theta
    slope = weight @ (np.log1p(excess) - excess) + totals @ (digamma_less_log(wide) - digamma_less_log(narrow))
    bend = weight @ (excess * excess / (y + theta)) + totals @ (prior * (_trigamma_rest(wide) - _trigamma_rest(narrow)))
    return theta * slope, theta * slope + theta * theta * bend


def _trigamma_rest(z: Array) -> Array:
    return np.where(z < 1e3, special.zeta(2, z) - 1 / z, (0.5 + 1 / (6 * z)) / (z * z))


def at_theta(objective: Deviance, theta: float) -> Deviance:
    return replace(objective, likelihood=with_theta(objective.likelihood, theta))
