"""One block of a design matrix. Numbers are dense; a large category stays as its codes, with no dummy columns."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from glmspec.rows.table import Array

# Weighted copies are made in slabs of about this many numbers, which fit a core's own cache.
SLAB = 2**16


@dataclass(frozen=True)
class Coded:
    """Columns of which each row has at most one. A row with none has the code `len(positions)`."""

    positions: Array
    codes: Array
    values: Array | None

    def scaled(self, by: Array) -> Array:
        return by if self.values is None else by * self.values

    def pick(self, coefficients: Array) -> Array:
        own = coefficients[..., self.positions]
        padded = np.concatenate([own, np.zeros((*own.shape[:-1], 1))], axis=-1)
        if own.ndim == 2:
            # Copying each level's numbers together is several times as fast as one at a time.
            return self.scaled(np.ascontiguousarray(padded.T).take(self.codes, axis=0).T)
        return self.scaled(padded.take(self.codes))

    def sums(self, by: Array) -> Array:
        """Per column, the sum of `by`, or of each of its rows."""
        if by.ndim == 2:
            return self.weighted_sums(by, np.ones(len(self.codes)))
        return np.bincount(self.codes, self.scaled(by), len(self.positions) + 1)[:-1]

    def weighted_sums(self, by: Array, weights: Array) -> Array:
        """Of each row of `by`, which is fastest in Fortran order."""
        from scipy.sparse import csc_array

        shape = (len(self.positions) + 1, len(self.codes))
        return (csc_array((self.scaled(weights), self.codes, np.arange(shape[1] + 1)), shape) @ by.T)[:-1].T

    def cells(self, other: Coded) -> Array:
        """Each row's place in the flattened table of both codes."""
        cells = self.codes * (len(other.positions) + 1)
        cells += other.codes
        return cells

    def cross(self, other: Coded, weights: Array) -> Array:
        shape = (len(self.positions) + 1, len(other.positions) + 1)
        sums = np.bincount(self.cells(other), other.scaled(self.scaled(weights)), shape[0] * shape[1])
        return sums.reshape(shape)[:-1, :-1]


@dataclass(frozen=True)
class Matrix:
    """`dense` has one row per column of the design, and `positions` says which coefficient each belongs to."""

    dense: Array
    positions: Array
    coded: tuple[Coded, ...]
    width: int

    def times(self, coefficients: Array) -> Array:
        """Xβ, for one β or for each row of several."""
        if not self.coded:
            return coefficients @ self.dense
        product = coefficients[..., self.positions] @ self.dense
        product += self._picked(coefficients)
        return product

    def _picked(self, coefficients: Array) -> Array:
        picked = self.coded[0].pick(coefficients)
        for part in self.coded[1:]:
            picked += part.pick(coefficients)
        return picked

    def sums(self, by: Array) -> Array:
        """Xᵀu, for one u or for each row of several."""
        if not self.coded:
            return by @ self.dense.T
        result = np.empty((*by.shape[:-1], self.width))
        result[..., self.positions] = by @ self.dense.T
        by = np.asfortranarray(by)
        for part in self.coded:
            result[..., part.positions] = part.sums(by)
        return result

    def gram_parts(self, weights: Array) -> list[Array]:
        """The pieces of XᵀWX that aren't zero by construction. They add across blocks; `assemble` joins them."""
        parts = [_dense_gram(self.dense, weights)]
        by_row = np.asfortranarray(self.dense) if self.coded else self.dense
        for part in self.coded:
            parts += [part.weighted_sums(by_row, weights), part.sums(part.scaled(weights))]
        return parts + [left.cross(right, weights) for left, right in combinations(self.coded, 2)]

    def assemble(self, parts: list[Array]) -> Array:
        if not self.coded:
            return parts[0]
        gram, pieces = np.zeros((self.width, self.width)), iter(parts)

        def place(rows: Array, columns: Array) -> None:
            piece = next(pieces)
            gram[np.ix_(rows, columns)] = piece
            gram[np.ix_(columns, rows)] = piece.T

        place(self.positions, self.positions)
        for part in self.coded:
            place(self.positions, part.positions)
            gram[part.positions, part.positions] = next(pieces)
        for left, right in combinations(self.coded, 2):
            place(left.positions, right.positions)
        return gram

    def quadratic(self, inner: Array) -> Array:
        """xᵀ·inner·x for each row x."""
        products = inner[np.ix_(self.positions, self.positions)] @ self.dense
        if self.coded:
            products += self._picked(2 * inner[self.positions])
        result = np.einsum("ij,ij->j", products, self.dense)
        for part in self.coded:
            result += part.scaled(part.pick(np.diagonal(inner)))
        for left, right in combinations(self.coded, 2):
            table = np.pad(2 * inner[np.ix_(left.positions, right.positions)], (0, 1))
            result += left.scaled(right.scaled(table.take(left.cells(right))))
        return result

    def grouped_sums(self, by: Array, groups: Array, count: int) -> Array:
        """Xᵀu within each of `count` groups of rows."""
        grouping = Coded(np.arange(count), groups, None)
        result = np.empty((count, self.width))
        result[:, self.positions] = grouping.weighted_sums(self.dense, by).T
        for part in self.coded:
            result[:, part.positions] = grouping.cross(part, by)
        return result

    def take(self, rows: slice) -> Matrix:
        coded = (
            Coded(part.positions, part.codes[rows], None if part.values is None else part.values[rows])
            for part in self.coded
        )
        return Matrix(self.dense[:, rows], self.positions, tuple(coded), self.width)

    def extended(self, columns: Array) -> Matrix:
        added = np.arange(self.width, self.width + len(columns))
        positions = np.concatenate([self.positions, added])
        return Matrix(np.concatenate([self.dense, columns]), positions, self.coded, self.width + len(columns))


def _dense_gram(dense: Array, weights: Array) -> Array:
    columns, rows = dense.shape
    slab = max(SLAB // max(columns, 1), 1024)
    # The symmetric product needs half the work, but also the weights' roots.
    roots = np.sqrt(weights) if rows > 256 and weights.min() >= 0 else None
    gram = np.zeros((columns, columns))
    for start in range(0, rows, slab):
        piece = dense[:, start : start + slab]
        if roots is None:
            gram += (piece * weights[start : start + slab]) @ piece.T
        else:
            piece = piece * roots[start : start + slab]
            gram += piece @ piece.T
    return gram
