"""A table's rows as cells that know their column, which is what each writer sets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from glmspec.report.document import Align, Cell, Row, Table
from glmspec.report.text import plain, strong

# Longer text than this may break across lines in any column.
_SHORT = 34
_TINTS = {True: (11, 102, 163), False: (213, 94, 0)}


class Placed(NamedTuple):
    cell: Cell
    column: int
    align: Align
    stub: bool
    wraps: bool


def place(table: Table, row: Row) -> list[Placed]:
    cells = row.filled(len(table.columns))
    if row.role == "group":
        # A heading runs on over the empty cells beside it.
        empty = next((index for index, cell in enumerate(cells[1:]) if plain(cell.text)), len(cells) - 1)
        cells[: empty + 1] = [replace(cells[0], span=sum(cell.span for cell in cells[: empty + 1]))]
    if row.role == "body" and not row.indent and table.grouped:
        # Otherwise it would seem to belong to the group above.
        cells[0] = replace(cells[0], text=strong(cells[0].text))
    if row.role == "reference":
        cells[table.stubs :] = [replace(cell, muted=cell.muted or not cell.values) for cell in cells[table.stubs :]]
    placed, column = [], 0
    for cell in cells:
        stub, align = column < table.stubs, table.columns[column].align
        wraps = align == "left" or len(plain(cell.text)) > _SHORT
        placed.append(Placed(cell, column, "center" if cell.span > 1 and align != "left" else align, stub, wraps))
        column += cell.span
    return placed


def head_rows(table: Table) -> list[list[Placed]]:
    spanners = [[cell._replace(align="center") for cell in place(table, Row(line, "total"))] for line in table.spanners]
    return [*spanners, place(table, Row([column.head for column in table.columns], "total"))]


def indent_of(table: Table, row: Row, column: int) -> int:
    """Text that follows a column of numbers is set off from it."""
    if not column:
        return min(row.indent, 3)
    return int(table.columns[column].align == "left" and table.columns[column - 1].align == "right")


def tint(shade: float) -> str:
    """As hexadecimal RGB: blue above zero and orange below, never so dark that text is hard to read."""
    strength = 0.42 * min(abs(shade), 1)
    return "".join(f"{round(255 + (channel - 255) * strength):02x}" for channel in _TINTS[shade > 0])


def stays_with_next(rows: Sequence[Row], index: int) -> bool:
    """Whether a page must not end after this row, which would strand a heading, or one row of a group or table."""
    if index == len(rows) - 1:
        return False
    if rows[index].indent and rows[index + 1].indent:
        before, after = rows[max(index - 1, 0)], rows[min(index + 2, len(rows) - 1)]
        if not (before.indent and after.indent):
            return True
    return rows[index].role == "group" or index < 2 or index >= len(rows) - 3
