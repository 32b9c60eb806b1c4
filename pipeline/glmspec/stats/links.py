"""Links between the mean and the linear predictor η. They know nothing of families or of the solver."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import special

from glmspec.rows.table import Array


class Tails(NamedTuple):
    """A probability μ and its complement, in forms that survive far out in either tail."""

    log_mean: Array
    log_complement: Array
    slope_over_mean: Array
    slope_over_complement: Array


@dataclass(frozen=True)
class Link(ABC):
    mean_range: ClassVar[tuple[float, float]] = (-math.inf, math.inf)
    # Whether η changes its scale with the unit of the response.
    has_units: ClassVar[bool] = False

    @abstractmethod
    def predictor(self, mean: Array) -> Array: ...

    @abstractmethod
    def mean(self, eta: Array) -> Array: ...

    @abstractmethod
    def slope(self, eta: Array, mean: Array) -> Array:
        """dμ/dη."""

    @abstractmethod
    def bend(self, eta: Array, mean: Array) -> Array | float:
        """The second derivative of μ over its first."""

    def tails(self, eta: Array) -> Tails:
        mean = self.mean(eta)
        slope = self.slope(eta, mean)
        return Tails(np.log(mean), np.log1p(-mean), slope / mean, slope / (1 - mean))


class Identity(Link):
    has_units = True

    def predictor(self, mean: Array) -> Array:
        return mean

    def mean(self, eta: Array) -> Array:
        return eta

    def slope(self, eta: Array, mean: Array) -> Array:
        return np.ones_like(eta)

    def bend(self, eta: Array, mean: Array) -> float:
        return 0.0


class Log(Link):
    mean_range = (0.0, math.inf)

    def predictor(self, mean: Array) -> Array:
        return np.log(mean)

    def mean(self, eta: Array) -> Array:
        # The floor keeps the cube of a vanishing mean above zero.
        return np.exp(np.maximum(eta, -230.0))

    def slope(self, eta: Array, mean: Array) -> Array:
        return mean

    def bend(self, eta: Array, mean: Array) -> float:
        return 1.0


class PowerLink(Link):
    """η = μ to a power."""

    mean_range = (0.0, math.inf)
    has_units = True
    power: ClassVar[float]

    def predictor(self, mean: Array) -> Array:
        return mean**self.power

    def mean(self, eta: Array) -> Array:
        return eta ** (1 / self.power)

    def slope(self, eta: Array, mean: Array) -> Array:
        return mean / eta / self.power

    def bend(self, eta: Array, mean: Array) -> Array:
        return (1 / self.power - 1) / eta


class Inverse(PowerLink):
    mean_range = (-math.inf, math.inf)
    power = -1.0


class InverseSquared(PowerLink):
    power = -2.0


class Sqrt(PowerLink):
    power = 0.5


class ProbabilityLink(Link):
    mean_range = (0.0, 1.0)


class Logit(ProbabilityLink):
    def predictor(self, mean: Array) -> Array:
        return special.logit(mean)

    def mean(self, eta: Array) -> Array:
        return special.expit(eta)

    def slope(self, eta: Array, mean: Array) -> Array:
        return mean * special.expit(-eta)

    def bend(self, eta: Array, mean: Array) -> Array:
        return 1 - 2 * mean

    def tails(self, eta: Array) -> Tails:
        return Tails(special.log_expit(eta), special.log_expit(-eta), special.expit(-eta), special.expit(eta))


class Probit(ProbabilityLink):
    def predictor(self, mean: Array) -> Array:
        return special.ndtri(mean)

    def mean(self, eta: Array) -> Array:
        return special.ndtr(eta)

    def slope(self, eta: Array, mean: Array) -> Array:
        return np.exp(-eta * eta / 2) / math.sqrt(2 * math.pi)

    def bend(self, eta: Array, mean: Array) -> Array:
        return -eta

    def tails(self, eta: Array) -> Tails:
        # One scaled error function gives both tails, and never underflows.
        scaled = special.erfcx(np.abs(eta) / math.sqrt(2))
        log_small = np.log(scaled / 2) - eta * eta / 2
        small = np.exp(log_small)
        over_small = math.sqrt(2 / math.pi) / scaled
        log_large, over_large = np.log1p(-small), over_small * small / (1 - small)
        low = eta < 0
        return Tails(
            np.where(low, log_small, log_large),
            np.where(low, log_large, log_small),
            np.where(low, over_small, over_large),
            np.where(low, over_large, over_small),
        )


class Cloglog(ProbabilityLink):
    def predictor(self, mean: Array) -> Array:
        return np.log(-np.log1p(-mean))

    def mean(self, eta: Array) -> Array:
        return -np.expm1(-self._hazard(eta))

    def slope(self, eta: Array, mean: Array) -> Array:
        hazard = self._hazard(eta)
        return hazard * np.exp(-hazard)

    def bend(self, eta: Array, mean: Array) -> Array:
        return 1 - self._hazard(eta)

    def tails(self, eta: Array) -> Tails:
        hazard = self._hazard(eta)
        mean = -np.expm1(-hazard)
        return Tails(np.log(mean), -hazard, hazard * np.exp(-hazard) / mean, hazard)

    @staticmethod
    def _hazard(eta: Array) -> Array:
        return np.exp(np.clip(eta, -700.0, 300.0))


class Cauchit(ProbabilityLink):
    def predictor(self, mean: Array) -> Array:
        return np.where(mean == 1, np.inf, -1 / np.tan(np.pi * mean))

    def mean(self, eta: Array) -> Array:
        return np.arctan2(1, -eta) / np.pi

    def slope(self, eta: Array, mean: Array) -> Array:
        return 1 / (np.pi * (1 + eta * eta))

    def bend(self, eta: Array, mean: Array) -> Array:
        return -2 * eta / (1 + eta * eta)

    def tails(self, eta: Array) -> Tails:
        mean, complement = self.mean(eta), self.mean(-eta)
        slope = self.slope(eta, mean)
        return Tails(np.log(mean), np.log(complement), slope / mean, slope / complement)
