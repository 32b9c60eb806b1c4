"""The deviance as an objective: one pass over the row blocks gives its value, score and information."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from glmspec.rows.blocks import add
from glmspec.rows.table import Array
from glmspec.stats.basis import Basis, Encoded
from glmspec.stats.likelihood import Likelihood
from glmspec.stats.matrix import Matrix
from glmspec.stats.sample import Rows
from glmspec.stats.solver.newton import Point

Pass = tuple[Any, Array]


@dataclass(frozen=True)
class Barrier:
    """Keeps η off the edge of its range. It fades beyond `reach`, so it pushes nothing to infinity."""

    strength: float
    reach: float

    def terms(self, gap: Array) -> tuple[Array, Array, Array]:
        near, far = 1 / gap, 1 / (gap + self.reach)
        half = self.strength / 2
        return self.strength * np.log1p(self.reach * near), half * (near - far), half * (near * near - far * far)


@dataclass(frozen=True)
class Deviance:
    blocks: Encoded
    basis: Basis
    likelihood: Likelihood
    n: int
    barrier: Barrier | None = None
    observed: bool = True
    # Whether a pass without the information is much cheaper than one with it.
    costly: bool = False
    # Keeps the unit of convergence from vanishing with the deviance of a perfect fit.
    least_scale: float = 0.0

    def at(self, beta: Array, near: bool = False) -> Point:
        informed = not (near and self.costly)
        padded, likelihood, barrier, observed = self.basis.pad(beta), self.likelihood, self.barrier, self.observed
        sums, (gap, least_residual) = self.blocks.reduce(
            lambda block: _one_block(*block, padded, likelihood, barrier, observed, informed), _combine
        )
        if sums is None or not np.isfinite(sums[0] + sums[3].sum()):
            return Point(beta, math.inf, beta, None, gap=gap)
        value, size, pearson, score, parts = sums
        scale = (
            max(value / max(self.n, 1), self.least_scale, 1e-28 * size) if likelihood.family.free_dispersion else 1.0
        )
        # Rounding in η shows in the value through the score, and in the deviance's own cancelling terms.
        noise = 1e-14 * (abs(value) + math.sqrt(abs(value) * size)) + (1e-29 if likelihood.linear else 1e-15) * size
        information = self.basis.assemble(parts) if informed else None
        score = self.basis.select(score)
        return Point(beta, float(value), score, information, scale, noise, gap, least_residual, float(pearson))

    def safe_information(self, beta: Array) -> Array:
        information = replace(self, observed=False).at(beta).information
        return np.full((len(beta), len(beta)), np.nan) if information is None else information


@np.errstate(all="ignore")
def _one_block(
    rows: Rows,
    matrix: Matrix,
    beta: Array,
    likelihood: Likelihood,
    barrier: Barrier | None,
    observed: bool,
    informed: bool,
) -> Pass:
    eta = matrix.times(beta)
    eta += rows.offset
    gaps = edge_gaps(likelihood, eta)
    gap = min((distance.min(initial=math.inf) for _, distance in gaps), default=math.inf)
    if not gap > 0:
        return None, np.zeros(2)
    weight = rows.weight
    deviance, score, information = likelihood.terms(rows.y, eta, observed)
    value, score, information = weight @ deviance, weight * score, weight * information
    size = np.abs(information) @ (eta * eta + (not likelihood.link.has_units))
    residuals = score * score / information
    least_residual = residuals.min(initial=math.inf) if likelihood.can_separate else math.inf
    pearson = residuals.sum() if likelihood.canonical or not observed else math.nan
    if barrier:
        for side, distance in gaps:
            height, push, stiffness = barrier.terms(distance)
            value, score, information = value + height.sum(), score + side * push, information + stiffness
    parts = matrix.gram_parts(information) if informed else []
    return (value, size, pearson, matrix.sums(score), parts), np.array([gap, least_residual])


def edge_gaps(likelihood: Likelihood, eta: Array) -> list[tuple[int, Array]]:
    """For each finite end of η's range, the direction away from it and each row's distance."""
    ends = zip((1, -1), likelihood.eta_range, strict=True)
    return [(side, side * (eta - end)) for side, end in ends if math.isfinite(end)]


def _combine(left: Pass, right: Pass) -> Pass:
    sums = None if left[0] is None or right[0] is None else add(left[0], right[0])
    return sums, np.minimum(left[1], right[1])
