"""Well-conditioned working columns that span a design, and the design's aliased columns.

Dense columns are centred. A column that is nearly a combination of earlier ones is replaced by its residual on them,
computed from the rows themselves and refined until it is sound or vanishes. That is Gram-Schmidt applied only where it
is needed: as accurate as a QR decomposition, while categories stay as codes and the solver needs only XᵀWX.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from glmspec.errors import FitError, Problem
from glmspec.rows.blocks import Blocks
from glmspec.rows.table import Array, Frame
from glmspec.stats import cholesky
from glmspec.stats.bordered import Bordered
from glmspec.stats.design import Design
from glmspec.stats.matrix import Matrix
from glmspec.stats.sample import Rows, Sample

# A column with less than this share of its sum of squares left is replaced by its residual.
SOUND_SHARE = 1e-5
# For 0/1 columns, whose sums are exact, this share already proves dependence.
INDICATOR_SHARE = 1e-10
# A residual this small, beside the numbers that cancelled in it, is rounding. Spreadsheets save 15 digits.
ROUNDING = 1e-13
# Encoded blocks are stored up to this many numbers, and encoded anew on each pass beyond it.
MOST_STORED = 2**25

Encoded = Blocks[tuple[Rows, Matrix]]


@dataclass(frozen=True)
class Basis:
    """Working coefficients are as long as `active`. The block matrix is `width` wide, with replacements at its end."""

    design: Design
    centres: Array
    # Each round's new columns, as combinations (one per row) of those before it.
    replacements: tuple[Array, ...]
    # Each design column's place in the block matrix, its root mean square there and about its centre,
    # and whether it is aliased.
    places: Array
    spreads: Array
    sizes: Array
    aliased: Array
    # For each aliased column, one per row, a combination of the matrix's columns that is zero on all fitted rows.
    null_vectors: Array

    @cached_property
    def active(self) -> Array:
        return self.places[~self.aliased]

    @property
    def rank(self) -> int:
        return len(self.active)

    @cached_property
    def width(self) -> int:
        return self.design.width + sum(map(len, self.replacements))

    @cached_property
    def plain(self) -> bool:
        """Whether working coefficients are the design's own, but for the intercept."""
        return not self.replacements and not self.aliased.any()

    @cached_property
    def blind_direction(self) -> Array:
        """A mix of the null vectors. A new row that it moves is one that the fitted rows don't determine."""
        own = np.abs(self.to_design(self.null_vectors)) * self.sizes
        shares = np.random.default_rng(0).uniform(1, 2, len(own))
        largest = own.max(axis=1, initial=0)
        return shares / np.where(largest > 0, largest, 1) @ self.null_vectors

    def encode(self, frame: Frame) -> Matrix:
        matrix = self.design.encode(frame, self.centres)
        for combinations in self.replacements:
            matrix = matrix.extended(matrix.times(combinations))
        return matrix

    def encoded(self, sample: Sample) -> Encoded:
        blocks = sample.blocks.map(lambda rows: (rows, self.encode(rows.frame)))
        size = sample.stored_rows * (len(self.design.dense_positions) + len(self.design.terms) // 2)
        return blocks.keep() if blocks.in_memory and size <= MOST_STORED else blocks

    def pad(self, working: Array) -> Array:
        """Working coefficients (or rows of them) spread over the block matrix's columns."""
        if self.plain:
            return working
        padded = np.zeros((*working.shape[:-1], self.width))
        padded[..., self.active] = working
        return padded

    def pad_square(self, working: Array) -> Array:
        return self.pad(self.pad(working).T)

    def select(self, sums: Array) -> Array:
        return sums if self.plain else sums[..., self.active]

    def assemble(self, parts: list[Array]) -> Array:
        gram = self.joined(parts)
        return gram if self.plain else gram[np.ix_(self.active, self.active)]

    def joined(self, parts: list[Array]) -> Array:
        if len(parts) == 1:
            return parts[0]
        return self.design.blank.extended(np.zeros((self.width - self.design.width, 0))).assemble(parts)

    def to_design(self, padded: Array) -> Array:
        """The design's own coefficients that give the same predictor."""
        for combinations in reversed(self.replacements):
            before = combinations.shape[1]
            padded = padded[..., :before] + padded[..., before:] @ combinations
        own = padded.copy()
        own[..., : self.design.intercept] -= (padded @ self.centres)[..., None]
        return own

    def from_design(self, coefficients: Array) -> Array:
        """The working coefficients for the design's own, of which the aliased must be 0."""
        if self.plain:
            working = coefficients.copy()
            working[: self.design.intercept] += coefficients @ self.centres
            return working
        kept = ~self.aliased
        return cholesky.backward(self.to_design(self.pad(np.eye(self.rank)))[:, kept], coefficients[kept])


def centred(design: Design, sample: Sample) -> Basis:
    """Every column, however dependent."""
    centres = np.zeros(design.width)
    if design.intercept and sample.stored_rows:
        sums = sample.thinned.blocks.reduce(lambda rows: design.encode(rows.frame).dense.sum(axis=1))
        centres[design.dense_positions[1:]] = sums[1:] / sample.thinned.stored_rows
    none = np.zeros(design.width, bool)
    return Basis(design, centres, (), np.arange(design.width), centres, centres, none, np.zeros((0, design.width)))


def find_basis(design: Design, sample: Sample) -> tuple[Basis, Encoded]:
    basis = centred(design, sample)
    if sample.large and design.width < sample.thinned.stored_rows / 10:
        # Columns that are independent on some rows are independent on all.
        trial, _ = _refine(basis, sample.thinned)
        if not trial.aliased.any():
            return trial, trial.encoded(sample)
    return _refine(basis, sample)


def _refine(basis: Basis, sample: Sample) -> tuple[Basis, Encoded]:
    design = basis.design
    blocks, gram = _mean_products(basis, sample)
    basis = replace(basis, sizes=np.sqrt(np.diagonal(gram)))
    sizes = np.hypot(basis.sizes, basis.centres)
    floors = (ROUNDING * sizes) ** 2
    places, aliased = basis.places.copy(), basis.aliased.copy()
    nulls: dict[int, Array] = {}
    while True:
        open_columns = np.flatnonzero(~aliased)
        own = gram if basis.width == len(open_columns) else gram[np.ix_(places[open_columns], places[open_columns])]
        squares = np.diagonal(own)
        least = np.maximum(SOUND_SHARE * squares, floors[open_columns])
        # A column keeps at least as much beside the earlier ones as beside all others.
        if (bordered := Bordered.of(own)) and (least * bordered.inverse_diagonal() < 1).all():
            break
        lower, kept, residuals = cholesky.in_order(own, least)
        if kept.all():
            break
        doubtful = open_columns[~kept]
        combinations = np.zeros((len(doubtful), basis.width))
        fitted = cholesky.backward(lower[np.ix_(kept, kept)], lower[np.ix_(~kept, kept)].T).T
        combinations[:, places[open_columns[kept]]] = -fitted
        combinations[np.arange(len(doubtful)), places[doubtful]] = 1
        gone = squares[~kept] <= floors[doubtful]
        gone |= design.indicators[doubtful] & (residuals <= INDICATOR_SHARE * squares)[~kept]
        aliased[doubtful[gone]] = True
        nulls.update(zip(doubtful[gone], combinations[gone], strict=True))
        if gone.all():
            break
        doubtful, combinations = doubtful[~gone], combinations[~gone]
        floors[doubtful] = (ROUNDING * (np.abs(basis.to_design(combinations)) @ sizes)) ** 2
        places[doubtful] = basis.width + np.arange(len(doubtful))
        basis = replace(basis, replacements=(*basis.replacements, combinations))
        blocks, gram = _mean_products(basis, sample)
    null_vectors = np.zeros((len(nulls), basis.width))
    for row, column in zip(null_vectors, sorted(nulls), strict=True):
        row[: len(nulls[column])] = nulls[column]
    spreads = np.sqrt(np.diagonal(gram)[places])
    return replace(basis, places=places, spreads=spreads, aliased=aliased, null_vectors=null_vectors), blocks


def _mean_products(basis: Basis, sample: Sample) -> tuple[Encoded, Array]:
    blocks = basis.encoded(sample)
    with np.errstate(over="ignore", invalid="ignore"):
        parts = blocks.reduce(lambda block: block[1].gram_parts(np.ones(len(block[0]))))
    gram = basis.joined(parts)
    if not np.isfinite(np.diagonal(gram)).all():
        raise FitError(Problem("A term's values are too large to compute with.", "Rescale its column with `derive`."))
    gram /= max(sample.stored_rows, 1)
    return blocks, gram
