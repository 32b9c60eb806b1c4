"""Many submodels of one design at once, sharing each pass over the rows as a matrix product.

Each starts from the quadratic approximation at an anchor, a nearby model that has been fitted, and continues by BFGS
steps, which need only the score. For the linear model the approximation is already exact.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glmspec.rows.table import Array
from glmspec.rows.workers import in_threads
from glmspec.stats import cholesky
from glmspec.stats.basis import ROUNDING
from glmspec.stats.likelihood import Likelihood, Logistic, LogLinear
from glmspec.stats.matrix import SLAB, Matrix
from glmspec.stats.sample import Rows
from glmspec.stats.solver.deviance import Deviance, edge_gaps
from glmspec.stats.solver.newton import Point

# The step that follows this decrement leaves an error of about 1e-10 in the deviance.
SETTLED = 1e-8
MOST_STEPS = 25
MOST_INFLATION = 1e6


@dataclass(frozen=True)
class Batch:
    """`columns` has one row per submodel, true for its coefficients. Those that don't settle come back as NaN."""

    objective: Deviance
    anchor: Point

    @property
    def _information(self) -> Array:
        assert self.anchor.information is not None
        return self.anchor.information

    @cached_property
    def _diagonal(self) -> Array:
        """With 0 for a constant column, of which centring left only rounding."""
        diagonal = np.diagonal(self._information)
        return diagonal * (diagonal > diagonal[0] * (ROUNDING * self.objective.basis.centres) ** 2)

    def approximate(self, columns: Array) -> tuple[Array, Array, Array]:
        """The quadratic's minimum for each submodel, packed to the left: positions, coefficients, covariance.

        The coefficients are NaN for a submodel whose columns are too nearly dependent for this.
        """
        order = np.argsort(~columns, axis=1, kind="stable")[:, : columns.sum(axis=1).max(initial=0)]
        used = np.take_along_axis(columns, order, axis=1)
        information = self._information[order[:, :, None], order[:, None, :]]
        both = used[:, :, None] & used[:, None, :]
        own, diagonal = self._diagonal[order], np.arange(order.shape[1])
        information *= both
        # A few units in the last place keep exactly dependent columns from stopping the whole batch.
        information[:, diagonal, diagonal] = np.where(used & (own > 0), own * (1 + 1e-14), 1)
        covariance = np.linalg.inv(information) * both
        inflation = covariance[:, diagonal, diagonal] * own
        sound = (~used | ((inflation > 0.5) & (inflation < MOST_INFLATION))).all(axis=1, keepdims=True)
        # Solving for the change from the anchor loses fewer digits than solving for the coefficients.
        push = self.anchor.score + (self.anchor.beta * ~columns) @ self._information
        change = _apply(covariance, np.take_along_axis(push, order, axis=1))
        return order, np.where(sound, self.anchor.beta[order] * used + change, np.nan), covariance

    def unpacked(self, order: Array, packed: Array) -> Array:
        full = np.zeros((len(order), len(self.anchor.beta)))
        np.put_along_axis(full, order, packed, axis=1)
        return full

    def coefficients(self, columns: Array) -> Array:
        return np.concatenate(list(in_threads(self._solve, self._chunks(columns))))

    def deviances(self, columns: Array) -> tuple[Array, Array]:
        """With the coefficients."""
        pieces = list(in_threads(self._solve_and_measure, self._chunks(columns)))
        return np.concatenate([deviance for deviance, _ in pieces]), np.concatenate([beta for _, beta in pieces])

    def _chunks(self, columns: Array) -> list[Array]:
        size = max(
            1,
            min(256 if self.objective.likelihood.linear else 32, 2**22 // int(columns.sum(axis=1).max(initial=1)) ** 2),
        )
        return [columns[start : start + size] for start in range(0, len(columns), size)]

    def _solve_and_measure(self, columns: Array) -> tuple[Array, Array]:
        beta, likelihood = self._solve(columns), self.objective.likelihood
        if likelihood.linear:
            deviances = self.anchor.value + self._predicted_rise(beta)
            # A far better fit than the anchor's is a difference of nearly equal numbers.
            return np.where(deviances > 1e-3 * self.anchor.value, deviances, np.nan), beta
        return self.objective.blocks.reduce(lambda block: _deviances(*block, beta, likelihood)), beta

    def _predicted_rise(self, beta: Array) -> Array:
        change = beta - self.anchor.beta
        return np.einsum("ij,ij->i", change @ self._information - 2 * self.anchor.score, change)

    @np.errstate(all="ignore")
    def _solve(self, columns: Array) -> Array:
        order, beta, covariance = self.approximate(columns)
        if self.objective.likelihood.linear:
            return self.unpacked(order, beta)
        result, waiting = np.full(columns.shape, np.nan), np.arange(len(columns))
        score = self._scores(order, beta)
        least = np.full(len(columns), np.inf)
        for _ in range(MOST_STEPS):
            step = _apply(covariance, score)
            decrement = np.einsum("ij,ij->i", step, score)
            beta = beta + step
            settled = np.abs(decrement) <= SETTLED * self.anchor.scale
            result[waiting[settled]] = self.unpacked(order[settled], beta[settled])
            going = ~settled & (decrement < 4 * least)
            if not going.any():
                break
            least = np.minimum(least, decrement)
            if not going.all():
                waiting, order, beta, covariance, score, step, least = (
                    part[going] for part in (waiting, order, beta, covariance, score, step, least)
                )
            score, before = self._scores(order, beta), score
            covariance = _updated(covariance, step, before - score)
        return result

    def _scores(self, order: Array, packed: Array) -> Array:
        beta, likelihood = self.unpacked(order, packed), self.objective.likelihood
        scores = self.objective.blocks.reduce(lambda block: _score_sums(*block, beta, likelihood))
        return np.take_along_axis(scores, order, axis=1)

    @cached_property
    def _reach(self) -> float:
        """The most that a step of one standard error changes any row's η."""
        lower = cholesky.factor(self._information)
        if lower is None or not isinstance(self.objective.likelihood, Logistic | LogLinear):
            return math.inf
        root = cholesky.inverse_root(lower)
        covariance = root @ root.T
        return math.sqrt(self.objective.blocks.reduce(lambda block: block[1].quadratic(covariance).max(initial=0), max))

    @np.errstate(all="ignore")
    def floors(self, columns: Array) -> Array:
        """Proven lower bounds on the deviances of models that only add to the anchor's terms, or only drop from them.

        For logistic and log-linear models a row's weight changes by at most the factor e^t when its η moves by t, so
        the deviance can't stray far from its quadratic (Bach 2010, generalised self-concordance).
        """
        if math.isinf(self._reach):
            return np.full(len(columns), -np.inf)
        order, beta, _ = self.approximate(columns)
        rise = self._predicted_rise(self.unpacked(order, beta))
        moved = self._reach * np.sqrt(np.abs(rise))
        gained = np.where(moved < 1, moved + (1 - moved) * np.log1p(-moved), np.inf)
        change = np.where(rise > 0, np.expm1(-moved) + moved, -gained)
        return np.fmax(self.anchor.value + 2 * change / self._reach**2 - 1e-3, -np.inf)


def _apply(matrices: Array, vectors: Array) -> Array:
    return (matrices @ vectors[:, :, None])[:, :, 0]


def _updated(covariance: Array, step: Array, change: Array) -> Array:
    """BFGS, on the inverse of the information."""
    expected = _apply(covariance, change)
    curvature = np.einsum("ij,ij->i", step, change)[:, None]
    lead = (step * (1 + np.einsum("ij,ij->i", expected, change)[:, None] / curvature) / 2 - expected) / curvature
    half = lead[:, :, None] * step[:, None, :]
    return covariance + half + half.transpose(0, 2, 1)


def predictors(rows: Rows, matrix: Matrix, beta: Array) -> Iterator[tuple[slice, Matrix, Array]]:
    """η for every model, in slabs of rows that stay in the processor's cache."""
    size, has_offset = max(SLAB // max(len(beta), 1), 256), rows.offset.any()
    for start in range(0, len(rows), size):
        slab = slice(start, start + size)
        part = matrix.take(slab)
        eta = part.times(beta)
        if has_offset:
            eta += rows.offset[slab]
        yield slab, part, eta


@np.errstate(all="ignore")
def _score_sums(rows: Rows, matrix: Matrix, beta: Array, likelihood: Likelihood) -> Array:
    total, weight = np.zeros(beta.shape), rows.weight
    weighted = (weight != 1).any()
    for slab, part, eta in predictors(rows, matrix, beta):
        score = likelihood.score(rows.y[slab], eta)
        total += part.sums(score * weight[slab] if weighted else score)
    return total


@np.errstate(all="ignore")
def _deviances(rows: Rows, matrix: Matrix, beta: Array, likelihood: Likelihood) -> Array:
    total, weight = np.zeros(len(beta)), rows.weight
    for slab, _, eta in predictors(rows, matrix, beta):
        for _, gaps in edge_gaps(likelihood, eta):
            total[~(gaps.min(axis=1) > 0)] = np.nan
        total += likelihood.deviance(rows.y[slab], eta) @ weight[slab]
    return total
