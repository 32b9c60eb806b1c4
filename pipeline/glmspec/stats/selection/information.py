"""Criteria that charge a model's misfit for its number of coefficients: Cp, AIC, AICc, BIC, QAIC and QAICc."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from glmspec.errors import Problem, SpecError
from glmspec.rows.table import Array
from glmspec.stats.families import Gaussian, InverseGaussian
from glmspec.stats.fit import Fit, log_likelihood
from glmspec.stats.selection.criterion import Outlook, Scored
from glmspec.stats.selection.settings import Settings
from glmspec.stats.subsets import Subsets

# From misfits and ranks to scores. It must never fall when either rises.
Rule = Callable[[Array, Array], Array]
Penalty = Callable[[Array, int], Array]
# On fewer rows, fitting a neighbour costs less than proving that it can be skipped.
BOUNDS_PAY_FROM = 10_000


def akaike(parameters: Array, n: int) -> Array:
    return 2.0 * parameters


def corrected_akaike(parameters: Array, n: int) -> Array:
    spare = n - parameters - 1
    return np.where(spare > 0, 2 * parameters + 2 * parameters * (parameters + 1) / np.maximum(spare, 1), np.inf)


def schwarz(parameters: Array, n: int) -> Array:
    return math.log(n) * parameters


@dataclass(eq=False)
class Information(Scored):
    subsets: Subsets
    rule: Rule
    gives_weights = True

    def evaluate(self, subsets: Array) -> tuple[Array, Array, Array]:
        misfits, ranks = self.subsets.misfits(subsets)
        return self.rule(misfits, ranks), ranks, misfits

    def focus(self, subset: Array, neighbours: Array) -> Array:
        subsets = self.subsets
        if subsets.focus(subset) and subsets.batch and subsets.model.sample.stored_rows >= BOUNDS_PAY_FROM:
            columns = subsets.columns(neighbours)
            return np.fmax(self.rule(subsets.batch.floors(columns), columns.sum(axis=1)), -np.inf)
        return super().focus(subset, neighbours)

    def default_budget(self) -> int:
        return default_budget(self.subsets)

    def outlook(self, subsets: Array, free: Array) -> Outlook:
        """No submodel fits better than the model above it. For the linear model we also know by how much, at least."""
        entries = np.array([self.entries[subset.tobytes()] for subset in subsets])
        ranks, misfits = entries[:, 1], entries[:, 2]
        sizes = free * self.subsets.sizes
        importance, alone, together, least_rises = self._rises(subsets, free)
        if not self.subsets.regular and self.subsets.model.design.intercept:
            # R's coding of interactions without their parts can give a submodel a column that the model lacks.
            return Outlook(importance)

        def floors(order: Array) -> Array:
            own_sizes, own_alone, own_together = (
                np.take_along_axis(a, order, axis=1) for a in (sizes, alone, together)
            )
            later = own_sizes.sum(axis=1, keepdims=True) - own_sizes.cumsum(axis=1)
            rank = ranks[:, None] - own_sizes
            if least_rises is None:
                return self.rule(misfits[:, None], np.maximum(rank - later, 0))
            more = np.arange(later.max() + 1)
            rise = np.maximum(own_alone[:, :, None], own_together[:, :, None] + least_rises[:, None, : len(more)])
            scores = self.rule(misfits[:, None, None] + rise * (1 - 1e-7), np.maximum(rank[:, :, None] - more, 0))
            return np.where(more <= later[:, :, None], scores, np.inf).min(axis=2)

        return Outlook(importance, floors)

    def _rises(self, subsets: Array, free: Array) -> tuple[Array, Array, Array, Array | None]:
        """Per candidate: the misfit's likely rise without it, its least rise alone, and its least share among others.

        Last comes the least rise from dropping 0, 1, 2 ... further columns.
        """
        batch, none = self.subsets.batch, np.zeros(free.shape)
        if batch is None:
            return np.broadcast_to(self._importance_seen(), free.shape), none, none, None
        order, beta, covariance = batch.approximate(self.subsets.columns(subsets))
        membership = self.subsets.membership
        sound = ~np.isnan(beta).any(axis=1, keepdims=True)
        is_free, beta = np.take_along_axis(free @ membership > 0, order, axis=1) & sound, np.nan_to_num(beta)
        scale = is_free / np.sqrt(np.where(is_free, np.einsum("ijj->ij", covariance), 1))
        squares = batch.unpacked(order, (beta * scale) ** 2)
        importance = squares @ membership.T - 2 * batch.anchor.scale * self.subsets.sizes
        if not sound.all():
            importance = np.where(sound, importance, self._importance_seen())
        if not self.subsets.model.likelihood.linear:
            return importance, none, none, None
        # A correlation matrix lies below the diagonal of its absolute row sums, which makes the shares additive.
        crowding = scale * (np.abs(covariance) @ scale[:, :, None])[:, :, 0]
        shares = np.where(is_free, (beta * scale) ** 2 / np.maximum(crowding, 1), np.where(sound, np.inf, 0))
        least_rises = np.concatenate([np.zeros((len(free), 1)), np.sort(shares, axis=1).cumsum(axis=1)], axis=1)
        together = batch.unpacked(order, np.where(is_free, shares, 0)) @ membership.T
        return importance, squares @ membership.T / np.maximum(self.subsets.sizes, 1), together, least_rises

    def _importance_seen(self) -> Array:
        """How much worse the best model gets when each candidate is dropped, or better when it is added."""
        if "importance" not in self.__dict__:
            best = np.frombuffer(min(self.entries, key=self.entries.__getitem__), bool)
            neighbours = best ^ np.eye(len(best), dtype=bool)
            known = [self.entries.get(row.tobytes(), self.entries[best.tobytes()]).score for row in neighbours]
            with np.errstate(invalid="ignore"):
                change = np.nan_to_num(np.array(known) - self.entries[best.tobytes()].score)
            self.importance = np.where(best, change, -change)
        return self.importance


def default_budget(subsets: Subsets) -> int:
    """About a minute's work on one core. It follows from the problem alone, so that results are reproducible."""
    model = subsets.model
    rows, width = model.sample.stored_rows, model.design.width
    if subsets.batch is None or np.isnan(subsets.batch.approximate(np.ones((1, width), bool))[1]).any():
        microseconds = (1000 + rows * (0.3 + width / 50)) * (4 if model.free_theta else 1)
    else:
        microseconds = 20 + width**2 / 30 + (0 if model.likelihood.linear else 30 + rows * (0.02 + width / 2000))
    return max(1000, int(float(f"{6e7 / microseconds:.1g}")))


