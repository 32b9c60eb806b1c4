"""Finding the row of column names among the first rows of a text file or a sheet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from glmspec.data.cells import Request, resolved, text_of
from glmspec.data.spelling import clean_name, is_number
from glmspec.errors import DataError, Place, Problem
from glmspec.names import find_name

# Titles and notes above the header may take this many rows.
SEARCHED_ROWS = 200
# And this many, where no name tells the header.
TITLE_ROWS = 15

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
    end = len(cells)
    while end and is_blank(cells[end - 1]):
        end -= 1
    return end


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
    headers = []
    for index, line, cells in rows:
        names = [clean_name(text_of(cell)) for cell in cells]
        headers.append(Header(index, line, names, len(wanted.intersection(map(str.casefold, names)))))
        if wanted and headers[-1].matched == len(wanted) and _is_full(headers[-1], usual):
            break
    best = max(headers, key=lambda header: (header.matched, _is_full(header, usual)))
    # One name alone may be a value that happens to be spelt like a column.
    is_value = best.matched == 1 and (
        sum(header.matched == 1 for header in headers) > 2
        or (any(map(is_number, best.names)) and not request.source.wide)
    )
    return _with_corner(_by_shape(headers, usual) if is_value or not best.matched else best, request)


def _is_full(header: Header, usual: int) -> bool:
    return extent(header.names) >= usual and sum(map(bool, header.names)) >= min(usual // 2 + 1, usual - 1)


def _by_shape(headers: Sequence[Header], usual: int) -> Header:
    """Without names to go by: the first full row, unless an empty row and a full row of words come soon after it."""
    for previous, header in pairwise(headers[:TITLE_ROWS]):
        is_words = _is_full(header, usual) and not any(map(is_number, header.names))
        if header.index > previous.index + 1 and is_words and _has_numbers_below(header, headers):
            return header
    full = next((index for index, header in enumerate(headers) if _is_full(header, usual)), 0)
    # R leaves out the name above its row names.
    is_short = full and extent(headers[full - 1].names) == usual - 1 > 1 and any(map(is_number, headers[full].names))
    return headers[full - 1 if is_short else full]


def _has_numbers_below(header: Header, headers: Sequence[Header]) -> bool:
    below = [other for other in headers if other.index > header.index][:3]
    return bool(below) and all(any(map(is_number, other.names)) for other in below)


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
