"""Maxima on or near the edge of the valid means, reached from inside along a fading barrier."""

from __future__ import annotations

import math
from dataclasses import replace

from glmspec.stats.solver.deviance import Barrier, Deviance
from glmspec.stats.solver.newton import CONVERGED, STALLED, Descent, Point, minimise

STRENGTHS = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-7, 1e-9, 1e-11)
# Plain steps that hit the edge this often are creeping along it.
MOST_BLOCKED = 4


def descend(objective: Deviance, start: Point, reach: float) -> tuple[Descent, bool]:
    """The way to the maximum, and whether it lies on the edge. `reach` is a typical distance of η from the edge."""
    if not objective.likelihood.bounded:
        # The last step is taken anyway, so among many rows another pass would only move a standard error's 6th digit.
        return minimise(objective, start, STALLED if objective.costly else CONVERGED), False
    plain = minimise(objective, start, most_blocked=MOST_BLOCKED)
    if plain.converged and plain.point.gap > 1e-5 * reach:
        return plain, False
    point, gaps = start, [math.inf]
    for strength in STRENGTHS:
        scale = max(objective.at(point.beta).scale, 1e-3 * start.scale)
        fenced = replace(objective, barrier=Barrier(strength * scale, reach), costly=False)
        stage = minimise(fenced, fenced.at(point.beta), tolerance=1e-3 * strength, stalled=strength)
        # Where the likelihood is infinitely steep at the edge, the gap reaches rounding before the barrier has faded.
        at_rounding = stage.point.gap < 1e-12 * reach
        descent, point = replace(stage, converged=stage.converged or at_rounding), stage.point
        gaps.append(0 if at_rounding else point.gap)
        if at_rounding:
            break
    # Only a row that the barrier alone holds off the edge follows it as it fades.
    if gaps[-1] < gaps[-2] / 2:
        return replace(descent, point=replace(point, value=objective.at(point.beta).value, least_residual=0)), True
    return minimise(objective, objective.at(point.beta)), False
