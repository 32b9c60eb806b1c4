"""The covariance of a fit's coefficients, from the model or from a sandwich."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glmspec.errors import Problem, SpecError
from glmspec.rows.table import Array
from glmspec.stats.distributions import Test
from glmspec.stats.fit import Fit, FittedRows


@dataclass(frozen=True)
class Errors:
    """`kind` is model, hc0, hc1, hc3 or cluster."""

    kind: str = "model"
    cluster: str | None = None

    @property
    def robust(self) -> bool:
        return self.kind != "model"


@dataclass(frozen=True)
class Uncertainty:
    fit: Fit
    # A with A Aᵀ the covariance of the working coefficients. Products with it cancel half as many digits.
    root: Array
    dispersion: float
    # Infinite where the dispersion is known, which turns t and F into z and χ².
    df: float
    errors: Errors = Errors()

    @classmethod
    def of(cls, fit: Fit, errors: Errors = Errors()) -> Uncertainty:
        root = _sandwich_root(fit, errors) if errors.robust else fit.root * math.sqrt(fit.dispersion)
        return cls(fit, root, fit.dispersion, fit.df_residual if fit.family.free_dispersion else math.inf, errors)

    @classmethod
    def overdispersed(cls, fit: Fit) -> Uncertainty:
        """What the matching quasi family would give, but never narrower than the model's own."""
        dispersion = max(fit.pearson_chi2 / fit.df_residual, 1.0)
        return cls(fit, fit.root * math.sqrt(dispersion), dispersion, fit.df_residual)

    @cached_property
    def design_root(self) -> Array:
        """One column per coefficient of the design."""
        basis = self.fit.basis
        return basis.to_design(basis.pad(self.root.T))

    @cached_property
    def std_errors(self) -> Array:
        errors = np.sqrt(np.einsum("ij,ij->j", self.design_root, self.design_root))
        return np.where(self.fit.aliased | self.fit.infinite, np.nan, errors)

    def combine(self, weights: Array) -> tuple[Array, Array]:
        """The estimate and standard error of each row's combination of the coefficients."""
        return weights @ self.fit.coefficients, np.linalg.norm(weights @ self.design_root.T, axis=1)

    def determined(self, weights: Array) -> Array:
        """Which combinations the data determine, whatever the aliased and infinite coefficients are."""
        basis = self.fit.basis
        if not basis.aliased.any():
            return np.ones(len(weights), bool)
        blind = basis.to_design(basis.blind_direction)
        return np.abs(weights @ blind) <= 1e-7 * (1 + np.abs(weights) @ np.abs(blind))

    def finite(self, weights: Array) -> bool:
        """Two infinite coefficients can still have a finite difference."""
        return bool(self.determined(weights[weights[:, self.fit.infinite].any(axis=1)]).all())

    def wald(self, weights: Array, values: Array | float = 0.0) -> Test:
        """That every row's combination equals its value. The rows must be independent."""
        spread = self.design_root @ weights.T
        if not len(weights) or not np.isfinite(spread).all() or not self.finite(weights):
            return Test.of(math.nan, len(weights), self.df)
        sizes = np.linalg.norm(spread, axis=0)
        if len(spread) < len(weights) or not sizes.all():
            return Test.of(math.nan, len(weights), self.df)
        _, singular, rotation = np.linalg.svd(spread / sizes, full_matrices=False)
        # Few clusters can't support many restrictions: their covariance is singular.
        if singular[-1] < (1e-7 if self.errors.robust and self.fit.basis.plain else 1e-14) * singular[0]:
            return Test.of(math.nan, len(weights), self.df)
        distances = rotation @ ((weights @ self.fit.coefficients - values) / sizes) / singular
        return Test.of(float(distances @ distances), len(weights), self.df)


def _sandwich_root(fit: Fit, errors: Errors) -> Array:
    if fit.df_residual < 1 or not np.isfinite(fit.root).all():
        return fit.root * math.nan
    meat = _cluster_meat(fit, errors.cluster) if errors.cluster else _row_meat(fit, errors.kind)
    values, vectors = np.linalg.eigh(fit.root.T @ meat @ fit.root)
    return fit.root @ (vectors * np.sqrt(np.where(values > 1e-15 * values.max(initial=0), values, 0)))


def _row_meat(fit: Fit, kind: str) -> Array:
    leverage = fit.leverage() if kind == "hc3" else None

    def parts(block: FittedRows) -> list[Array]:
        score = block.rows.prior * block.terms.score
        if leverage:
            left = 1 - leverage(block)
            score = np.divide(score, left, np.zeros(len(left)), where=left > 1e-9)
        return block.matrix.gram_parts(block.rows.frequency * score * score)

    return fit.basis.assemble(fit.fitted.reduce(parts)) * (fit.n / fit.df_residual if kind == "hc1" else 1)


def _cluster_meat(fit: Fit, column: str) -> Array:
    def sums(block: FittedRows) -> tuple[Array, Array]:
        present, which = np.unique(block.rows.frame[column], return_inverse=True)
        return present, block.matrix.grouped_sums(block.rows.weight * block.terms.score, which, len(present))

    clusters = fit.model.sample.levels_present(column)
    if len(clusters) < 2:
        raise SpecError(Problem(f'All rows lie in one cluster of "{column}".', "Clustered errors need many clusters."))
    totals = np.zeros((len(clusters), fit.basis.width))
    for present, block_sums in fit.fitted.each(sums):
        totals[np.searchsorted(clusters, present)] += block_sums
    scores = fit.basis.select(totals)
    return scores.T @ scores * len(clusters) / (len(clusters) - 1)
