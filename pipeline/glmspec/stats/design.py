"""From terms to the columns of a design matrix. Levels and knots are learnt once, then replayed on any rows."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from glmspec.errors import Problem, SpecError
from glmspec.rows.table import Array, Frame
from glmspec.stats.matrix import Coded, Matrix
from glmspec.stats.sample import Sample
from glmspec.stats.splines import Spline
from glmspec.terms import Factor, Term

INTERCEPT = "(Intercept)"
MOST_COEFFICIENTS = 20_000
# Up to these sizes, of the design or of one term, dummy columns are faster than codes.
DENSE_DESIGN, DENSE_TERM = 64, 3


@dataclass(frozen=True)
class Part:
    """A factor within a term. A category that is coded by contrasts skips its reference level."""

    factor: Factor
    levels: tuple[str, ...] | None
    skipped: int = 0

    @property
    def size(self) -> int:
        if self.levels is not None:
            return len(self.levels) - self.skipped
        return self.factor.degree if self.factor.transform in ("poly", "spline") else 1

    @property
    def names(self) -> list[str]:
        column, counted = self.factor.column, range(1, self.size + 1)
        if self.levels is not None:
            return [f"{column}[{level}]" for level in self.levels[self.skipped :]]
        if self.factor.transform == "poly":
            return [column if power == 1 else f"{column}^{power}" for power in counted]
        if self.factor.transform == "spline":
            return [f"{self.factor.name}[{index}]" for index in counted]
        return [self.factor.name]


@dataclass(frozen=True)
class TermColumns:
    term: Term
    parts: tuple[Part, ...]
    start: int

    @cached_property
    def size(self) -> int:
        return math.prod(part.size for part in self.parts)

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + self.size)

    @cached_property
    def grid(self) -> Array:
        """The coefficients' positions: one row per combination of numbers, one column per cell of categories."""
        positions = np.arange(self.start, self.start + self.size).reshape([part.size for part in self.parts], order="F")
        numbers_first = sorted(range(len(self.parts)), key=lambda index: self.parts[index].levels is not None)
        numbers = math.prod(part.size for part in self.parts if part.levels is None)
        return positions.transpose(numbers_first).reshape(numbers, -1)

    def combinations(self, per_part: Iterable[Sequence[str]]) -> list[tuple[str, ...]]:
        """One per coefficient, with the first part varying fastest."""
        return [combination[::-1] for combination in product(*list(per_part)[::-1])]

    def cell_codes(self, frame: Frame) -> Array | None:
        """None for a term of numbers alone."""
        categories = [part for part in self.parts if part.levels is not None]
        if not categories:
            return None
        own = [np.subtract(frame[part.factor.column], part.skipped, dtype=np.intp) for part in categories]
        codes, outside = own[0], own[0] < 0
        for part, more in zip(categories[1:], own[1:], strict=True):
            codes, outside = codes * part.size + more, outside | (more < 0)
        codes[outside] = self.grid.shape[1]
        return codes


