"""Solving with the XᵀWX of a large category, whose levels share no row and so make a diagonal block.

Eliminating that block first leaves a matrix only as large as the other columns. A Cholesky factor in the design's
own order would fill the block in, at a cost that grows with the cube of the levels.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats import cholesky

FEWEST_LEVELS = 300


@dataclass(frozen=True)
class Bordered:
    block: slice
    others: Array
    diagonal: Array
    # The other columns' means within each level, and the factor of their sums of squares about those.
    means: Array
    lower: Array

    @classmethod
    def of(cls, matrix: Array) -> Bordered | None:
        """None unless the matrix has such a block and is positive definite."""
        block = _diagonal_block(matrix) if len(matrix) > FEWEST_LEVELS else None
        if block is None:
            return None
        diagonal, others = np.diagonal(matrix)[block].copy(), np.delete(np.arange(len(matrix)), block)
        border = matrix[others][:, block]
        means = border.T / diagonal[:, None]
        lower = cholesky.factor(matrix[np.ix_(others, others)] - border @ means)
        return None if lower is None else cls(block, others, diagonal, means, lower)

    def solve(self, right: Array) -> Array:
        solution = np.empty(len(right))
        solution[self.others] = cholesky.solve(self.lower, right[self.others] - right[self.block] @ self.means)
        solution[self.block] = right[self.block] / self.diagonal - self.means @ solution[self.others]
        return solution

    def inverse(self) -> Array:
        own, shared = self._inverse_parts()
        inverse = shared @ np.ascontiguousarray(shared.T)
        inverse[np.diag_indices(len(own))] += own
        return inverse

    def inverse_diagonal(self) -> Array:
        own, shared = self._inverse_parts()
        return own + np.einsum("ij,ij->i", shared, shared)

    def _inverse_parts(self) -> tuple[Array, Array]:
        """The inverse is diag(own) + shared · sharedᵀ."""
        size, root = len(self.diagonal) + len(self.others), cholesky.inverse_root(self.lower)
        own, shared = np.zeros(size), np.empty((size, len(root)))
        own[self.block], shared[self.block], shared[self.others] = 1 / self.diagonal, -self.means @ root, root
        return own, shared


def solve(matrix: Array, right: Array, factor: Callable[[Array], Array | None]) -> Array | None:
    """By way of the diagonal block if there is one, else by `factor`. None if that fails."""
    if bordered := Bordered.of(matrix):
        return bordered.solve(right)
    lower = factor(matrix)
    return None if lower is None else cholesky.solve(lower, right)


def _diagonal_block(matrix: Array) -> slice | None:
    ends = np.concatenate([[0], np.flatnonzero(np.diagonal(matrix, 1)) + 1, [len(matrix)]])
    longest = np.diff(ends).argmax()
    # A column at either end may belong to another term, and be orthogonal to its neighbour only by chance.
    block = slice(ends[longest] + 1, ends[longest + 1] - 1)
    diagonal = np.diagonal(matrix)[block]
    is_block = len(diagonal) >= FEWEST_LEVELS and (diagonal > 0).all()
    return block if is_block and np.count_nonzero(matrix[block, block]) == len(diagonal) else None
