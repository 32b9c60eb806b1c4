"""Tests of whether terms can be dropped from a model."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from glmspec.errors import FitError
from glmspec.rows.table import Array
from glmspec.stats import cholesky
from glmspec.stats.basis import find_basis
from glmspec.stats.distributions import Test
from glmspec.stats.fit import Fit, FittedRows, Model
from glmspec.stats.inference.profile import Profile
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.stats.solver.maximum import fit_model
from glmspec.stats.subsets import Subsets
from glmspec.terms import Term

# How much worse a model fits without some terms, and how many degrees of freedom that frees.
Loss = tuple[float, int]
UNKNOWN: Loss = (math.nan, 0)


def scaled(loss: Loss, uncertainty: Uncertainty) -> Test:
    """χ², or F on the model's own dispersion."""
    fit = uncertainty.fit
    exact = fit.family.free_dispersion and (fit.perfect or not uncertainty.dispersion > 0)
    return Test.of(math.nan if exact else loss[0] / uncertainty.dispersion, loss[1], uncertainty.df)


def _without(model: Model, dropped: Sequence[Term]) -> Model:
    return model.only(set(model.design.terms) - set(dropped))


def _restrictions(fit: Fit, dropped: Sequence[Term]) -> Array | None:
    """The coefficients whose being 0 drops the terms. None if aliased columns would just take their place."""
    chosen = np.flatnonzero(fit.design.mask(dropped) & ~fit.aliased)
    if fit.aliased.any() or not fit.design.intercept:
        smaller, _ = find_basis(_without(fit.model, dropped).design, fit.model.sample)
        if fit.rank - smaller.rank != len(chosen):
            return None
    return (chosen[:, None] == np.arange(fit.design.width)).astype(float)


def wald_drop(uncertainty: Uncertainty, dropped: Sequence[Term]) -> Test:
    restrictions = _restrictions(uncertainty.fit, dropped)
    return Test.of(*UNKNOWN) if restrictions is None else uncertainty.wald(restrictions)


def likelihood_loss(fit: Fit, dropped: Sequence[Term]) -> Loss:
    if fit.model.firth:
        restrictions = _restrictions(fit, dropped)
        if restrictions is None or not len(restrictions):
            return UNKNOWN
        return Profile(fit).rise(restrictions), len(restrictions)
    try:
        smaller = fit_model(_without(fit.model, dropped))
    except FitError:
        return UNKNOWN
    return smaller.misfit - fit.misfit, fit.rank - smaller.rank


def score_loss(fit: Fit, dropped: Sequence[Term]) -> Loss:
    """Rao's statistic: the larger model's score at the smaller model's fit."""
    try:
        smaller = fit_model(_without(fit.model, dropped))
    except FitError:
        return UNKNOWN
    basis, _ = find_basis(fit.design, smaller.separation.remaining if smaller.separation else fit.model.sample)

    def sums(block: FittedRows) -> tuple[Array, list[Array]]:
        matrix, weight = basis.encode(block.rows.frame), block.rows.weight
        return matrix.sums(weight * block.terms.score), matrix.gram_parts(weight * block.terms.information)

    score, parts = smaller.fitted.reduce(sums)
    lower = cholesky.damped_factor(basis.assemble(parts))
    if lower is None:
        return UNKNOWN
    return float((cholesky.forward(lower, basis.select(score)) ** 2).sum()), fit.rank - smaller.rank


def _containing(fit: Fit, term: Term) -> list[Term]:
    return [other for other in fit.design.terms if other.contains(term)]


def type_two_losses(fit: Fit) -> dict[Term, Loss]:
    """Each term, between two models that both lack the interactions that contain it."""
    terms = fit.design.terms
    if fit.model.firth:
        return {term: likelihood_loss(_refitted(fit, term) or fit, [term]) for term in terms}
    larger = np.array([[not other.contains(term) for other in terms] for term in terms]).reshape(len(terms), len(terms))
    smaller = larger & ~np.eye(len(terms), dtype=bool)
    models, which = np.unique(np.concatenate([larger, smaller]), axis=0, return_inverse=True)
    misfits, ranks = Subsets(fit.model, terms, fit).misfits(models)
    return {
        term: (misfits[small] - misfits[large], int(ranks[large] - ranks[small]))
        for term, large, small in zip(terms, *which.reshape(2, -1), strict=True)
    }


def type_two_wald(uncertainty: Uncertainty) -> dict[Term, Test]:
    def test(term: Term) -> Test:
        larger = _refitted(uncertainty.fit, term)
        return wald_drop(Uncertainty.of(larger, uncertainty.errors) if larger else uncertainty, [term])

    return {term: test(term) for term in uncertainty.fit.design.terms}


def _refitted(fit: Fit, term: Term) -> Fit | None:
    containing = _containing(fit, term)
    return fit_model(_without(fit.model, containing)) if containing else None
