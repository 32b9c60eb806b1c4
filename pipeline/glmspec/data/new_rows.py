"""Rows to predict or to score, put into the kinds and level codes of the table that a model was fitted to."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np

from glmspec.columns import Column
from glmspec.data.dates import formatted_date, plain_date
from glmspec.data.draft import Draft
from glmspec.data.evaluate import Scope, stored_form
from glmspec.data.levels import matches
from glmspec.data.needs import Needs
from glmspec.data.raw_column import recoded, stored_text
from glmspec.data.spelling import clean, marks_shown, quoted, read_number
from glmspec.data.values import TRUTH, is_impossible
from glmspec.data.views import make_category
from glmspec.errors import DataError, Mistakes, Place, Problem, SpecError, SpecPath
from glmspec.names import find_name, listing, require_name, suggestion
from glmspec.rows.table import Array, Frame, Table, is_missing
from glmspec.spec.expressions import parse_expression

if TYPE_CHECKING:
    from glmspec.spec import Source


def rows_like(
    table: Table, source: Source, rows: Sequence[Mapping[str, str]], needed: Collection[str], at: SpecPath
) -> Table:
    """Rows typed into the spec. They may give a derived column itself, or what it is derived from."""
    values: dict[str, list[float]] = {name: [] for name in needed}
    mistakes = Mistakes()
    for index, row in enumerate(rows):
        with mistakes.at(*at, index):
            given = {require_name(typed, table.available, "column"): clean(text) for typed, text in row.items()}
            for name in needed:
                values[name].append(_TypedRow(table, source, given).value(name))
    mistakes.raise_any()
    columns = {name: table.columns[name] for name in needed}
    arrays = {name: _array(columns[name], values[name]) for name in needed}
    frame = Frame(arrays, np.arange(len(rows)))
    return Table(columns, frame.in_blocks(), table.available, partial(_typed_places, ".".join(map(str, at))))


def _typed_places(where: str, rows: Sequence[int]) -> list[Place]:
    return [Place(f"{where}, row {row + 1}") for row in rows]


def _array(column: Column, values: Sequence[float]) -> Array:
    return np.array(values, np.int32 if column.kind == "category" else float)


class _TypedRow:
    def __init__(self, table: Table, source: Source, given: Mapping[str, str]) -> None:
        self._table, self._given = table, given
        self._derive = {clean(name): text for name, text in source.derive.items()}
        self._declared = {
            name: one for name, (one, _) in Needs(source, (), frozenset()).declarations(table.available).items()
        }
        self._known: dict[str, float] = {}

    def value(self, name: str) -> float:
        column = self._table.columns[name]
        if name not in self._known:
            if self._given.get(name):
                self._known[name] = self._read(column, self._given[name], recode=False)
            else:
                self._known[name] = self._derived(column)
        return self._known[name]

    def _read(self, column: Column, text: str, recode: bool) -> float:
        declared = self._declared.get(column.name)
        if column.kind == "category":
            found = {} if recode else matches([text], column.levels)
            if not found:
                old = matches(declared.recode, [text]) if declared else {}
                found = matches([declared.recode[old[text]] if declared and old else text], column.levels)
            if not found:
                raise SpecError(unknown_level(column, text))
            return column.levels.index(next(iter(found)))
        if column.kind == "date":
            value = formatted_date(text, declared.format) if declared and declared.format else None
            value = plain_date(text) if value is None else value
        else:
            value = (
                read_number(text, ".") if "," not in text else read_number(text, ",") if marks_shown([text]) else None
            )
            value = TRUTH.get(text.lower()) if value is None else value
        if value is None:
            example = "2020-12-31" if column.kind == "date" else "1234.5"
            cause = f'The column "{column.name}" holds {column.kind}s, but {quoted(text)} is not clearly one.'
            raise SpecError(Problem(cause, f"Write it like {example}."))
        return value

    def _derived(self, column: Column) -> float:
        name, table = column.name, self._table
        lacking = SpecError(Problem(f'This row lacks "{name}", which the model needs.', f"Add {name}: with a value."))
        if name not in self._derive:
            raise lacking
        expression = parse_expression(self._derive[name])
        inputs = [one for typed in expression.columns if (one := find_name(typed, table.available))]
        # An input that `derive` replaces here or later no longer means what it meant at this step.
        replaced = list(self._derive)[list(self._derive).index(name) :]
        if set(inputs) & set(replaced) or not set(inputs) <= set(table.columns):
            raise lacking
        frame = Frame({key: _array(table.columns[key], [self.value(key)]) for key in inputs}, np.arange(1))
        # Levels have moved since `derive` ran, so comparisons by their order can't be replayed and are refused.
        made, values = stored_form(name, Scope(table.columns, table.available, lenient=True).value(expression.root))
        found = values(frame)
        if is_impossible(found)[0] or is_missing(found)[0]:
            cause = f'"{name}" has no value in this row: it is {quoted(expression.text)}.'
            raise SpecError(Problem(cause, f"Check {listing(inputs)}."))
        if made.kind == column.kind != "category":
            return float(found[0])
        text = made.levels[found[0]] if made.kind == "category" else stored_text(found[0], made.kind == "date")
        return self._read(column, text, recode=True)


def unknown_level(column: Column, text: str) -> Problem:
    hint = suggestion(text, column.levels)
    fix = hint if hint.startswith("Choose") else f"{hint} The levels are: {listing(column.levels)}."
    return Problem(f'The model knows no level {quoted(text)} of "{column.name}".', fix)


def aligned(other: Table, like: Mapping[str, Column], unknown: Literal["error", "missing"]) -> Table:
    draft, converts = Draft.of(other), {}
    for name, column in like.items():
        own = find_name(name, other.columns)
        if own is None:
            cause = f'These data have no column "{name}", which the model needs.'
            fix = f"{suggestion(name, other.available)} A derived column needs its `derive` in this source too."
            raise DataError(Problem(cause, fix, Place(other.locate([0])[0].file)))
        if column.kind == "category":
            converts[name] = _in_levels(draft, own, column, unknown)
        else:
            converts[name] = _in_kind(draft, own, column)
    blocks = draft.blocks.map(lambda frame: Frame({name: of(frame) for name, of in converts.items()}, frame.rows))
    return Table(dict(like), blocks, other.available, other.locate)


def _in_levels(draft: Draft, own: str, column: Column, unknown: str) -> Callable[[Frame], Array]:
    make_category(draft, own)
    levels = draft.columns[own].levels
    found, position = matches(column.levels, levels), {level: code for code, level in enumerate(column.levels)}
    new = np.array([position[found[level]] if level in found else -1 for level in levels], np.int32)
    if unknown == "error" and (new < 0).any():
        row = draft.first_row(lambda frame: np.isin(frame[own], np.flatnonzero(new < 0)))
        if row:
            problem = unknown_level(column, levels[row[own][0]])
            raise DataError(replace(problem, at=draft.locate([int(row.rows[0])])[0]))
    return lambda frame: recoded(frame[own], new)


def _in_kind(draft: Draft, own: str, column: Column) -> Callable[[Frame], Array]:
    found = draft.columns[own]
    if found.kind == column.kind:
        return lambda frame: frame[own]
    read = plain_date if column.kind == "date" else partial(read_number, mark=".")
    values = [read(level) for level in found.levels]
    if found.kind == "category" and None not in values:
        lookup = np.array([*values, np.nan], float)
        return lambda frame: lookup[frame[own]]
    if row := draft.first_row(lambda frame: ~is_missing(frame[own])):
        cause = (
            f'The column "{own}" is a {found.kind} here, but a {column.kind} in the data that the model was fitted to.'
        )
        raise DataError(Problem(cause, "Give both the same kind of values.", draft.locate([int(row.rows[0])])[0]))
    return lambda frame: np.full(len(frame), np.nan)
