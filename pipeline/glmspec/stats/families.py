"""The families of a model. Tweedie's, whose density is a series, has a file of its own."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from glmspec.catalog import FAMILIES, VARIANCES
from glmspec.rows.table import Array
from glmspec.stats import links
from glmspec.stats.family import Family, PowerVariance
from glmspec.stats.special import LOG_2PI, digamma_less_log, log_poisson_peak, stirling_error, times_log_ratio


@dataclass(frozen=True, kw_only=True)
class Gaussian(PowerVariance):
    power: float = 0
    mean_range = (-math.inf, math.inf)
    canonical_link = links.Identity
    concave_links = (links.Identity,)

    def unit_deviance(self, y: Array, mean: Array) -> Array:
        return (y - mean) ** 2

    def saturated_log_density(self, y: Array, dispersion: Array) -> Array:
        return -(LOG_2PI + np.log(dispersion)) / 2

    def cdf(self, y: Array, mean: Array, dispersion: Array) -> Array:
        return special.ndtr((y - mean) / np.sqrt(dispersion))

    def draw(self, random: np.random.Generator, mean: Array, dispersion: Array) -> Array:
        return random.normal(mean, np.sqrt(dispersion))


@dataclass(frozen=True, kw_only=True)
class Poisson(PowerVariance):
    power: float = 1
    discrete = True
    canonical_link = links.Log
    concave_links = (links.Log, links.Identity, links.Sqrt)

    def unit_deviance(self, y: Array, mean: Array) -> Array:
        return 2 * (times_log_ratio(y, mean) - (y - mean))

    def saturated_log_density(self, y: Array, dispersion: Array) -> Array:
        return log_poisson_peak(y / dispersion)

    def cdf(self, y: Array, mean: Array, dispersion: Array) -> Array:
        return special.gammaincc(np.rint(y / dispersion) + 1, mean / dispersion)

    def draw(self, random: np.random.Generator, mean: Array, dispersion: Array) -> Array:
        return random.poisson(np.minimum(mean / dispersion, 1e18)) * dispersion


@dataclass(frozen=True, kw_only=True)
class Gamma(PowerVariance):
    power: float = 2
    allows_zero = False
    canonical_link = links.Inverse
    concave_links = (links.Inverse, links.Log, links.InverseSquared)

    def unit_deviance(self, y: Array, mean: Array) -> Array:
        ratio = y / mean
        return 2 * ((ratio - 1) - np.log(ratio))

    def saturated_log_density(self, y: Array, dispersion: Array) -> Array:
        return -(LOG_2PI + np.log(dispersion)) / 2 - stirling_error(1 / dispersion) - np.log(y)

    def expected_deviance(self, dispersion: Array) -> Array:
        return -2 * digamma_less_log(1 / dispersion)

    def cdf(self, y: Array, mean: Array, dispersion: Array) -> Array:
        return special.gammainc(1 / dispersion, y / (mean * dispersion))

    def draw(self, random: np.random.Generator, mean: Array, dispersion: Array) -> Array:
        return random.gamma(1 / dispersion, mean * dispersion)


@dataclass(frozen=True, kw_only=True)
class InverseGaussian(PowerVariance):
    power: float = 3
    allows_zero = False
    canonical_link = links.InverseSquared
    concave_links = (links.InverseSquared, links.Inverse)

    def unit_deviance(self, y: Array, mean: Array) -> Array:
        return (y / mean - 1) ** 2 / y

    def saturated_log_density(self, y: Array, dispersion: Array) -> Array:
        return -(LOG_2PI + np.log(dispersion) + 3 * np.log(y)) / 2

    def cdf(self, y: Array, mean: Array, dispersion: Array) -> Array:
        root = np.sqrt(dispersion * y)
        mirrored = np.exp(2 / (dispersion * mean) + special.log_ndtr(-(y / mean + 1) / root))
        return special.ndtr((y / mean - 1) / root) + mirrored

    def draw(self, random: np.random.Generator, mean: Array, dispersion: Array) -> Array:
        return random.wald(mean, 1 / dispersion)


@dataclass(frozen=True, kw_only=True)
class Binomial(Family):
    """y is the share of events, and the dispersion is 1 / trials."""

    mean_range = (0.0, 1.0)
    discrete = True
    canonical_link = links.Logit
    concave_links = (links.Logit, links.Probit, links.Cloglog, links.Log, links.Identity, links.Sqrt)

    def natural(self, mean: Array) -> Array:
        return special.logit(mean)

    def cumulant(self, natural: Array) -> Array:
        return np.logaddexp(0, natural)

    def variance(self, mean: Array) -> Array:
        return mean * (1 - mean)

    def variance_slope(self, mean: Array) -> Array:
        return 1 - 2 * mean

    def unit_deviance(self, y: Array, mean: Array) -> Array:
        return 2 * (times_log_ratio(y, mean) + times_log_ratio(1 - y, 1 - mean))

    def saturated_log_density(self, y: Array, dispersion: Array) -> Array:
        trials = 1 / dispersion
        return log_poisson_peak(y * trials) + log_poisson_peak((1 - y) * trials) - log_poisson_peak(trials)

    def cdf(self, y: Array, mean: Array, dispersion: Array) -> Array:
        events = np.rint(y / dispersion)
        return np.where(y < 1, special.betaincc(events + 1, np.maximum(1 / dispersion - events, 1e-9), mean), 1.0)

    def draw(self, random: np.random.Generator, mean: Array, dispersion: Array) -> Array:
        return random.binomial(np.rint(1 / dispersion).astype(np.int64), mean) * dispersion


@dataclass(frozen=True, kw_only=True)
class NegativeBinomial(Family):
    """V = μ + μ² / theta. Without a theta, the fit estimates one."""

    theta: float = math.nan
    discrete = True
    concave_links = (links.Log,)

    def __post_init__(self) -> None:
        if math.isnan(self.theta):
            object.__setattr__(self, "shape_estimated", True)

    def natural(self, mean: Array) -> Array:
        return -np.log1p(self.theta / mean)

    def cumulant(self, natural: Array) -> Array:
        return -self.theta * np.log(-np.expm1(natural))

    def variance(self, mean: Array) -> Array:
        return mean + mean * mean / self.theta

    def variance_slope(self, mean: Array) -> Array:
        return 1 + 2 * mean / self.theta

    def unit_deviance(self, y: Array, mean: Array) -> Array:
        return 2 * (times_log_ratio(y, mean) - (y + self.theta) * np.log1p((y - mean) / (mean + self.theta)))

    def saturated_log_density(self, y: Array, dispersion: Array) -> Array:
        count, size = y / dispersion, self.theta / dispersion
        widening = np.log1p(count / size) / 2 + stirling_error(size) - stirling_error(count + size)
        return log_poisson_peak(count) - widening

    def cdf(self, y: Array, mean: Array, dispersion: Array) -> Array:
        return special.betaincc(np.rint(y / dispersion) + 1, self.theta / dispersion, mean / (mean + self.theta))

    def draw(self, random: np.random.Generator, mean: Array, dispersion: Array) -> Array:
        rate = random.gamma(self.theta / dispersion, mean * dispersion / self.theta)
        return Poisson().draw(random, rate, dispersion)

    def divergence(self, mean: Array, dispersion: Array, other: Family, to_mean: Array, to_dispersion: Array) -> Array:
        """Two thetas have no closed form, so the sum runs over the counts, in strides that grow with the count."""
        total, count = np.zeros_like(mean), 0.0
        last = np.max(mean / dispersion + 40 * (np.sqrt(self.variance(mean) / dispersion) + mean / self.theta))
        while count <= last:
            stride = 2 * (count // 4000) + 1
            y = (count + stride // 2) * dispersion
            log_density = self.log_density(y, mean, dispersion)
            total += stride * np.exp(log_density) * (log_density - other.log_density(y, to_mean, to_dispersion))
            count += stride
        return total


def quasibinomial() -> Family:
    return Binomial(quasi=True)


def quasipoisson() -> Family:
    return Poisson(quasi=True)


def quasi(variance: str) -> Family:
    return replace(FAMILIES[VARIANCES[variance]].load()(), quasi=True)
