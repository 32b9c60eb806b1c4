"""A family joined to a link: each row's deviance, score and information as functions of the linear predictor."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from glmspec.catalog import FAMILIES, LINKS
from glmspec.rows.table import Array
from glmspec.stats.families import Binomial, Gaussian, Poisson
from glmspec.stats.family import Family
from glmspec.stats.links import Identity, Link, Log, Logit
from glmspec.stats.special import times_log_ratio
from glmspec.stats.tweedie import Tweedie


class RowTerms(NamedTuple):
    """For a row of weight 1 and dispersion 1. The score is dℓ/dη."""

    deviance: Array
    score: Array
    information: Array


@dataclass(frozen=True)
class Likelihood:
    """Right for every pair. `join` picks a subclass where one is faster, or safer in the tails."""

    family: Family
    link: Link

    @property
    def canonical(self) -> bool:
        """Whether observed and expected information are the same."""
        return type(self.link) is self.family.canonical_link

    @property
    def concave(self) -> bool:
        return isinstance(self.link, self.family.concave_links)

    @property
    def linear(self) -> bool:
        return isinstance(self, Linear)

    @cached_property
    def mean_range(self) -> tuple[float, float]:
        (low, high), (link_low, link_high) = self.family.mean_range, self.link.mean_range
        return max(low, link_low), min(high, link_high)

    @cached_property
    def _ends(self) -> tuple[float, float]:
        """η at the lowest and the highest mean."""
        if self.mean_range[0] == -math.inf:
            return self.mean_range
        with np.errstate(divide="ignore"):
            low, high = self.link.predictor(np.array(self.mean_range))
        return float(low), float(high)

    @cached_property
    def eta_range(self) -> tuple[float, float]:
        return min(self._ends), max(self._ends)

    @cached_property
    def bounded(self) -> bool:
        return any(map(math.isfinite, self.eta_range))

    @cached_property
    def can_separate(self) -> bool:
        """Whether some response is fitted best by an infinite η."""
        reached = (
            math.isfinite(mean) and math.isinf(eta) for mean, eta in zip(self.mean_range, self._ends, strict=True)
        )
        return self.family.allows_zero and any(reached)

    def pull(self, y: Array) -> Array:
        """+1 or −1 for a row that is fitted best by η = +∞ or −∞, else 0."""
        (low, high), (at_low, at_high) = self.mean_range, (np.sign(end) * math.isinf(end) for end in self._ends)
        return at_low * (y <= low) + at_high * (y >= high)

    def runs_off(self, eta: Array) -> Array:
        """Whether η lies on a side on which separation can send it to infinity."""
        return np.isin(np.sign(eta), self.pull(np.array([end for end in self.mean_range if math.isfinite(end)])))

    def mean(self, eta: Array) -> Array:
        """The mean, which stays at the edge where η lies beyond it."""
        with np.errstate(all="ignore"):
            mean = self.link.mean(np.clip(eta, *self.eta_range))
        return np.where(eta == self._ends[0], self.mean_range[0], mean)

    def deviance(self, y: Array, eta: Array) -> Array:
        return self.family.unit_deviance(y, self.link.mean(eta))

    def score(self, y: Array, eta: Array) -> Array:
        """May overwrite `eta`."""
        mean = self.link.mean(eta)
        return (y - mean) * (self.link.slope(eta, mean) / self.family.variance(mean))

    def terms(self, y: Array, eta: Array, observed: bool = False) -> RowTerms:
        mean = self.link.mean(eta)
        slope, variance = self.link.slope(eta, mean), self.family.variance(mean)
        ratio = slope / variance
        score, information = (y - mean) * ratio, slope * ratio
        if observed and not self.canonical:
            information -= score * (self.link.bend(eta, mean) - ratio * self.family.variance_slope(mean))
        return RowTerms(self.family.unit_deviance(y, mean), score, information)


class Linear(Likelihood):
    def terms(self, y: Array, eta: Array, observed: bool = False) -> RowTerms:
        residual = y - eta
        return RowTerms(residual * residual, residual, np.ones_like(eta))


class LogLinear(Likelihood):
    def score(self, y: Array, eta: Array) -> Array:
        return np.subtract(y, np.exp(eta, out=eta), out=eta)

    def terms(self, y: Array, eta: Array, observed: bool = False) -> RowTerms:
        mean = self.link.mean(eta)
        return RowTerms(self.family.unit_deviance(y, mean), y - mean, mean)


class LogTweedie(Likelihood):
    """With a power near 2, a zero still has weight when its mean has long underflowed."""

    family: Tweedie

    def deviance(self, y: Array, eta: Array) -> Array:
        return self.terms(y, eta).deviance

    def score(self, y: Array, eta: Array) -> Array:
        return self.terms(y, eta).score

    def terms(self, y: Array, eta: Array, observed: bool = False) -> RowTerms:
        rise, fall = 2 - self.family.power, 1 - self.family.power
        fitted, seen = np.exp(rise * eta), y * np.exp(np.minimum(fall * eta, 700.0))
        deviance = 2 * (y**rise / (rise * fall) - seen / fall + fitted / rise)
        return RowTerms(deviance, seen - fitted, rise * fitted - fall * seen if observed else fitted)


class Shares(Likelihood):
    """The binomial through the link's tails, so that a probability of 1e-400 or 1 − 1e-20 does no harm."""

    def deviance(self, y: Array, eta: Array) -> Array:
        tails = self.link.tails(eta)
        return _share_deviance(y, y * tails.log_mean + (1 - y) * tails.log_complement)

    def score(self, y: Array, eta: Array) -> Array:
        tails = self.link.tails(eta)
        return y * tails.slope_over_mean - (1 - y) * tails.slope_over_complement

    def terms(self, y: Array, eta: Array, observed: bool = False) -> RowTerms:
        log_mean, log_complement, up, down = self.link.tails(eta)
        raising, lowering = y * up, (1 - y) * down
        if observed:
            bend = self.link.bend(eta, np.exp(log_mean))
            information = raising * (up - bend) + lowering * (down + bend)
        else:
            information = up * down
        return RowTerms(_share_deviance(y, y * log_mean + (1 - y) * log_complement), raising - lowering, information)


