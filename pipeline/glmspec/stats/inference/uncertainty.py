"""The covariance of a fit's coefficients, from the model or from a sandwich."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats.distributions import Test
from glmspec.stats.fit import Fit
from glmspec.stats.inference.sandwich import sandwich

# More of a standard error than this, from a single cluster, is no rounding.
LONE_SHARE = 1e-4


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
    # Directions that one cluster alone determines. Nothing shows how they vary between clusters.
    unsupported: Array | None = None

    @classmethod
    def of(cls, fit: Fit, errors: Errors = Errors()) -> Uncertainty:
        df = fit.df_residual if fit.family.free_dispersion else math.inf
        if errors.robust:
            root, lone = sandwich(fit, errors.kind, errors.cluster)
            return cls(fit, root, fit.dispersion, df, errors, lone if errors.cluster and lone.size else None)
        # What is left of a perfect fit's residuals is rounding, which must not pass for a standard error.
        exact = fit.family.free_dispersion and fit.perfect
        return cls(fit, fit.root * math.sqrt(fit.dispersion) * (not exact), fit.dispersion, df, errors)

    @classmethod
    def overdispersed(cls, fit: Fit) -> Uncertainty:
        """What the matching quasi family would give, but never narrower than the model's own."""
        return cls(fit, fit.root * math.sqrt(fit.c_hat), fit.c_hat, fit.df_residual)

    @cached_property
    def design_root(self) -> Array:
        """One column per coefficient of the design."""
        return self._in_design(self.root)

    def _in_design(self, working: Array) -> Array:
        basis = self.fit.basis
        return basis.to_design(basis.pad(working.T))

    def _supported(self, weights: Array | None = None) -> Array | bool:
        """For each row's combination, or for each coefficient."""
        if self.unsupported is None:
            return True
        spreads = (self._in_design(root) for root in (self.unsupported, self.fit.root))
        lone, whole = (np.linalg.norm(own if weights is None else own @ weights.T, axis=0) for own in spreads)
        return lone <= LONE_SHARE * whole

    @cached_property
    def std_errors(self) -> Array:
        errors = np.sqrt(np.einsum("ij,ij->j", self.design_root, self.design_root))
        return np.where(~self.fit.aliased & ~self.fit.infinite & self._supported(), errors, np.nan)

    def combine(self, weights: Array) -> tuple[Array, Array]:
        """The estimate and standard error of each row's combination of the coefficients."""
        errors = np.linalg.norm(weights @ self.design_root.T, axis=1)
        return weights @ self.fit.coefficients, np.where(self._supported(weights), errors, np.nan)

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
        if (
            not len(weights)
            or not np.isfinite(spread).all()
            or not (self.finite(weights) and np.all(self._supported(weights)))
        ):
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
