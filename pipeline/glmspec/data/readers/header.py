"""Finding the row of column names among the first rows of a text file or a sheet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from glmspec.data.cells import Request, resolved, text_of
from glmspec.data.spelling import clean_name
from glmspec.errors import DataError, Place, Problem
from glmspec.names import find_name

# Titles and notes above the header may take this many rows.
SEARCHED_ROWS = 200

# A row's first line, and its cells.
Record = tuple[int, Sequence[Any]]


@dataclass(frozen=True)
class Header:
    index: int
    line: int
    # An unnamed column has "".
    names: list[str]
    # How many of the spec's names it holds.
    matched: int


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def extent(cells: Sequence[Any]) -> int:
    """Up to the last cell that is filled."""
    return next((index for index in range(len(cells), 0, -1) if not is_blank(cells[index - 1])), 0)


def find_header(records: Sequence[Record], request: Request) -> Header | None:
    """The row with most of the spec's names; among equals, the first that is as wide as the data."""
    rows = [(index, line, cells) for index, (line, cells) in enumerate(records) if extent(cells)]
    if request.source.header_row:
        rows = [row for row in rows if row[1] == request.source.header_row]
    if not rows:
        return None
    wanted = {name.casefold() for name in map(clean_name, request.names)}
    widths = Counter(extent(cells) for _, _, cells in rows)
    usual = max(widths, key=lambda width: (widths[width], width))
    candidates = []
    for index, line, cells in rows:
        names = [clean_name(text_of(cell)) for cell in cells]
        filled = sum(map(bool, names))
        is_full = extent(cells) >= usual - (usual > 2) and (
            filled > usual / 2 or filled == usual - 1 == extent(cells) - 1
        )
        matched = len(wanted.intersection(map(str.casefold, names)))
        candidates.append((is_full, Header(index, line, names, matched)))
        if is_full and matched == len(wanted):
            break
    first_full = next((header for is_full, header in candidates if is_full), candidates[0][1])
    best = max(candidates, key=lambda candidate: (candidate[1].matched, candidate[0]))[1]
    # One name alone may be a value that happens to be spelt like a column.
    is_value = best.matched == 1 and sum(header.matched == 1 for _, header in candidates) > 2
    return _with_corner(first_full if is_value or not best.matched else best, request)


def _with_corner(header: Header, request: Request) -> Header:
    """A cross-tabulation often has nothing above its row labels. `keep` then gives that column its name."""
    wide = request.source.wide
    unnamed = [name for name in wide.keep if not find_name(name, header.names)] if wide else []
    if len(unnamed) == 1 and not header.names[0]:
        return Header(header.index, header.line, [unnamed[0], *header.names[1:]], header.matched + 1)
    return header


def no_header(name: str, request: Request) -> DataError:
    if row := request.source.header_row:
        return DataError(Problem(f"`header_row` is {row}, but that row is empty.", "Count from 1.", Place(name, row)))
    return DataError(Problem("The file is empty.", "Save or copy the data again.", Place(name)))


def chosen_columns(names: Sequence[str], request: Request, place: Place) -> dict[str, int]:
    """Name → position. A name that is there twice is an error only if it is used."""
    times = Counter(names)
    used = set(names) if request.source.wide else resolved(request.names, names)
    chosen = request.chosen(names)
    for name in chosen:
        if times[name] > 1 and name in used:
            positions = " and ".join(str(index + 1) for index, other in enumerate(names) if other == name)
            raise DataError(Problem(f'Columns {positions} are both named "{name}".', "Rename one of them.", place))
    position = {name: index for index, name in reversed(list(enumerate(names)))}
    return {name: position[name] for name in chosen}
