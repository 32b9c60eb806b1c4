"""Generalised variance inflation factors (Fox and Monette 1992), as R's `car::vif`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats import cholesky
from glmspec.stats.fit import Fit
from glmspec.terms import Term


@dataclass(frozen=True)
class Inflation:
    fit: Fit
    # Roots of the slopes' covariance and of its inverse, with a column per coefficient that isn't aliased.
    covariance: Array
    information: Array

    @classmethod
    def of(cls, fit: Fit) -> Inflation:
        basis, first = fit.basis, int(fit.design.intercept)
        lower = basis.to_design(basis.pad(fit.root.T))[:, ~basis.aliased]
        return cls(fit, lower[first:, first:], cholesky.inverse_root(lower)[first:, first:])

    def of_terms(self, terms: Sequence[Term]) -> tuple[float, int]:
        """The factor, and the number of coefficients that it is spread over."""
        chosen = self.fit.design.mask(terms)[~self.fit.basis.aliased][int(self.fit.design.intercept) :]
        # A set of coefficients and all the others have the same factor, and the smaller is quicker.
        cheaper = chosen if 2 * chosen.sum() <= len(chosen) else ~chosen
        logarithm = sum(_log_volume(root[:, cheaper]) for root in (self.covariance, self.information))
        with np.errstate(over="ignore"):
            return float(np.exp(2 * logarithm)), int(chosen.sum())


def _log_volume(columns: Array) -> float:
    return float(np.log(np.abs(np.diagonal(np.linalg.qr(columns, mode="r")))).sum()) if columns.size else 0.0


def related_terms(terms: Sequence[Term]) -> list[list[Term]]:
    """Terms that share a column, like x, x^2 and x:z, are collinear by construction and are judged as one."""
    groups: list[tuple[set[str], list[Term]]] = []
    for term in terms:
        columns, members = set(term.columns), [term]
        for group in [group for group in groups if group[0] & columns]:
            groups.remove(group)
            columns, members = columns | group[0], group[1] + members
        groups.append((columns, members))
    return [members for _, members in groups]
