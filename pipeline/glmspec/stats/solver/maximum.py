"""From a model to its fit: the basis, a start, the descent, and what to do when the maximum isn't an ordinary one."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

import numpy as np

from glmspec.errors import FitError, Problem
from glmspec.stats import cholesky
from glmspec.stats.basis import find_basis
from glmspec.stats.families import NegativeBinomial, Poisson
from glmspec.stats.fit import Fit, Model
from glmspec.stats.likelihood import join
from glmspec.stats.sample import Sample
from glmspec.stats.solver import boundary, start, theta
from glmspec.stats.solver.deviance import Deviance
from glmspec.stats.solver.firth import Penalised
from glmspec.stats.solver.newton import CONVERGED, Descent, Point, finished, minimise
from glmspec.stats.solver.separation import disproved, find_separation

NO_VALID_MEANS = Problem(
    "No coefficients give every row a mean that this family and link allow.",
    "Add an intercept, check the offset, or choose a link that keeps means in range, such as log or logit.",
)
NO_MAXIMUM = Problem(
    "The fit did not converge: the likelihood keeps rising as a coefficient grows without end. Most likely some "
    "group of rows has an average response that the link can't reach, such as zero or less under the log link.",
    "Choose another link or family, merge rare levels, or leave out the term that singles out those rows.",
)


def fit_model(model: Model, guess: Mapping[str, float] | None = None) -> Fit:
    """`guess` maps coefficients' names to starting values. It can save time, and is never needed."""
    family = model.likelihood.family
    free_theta = isinstance(family, NegativeBinomial) and math.isnan(family.theta)
    likelihood = join(Poisson(shape_estimated=True), model.likelihood.link) if free_theta else model.likelihood
    basis, blocks = find_basis(model.design, model.sample)
    costly = model.sample.large and basis.rank > 12 and basis.rank**2 < model.sample.stored_rows
    objective = Deviance(blocks, basis, likelihood, model.sample.n, costly=costly)
    if not model.sample.stored_rows:
        return Fit(model, objective, Point(np.zeros(0), 0.0, np.zeros(0), np.zeros((0, 0))))
    centre = start.central_mean(model)
    points = _valid_starts(objective, model.sample, centre, guess)
    first = next(points, None)
    if first is None:
        raise FitError(NO_VALID_MEANS)
    objective = replace(objective, least_scale=1e-10 * first.scale)
    if model.firth:
        return _firth_fit(model, objective, [first, *islice(points, 1)])
    reach = start.reach(likelihood, centre)
    descent, on_edge = _highest_peak(objective, first, points, reach)
    if costly and likelihood.can_separate and not (on_edge or descent.drifting or disproved(descent)):
        descent = minimise(objective, descent.point)
    if likelihood.can_separate and not disproved(descent):
        if separation := find_separation(objective, model.sample, descent):
            limit = fit_model(replace(model, sample=separation.remaining))
            return replace(limit, model=model, separation=separation.joined(limit.separation), aliased_in=basis)
        if not on_edge:
            descent = minimise(objective, descent.point, stalled=CONVERGED)
    if free_theta:
        objective, descent, on_edge = _with_best_theta(objective, descent, on_edge, first, reach)
    if not descent.converged or (not on_edge and _runs_away(objective, descent)):
        raise FitError(NO_MAXIMUM)
    return Fit(model, objective, finished(descent), on_edge)


def _highest_peak(objective: Deviance, first: Point, others: Iterator[Point], reach: float) -> tuple[Descent, bool]:
    """With several peaks the start decides which is found, so more starts are tried where there may be several."""
    found = [boundary.descend(objective, first, reach)]
    if not (objective.likelihood.concave and found[0][0].converged):
        found += [boundary.descend(objective, point, reach) for point in others]
        ranks = [_rank_of(descent) for descent, _ in found]
        if max(ranks) - min(ranks) > 1e-4 * first.scale:
            best = found[int(np.argmin(ranks))][0].point
            found += [boundary.descend(objective, point, reach) for point in start.scattered(objective, best)]
    return min(found, key=lambda peak: _rank_of(peak[0]))


def _rank_of(descent: Descent) -> float:
    """The lowest deviance wins, and a converged descent wins a tie."""
    return descent.point.value + 1e-6 * descent.point.scale * (not descent.converged)


