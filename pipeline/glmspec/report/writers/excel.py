"""The report's tables as a workbook: a sheet of contents, then one sheet a table."""

from __future__ import annotations

import io
import math
from datetime import datetime
from functools import cache
from typing import Any

import xlsxwriter

from glmspec.report.document import Document, Table
from glmspec.report.text import plain
from glmspec.report.writers import Drawn
from glmspec.report.writers.grid import Grid, Value
from glmspec.report.writers.look import Look

# A workbook must have a date, and today's would make each one differ.
_CREATED = datetime(2000, 1, 1)
_LONGEST_NAME = 31
_ACCENT = "#14507a"
_WIDEST = 60


def write(document: Document, drawn: Drawn, look: Look) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        workbook.set_properties({"title": plain(document.title), "author": plain(document.author), "created": _CREATED})
        book = _Book(workbook, document)
        for index, table in enumerate(table for table in document.tables() if table.number):
            book.add(index, table)
    return file.getvalue()


class _Book:
    def __init__(self, workbook: Any, document: Document) -> None:
        self._workbook, self._words = workbook, document.words
        self._format = cache(lambda **properties: workbook.add_format(properties))
        self._contents = self._sheet(document.words.contents)
        self._contents.set_column(0, 0, 12)
        self._contents.set_column(1, 1, 110)
        _put(self._contents, 0, 0, plain(document.title), self._format(bold=True, font_size=15, font_color=_ACCENT))
        _put(self._contents, 1, 0, plain(document.author) or None, self._format())

    def _sheet(self, name: str) -> Any:
        sheet = self._workbook.add_worksheet(name[:_LONGEST_NAME])
        sheet.hide_gridlines(2)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet

    def add(self, index: int, table: Table) -> None:
        sheet = self._sheet(f"{table.number} {table.id}")
        label, caption = f"{self._words.table} {table.number}", plain(table.caption)
        link = self._format(font_color=_ACCENT, underline=1, valign="top")
        self._contents.write_url(index + 3, 0, f"internal:'{sheet.name}'!A1", link, label)
        _put(self._contents, index + 3, 1, caption, self._format(text_wrap=True, valign="top"))
        _put(sheet, 0, 0, f"{label}. {caption}", self._format(bold=True, font_size=12, font_color=_ACCENT))

        grid = Grid(table)
        aligns = [column.align for column, count in zip(table.columns, grid.counts, strict=True) for _ in range(count)]
        first = self._heads(sheet, grid, aligns)
        rows = [grid.values(row) for row in table.rows]
        for line, (row, values) in enumerate(zip(table.rows, rows, strict=True), first):
            for column, value in enumerate(values):
                style = self._format(
                    bold=row.role in ("group", "total", "chosen") or (table.grouped and not row.indent and not column),
                    align=aligns[column],
                    valign="top",
                    text_wrap=isinstance(value, str) and len(value) >= _WIDEST,
                    indent=0 if column else row.indent,
                    bottom=int(line == first + len(rows) - 1),
                    num_format=_number_format(value),
                )
                _put(sheet, line, column, value, style)
        widths = [_width(head, [values[column] for values in rows]) for column, head in enumerate(grid.heads())]
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        # Not every program makes room for text that wraps.
        heads: list[Value] = [*grid.heads()]
        for line, values in enumerate([heads, *rows], first - 1):
            lines = max(len(text) // width + 1 for text, width in zip(map(_text, values), widths, strict=True))
            if lines > 1:
                sheet.set_row(line, min(15 * lines, 400))
        for line, note in enumerate(table.notes, first + len(rows) + 1):
            _put(sheet, line, 0, plain(note), self._format(font_size=9, font_color="#55606e"))
        sheet.freeze_panes(first, grid.starts[min(table.stubs, 1)])
        sheet.repeat_rows(2, first - 1)

    def _heads(self, sheet: Any, grid: Grid, aligns: list[Any]) -> int:
        """Returns the first line below them."""
        line = 2
        for spanners in grid.spanners():
            for text, start, end in spanners:
                style = self._format(
                    bold=True, align="center", text_wrap=True, top=int(line == 2), bottom=int(bool(text))
                )
                if end - start > 1:
                    sheet.merge_range(line, start, line, end - 1, "", style)
                _put(sheet, line, start, text or None, style)
            line += 1
        for column, (head, align) in enumerate(zip(grid.heads(), aligns, strict=True)):
            style = self._format(bold=True, align=align, text_wrap=True, top=int(line == 2), bottom=1)
            _put(sheet, line, column, head or None, style)
        return line + 1


def _text(value: Value) -> str:
    return value if isinstance(value, str) else ""


def _width(head: str, values: list[Value]) -> int:
    return min(max([12, min(len(head) + 2, 24), *(len(_text(value)) + 3 for value in values)]), _WIDEST)


def _put(sheet: Any, line: int, column: int, value: Value, style: Any) -> None:
    """Never `sheet.write`, which takes "=1+1" for a formula and "http://..." for a link."""
    if value is None:
        sheet.write_blank(line, column, None, style)
    elif not isinstance(value, str):
        sheet.write_number(line, column, value, style)
    elif value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would take this text for its own XML.
        sheet.write_rich_string(line, column, value[:1], value[1:2], value[2:], style)
    else:
        sheet.write_string(line, column, value, style)


def _number_format(value: Value) -> str:
    """About four digits are shown, and all are kept."""
    if value is None or isinstance(value, str):
        return "@" if value else "General"
    if value == int(value) and abs(value) < 1e12:
        return "0"
    power = math.floor(math.log10(abs(value)))
    return "0.00E+00" if not -4 <= power < 12 else "0." + "0" * (4 if power < -2 else 3 if power < 2 else 1)
