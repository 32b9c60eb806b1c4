"""A table's entry and its source, turned into named counts without totals or empty levels."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glmspec.data import as_categories
from glmspec.errors import DataError, Mistakes, Problem, SpecError, SpecPath, located
from glmspec.findings import Finding, finding
from glmspec.names import listing, require_name
from glmspec.rows.table import Array, Table
from glmspec.spec.terms import parse_terms
from glmspec.stages.table_totals import without_totals
from glmspec.stages.task import Task
from glmspec.stats.tables.counting import MOST_CELLS, count_cells, first_bad_count, margin
from glmspec.stats.tables.hierarchy import Axes, Hierarchy, highest

# Sums of counts up to here are exact in floating point.
LARGEST_COUNT = 1e14
MOST_FACTORS = 24
# A search's work grows fourfold with each factor.
MOST_FACTORS_TO_SELECT = 10


@dataclass(frozen=True)
class Request:
    """An entry whose names all match the data."""

    at: SpecPath
    source: Table
    factors: list[str]
    count: str | None
    models: dict[str, Hierarchy]


@dataclass(frozen=True)
class Crosstab:
    counts: Array
    # Factor → levels, in the order of the axes.
    levels: dict[str, list[str]]
    dropped: int
    totals: dict[str, list[str]]
    findings: list[Finding]

    def names(self, axes: Axes) -> list[str]:
        factors = list(self.levels)
        return [factors[axis] for axis in axes]

    def term(self, axes: Axes) -> str:
        return ":".join(self.names(axes))


def resolve(task: Task) -> Request:
    entry, at = task.spec.tables[task.name], ("tables", task.name)
    source = task.tables[str(entry.data)]
    mistakes = Mistakes()
    factors: list[str] = []
    count = None
    for position, typed in enumerate(entry.factors):
        with mistakes.at(*at, "factors", position):
            factors.append(require_name(typed, source.available, "column"))
            if factors.count(factors[-1]) > 1:
                raise SpecError(Problem(f'"{factors[-1]}" is among the factors twice.', "Remove one of them."))
    if entry.count is not None:
        with mistakes.at(*at, "count"):
            count = _count_column(source, entry.count, factors)
    mistakes.raise_any()
    models = {}
    for name, texts in entry.models.items():
        terms: list[Axes] = []
        for position, text in enumerate(texts):
            with mistakes.at(*at, "models", name, position):
                terms += _terms(text, factors, source)
        models[name] = highest(terms)
    with mistakes.at(*at, "factors"):
        source = as_categories(source, factors)
        _check_size({name: len(source.columns[name].levels) for name in factors})
    with mistakes.at(*at, "selection"):
        if entry.selection and len(factors) > MOST_FACTORS_TO_SELECT:
            cause = f"Selection works on at most {MOST_FACTORS_TO_SELECT} factors, and this table has {len(factors)}."
            raise SpecError(Problem(cause, "Leave out some factors, or name the `models` to test."))
    mistakes.raise_any()
    return Request(at, source, factors, count, models)


def _count_column(source: Table, typed: str, factors: Sequence[str]) -> str:
    name = require_name(typed, source.available, "column")
    if name in factors:
        raise SpecError(Problem(f'"{name}" is both the count and a factor.', "Remove it from `factors`."))
    if source.columns[name].kind != "number":
        fix = "Name the column that says how often each row was seen. If each row is one observation, remove `count`."
        raise SpecError(Problem(f'The count "{name}" is a {source.columns[name].kind}, not a number.', fix))
    if bad := first_bad_count(source.blocks, name, LARGEST_COUNT):
        row, value = bad
        why = "too large" if value > LARGEST_COUNT else "negative" if value < 0 else "not a whole number"
        fix = "A table needs numbers of observations, not percentages, means or weights. Correct the value"
        fix += ", or list it under `missing` if it stands for none." if value < 0 else "."
        raise DataError(Problem(f'The count {value:.12g} in column "{name}" is {why}.', fix, source.locate([row])[0]))
    return name


def _terms(text: str, factors: list[str], source: Table) -> list[Axes]:
    terms = parse_terms(text, source.available)
    for part in (part for term in terms for part in term.factors):
        if part.transform != "none" or part.column not in factors:
            fix = f"A log-linear model combines the table's factors: {listing(factors)}."
            raise SpecError(Problem(f'"{part.name}" is not a factor of this table.', fix))
    return [tuple(factors.index(column) for column in term.columns) for term in terms]


def _check_size(sizes: dict[str, int]) -> None:
    if (cells := math.prod(sizes.values())) > MOST_CELLS:
        product = " × ".join(f"{size:,} ({name})" for name, size in sizes.items())
        cause = f"This table would have {product} = {cells:,} cells. The limit is 10 million cells."
        raise SpecError(Problem(cause, "Leave out a factor, merge levels with `recode`, or band a number with `cut`."))
    if len(sizes) > MOST_FACTORS:
        raise SpecError(Problem(f"A table can have at most {MOST_FACTORS} factors.", "Leave some out."))


def tabulate(request: Request) -> Crosstab:
    source = request.source
    found: dict[str, list[str]] = {}
    if request.count:
        with located((*request.at, "count")):
            source, found = without_totals(source, request.factors, request.count)
    levels = {name: source.columns[name].levels for name in request.factors}
    counted = count_cells(source.blocks, {name: len(names) for name, names in levels.items()}, request.count)
    counts, findings = np.rint(counted.counts), []
    if not counts.any():
        cause = "No observations are left to count: every row lacks a factor or has the count 0."
        raise DataError(Problem(cause, "Check `factors`, `count` and the source's `filter`.", request.at))
    if counted.dropped:
        available = int(counts.sum()) + counted.dropped
        findings.append(finding("rows_dropped", dropped=counted.dropped, available=available, missing=counted.missing))
    kept, empty = {}, {}
    for axis, (name, names) in enumerate(levels.items()):
        filled = margin(counts, (axis,)) > 0
        counts = counts if filled.all() else counts.compress(filled, axis)
        kept[name] = [level for level, keep in zip(names, filled, strict=True) if keep]
        totals_here = found.get(name, [])
        empty[name] = [
            level for level, keep in zip(names, filled, strict=True) if not keep and level not in totals_here
        ]
    if any(empty.values()):
        findings.append(finding("empty_margin", levels={name: names for name, names in empty.items() if names}))
    return Crosstab(counts, kept, counted.dropped, found, findings)
