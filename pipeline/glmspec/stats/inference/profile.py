"""The likelihood with some combinations of the coefficients held fixed: profile intervals, and Firth's tests."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from glmspec import progress
from glmspec.rows.table import Array
from glmspec.stats.distributions import critical_value
from glmspec.stats.fit import Fit
from glmspec.stats.solver.firth import Penalised
from glmspec.stats.solver.newton import Objective, Point, minimise

# An interval's end is found to this many standard errors, and the last step improves on that.
CLOSE = 1e-5
HELD_TOLERANCE = 1e-11


@dataclass(frozen=True)
class Profile:
    fit: Fit

    @cached_property
    def _objective(self) -> Objective:
        objective = self.fit.objective
        return Penalised(objective) if self.fit.model.firth else replace(objective, costly=objective.basis.rank > 8)

    @cached_property
    def _top(self) -> Point:
        return self._objective.at(self.fit.point.beta)

    @cached_property
    def _to_design(self) -> Array:
        basis = self.fit.basis
        return basis.to_design(basis.pad(np.eye(basis.rank))).T

    def _held(self, fixed: Array, start: Array, near: bool = False) -> Point | None:
        point = self._objective.at(start, near)
        if not math.isfinite(point.value):
            return None
        if point.information is None:
            point = replace(point, information=self._top.information)
        descent = minimise(self._objective, point, HELD_TOLERANCE, fixed=fixed, most_blocked=20)
        return replace(descent.point, beta=descent.point.beta + descent.step) if descent.converged else None

    def _towards(self, fixed: Array) -> Array:
        """The cheapest change of the working coefficients that moves each fixed combination by 1."""
        return self.fit.root @ np.linalg.pinv(fixed @ self.fit.root, rcond=1e-300)

    def rise(self, weights: Array, values: Array | float = 0.0) -> float:
        """How much worse the best fit is in which these combinations of the coefficients equal these values."""
        fixed = weights @ self._to_design
        towards = self._towards(fixed)
        # From the top, and from nothing: a far hypothesis can leave either start on a plateau.
        starts = (beta + towards @ (values - fixed @ beta) for beta in (self._top.beta, np.zeros_like(self._top.beta)))
        found = next(filter(None, (self._held(fixed, start) for start in starts)), None)
        return max(found.value - self._top.value, 0.0) if found else math.nan

    def intervals(self, level: float, dispersion: float) -> tuple[Array, Array]:
        fit = self.fit
        ends, wanted = np.full((2, fit.design.width), np.nan), np.flatnonzero(~fit.aliased & ~fit.infinite)
        for done, index in enumerate(wanted):
            progress.advance("Profiling intervals", done, len(wanted))
            ends[:, index] = self.interval(np.arange(fit.design.width) == index, level, dispersion)
        return ends[0], ends[1]

    def interval(self, weights: Array, level: float, dispersion: float) -> Array:
        """For one combination of the coefficients."""
        fixed, target = weights[None] @ self._to_design, critical_value(level) * math.sqrt(dispersion)
        distances = [self._distance(fixed, side, target) if target > 0 else math.nan for side in (-1, 1)]
        return weights @ self.fit.coefficients + np.array(distances)

    def _distance(self, fixed: Array, side: int, target: float) -> float:
        """Newton's method on the root of the rise, which is nearly straight, inside a shrinking bracket."""
        towards = side * self._towards(fixed)[:, 0]
        unit = float(np.linalg.norm(fixed @ self.fit.root))
        if self.fit.likelihood.linear:
            return side * target * unit
        inner, outer, distance = 0.0, math.inf, target * unit
        known, known_at = self._top.beta, 0.0
        for _ in range(60):
            point = self._held(fixed, known + (distance - known_at) * towards, near=not self.fit.model.firth)
            root = math.sqrt(max(point.value - self._top.value, 0)) if point else math.inf
            inner, outer = (distance, outer) if root < target else (inner, distance)
            proposal = math.nan
            if point:
                known, known_at, slope = point.beta, distance, -float(point.score @ towards) / max(root, 1e-300)
                proposal = distance + (target - root) / slope if slope > 0 else math.inf
                if abs(target - root) < CLOSE * target:
                    return side * proposal
            elif outer - inner < CLOSE * unit:
                return math.nan
            distance = (
                proposal if inner < proposal < min(outer, 4 * distance) else min((inner + outer) / 2, 4 * distance)
            )
            if distance > 1e8 * unit:
                break
        return math.nan
