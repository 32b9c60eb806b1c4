"""Valid starting values, found without the user's help."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats import bordered, cholesky
from glmspec.stats.fit import Model
from glmspec.stats.likelihood import Likelihood
from glmspec.stats.matrix import Matrix
from glmspec.stats.sample import Rows
from glmspec.stats.solver.deviance import Deviance
from glmspec.stats.solver.newton import Point, minimise

SCATTERED_STARTS = 24


def central_mean(model: Model) -> float:
    """The mean response, moved inside the valid range where it isn't."""
    mean_response, (low, high) = model.sample.mean_response, model.likelihood.mean_range
    if math.isfinite(high):
        return mean_response if low < mean_response < high else 0.5
    return mean_response if mean_response > low and mean_response != 0 else abs(mean_response) or 0.1


def reach(likelihood: Likelihood, centre: float) -> float:
    """How far the central mean's η is from the edge of its range."""
    eta = float(likelihood.link.predictor(np.array(centre)))
    return min(eta - likelihood.eta_range[0], likelihood.eta_range[1] - eta)


def starts(objective: Deviance, centre: float) -> Iterator[Array]:
    """Regressions of the linked response, drawn more or less far towards its mean. Some may be invalid."""
    for pull in (0.5, 1.0, 0.02):
        yield _regress(objective, centre, pull)
    if not objective.likelihood.concave:
        yield _undamped(replace(objective, observed=False), _regress(objective, centre, 0.5))


@np.errstate(all="ignore")
def _undamped(objective: Deviance, beta: Array) -> Array:
    """The best point of plain Fisher scoring, whose leaps can cross a ridge that careful steps never do."""
    best = point = objective.at(beta)
    for _ in range(100):
        lower = None if point.information is None else cholesky.factor(point.information)
        if lower is None or (step := cholesky.solve(lower, point.score)) @ point.score < 1e-4 * point.scale:
            break
        point = objective.at(point.beta + step)
        best = min(best, point, key=lambda found: found.value)
    return best.beta


def _regress(objective: Deviance, centre: float, pull: float) -> Array:
    likelihood, basis = objective.likelihood, objective.basis

    @np.errstate(all="ignore")
    def sums(block: tuple[Rows, Matrix]) -> tuple[Array, list[Array]]:
        rows, matrix = block
        eta = likelihood.link.predictor(pull * centre + (1 - pull) * np.clip(rows.y, *likelihood.mean_range))
        _, score, information = likelihood.terms(rows.y, eta)
        target = information * (eta - rows.offset) + (score if pull < 1 else 0)
        return matrix.sums(rows.weight * target), matrix.gram_parts(rows.weight * information)

    right, parts = objective.blocks.reduce(sums)
    beta = bordered.solve(basis.assemble(parts), basis.select(right), cholesky.damped_factor)
    return np.zeros(basis.rank) if beta is None else beta


def scattered(objective: Deviance, point: Point) -> Iterator[Point]:
    """Valid starts several standard errors away from a peak, in seeded directions."""
    lower = cholesky.damped_factor(objective.safe_information(point.beta))
    random = np.random.default_rng(0)
    for _ in range(0 if lower is None else SCATTERED_STARTS):
        assert lower is not None
        leap = cholesky.backward(lower, random.normal(size=len(lower))) * math.sqrt(point.scale)
        trials = (objective.at(point.beta + length * leap) for length in (8, 4, 2, 1))
        if valid := next((trial for trial in trials if math.isfinite(trial.value)), None):
            yield valid


@dataclass(frozen=True)
class Overshoot:
    """The squared distance by which η lies outside a narrowed range."""

    objective: Deviance
    low: float
    high: float

    def at(self, beta: Array, near: bool = False) -> Point:
        basis, low, high = self.objective.basis, self.low, self.high

        def sums(block: tuple[Rows, Matrix]) -> tuple[float, Array, list[Array]]:
            rows, matrix = block
            eta = matrix.times(basis.pad(beta)) + rows.offset
            back = np.clip(eta, low, high) - eta
            return back @ back, matrix.sums(back), matrix.gram_parts((back != 0) + 1e-8)

        value, score, parts = self.objective.blocks.reduce(sums)
        return Point(beta, value, basis.select(score), basis.assemble(parts), scale=value)

    def safe_information(self, beta: Array) -> Array:
        return np.eye(len(beta))


def valid_start(objective: Deviance, beta: Array, centre: float) -> Point | None:
    """Move β until every row's η is in range. None means that no coefficients can do that."""
    low, high = objective.likelihood.eta_range
    for share in 0.5 * 0.03 ** np.arange(8):
        margin = share * reach(objective.likelihood, centre)
        overshoot = Overshoot(objective, low + margin, high - margin)
        beta = minimise(overshoot, overshoot.at(beta), tolerance=1e-6).point.beta
        point = objective.at(beta)
        if math.isfinite(point.value):
            return point
    return None