def _runs_away(objective: Deviance, descent: Descent) -> bool:
    """Whether the descent ended on a plateau: still taking long steps, or with no information left in a direction."""
    if objective.likelihood.concave and objective.likelihood.can_separate:
        # Separation has been ruled out, so there is a maximum, even if it is flat to the last digit.
        return False
    spreads = objective.basis.spreads[~objective.basis.aliased]
    if not objective.likelihood.concave and len(spreads):
        information = objective.safe_information(descent.point.beta) / np.outer(spreads, spreads)
        lower = cholesky.factor(information)
        if lower is None or np.diagonal(lower).min() ** 2 < 1e-14 * information.max():
            return True
    moved, reached = np.abs(descent.step) @ spreads, np.abs(descent.point.beta) @ spreads
    return descent.drifting and bool(moved > 1e-7 * reached and descent.decrement > 1e-24 * descent.point.scale)


def _valid_starts(
    objective: Deviance, sample: Sample, centre: float, guess: Mapping[str, float] | None
) -> Iterator[Point]:
    found, beta, reach = False, np.zeros(objective.basis.rank), start.reach(objective.likelihood, centre)
    for point in _starts(objective, sample, centre, guess):
        beta = point.beta
        # A start on the edge itself, as a group of zeros gives, would leave no room for a first step.
        if math.isfinite(point.value) and (math.isinf(point.gap) or point.gap > 1e-6 * reach):
            found = True
            yield point
    if not found and objective.likelihood.bounded and (moved := start.valid_start(objective, beta, centre)):
        yield moved


def _starts(objective: Deviance, sample: Sample, centre: float, guess: Mapping[str, float] | None) -> Iterator[Point]:
    basis, saves = objective.basis, objective.costly and not objective.likelihood.linear
    if guess:
        yield objective.at(basis.from_design(np.array([guess.get(name, 0.0) for name in basis.design.names])))
    if sample.large and basis.rank < sample.thinned.stored_rows / 50 and objective.likelihood.concave:
        few = replace(objective, blocks=basis.encoded(sample.thinned), n=sample.thinned.n, costly=False)
        for point in islice(_valid_starts(few, sample.thinned, centre, None), 1):
            # Stopping early keeps a level that is separated among these few rows from running off.
            descent = minimise(few, point, tolerance=1.0, most_blocked=boundary.MOST_BLOCKED)
            beta, information = descent.point.beta + descent.step, descent.point.information
            # With few coefficients these rows tell the information well enough for the first step on all rows.
            if information is not None and basis.rank**2 < sample.thinned.stored_rows and saves:
                scaled = information * (sample.total_weight / sample.thinned.total_weight)
                yield replace(objective.at(beta, near=True), rough_information=scaled)
            else:
                yield objective.at(beta)
    yield from map(objective.at, start.starts(objective, centre))


def _with_best_theta(
    objective: Deviance, descent: Descent, on_edge: bool, inside: Point, reach: float
) -> tuple[Deviance, Descent, bool]:
    """Theta and the coefficients are nearly independent, so taking turns converges fast."""
    poisson, current = (objective, descent, on_edge), math.inf
    for _ in range(500):
        previous, current = current, theta.best_theta(objective, descent.point.beta, current)
        if math.isinf(current):
            return poisson
        objective = theta.at_theta(objective, current)
        descent, on_edge = boundary.descend(objective, objective.at((inside if on_edge else descent.point).beta), reach)
        if abs(current / previous - 1) < 1e-9 * max(1, current / 100):
            return objective, descent, on_edge
    raise FitError(Problem("The estimate of theta did not settle.", "Give `theta` a value, or use quasipoisson."))


def _firth_fit(model: Model, objective: Deviance, points: list[Point]) -> Fit:
    penalised = Penalised(objective)
    starts = [point for point in (penalised.at(point.beta) for point in points) if math.isfinite(point.value)]
    descent = min((minimise(penalised, point, stalled=1e-14) for point in starts), key=_rank_of, default=None)
    if descent is None or not descent.converged:
        raise FitError(Problem("Firth's method did not converge with this link.", "Use the link logit or probit."))
    return Fit(model, objective, objective.at(descent.point.beta))
