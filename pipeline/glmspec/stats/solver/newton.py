"""Newton's method with step halving. It knows nothing of families or rows."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats import cholesky
from glmspec.stats.bordered import solve

# The decrement is the squared length of the remaining step in standard errors, so no unit enters these.
CONVERGED = 1e-16
# Below this, slow progress means rounding or an estimate that runs to infinity, and more steps don't help.
STALLED = 1e-10
MOST_STEPS = 300


@dataclass(frozen=True)
class Point:
    """`value` is on the scale of a deviance, and infinite outside the valid range. The score is −½ its gradient."""

    beta: Array
    value: float
    score: Array
    information: Array | None
    # The value's natural unit, and how much of it is rounding.
    scale: float = 1.0
    noise: float = 0.0
    # The distance from η to the edge of its range, and the least squared Pearson residual.
    gap: float = math.inf
    least_residual: float = 0.0
    # Pearson's statistic, where the pass that found this point gave it for free.
    pearson: float = math.nan
    # Stands in for a missing information, for one step.
    rough_information: Array | None = None


class Objective(Protocol):
    def at(self, beta: Array, near: bool = False) -> Point:
        """`near` the optimum, an objective whose information is costly may leave it out."""

    def safe_information(self, beta: Array) -> Array:
        """A positive stand-in for where the information isn't."""


@dataclass(frozen=True)
class Descent:
    point: Point
    step: Array
    decrement: float
    converged: bool
    # Whether the steps stayed long while the gain vanished: the sign of a maximum at infinity.
    drifting: bool = False


@np.errstate(all="ignore")
def minimise(
    objective: Objective,
    point: Point,
    tolerance: float = CONVERGED,
    stalled: float = STALLED,
    fixed: Array | None = None,
    most_blocked: int = MOST_STEPS,
) -> Descent:
    """The rows of `fixed` are combinations of β that keep their starting values."""
    step, decrement, previous, previous_step = np.zeros_like(point.beta), math.inf, math.inf, None
    information = point.rough_information if point.information is None else point.information
    for _ in range(MOST_STEPS):
        direction = None if information is None else _direction(information, point.score, fixed, cholesky.factor)
        if direction is None:
            information = objective.safe_information(point.beta)
            direction = _direction(information, point.score, fixed, cholesky.damped_factor)
        if direction is None or information is None:
            break
        step, decrement = direction, float(direction @ point.score)
        slow = decrement > 0.1 * previous
        if decrement <= tolerance * point.scale or (slow and decrement <= max(stalled * point.scale, point.noise)):
            long = previous_step is not None and np.abs(step).sum() > 0.3 * np.abs(previous_step).sum()
            return Descent(point, step, decrement, True, slow and long)
        trial, blocked = _line_search(objective, point, step, decrement, tolerance)
        most_blocked -= blocked
        if trial is None or most_blocked < 0:
            return Descent(point, step, decrement, trial is None and decrement <= 1e-8 * point.scale + point.noise)
        information = _updated(information, point, trial) if trial.information is None else trial.information
        point, previous, previous_step = trial, decrement, step
    return Descent(point, step, decrement, False)


def _direction(
    information: Array, score: Array, fixed: Array | None, factor: Callable[[Array], Array | None]
) -> Array | None:
    if fixed is None:
        return solve(information, score, factor)
    lower = factor(information)
    if lower is None:
        return None
    held, _ = np.linalg.qr(cholesky.forward(lower, fixed.T))
    whitened = cholesky.forward(lower, score)
    for _ in range(2):  # The second projection removes what rounding left of a large score.
        whitened = whitened - held @ (held.T @ whitened)
    return cholesky.backward(lower, whitened)


def _line_search(
    objective: Objective, point: Point, step: Array, decrement: float, tolerance: float
) -> tuple[Point | None, bool]:
    """The next point, and whether the full step left the valid range."""
    length, blocked = 1.0, False
    # The information is worth its cost while far away, and at the point that is likely to be the last.
    near = max(1e-7, 1e6 * tolerance) < decrement / point.scale < len(step) and point.rough_information is None
    for halvings in range(60):
        trial = objective.at(point.beta + length * step, near)
        if trial.value <= point.value - 0.1 * length * decrement + point.noise:
            return trial, blocked
        blocked |= trial.gap <= 0
        length *= 0.5 if halvings < 8 else 0.1
    return None, blocked


def _updated(information: Array, old: Point, new: Point) -> Array:
    """The BFGS update, from how the score changed along the step."""
    step, change = new.beta - old.beta, old.score - new.score
    expected = information @ step
    if not step @ change > 0:
        return information
    return information + np.outer(change, change / (step @ change)) - np.outer(expected, expected / (step @ expected))


def finished(descent: Descent) -> Point:
    """The last step costs nothing and squares the error."""
    point = descent.point
    return point if descent.drifting or point.gap < math.inf else replace(point, beta=point.beta + descent.step)
