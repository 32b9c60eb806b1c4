"""Whether some rows can be fitted perfectly by sending coefficients to infinity, decided exactly.

A direction d separates if it moves no row's η the wrong way and some row's the right way. A finished descent usually
proves that there is none. Otherwise only rows with vanishing residuals can be separated, d must leave all others
still, and a linear program over those directions finds the largest set of rows that can go.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glmspec.rows.table import Array, Frame
from glmspec.stats.basis import Basis, find_basis
from glmspec.stats.matrix import Matrix
from glmspec.stats.sample import Rows, Sample
from glmspec.stats.solver.deviance import Deviance
from glmspec.stats.solver.newton import Descent

VANISHING = 1e-6
ZERO = 1e-8


@dataclass(frozen=True)
class Sides:
    """Gives +1 or −1 for a row whose η runs to infinity, else 0. Earlier directions outrun later ones."""

    directions: tuple[tuple[Basis, Array], ...]

    def __call__(self, frame: Frame) -> Array:
        side = np.zeros(len(frame))
        for basis, direction in reversed(self.directions):
            along = basis.encode(frame).times(direction)
            side = np.where(np.abs(along) > 1e-4, np.sign(along), side)
        return side


@dataclass(frozen=True)
class Separation:
    remaining: Sample
    # Per coefficient: whether it is infinite, and its sign, or 0 where either sign would do.
    infinite: Array
    signs: Array
    sides: Sides
    # Whether every separating direction would send a new row the same way.
    unique: bool

    def joined(self, further: Separation | None) -> Separation:
        """With the separation that shows only among the remaining rows."""
        if further is None:
            return self
        sides = Sides(self.sides.directions + further.sides.directions)
        return Separation(further.remaining, self.infinite | further.infinite, self.signs, sides, False)


def disproved(descent: Descent) -> bool:
    """The Newton step balances the scores exactly. If it flips none of them, no direction can raise them all."""
    return descent.converged and descent.point.least_residual > 4 * max(descent.decrement, 1e-20 * descent.point.scale)


def find_separation(objective: Deviance, sample: Sample, descent: Descent) -> Separation | None:
    likelihood, outer = objective.likelihood, objective.basis
    beta = outer.pad(descent.point.beta)
    limit = max(VANISHING * descent.point.scale, 100 * descent.point.noise)

    @np.errstate(all="ignore")
    def suspects(block: tuple[Rows, Matrix]) -> Array:
        rows, matrix = block
        _, score, information = likelihood.terms(rows.y, matrix.times(beta) + rows.offset)
        spent = ~(rows.weight * np.minimum(score * score / information, information) > limit)
        return rows.frame.rows[spent & (likelihood.pull(rows.y) != 0)]

    suspected = np.concatenate(list(objective.blocks.each(suspects)))
    if not len(suspected):
        return None
    basis, _ = find_basis(outer.design, _without(sample, suspected))
    freed = (basis.aliased & ~outer.aliased)[basis.aliased]
    if not freed.any():
        return None
    free = _cleaned(basis.null_vectors[freed], basis, outer)

    def moves(rows: Rows) -> tuple[Array, Array]:
        rows = rows.take(_among(rows.frame.rows, suspected))
        return rows.frame.rows, (basis.encode(rows.frame).times(free) * likelihood.pull(rows.y)).T

    numbers, gains = map(np.concatenate, zip(*sample.blocks.each(moves), strict=True))
    gains[np.abs(gains) < ZERO] = 0
    # The descent itself was heading along a separating direction, which often saves the linear program.
    heading = outer.to_design(beta)[basis.aliased][freed] / basis.to_design(free)[:, basis.aliased][:, freed].diagonal()
    mix = widest_direction(gains, heading)
    separated = gains @ mix > 0.5
    if not separated.any():
        return None
    remaining = _without(sample, numbers[separated])
    if not separated.all():
        rest, _ = find_basis(outer.design, remaining)
        loose = _loadings(rest, outer, rest.null_vectors[(rest.aliased & ~outer.aliased)[rest.aliased]])
    else:
        loose = _loadings(basis, outer, free)
    unique = bool((np.count_nonzero(gains[separated], axis=1) == 1).all())
    signs = np.sign(basis.to_design(mix @ free)) * (unique & (np.count_nonzero(loose, axis=0) == 1))
    return Separation(remaining, loose.sum(axis=0) > 0, signs, Sides(((basis, mix @ free),)), unique)


def _among(numbers: Array, wanted: Array) -> Array:
    return wanted[np.minimum(np.searchsorted(wanted, numbers), len(wanted) - 1)] == numbers


def _without(sample: Sample, numbers: Array) -> Sample:
    return sample.where(lambda rows: ~_among(rows.frame.rows, numbers))


def _cleaned(directions: Array, basis: Basis, outer: Basis) -> Array:
    """Each direction scaled so that it moves η by about 1."""
    own = basis.to_design(directions)[:, basis.aliased & ~outer.aliased].diagonal()
    return directions / (own * outer.sizes[basis.aliased & ~outer.aliased])[:, None]


def _loadings(basis: Basis, outer: Basis, directions: Array) -> Array:
    """Which coefficients each direction really moves."""
    moved = np.abs(basis.to_design(directions)) * np.hypot(outer.sizes, outer.centres)
    return moved > ZERO * moved.max(axis=1, keepdims=True)


def widest_direction(gains: Array, guess: Array) -> Array:
    """A mix of the columns that is at least 1 on as many rows as possible, and 0 on the rest."""
    movable = gains[gains.any(axis=1)]
    for mix in (guess, np.sign(movable.sum(axis=0))):
        along = movable @ mix
        if (along > ZERO * (np.abs(movable) @ np.abs(mix))).all():
            return mix / along.min(initial=np.inf)
    from scipy import optimize, sparse

    distinct = np.unique(movable, axis=0)
    rows, columns = distinct.shape
    solution = optimize.linprog(
        np.concatenate([np.zeros(columns), -np.ones(rows)]),
        A_ub=sparse.hstack([sparse.csr_array(-distinct), sparse.eye_array(rows)]),
        b_ub=np.zeros(rows),
        bounds=[(None, None)] * columns + [(0, 1)] * rows,
    )
    return solution.x[:columns] if solution.success else np.zeros(columns)
