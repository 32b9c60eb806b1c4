"""Pieces of log-densities, written so that large arguments don't cancel."""

from __future__ import annotations

import math

import numpy as np
from scipy import special

from glmspec.rows.table import Array

LOG_2PI = math.log(2 * math.pi)
SERIES_FROM = 30.0


def stirling_error(z: Array) -> Array:
    """log Γ(z) less Stirling's formula for it."""
    small = np.minimum(z, SERIES_FROM)
    exact = special.gammaln(small) - (small - 0.5) * np.log(small) + small - LOG_2PI / 2
    square = 1 / (z * z)
    series = (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square / 1680))) / z
    return np.where(z < SERIES_FROM, exact, series)


def digamma_less_log(z: Array) -> Array:
    square = 1 / (z * z)
    series = -0.5 / z - square * (1 / 12 - square * (1 / 120 - square * (1 / 252 - square / 240)))
    return np.where(z < SERIES_FROM, special.digamma(z) - np.log(z), series)


def log_poisson_peak(count: Array) -> Array:
    """log P(X = count) for X ~ Poisson(count), which is 0 for a count of 0."""
    result = np.zeros(count.shape)
    # Most counts in large data are 0 or 1, and the gamma function is slow.
    result[count == 1] = -1.0
    other = (count > 0) & (count != 1)
    result[other] = -stirling_error(count[other]) - (LOG_2PI + np.log(count[other])) / 2
    return result


def times_log_ratio(y: Array, mean: Array) -> Array:
    """y log(y / mean), which is 0 for y = 0."""
    absent = y == 0
    return y * np.log((y + absent) / (mean + absent))
