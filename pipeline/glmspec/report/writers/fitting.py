"""Fits a table to the paper: column widths, then smaller type, then further parts with the stubs repeated."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from glmspec.report.document import Cell, Row, Table
from glmspec.report.text import Text, plain, runs
from glmspec.report.typeface import longest_word, text_width
from glmspec.report.writers.cells import head_rows, indent_of, place

# Type sizes in CSS pixels. All other lengths here are in multiples of the type size.
SIZES = (12.0, 11.0, 10.25)
PADDING = 0.5
INDENT = 1.0
_LONGEST_WORD = 13
_LONGEST_HEAD_WORD = 9
_COMFORTABLE = 14
_MODEST_CELL = 18
_MODEST_HEAD = 10.5
_AIR = 2.5
_WHOLE_UP_TO = 420


class Fitted(NamedTuple):
    """`widths` are in pixels. A `short` part is kept on one page."""

    table: Table
    widths: Sequence[float]
    size: float
    continued: bool
    short: bool


class _Needs(NamedTuple):
    """The least width that a column can be read at, the width that holds its cells, and that holds its head too."""

    least: float
    cells: float
    most: float


def fit(table: Table, room: float) -> list[Fitted]:
    needs = _needs(table)
    size = next((size for size in SIZES if sum(need.least for need in needs) * size <= room), SIZES[1])
    groups = _column_groups(table, [need.least for need in needs], room / size)
    parts = []
    for index, columns in enumerate(groups):
        part = table if len(groups) == 1 else _only(table, columns, last=index == len(groups) - 1)
        widths = _widths([needs[column] for column in columns], room / size, fill=len(groups) > 1)
        short = _height(part, widths) * size <= _WHOLE_UP_TO
        parts.append(Fitted(part, [width * size for width in widths], size, index > 0, short))
    return parts


def _width(text: Text, bold: bool) -> float:
    lines = [0.0]
    for run in runs(text):
        if run.text == "\n":
            lines.append(0)
        else:
            fixed = 0.56 * len(run.text) * ("code" in run.styles)
            lines[-1] += fixed or text_width(run.text, 1, bold or "strong" in run.styles)
    return max(lines)


def _needs(table: Table) -> list[_Needs]:
    least, cells = [0.6] * len(table.columns), [0.6] * len(table.columns)
    spanning, across = [], 0.0
    for row in table.rows:
        bold = row.role in ("group", "total", "chosen")
        for cell, column, _, _, wraps in place(table, row):
            indent = indent_of(table, row, column) * INDENT
            whole = _width(cell.text, bold)
            word = min(longest_word(plain(cell.text), 1, bold), _LONGEST_WORD)
            needed = max(word, min(whole, _COMFORTABLE if whole > 3 * _COMFORTABLE else 8)) if wraps else whole
            if cell.span == 1:
                least[column], cells[column] = max(least[column], needed + indent), max(cells[column], whole + indent)
            else:
                spanning.append((column, cell.span, needed))
                across = max(across, whole)
    most = list(cells)
    most[0] += max(across - sum(cells) - 2 * PADDING * (len(cells) - 1), 0)
    for cell, column, *_ in (placed for row in head_rows(table) for placed in row):
        whole = _width(cell.text, True)
        # A long head gets room to stay within about five lines.
        needed = min(max(longest_word(plain(cell.text), 1, True), whole / 4), _LONGEST_HEAD_WORD)
        spanning.append((column, cell.span, needed))
        if cell.span == 1:
            most[column] = max(most[column], min(whole, _MODEST_CELL))
    for column, span, needed in spanning:
        lacking = needed - sum(least[column : column + span]) - 2 * PADDING * (span - 1)
        for index in range(column, column + span):
            least[index] += max(lacking, 0) / span
    # The slack allows for rounding, and for Word's slightly different font.
    return [
        _Needs(*(1.03 * max(width, trio[0]) + 2 * PADDING for width in trio))
        for trio in zip(least, cells, most, strict=True)
    ]


def _widths(needs: list[_Needs], room: float, fill: bool) -> list[float]:
    """Room goes to cells before heads, to short texts before long ones, and what is left to every column alike."""
    widths = [need.least for need in needs]
    modest = [max(min(need.cells, _MODEST_CELL), min(need.most, _MODEST_HEAD)) for need in needs]
    cells, most = [need.cells for need in needs], [need.most for need in needs]
    for wishes in ([min(width, _MODEST_CELL) for width in cells], modest, cells, most):
        lacking = [max(wish - width, 0) for wish, width in zip(wishes, widths, strict=True)]
        # Small wishes are met whole, so that a long text doesn't make its short neighbours wrap.
        for rank, index in enumerate(sorted(range(len(needs)), key=lacking.__getitem__)):
            widths[index] += min(lacking[index], max(room - sum(widths), 0) / (len(needs) - rank))
    airy = sum(widths) + _AIR * len(widths)
    total = room if fill or airy > 0.8 * room else max(airy, 0.5 * room)
    if sum(widths) > total:
        return [width * total / sum(widths) for width in widths]
    spare = (total - sum(widths)) / len(widths)
    return [width + spare for width in widths]


def _height(table: Table, widths: list[float]) -> float:
    def lines(row: Row) -> float:
        return max(
            1 + _width(cell.text, False) // sum(widths[column : column + cell.span]) if wraps else 1
            for cell, column, _, _, wraps in place(table, row)
        )

    return sum(0.45 + 1.3 * lines(row) for row in table.rows[:40])


def _column_groups(table: Table, least: list[float], room: float) -> list[list[int]]:
    """The columns of each part. Those under one spanner stay together where they can."""
    stubs = list(range(table.stubs))
    free = room - sum(least[: table.stubs])
    if sum(least) <= room or table.stubs >= len(least):
        return [list(range(len(least)))]
    units: list[list[int]] = []
    for cell, column, *_ in head_rows(table)[-2 if table.spanners else -1]:
        under = [index for index in range(column, column + cell.span) if index >= table.stubs]
        together = plain(cell.text) and sum(least[index] for index in under) <= free
        units += [under] if under and together else [[index] for index in under]
    groups = _packed(units, least, free)
    # The parts are made about equally wide, so that the last is not a lone column.
    for share in (0.6, 0.7, 0.8, 0.9):
        if len(evener := _packed(units, least, free * share)) == len(groups):
            return [stubs + group for group in evener]
    return [stubs + group for group in groups]


def _packed(units: list[list[int]], least: list[float], room: float) -> list[list[int]]:
    groups: list[list[int]] = []
    for unit in units:
        if groups and sum(least[index] for index in groups[-1] + unit) <= room:
            groups[-1] += unit
        else:
            groups.append(list(unit))
    return groups


def _only(table: Table, columns: list[int], last: bool) -> Table:
    kept = set(columns)

    def cut(row: Row) -> list[Cell]:
        spans = ((cell, kept.intersection(range(at, at + cell.span))) for cell, at, *_ in place(table, row))
        return [replace(cell, span=len(inside)) for cell, inside in spans if inside]

    return replace(
        table,
        columns=[table.columns[index] for index in columns],
        rows=[replace(row, cells=cut(row)) for row in table.rows],
        spanners=[cut(Row(line, "total")) for line in table.spanners],
        notes=table.notes if last else (),
    )