@dataclass(frozen=True)
class Design:
    # By degree of interaction, then as written.
    terms: tuple[Term, ...]
    intercept: bool
    # Of the columns that are categories.
    levels: Mapping[str, tuple[str, ...]]
    splines: Mapping[Factor, Spline]

    @classmethod
    def of(cls, terms: Iterable[Term], levels: Mapping[str, tuple[str, ...]], intercept: bool = True) -> Design:
        design = cls(tuple(sorted(terms, key=lambda term: len(term.factors))), intercept, levels, {})
        if design.width > MOST_COEFFICIENTS:
            largest = max(design.layout, key=lambda columns: columns.size)
            cause = f"The model has {design.width:,} coefficients, and the limit is {MOST_COEFFICIENTS:,}."
            raise SpecError(Problem(cause, f'Leave out "{largest.term.name}" ({largest.size:,}), or merge levels.'))
        return design

    def learnt_on(self, sample: Sample) -> Design:
        curved = {factor for term in self.terms for factor in term.factors if factor.transform == "spline"}
        splines = {factor: Spline.learn(*sample.column(factor.column), factor.degree) for factor in curved}
        return replace(self, splines=splines) if splines else self

    def only(self, terms: Iterable[Term]) -> Design:
        wanted = set(terms)
        return replace(self, terms=tuple(term for term in self.terms if term in wanted))

    @cached_property
    def layout(self) -> tuple[TermColumns, ...]:
        """R's rule: a category skips its reference level if the rest of its term lies within an earlier term."""
        layout: list[TermColumns] = []
        start, has_constant = int(self.intercept), self.intercept
        for index, term in enumerate(self.terms):
            parts = []
            for factor in term.factors:
                levels, skipped = self.levels.get(factor.column), False
                if levels is not None:
                    rest = term.parts - {factor}
                    skipped = not rest or any(rest <= earlier.parts for earlier in self.terms[:index])
                    if skipped and not has_constant:
                        skipped, has_constant = False, True
                parts.append(Part(factor, levels, int(skipped)))
            layout.append(TermColumns(term, tuple(parts), start))
            start += layout[-1].size
        return tuple(layout)

    @cached_property
    def width(self) -> int:
        return self.intercept + sum(columns.size for columns in self.layout)

    @cached_property
    def names(self) -> list[str]:
        names = [INTERCEPT] * self.intercept
        for columns in self.layout:
            names += map(":".join, columns.combinations(part.names for part in columns.parts))
        return names

    def mask(self, terms: Iterable[Term]) -> Array:
        """Which coefficients belong to these terms."""
        wanted, mask = set(terms), np.zeros(self.width, bool)
        for columns in self.layout:
            mask[columns.span] = columns.term in wanted
        return mask

    @cached_property
    def indicators(self) -> Array:
        return self.mask(term for term in self.terms if all(column in self.levels for column in term.columns))

    @property
    def has_categories(self) -> bool:
        return any(column in self.levels for column in self.columns)

    def _is_dense(self, columns: TermColumns) -> bool:
        return self.width <= DENSE_DESIGN or columns.grid.shape[1] <= DENSE_TERM

    @cached_property
    def dense_positions(self) -> Array:
        dense = self.mask(columns.term for columns in self.layout if self._is_dense(columns))
        dense[: self.intercept] = True
        return np.flatnonzero(dense)

    @cached_property
    def _dense_row(self) -> list[int]:
        return np.searchsorted(self.dense_positions, np.arange(self.width)).tolist()

    @cached_property
    def _plain_numbers(self) -> dict[str, int]:
        """The columns that are terms as they stand, with their positions."""
        alone = ((columns.term.factors[0], columns.start) for columns in self.layout if len(columns.parts) == 1)
        return {one.column: start for one, start in alone if one.transform == "none" and one.column not in self.levels}

    @cached_property
    def _composed(self) -> list[TermColumns]:
        plain = set(self._plain_numbers.values())
        return [columns for columns in self.layout if columns.size and columns.start not in plain]

    def encode(self, frame: Frame, centres: Array | None = None) -> Matrix:
        """The block's matrix, less `centres` in its dense columns."""
        shifts = [0.0] * self.width if centres is None else centres.tolist()
        dense, coded = np.empty((len(self.dense_positions), len(frame))), []
        dense[: self.intercept] = 1
        # Threads take turns at the interpreter, so the commonest columns spend as little time in it as they can.
        for name, position in self._plain_numbers.items():
            np.subtract(frame.values[name], shifts[position], dense[self._dense_row[position]])
        for columns in self._composed:
            codes = columns.cell_codes(frame)
            for positions, values in zip(columns.grid, self._products(columns, frame), strict=True):
                if codes is not None and not self._is_dense(columns):
                    coded.append(Coded(positions, codes, values))
                    continue
                for cell, position in enumerate(positions.tolist()):
                    column = (
                        values if codes is None else (codes == cell) if values is None else values * (codes == cell)
                    )
                    np.subtract(column, shifts[position], out=dense[self._dense_row[position]])  # type: ignore[arg-type]
        return Matrix(dense, self.dense_positions, tuple(coded), self.width)

    @cached_property
    def blank(self) -> Matrix:
        """A block without rows, which knows the layout."""
        empty = {name: np.zeros(0, int if name in self.levels else float) for name in self.columns}
        return self.encode(Frame(empty, np.zeros(0, int)))

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column for term in self.terms for column in term.columns))

    def _products(self, columns: TermColumns, frame: Frame) -> list[Array | None]:
        products: list[Array | None] = [None]
        for part in columns.parts:
            if part.levels is None:
                own = self.numbers(part.factor, frame[part.factor.column])
                products = [right if left is None else left * right for left in products for right in own]
        return products

    def numbers(self, factor: Factor, values: Array) -> Sequence[Array]:
        if factor.transform == "spline":
            return list(self.splines[factor].columns(values))
        if factor.transform == "poly":
            return [values**power for power in range(1, factor.degree + 1)]
        return [transformed(factor, values)]


def transformed(factor: Factor, values: Array) -> Array:
    if factor.transform == "log":
        return np.log(values)
    if factor.transform == "sqrt":
        return np.sqrt(values)
    return values**factor.degree if factor.transform == "power" else values
