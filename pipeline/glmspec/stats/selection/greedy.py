"""Searches that take the best single move for as long as there is a good one."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from glmspec import progress
from glmspec.errors import Problem, SpecError
from glmspec.rows.table import Array
from glmspec.stats.selection.criterion import Criterion, Path, Step
from glmspec.stats.selection.space import Space


def forward(space: Space, criterion: Criterion, keep: int | None = 1, budget: int | None = None) -> Path:
    return _walk(criterion, space.smallest, space.additions)


def backward(space: Space, criterion: Criterion, keep: int | None = 1, budget: int | None = None) -> Path:
    if not criterion.can_judge(space.largest):
        cause = "A backward search starts from the model with every candidate, which these rows are too few to judge."
        raise SpecError(Problem(cause, "Write `search: forward`, or name fewer candidates."))
    return _walk(criterion, space.largest, space.removals)


def stepwise(space: Space, criterion: Criterion, keep: int | None = 1, budget: int | None = None) -> Path:
    return _walk(criterion, space.smallest, lambda subset: np.union1d(space.removals(subset), space.additions(subset)))


def _walk(criterion: Criterion, start: Array, moves: Callable[[Array], Array]) -> Path:
    subset, seen = start.copy(), set()
    steps: list[Step] = []
    while subset.tobytes() not in seen:
        seen.add(subset.tobytes())
        progress.advance("Selecting terms", len(steps))
        if step := criterion.best_step(subset, moves(subset)):
            subset[step.candidate] = step.added
            steps.append(step)
    return Path(subset, tuple(steps), start)