class Logistic(Likelihood):
    def deviance(self, y: Array, eta: Array) -> Array:
        return self._deviance(y, eta, np.exp(-np.abs(eta)))

    def score(self, y: Array, eta: Array) -> Array:
        np.exp(eta, out=eta)
        eta += 1
        np.reciprocal(eta, out=eta)
        eta += y - 1
        return eta

    def terms(self, y: Array, eta: Array, observed: bool = False) -> RowTerms:
        odds = np.exp(-np.abs(eta))
        larger = 1 / (1 + odds)
        smaller = odds * larger
        score = (y - ~np.signbit(eta)) + np.copysign(smaller, eta)
        return RowTerms(self._deviance(y, eta, odds), score, smaller * larger)

    @staticmethod
    def _deviance(y: Array, eta: Array, smaller_odds: Array) -> Array:
        return _share_deviance(y, (y * eta - np.maximum(eta, 0)) - np.log1p(smaller_odds))


def _share_deviance(y: Array, log_kernel: Array) -> Array:
    if (y * (1 - y)).any():
        log_kernel = log_kernel - times_log_ratio(y, np.ones(1)) - times_log_ratio(1 - y, np.ones(1))
    return -2 * log_kernel


SPECIALISED: dict[tuple[type[Family], type[Link]], type[Likelihood]] = {
    (Gaussian, Identity): Linear,
    (Poisson, Log): LogLinear,
    (Tweedie, Log): LogTweedie,
    (Binomial, Logit): Logistic,
}


def join(family: Family, link: Link) -> Likelihood:
    general = Shares if isinstance(family, Binomial) else Likelihood
    return SPECIALISED.get((type(family), type(link)), general)(family, link)


def likelihood_of(family: str, link: str | None = None, **shape: Any) -> Likelihood:
    """By name, as in a spec. `shape` is the family's `theta`, `power` or `variance`."""
    entry = FAMILIES[family]
    return join(entry.load()(**shape), LINKS[link or entry.default_link or "identity"].load()())
