"""What the stages ask of a finished table: a column as a category, or one more column."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from operator import itemgetter

import numpy as np

from glmspec.columns import Column
from glmspec.data.cells import coded
from glmspec.data.draft import Draft, twin
from glmspec.data.evaluate import Scope, stored_form
from glmspec.data.raw_column import codes_of_numbers, stored_text
from glmspec.data.spelling import quoted
from glmspec.data.values import IMPOSSIBLE_CODE, as_number, is_impossible
from glmspec.errors import DataError, Problem
from glmspec.names import find_name
from glmspec.rows.table import Frame, Table
from glmspec.spec.expressions import Expression, Name, parse_expression


def as_categories(table: Table, names: Iterable[str]) -> Table:
    """Numbers and dates become levels, spelt as in the data. Categories stay as they are."""
    draft = Draft.of(table)
    for name in names:
        make_category(draft, name)
    return draft.table()


def make_category(draft: Draft, name: str) -> None:
    column = draft.columns[name]
    if column.kind == "category":
        return
    spelt = draft.columns.pop(twin(name), None)
    if spelt and column.kind == "number":
        draft.put(name, replace(column, kind="category", levels=spelt.levels), itemgetter(twin(name)))
        return
    values = np.unique(np.concatenate(list(draft.blocks.each(lambda frame: np.unique(frame[name])))))
    values = values[np.isfinite(values)]
    codes, levels = coded([stored_text(value, column.kind == "date") for value in values.tolist()])
    values, codes = np.append(values, np.inf), np.append(codes, IMPOSSIBLE_CODE)
    category = replace(column, kind="category", levels=tuple(levels))
    draft.put(name, category, lambda frame: codes_of_numbers(frame[name], values, codes))


def _expression(table: Table, text: str) -> Expression:
    """A text that is exactly a column's name is that column, whatever signs it holds."""
    return Expression(text, Name(text), (text,)) if find_name(text, table.available) else parse_expression(text)


def expression_columns(table: Table, text: str) -> list[str]:
    expression = _expression(table, text)
    Scope(table.columns, table.available, lenient=True).value(expression.root)
    return _columns_of(expression, table.available)


def _columns_of(expression: Expression, known: Collection[str]) -> list[str]:
    return list(dict.fromkeys(name for typed in expression.columns if (name := find_name(typed, known))))


def with_expression(table: Table, name: str, text: str) -> Table:
    draft, expression = Draft.of(table), _expression(table, text)
    value = as_number(Scope(table.columns, table.available).value(expression.root))
    column, values = stored_form(name, value)
    if not isinstance(expression.root, Name) and (row := draft.first_row(lambda frame: is_impossible(values(frame)))):
        raise impossible(draft, expression, row)
    draft.put(name, column, values)
    return draft.table()


def impossible(draft: Draft, expression: Expression, row: Frame) -> DataError:
    inputs = [name for name in _columns_of(expression, draft.available) if name in draft.columns]
    shown = ", ".join(f"{name} is {_cell_text(draft.columns[name], row[name][0])}" for name in inputs)
    cause = f"{quoted(expression.text)} has no value in this row" + (f", where {shown}." if shown else ".")
    fix = (
        "A logarithm needs a number above 0, a root one from 0, a divisor can't be 0, and a test must be true or false "
        "(1 or 0). Correct the row, or leave it out with `filter`."
    )
    return DataError(Problem(cause, fix, draft.locate([int(row.rows[0])])[0]))


def _cell_text(column: Column, value: float) -> str:
    if column.kind == "category":
        return quoted(column.levels[int(value)]) if value >= 0 else "missing"
    if np.isfinite(value):
        return stored_text(value, column.kind == "date")
    return "missing" if np.isnan(value) else "without a value itself"
