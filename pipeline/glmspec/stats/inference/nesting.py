"""Two models of the same rows: whether one is a special case of the other, and how far apart they are."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from glmspec.rows.table import Array, Frame
from glmspec.stats.basis import find_basis
from glmspec.stats.design import Design
from glmspec.stats.distributions import Test
from glmspec.stats.families import Poisson
from glmspec.stats.fit import Fit, FittedRows
from glmspec.stats.inference import dropping
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.stats.solver.theta import with_theta

# Stands in for the infinite theta of a fit that found no overdispersion.
HUGE_THETA = 1e12


def _spans(larger: Fit, smaller: Fit) -> bool:
    """Decided on the columns themselves, so that x lies within poly(x, 3) and within spline(x, 4)."""
    big, small = larger.design, smaller.design
    own = {term.parts for term in big.terms}
    terms = [*big.terms, *(term for term in small.terms if term.parts not in own)]
    both = Design(
        tuple(terms), big.intercept or small.intercept, {**small.levels, **big.levels}, {**small.splines, **big.splines}
    )
    return find_basis(both, larger.model.sample)[0].rank == larger.rank


def nested_test(smaller: Fit, uncertainty: Uncertainty) -> tuple[str, Test, bool] | None:
    """The kind of test, the test, and whether the smaller model lies on the edge of the larger's parameters."""
    larger = uncertainty.fit
    inner, outer = smaller.model.likelihood, larger.model.likelihood
    on_edge = inner.family == Poisson() and larger.model.free_theta
    same_family = inner.family == outer.family or (smaller.model.free_theta and larger.model.free_theta)
    df = larger.rank - smaller.rank + on_edge
    alike = inner.link == outer.link and smaller.model.firth == larger.model.firth
    if not (alike and (same_family or on_edge) and df > 0 and _spans(larger, smaller)):
        return None
    if on_edge:
        gain = max(2 * (larger.log_likelihood - smaller.log_likelihood), 0)
        # Half the time the estimate of theta is infinite and costs nothing.
        p_value = (Test.of(gain, df).p_value + (Test.of(gain, df - 1).p_value if df > 1 else 0)) / 2
        return "lr", Test(gain, df, p_value), True
    kind = "lr" if math.isinf(uncertainty.df) else "f"
    if not (uncertainty.errors.robust or larger.model.firth):
        return kind, dropping.scaled((smaller.misfit - larger.misfit, df), uncertainty), False
    kept = {term.parts for term in smaller.design.terms}
    dropped = [term for term in larger.design.terms if term.parts not in kept]
    if len(larger.design.terms) - len(dropped) < len(kept):
        return None
    if larger.model.firth:
        return kind, dropping.scaled(dropping.likelihood_loss(larger, dropped), uncertainty), False
    return "wald", dropping.wald_drop(uncertainty, dropped), False


def divergence(source: Fit, target: Fit, target_offset: Callable[[Frame], Array]) -> float:
    """Kullback-Leibler, from the source's fitted distributions to the target's, summed over the rows."""
    ours, theirs = (
        with_theta(fit.likelihood, HUGE_THETA).family
        if fit.model.free_theta and isinstance(fit.family, Poisson)
        else fit.family
        for fit in (source, target)
    )
    predictor, likelihood = target.predictor(), target.likelihood
    dispersions = source.likelihood_dispersion, target.likelihood_dispersion
    if source.separation:
        return math.nan

    @np.errstate(all="ignore")
    def per_row(block: FittedRows) -> Array:
        rows = block.rows
        to_mean = likelihood.mean(predictor(rows.frame, target_offset(rows.frame)))
        return ours.divergence(block.mean, dispersions[0] / rows.prior, theirs, to_mean, dispersions[1] / rows.prior)

    return source.total(per_row)
