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
        return self.scaled(padded.take(self.codes, axis=-1))

    def sums(self, by: Array) -> Array:
        """Per column, the sum of `by`, or of each of its rows."""
        size = len(self.positions)
        if by.ndim == 2:
            return np.array([self.sums(row) for row in by]).reshape(len(by), size)
        return np.bincount(self.codes, self.scaled(by), size + 1)[:size]

    def cross(self, other: Coded, weights: Array) -> Array:
        shape = (len(self.positions) + 1, len(other.positions) + 1)
        cells = self.codes * shape[1]
        cells += other.codes
        return np.bincount(cells, other.scaled(self.scaled(weights)), shape[0] * shape[1]).reshape(shape)[:-1, :-1]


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
        for part in self.coded:
            product += part.pick(coefficients)
        return product

    def sums(self, by: Array) -> Array:
        """Xᵀu, for one u or for each row of several."""
        if not self.coded:
            return by @ self.dense.T
        result = np.empty((*by.shape[:-1], self.width))
        result[..., self.positions] = by @ self.dense.T
        for part in self.coded:
            result[..., part.positions] = part.sums(by)
        return result

    def gram_parts(self, weights: Array) -> list[Array]:
        """The pieces of XᵀWX that aren't zero by construction. They add across blocks; `assemble` joins them."""
        parts = [_dense_gram(self.dense, weights)]
        weighted = self.dense * weights if self.coded else self.dense
        for part in self.coded:
            parts += [part.sums(weighted), part.sums(part.scaled(weights))]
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
        result = np.einsum("ij,ij->j", inner[np.ix_(self.positions, self.positions)] @ self.dense, self.dense)
        for part in self.coded:
            result += 2 * np.einsum("ij,ij->j", part.pick(inner[self.positions]), self.dense)
            result += part.scaled(part.pick(np.diagonal(inner)))
        for left, right in combinations(self.coded, 2):
            cells = np.pad(inner[np.ix_(left.positions, right.positions)], (0, 1))
            result += 2 * left.scaled(right.scaled(cells[left.codes, right.codes]))
        return result

    def grouped_sums(self, by: Array, groups: Array, count: int) -> Array:
        """Xᵀu within each of `count` groups of rows."""
        grouping = Coded(np.arange(count), groups, None)
        result = np.empty((count, self.width))
        result[:, self.positions] = grouping.sums(self.dense * by).T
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
