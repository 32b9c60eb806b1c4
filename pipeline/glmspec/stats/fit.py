"""A model, and what is known once it has been fitted."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from glmspec.rows.blocks import Blocks
from glmspec.rows.table import Array, Frame
from glmspec.stats import cholesky
from glmspec.stats.basis import Basis
from glmspec.stats.bordered import Bordered
from glmspec.stats.design import Design
from glmspec.stats.family import Family
from glmspec.stats.likelihood import Likelihood, RowTerms
from glmspec.stats.matrix import Matrix
from glmspec.stats.sample import Rows, Sample
from glmspec.terms import Term

if TYPE_CHECKING:
    from glmspec.stats.solver.deviance import Deviance
    from glmspec.stats.solver.newton import Point
    from glmspec.stats.solver.separation import Separation


@dataclass(frozen=True)
class Model:
    sample: Sample
    design: Design
    likelihood: Likelihood
    firth: bool = False

    def only(self, terms: Iterable[Term]) -> Model:
        return replace(self, design=self.design.only(terms))

    def on(self, sample: Sample) -> Model:
        """The same model for other rows, with its knots learnt from them."""
        return replace(self, sample=sample, design=self.design.learnt_on(sample))

    @property
    def free_theta(self) -> bool:
        return self.likelihood.family.discrete and self.likelihood.family.shape_estimated


@dataclass(frozen=True)
class FittedRows:
    """One block at the fit."""

    rows: Rows
    matrix: Matrix
    eta: Array
    likelihood: Likelihood
    # The information is taken at least this far from the edge of η's range.
    margin: float = 0.0

    @cached_property
    def mean(self) -> Array:
        return self.likelihood.mean(self.eta)

    @cached_property
    def terms(self) -> RowTerms:
        with np.errstate(all="ignore"):
            terms = self.likelihood.terms(self.rows.y, self.eta)
            if not self.margin:
                return terms
            low, high = self.likelihood.eta_range
            inside = self.likelihood.terms(self.rows.y, np.clip(self.eta, low + self.margin, high - self.margin))
        return terms._replace(information=inside.information)

    @cached_property
    def squared_pearson(self) -> Array:
        _, score, information = self.likelihood.terms(self.rows.y, self.eta) if self.margin else self.terms
        return self.rows.prior * np.divide(score * score, information, np.zeros(len(score)), where=information > 0)


@dataclass(frozen=True)
class Fit:
    """Under separation, `objective` and `point` belong to the limit: the fit to the rows that remain."""

    model: Model
    objective: Deviance
    point: Point
    on_boundary: bool = False
    separation: Separation | None = None
    # The basis on all rows, where it differs from the limit's.
    aliased_in: Basis | None = None

    @property
    def design(self) -> Design:
        return self.model.design

    @property
    def likelihood(self) -> Likelihood:
        """With theta filled in."""
        return self.objective.likelihood

    @property
    def family(self) -> Family:
        return self.likelihood.family

    @property
    def basis(self) -> Basis:
        return self.objective.basis

    @property
    def aliased(self) -> Array:
        return (self.aliased_in or self.basis).aliased

    @property
    def infinite(self) -> Array:
        return self.separation.infinite if self.separation else np.zeros(self.design.width, bool)

    @property
    def n(self) -> int:
        return self.model.sample.n

    @property
    def rank(self) -> int:
        return (self.aliased_in or self.basis).rank

    @property
    def df_residual(self) -> int:
        return self.n - self.rank

    @property
    def deviance(self) -> float:
        return max(self.point.value, 0.0)

    @property
    def perfect(self) -> bool:
        """Whether the residuals vanish to rounding, at finite coefficients."""
        return self.objective.n > 0 and (self.df_residual == 0 or self.point.value <= 100 * self.point.noise)

    @cached_property
    def coefficients(self) -> Array:
        """Aliased ones are 0, and infinite ones arbitrary: together they give the limit's predictor."""
        return self.basis.to_design(self.basis.pad(self.point.beta))

    @property
    def as_guess(self) -> dict[str, float]:
        """Starting values for a model that has these terms and more."""
        return dict(zip(self.design.names, self.coefficients.tolist(), strict=True))

    @cached_property
    def fitted(self) -> Blocks[FittedRows]:
        """Without separated rows, which add nothing to any sum."""
        return self._fitted(self.margin)

    @cached_property
    def margin(self) -> float:
        """On the edge a row's information can be infinite, which would claim certainty.

        It is taken where the rows on the edge fit worse by a deviance of about 1: for counts, as if they had half an
        event between them.
        """
        if not self.on_boundary:
            return 0.0
        blocks = self._fitted(0.0)

        def gaps(block: FittedRows) -> Array:
            return np.min([np.abs(block.eta - end) for end in block.likelihood.eta_range], axis=0)

        typical = blocks.reduce(lambda block: block.rows.frequency @ gaps(block)) / self.objective.n
        near = 1e-6 * typical + 10 * self.point.gap
        push = blocks.reduce(lambda block: (block.rows.weight * (gaps(block) < near)) @ np.abs(block.terms.score))
        margin = self.point.scale / (2 * push + 1e-300)
        # With every row on the edge there is no typical gap to stay below.
        return float(min(margin, typical / 2 if typical > 1e3 * self.point.gap else 0.25))

    def _fitted(self, margin: float) -> Blocks[FittedRows]:
        beta, likelihood = self.basis.pad(self.point.beta), self.likelihood
        return self.objective.blocks.map(
            lambda block: FittedRows(*block, block[1].times(beta) + block[0].offset, likelihood, margin)
        )

    def total(self, per_row: Callable[[FittedRows], Array]) -> float:
        return float(self.fitted.reduce(lambda block: block.rows.frequency @ per_row(block)))

    @cached_property
    def pearson_chi2(self) -> float:
        if self.likelihood.linear:
            return self.deviance
        # The solver's sum is from before its last step, which among many rows is too short to show.
        known = self.model.sample.large and not self.on_boundary and math.isfinite(self.point.pearson)
        return self.point.pearson if known else self.total(lambda block: block.squared_pearson)

    @property
    def dispersion(self) -> float:
        if not self.family.free_dispersion:
            return 1.0
        return self.pearson_chi2 / self.df_residual if self.df_residual and self.objective.n else math.nan

    @property
    def c_hat(self) -> float:
        """The dispersion that corrects for overdispersion. It never narrows an interval."""
        return max(self.pearson_chi2 / self.df_residual, 1.0)

    @property
    def likelihood_dispersion(self) -> float:
        return self.deviance / self.n if self.family.free_dispersion else 1.0

    @cached_property
    def log_likelihood(self) -> float:
        if self.family.quasi or (self.family.free_dispersion and (self.perfect or not self.deviance)):
            return math.nan
        return log_likelihood(self.model.sample, self.family, self.deviance, self.likelihood_dispersion)

    @property
    def parameters(self) -> int:
        return self.rank + self.family.extra_parameters

    @property
    def misfit(self) -> float:
        """What a likelihood-ratio test compares. Deviances with different thetas can't be."""
        return -2 * self.log_likelihood if self.model.free_theta else self.deviance

    @cached_property
    def working_information(self) -> Array:
        """The expected information of the working coefficients, for dispersion 1."""
        if self.on_boundary:
            parts = self.fitted.reduce(
                lambda block: block.matrix.gram_parts(block.rows.weight * block.terms.information)
            )
            return self.basis.assemble(parts)
        if self.likelihood.canonical and self.point.information is not None:
            return self.point.information
        return self.objective.safe_information(self.point.beta)

    @cached_property
    def root(self) -> Array:
        """A with A Aᵀ the inverse of `working_information`."""
        lower = cholesky.damped_factor(self.working_information)
        return np.full_like(self.working_information, np.nan) if lower is None else cholesky.inverse_root(lower)

    def leverage(self) -> Callable[[FittedRows], Array]:
        """Gives each observation's hat value. The function holds no rows."""
        bordered = Bordered.of(self.working_information)
        inverse = self.basis.pad_square(bordered.inverse() if bordered else self.root @ self.root.T)
        return lambda block: block.rows.prior * block.terms.information * block.matrix.quadratic(inverse)

    def information(self, observed: bool = False) -> Array:
        """The expected or observed information of the design's coefficients, at the estimated dispersion."""
        design = self.design

        def parts(block: FittedRows) -> list[Array]:
            weights = block.likelihood.terms(block.rows.y, block.eta, observed).information
            return design.encode(block.rows.frame).gram_parts(block.rows.weight * weights)

        return design.blank.assemble(self.fitted.reduce(parts)) / self.dispersion

    def predictor(self) -> Predictor:
        return Predictor(
            self.basis, self.basis.pad(self.point.beta), self.separation.sides if self.separation else None
        )


@dataclass(frozen=True)
class Predictor:
    """η for any rows. It holds no rows itself, so it can travel to other machines."""

    basis: Basis
    beta: Array
    sides: Callable[[Frame], Array] | None

    def __call__(self, frame: Frame, offset: Array) -> Array:
        eta = self.basis.encode(frame).times(self.beta) + offset
        if self.sides:
            side = self.sides(frame)
            eta[side != 0] = side[side != 0] * np.inf
        return eta


def log_likelihood(sample: Sample, family: Family, deviance: float, dispersion: float) -> float:
    """The coefficients enter only through the deviance."""
    saturated = sample.blocks.reduce(
        lambda rows: rows.frequency @ family.saturated_log_density(rows.y, dispersion / rows.prior)
    )
    return float(saturated - deviance / (2 * dispersion))
