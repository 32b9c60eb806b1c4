"""Splitting text into rows and cells, with every check that a hand-made file needs."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from glmspec.data.readers.header import Record, extent
from glmspec.data.readers.short_rows import shifted_row
from glmspec.data.spelling import clean_name, quoted
from glmspec.errors import DataError, Place, Problem

# Separators that stand for runs of blanks: any run, or a run of two or more, which lets names hold single spaces.
SPACES, GAPS = " ", "  "
# For a file of one column, in which a comma is a decimal mark.
NO_SEPARATOR = "\x1f"

_BETWEEN_BLANKS = {
    SPACES: re.compile(r'"((?:[^"]|"")*)"(?![^ \t])|([^ \t]+)'),
    GAPS: re.compile(r'"((?:[^"]|"")*)"(?![^ \t])|([^ \t]+(?: [^ \t]+)*)'),
}
csv.field_size_limit(max(csv.field_size_limit(), 2**24))


def records_of(text: str, separator: str, first_line: int = 1) -> Iterator[Record]:
    """Lenient, since it also sees titles, and files under a separator that is only being tried."""
    lines = io.StringIO(text, newline="")
    if separator in _BETWEEN_BLANKS:
        for number, line in enumerate(lines, first_line):
            if separator == SPACES and '"' not in line and line.isascii():
                yield number, line.split()
            else:
                found = _BETWEEN_BLANKS[separator].findall(line.rstrip("\r\n"))
                yield number, [bare or inner.replace('""', '"') for inner, bare in found]
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = first_line
    for cells in reader:
        yield number, cells
        number = first_line + reader.line_num


@dataclass(frozen=True)
class Layout:
    file: str
    separator: str
    names: Sequence[str]
    # Name → position, of the columns to read.
    columns: Mapping[str, int]
    number: Callable[[str], float | None]
    # From here on the file holds no data.
    end_line: float = float("inf")

    def data_rows(self, text: str, first_line: int) -> list[Record]:
        """Each with a cell for every name."""
        rows, width, named = list(self._rows(text, first_line)), len(self.names), extent(self.names)
        shortest = min((len(cells) for _, cells in rows), default=width)
        if (
            shortest < named
            and self.columns
            and (found := shifted_row(rows, named, self.columns.values(), self.number))
        ):
            (line, cells), gap = found
            cause = (
                f"This row has {len(cells)} cells for {named} column names, and {quoted(cells[gap])} "
                f"may belong further right than under {quoted(self.names[gap])}."
            )
            fix = "Add a separator for each cell that is left out: where it belongs, even if that is the row's end."
            raise DataError(Problem(cause, fix, Place(self.file, line)))
        return rows if shortest >= width else [(line, [*cells, *[""] * (width - len(cells))]) for line, cells in rows]

    def _rows(self, text: str, first_line: int) -> Iterator[Record]:
        width, named = len(self.names), extent(self.names)
        is_spaced = self.separator in _BETWEEN_BLANKS
        anchor = next(index for index, name in enumerate(self.names) if name)
        if '"' in text and not is_spaced:
            self._check_quotes(text, first_line)
        for line, cells in records_of(text, self.separator, first_line):
            if line >= self.end_line:
                return
            if not (cells and cells[0].strip()) and not "".join(cells).strip(" \t\xa0\x1a\r\n"):
                continue
            if len(cells) != width:
                if cells[0] == "\x1a" or (cells[0].startswith("#") and (len(cells) == 1 or is_spaced)):
                    continue
                if extent(cells) > named and len(cells) > width:
                    raise self._misfit(line, cells)
                # Tabs that line columns up by eye leave gaps in the header, and values under them.
                is_shifted = len(cells) < named and any(
                    cell.strip() and not name for name, cell in zip(self.names[anchor:], cells[anchor:], strict=False)
                )
                if is_spaced or is_shifted:
                    raise self._misfit(line, cells)
            # Files that were pasted together repeat their header.
            if (
                len(cells) < named
                or self.names[anchor] not in cells[anchor]
                or named == 1
                or list(map(clean_name, cells[:named])) != self.names[:named]
            ):
                yield line, cells

    def _misfit(self, line: int, cells: Sequence[str]) -> DataError:
        named = extent(self.names)
        cause = f"This row has {extent(cells)} cells, but there are {named} column names."
        if "" in self.names[1:named] and extent(cells) < named:
            cause, fix = "This row's cells aren't under the column names.", "Put just one separator between two cells."
        elif extent(cells) < named:
            fix = "Where blanks separate the columns, a missing value must be written, as NA."
        else:
            fix = (
                f"{quoted(cells[extent(cells) - 1])} is left over. Look for a decimal comma, or for text that holds "
                "the separator and needs quotes around it."
            )
        return DataError(Problem(cause, fix, Place(self.file, line)))

    def _check_quotes(self, text: str, first_line: int) -> None:
        """A stray quote would swallow the rows after it."""
        edge = re.escape(self.separator) + r"\r\n"
        cells = re.compile(rf'(?<![^{edge}]) *+"((?:[^"]++|"")*+)("[ \t]*+(?![^{edge}])|"|)')
        for cell in cells.finditer(text):
            inner, closing = cell.groups()
            lines = inner.splitlines() if "\n" in inner or "\r" in inner else ()
            if closing and not lines:
                continue
            is_closed = closing and (cell.end() == len(text) or text[cell.end()] in self.separator + "\r\n")
            # Two ditto marks look like the quotes around one long cell, but enclose whole rows.
            holds_rows = (
                inner.lstrip(" ")[:1] in self.separator + "\r\n"
                and inner.count(self.separator) >= len(self.names) - 1 > 0
            )
            line = first_line + len(text[: cell.start() + 1].splitlines()) - 1 if not is_closed or holds_rows else None
            if line and line < self.end_line:
                fix = 'Close it or delete it. Inside a quoted cell, a quote is written twice: "".'
                raise DataError(Problem("A quote opens in this row and isn't closed.", fix, Place(self.file, line)))
