"""Excel and OpenDocument workbooks. What a cell stores counts, not how it is shown."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile, is_zipfile

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from glmspec.data.cells import Opened, RawBlock, Request, cells_of_objects, text_of
from glmspec.data.readers import reading
from glmspec.data.readers.body import Body
from glmspec.data.readers.footer import MOST_FOOTER_ROWS, Footer
from glmspec.data.readers.header import SEARCHED_ROWS, Header, Record, chosen_columns, extent, find_header, no_header
from glmspec.data.readers.merged_cells import fill_merged, open_document_ranges
from glmspec.data.readers.subheadings import subheadings
from glmspec.data.readers.subtotals import refuse_subtotals
from glmspec.data.spelling import clean_name, quoted
from glmspec.data.total_words import mentions_total
from glmspec.errors import DataError, Place, Problem, SpecError
from glmspec.names import find_name, listing, suggestion


class _Sheet(NamedTuple):
    name: str
    cells: Any
    header: Header | None


def open_file(path: Path, name: str, request: Request) -> Opened:
    with reading(name, "a workbook"), _workbook(path, name) as book:
        knows_merged = "content.xml" not in _parts(path)
        sheet = _chosen_sheet(book, partial(_sheet, book, request, knows_merged), name, request)
        if sheet.header is None:
            raise no_header(name, request)
        header, rows = sheet.header, sheet.cells.to_python(skip_empty_area=False)
        merged = sheet.cells.merged_cell_ranges if knows_merged else open_document_ranges(path, sheet.name)
        fill_merged(rows, merged or (), header.line)
    while len(rows) > header.line and not extent(rows[-1]):
        rows.pop()
    records = list(enumerate(rows, 1))[header.line :]
    columns = chosen_columns(header.names, request, Place(name, header.line))
    body = Body(name, request.source, ".", records[:SEARCHED_ROWS], lambda: records)
    if above := subheadings(body, header.names, columns if request.names else {}):
        records = records[above[-1]["line"] - header.line :]
        body = replace(body, sample=records[:SEARCHED_ROWS])
    # A table of counts deals with the totals among its rows itself.
    if not request.everything:
        labels = {cell for cell in set(chain.from_iterable(rows)) if isinstance(cell, str) and mentions_total(cell)}
        refuse_subtotals(body, (record for record in records if labels and not labels.isdisjoint(record[1])))
    below = Footer(body).rows_left_out(records[-3 * MOST_FOOTER_ROWS :])
    end = below[0]["line"] if below else len(rows) + 1
    # Sheets that were pasted together repeat their header.
    heading = rows[header.line - 1] if len(header.names) > 1 else None
    data = [(line, cells) for line, cells in records if line < end and extent(cells) and cells != heading]
    return Opened(name, header.names, [partial(_read, data, columns)], left_out=above + below)


def _parts(path: Path) -> list[str]:
    if not is_zipfile(path):
        return []
    with ZipFile(path) as archive:
        return archive.namelist()


def _workbook(path: Path, name: str) -> CalamineWorkbook:
    """From the open file, so that its content tells the format and not its ending."""
    if "xl/workbook.bin" in _parts(path):
        cause = "This is a binary workbook (.xlsb), in which merged cells would be misread."
        raise DataError(Problem(cause, "In Excel, save it as .xlsx.", Place(name)))
    with path.open("rb") as file:
        return CalamineWorkbook.from_filelike(file)


def _read(data: Sequence[Record], columns: dict[str, int]) -> Iterator[RawBlock]:
    cells = {name: cells_of_objects([row[index] for _, row in data]) for name, index in columns.items()}
    yield RawBlock(cells, np.array([line for line, _ in data], np.int64))


def _sheet(book: CalamineWorkbook, request: Request, knows_merged: bool, name: str) -> _Sheet:
    cells = book.get_sheet_by_name(name, load_merged_cells=knows_merged)
    first = cells.to_python(skip_empty_area=False, nrows=SEARCHED_ROWS + (request.source.header_row or 0))
    return _Sheet(name, cells, find_header(list(enumerate(first, 1)), request))


def _visible_sheets(book: CalamineWorkbook) -> list[str]:
    sheets = book.sheets_metadata
    return [s.name for s in sheets if s.typ == SheetTypeEnum.WorkSheet and s.visible == SheetVisibleEnum.Visible]


def _chosen_sheet(book: CalamineWorkbook, load: Callable[[str], _Sheet], file: str, request: Request) -> _Sheet:
    """The one named, or the only one that has the spec's columns."""
    if typed := request.source.sheet:
        names = {clean_name(name): name for name in book.sheet_names}
        found = find_name(typed, names)
        if found is None:
            raise SpecError(Problem(f"{file} has no sheet {quoted(typed)}.", suggestion(typed, names)))
        return load(names[found])
    sheets = map(load, _visible_sheets(book))
    filled = [(sheet.header.matched, sheet) for sheet in sheets if sheet.header]
    best = [sheet for matched, sheet in filled if matched == max(count for count, _ in filled)]
    if not best:
        raise no_header(file, request)
    if len(best) > 1:
        cause = f"Several sheets could hold the data: {listing(quoted(sheet.name) for sheet in best)}."
        raise DataError(Problem(cause, f"Add `sheet: {quoted(best[0].name)}` to the source, or the like.", Place(file)))
    return best[0]


def first_of_several_sheets(path: Path, name: str) -> str | None:
    """The first sheet that holds a table, if more than one holds anything."""
    with reading(name, "a workbook"), _workbook(path, name) as book:
        names = _visible_sheets(book)
        sheets = (
            [(one, book.get_sheet_by_name(one, load_merged_cells=False)) for one in names] if len(names) > 1 else []
        )
        filled = [(one, cells) for one, cells in sheets if cells.height]
        tables = (one for one, cells in filled if _looks_like_data(cells))
        return next(tables, filled[0][0]) if len(filled) > 1 else None


def _looks_like_data(cells: Any) -> bool:
    rows = islice(cells.iter_rows(), SEARCHED_ROWS)
    return sum(sum(map(bool, map(text_of, row))) > 1 and any(type(c) in (int, float) for c in row) for row in rows) > 2
