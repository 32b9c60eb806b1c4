"""Excel and OpenDocument workbooks. What a cell stores counts, not how it is shown."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from glmspec.data.cells import Opened, RawBlock, Request, cells_of_objects, text_of
from glmspec.data.readers import reading
from glmspec.data.readers.footer import MOST_FOOTER_ROWS, Footer
from glmspec.data.readers.header import SEARCHED_ROWS, Header, Record, chosen_columns, extent, find_header, no_header
from glmspec.data.spelling import clean_name, quoted
from glmspec.errors import DataError, Place, Problem, SpecError
from glmspec.names import find_name, listing, suggestion

_TELLS_MERGED_CELLS = (".xlsx", ".xlsm", ".xls")


class _Sheet(NamedTuple):
    name: str
    cells: Any
    header: Header | None


def open_file(path: Path, name: str, request: Request) -> Opened:
    with reading(name, "a workbook"), _workbook(path) as book:
        knows_merged = path.suffix.lower() in _TELLS_MERGED_CELLS
        sheet = _chosen_sheet(book, partial(_sheet, book, request, knows_merged), name, request)
        if sheet.header is None:
            raise no_header(name, request)
        header, rows = sheet.header, sheet.cells.to_python(skip_empty_area=False)
        if knows_merged:
            _fill_merged(rows, sheet.cells.merged_cell_ranges or (), header.line)
    while len(rows) > header.line and not extent(rows[-1]):
        rows.pop()
    body = list(enumerate(rows, 1))[header.line :]
    columns = chosen_columns(header.names, request, Place(name, header.line))
    footer = Footer(name, request.source, ".", body[:SEARCHED_ROWS], lambda: body)
    # A table of counts deals with the totals among its rows itself.
    if not request.everything:
        footer.refuse_subtotals()
    left_out = footer.rows_left_out(body[-3 * MOST_FOOTER_ROWS :])
    end = left_out[0]["line"] if left_out else len(rows) + 1
    # Sheets that were pasted together repeat their header.
    heading = rows[header.line - 1] if len(header.names) > 1 else None
    data = [(line, cells) for line, cells in body if line < end and extent(cells) and cells != heading]
    return Opened(name, header.names, [partial(_read, data, columns)], left_out=left_out)


def _workbook(path: Path) -> CalamineWorkbook:
    """From the open file, so that its content tells the format and not its ending."""
    with path.open("rb") as file:
        return CalamineWorkbook.from_filelike(file)


def _read(data: Sequence[Record], columns: dict[str, int]) -> Iterator[RawBlock]:
    cells = {name: cells_of_objects([row[index] for _, row in data]) for name, index in columns.items()}
    yield RawBlock(cells, np.array([line for line, _ in data], np.int64))


def _fill_merged(rows: list[list[Any]], merged: Any, header_line: int) -> None:
    """A cell that is merged over several rows holds for each of them, though only the first stores it."""
    for (top, left), (bottom, _) in merged:
        if top >= header_line and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left] if extent(row) else row[left]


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
    with reading(name, "a workbook"), _workbook(path) as book:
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
