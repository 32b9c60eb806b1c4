"""What every exponential dispersion family provides. `dispersion` is always a row's own: φ / w."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats.links import Link


@dataclass(frozen=True, kw_only=True)
class Family(ABC):
    # A quasi family borrows the variance and deviance, estimates the dispersion, and has no likelihood.
    quasi: bool = False
    # Whether theta or the power came from the data, and so counts as a parameter.
    shape_estimated: bool = False

    mean_range: ClassVar[tuple[float, float]] = (0.0, math.inf)
    allows_zero: ClassVar[bool] = True
    # Counts have dispersion 1.
    discrete: ClassVar[bool] = False
    canonical_link: ClassVar[type[Link] | None] = None
    # Under these the log-likelihood has a single peak.
    concave_links: ClassVar[tuple[type[Link], ...]] = ()

    @property
    def free_dispersion(self) -> bool:
        return self.quasi or not self.discrete

    @property
    def extra_parameters(self) -> int:
        return self.free_dispersion + self.shape_estimated

    @abstractmethod
    def natural(self, mean: Array) -> Array:
        """θ, the inverse of b′."""

    @abstractmethod
    def cumulant(self, natural: Array) -> Array:
        """b(θ)."""

    @abstractmethod
    def variance(self, mean: Array) -> Array: ...

    @abstractmethod
    def variance_slope(self, mean: Array) -> Array: ...

    @abstractmethod
    def unit_deviance(self, y: Array, mean: Array) -> Array: ...

    @abstractmethod
    def saturated_log_density(self, y: Array, dispersion: Array) -> Array:
        """The log-density of y when the mean is y itself."""

    @abstractmethod
    def cdf(self, y: Array, mean: Array, dispersion: Array) -> Array: ...

    @abstractmethod
    def draw(self, random: np.random.Generator, mean: Array, dispersion: Array) -> Array: ...

    def cdf_below(self, y: Array, mean: Array, dispersion: Array) -> Array:
        """P(Y < y), which differs from the cdf where y has a mass of its own."""
        if not self.discrete:
            return self.cdf(y, mean, dispersion)
        return np.where(y > 0, self.cdf(np.maximum(y - dispersion, 0), mean, dispersion), 0.0)

    def log_density(self, y: Array, mean: Array, dispersion: Array) -> Array:
        return self.saturated_log_density(y, dispersion) - self.unit_deviance(y, mean) / (2 * dispersion)

    def moment_generating(self, t: Array, mean: Array, dispersion: Array) -> Array:
        natural = self.natural(mean)
        return np.exp((self.cumulant(natural + t * dispersion) - self.cumulant(natural)) / dispersion)

    def divergence(self, mean: Array, dispersion: Array, other: Family, to_mean: Array, to_dispersion: Array) -> Array:
        """Kullback-Leibler, from this distribution to another of the same family."""
        shape_change = (
            self.saturated_log_density(mean, dispersion)
            - self.saturated_log_density(mean, to_dispersion)
            + self.expected_deviance(dispersion) * (1 / to_dispersion - 1 / dispersion) / 2
        )
        return self.unit_deviance(mean, to_mean) / (2 * to_dispersion) + shape_change

    def expected_deviance(self, dispersion: Array) -> Array:
        return dispersion


@dataclass(frozen=True, kw_only=True)
class PowerVariance(Family):
    """V = μ to a power."""

    power: float

    def natural(self, mean: Array) -> Array:
        return np.log(mean) if self.power == 1 else mean ** (1 - self.power) / (1 - self.power)

    def cumulant(self, natural: Array) -> Array:
        if self.power == 1:
            return np.exp(natural)
        if self.power == 2:
            return -np.log(-natural)
        return ((1 - self.power) * natural) ** ((2 - self.power) / (1 - self.power)) / (2 - self.power)

    def variance(self, mean: Array) -> Array:
        return mean**self.power

    def variance_slope(self, mean: Array) -> Array:
        return self.power * mean ** (self.power - 1) if self.power else np.zeros_like(mean)