def _minus_two_log_likelihood(subsets: Subsets) -> Callable[[Array], Array]:
    """As a function of the misfit."""
    model = subsets.model
    sample, family = model.sample, replace(model.likelihood.family, quasi=False)
    if model.free_theta:
        return lambda misfits: misfits
    constant = -2 * log_likelihood(sample, family, 0.0, 1.0)
    if not family.free_dispersion:
        return lambda deviances: deviances + constant
    # Perfect fits differ only by rounding, so they tie here and the smallest wins.
    rounding = 1e-24 * sample.blocks.reduce(lambda rows: rows.weight @ rows.y ** (2 - family.power))  # type: ignore[attr-defined]
    rounding *= 1 if model.likelihood.linear else 1e11

    def of_dispersion(deviances: Array) -> Array:
        deviances = np.maximum(deviances, max(rounding, 1e-300))
        if isinstance(family, Gaussian | InverseGaussian):
            return constant + sample.n * (1 + np.log(deviances / sample.n))
        values = [-2 * log_likelihood(sample, family, value, value / sample.n) for value in deviances.flat]
        return np.reshape(values, deviances.shape)

    return of_dispersion


def _by_likelihood(penalty: Penalty, subsets: Subsets, settings: Settings) -> Information:
    misfit, n = _minus_two_log_likelihood(subsets), subsets.model.sample.n
    family = subsets.model.likelihood.family

    def rule(misfits: Array, ranks: Array) -> Array:
        scores = misfit(misfits) + penalty(ranks + family.extra_parameters, n)
        # Without residual degrees of freedom there is no dispersion, and so no likelihood.
        return np.where(ranks >= n, np.inf, scores) if family.free_dispersion else scores

    return Information(subsets, rule)


def _by_quasi_likelihood(penalty: Penalty, subsets: Subsets, settings: Settings) -> Information:
    full = _full_fit(subsets, settings)
    misfit, c_hat = _minus_two_log_likelihood(subsets), full.c_hat
    criterion = Information(subsets, lambda misfits, ranks: misfit(misfits) / c_hat + penalty(ranks + 1, full.n))
    criterion.facts["c_hat"] = c_hat
    return criterion


def cp(subsets: Subsets, settings: Settings) -> Information:
    full = _full_fit(subsets, settings)
    if full.perfect:
        cause = "Cp measures against the full model's variance, and that model fits perfectly."
        raise SpecError(Problem(cause, "Check that no candidate is computed from the response, or select by `aic`."))
    variance = full.dispersion
    criterion = Information(subsets, lambda rss, ranks: rss / variance + (2 * ranks - full.n))
    criterion.facts["variance"] = variance
    return criterion


def _full_fit(subsets: Subsets, settings: Settings) -> Fit:
    full = subsets.fit(np.ones(len(subsets.optional), bool))
    if full is None or full.df_residual < 1:
        cause = f"`{settings.criterion}` needs the model with every candidate, which these rows are too few to judge."
        raise SpecError(Problem(cause, "Name fewer candidates, or search forward by `aicc`, `bic` or `cv`."))
    return full


aic = partial(_by_likelihood, akaike)
aicc = partial(_by_likelihood, corrected_akaike)
bic = partial(_by_likelihood, schwarz)
qaic = partial(_by_quasi_likelihood, akaike)
qaicc = partial(_by_quasi_likelihood, corrected_akaike)
