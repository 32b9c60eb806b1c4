"""The fast way through large chunks of text. It gives up on anything irregular, which `text_rows` then reads."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from glmspec.data.cells import Cells
from glmspec.data.readers.arrow import cells_of_arrow, floats_of
from glmspec.data.readers.header import extent
from glmspec.data.readers.text_bytes import Chunk
from glmspec.data.readers.text_rows import GAPS, SPACES, Layout, records_of
from glmspec.data.spelling import MARKS, OTHER_MARK, is_number, mark_shown, number_pattern
from glmspec.data.total_words import TOTAL_HINT
from glmspec.rows.table import Array

if TYPE_CHECKING:
    from glmspec.data.readers.delimited import Numerals

# How many values are searched for one that shows the decimal mark.
PROBED = 200

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def regular_columns(
    data: bytes, layout: Layout, numerals: Numerals, chunk: Chunk
) -> tuple[Array | range, dict[str, pa.Array]] | None:
    """Only where each line is one row, and all have as many cells."""
    count, separator = chunk.lines, layout.separator
    if layout.end_line < chunk.first_line + count:
        count = max(int(layout.end_line) - chunk.first_line, 0)
        data = b"".join(data.splitlines(keepends=True)[:count])
    if separator == GAPS or not separator.isascii() or not layout.columns or not count or _is_irregular(data, layout):
        return None
    first = re.split(rb"[\r\n]", data[: 2**20], maxsplit=1)[0].decode(errors="ignore")
    width = max(len(next(records_of(first, separator), (0, ()))[1]), len(layout.names))
    surplus = range(extent(layout.names), width) if width > len(layout.names) else range(0)
    table = _parsed(data, separator, width, sorted({*layout.columns.values(), *surplus}), numerals)
    if table is None or table.num_rows != count or any(table[str(index)].null_count < count for index in surplus):
        return None
    if _repeats_header(table, layout):
        return None
    columns = {name: _whole(table[str(index)]) for name, index in layout.columns.items()}
    lines = range(chunk.first_line, chunk.first_line + count)
    empty = _empty_rows(data, list(columns.values()), separator)
    if empty is None or not len(empty):
        return None if empty is None else (lines, columns)
    kept = np.delete(np.arange(count), empty)
    return kept + chunk.first_line, {name: column.take(kept) for name, column in columns.items()}


def may_mention_total(data: bytes) -> bool:
    """Arrow's search is many times as fast as Python's."""
    # Numbers and NA have none of the letters that each word for a total has one of.
    if data.isascii() and not any(letter in data for letter in b"sStT"):
        return False
    ends = pa.py_buffer(np.array([0, len(data)], np.int32))
    text = pa.Array.from_buffers(pa.string(), 1, [None, ends, pa.py_buffer(data)])
    return bool(pc.match_substring_regex(text, TOTAL_HINT, ignore_case=True)[0].as_py())


def _whole(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _is_irregular(data: bytes, layout: Layout) -> bool:
    if layout.separator == SPACES:
        return any(sign in data for sign in (b"  ", b"\t", b"\n ", b" \n", b" \r", b"#")) or data.startswith(b" ")
    if b'"' not in data:
        return data.endswith(b"\x1a")
    # Arrow takes a quote after a blank for a character, and lets the last quote of all stay open.
    has_padded_quote = b" " in data and (f'{layout.separator} "'.encode() in data or b'\n "' in data)
    return has_padded_quote or data[data.rstrip().rfind(b"\n") + 1 :].count(b'"') % 2 == 1


def _parsed(data: bytes, separator: str, width: int, wanted: Sequence[int], numerals: Numerals) -> pa.Table | None:
    names = [str(index) for index in wanted]
    try:
        return csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(column_names=list(map(str, range(width))), use_threads=False, block_size=2**20),
            csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, newlines_in_values=True),
            csv.ConvertOptions(
                include_columns=names,
                column_types=dict.fromkeys(names, pa.string()),
                null_values=["", *numerals.missing],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None


def _repeats_header(table: pa.Table, layout: Layout) -> bool:
    name, index = next(iter(layout.columns.items()))
    text = _whole(table[str(index)]).buffers()[2]
    return text is not None and name.encode() in text.to_pybytes() and _holds(_whole(table[str(index)]), name)


def _holds(column: pa.Array, name: str) -> bool:
    return any(word.strip("\ufeff ") == name for word in column.unique().drop_null().to_pylist())


def _empty_rows(data: bytes, columns: Sequence[pa.Array], separator: str) -> list[int] | None:
    """A row is empty if all its cells are, not just those that are read."""
    suspects = np.ones(len(columns[0]), bool)
    for column in columns:
        suspects &= ~(floats_of(pc.binary_length(pc.ascii_trim_whitespace(column))) > 0)
        if not suspects.any():
            return []
    lines, signs = data.splitlines(), f'{separator} \t"'.encode()
    if len(lines) != len(suspects):
        return None
    return [index for index in np.flatnonzero(suspects).tolist() if not lines[index].strip(signs)]


def column_of(texts: Sequence[str], numerals: Numerals) -> pa.Array:
    absent = {"", *numerals.missing}
    return pa.array([None if text in absent else text for text in texts], pa.string())


def cells_of(column: pa.Array, numerals: Numerals, name: str) -> Cells:
    """Numbers and ISO dates where all the chunk's cells clearly are, else words, which are judged later."""
    if column.null_count == len(column):
        return Cells()
    cells = None
    if name not in numerals.spelt:
        # A cast that fails costs far more than one that works, so the first value decides which is tried.
        first = next(filter(None, (str(cell).strip() for cell in column if cell.is_valid)), "")
        cells = _numbers(column, numerals) if is_number(first) else _dates(column) if _ISO_DATE.match(first) else None
    return cells or cells_of_arrow(column)


def _numbers(column: pa.Array, numerals: Numerals) -> Cells | None:
    text = column.buffers()[2].to_pybytes()
    signs = [sign for sign in MARKS if sign.encode() in text]
    mark = numerals.declared or numerals.shown
    if signs and signs != [mark] and not numerals.declared:
        probe = (str(cell).strip() for cell in column.slice(0, PROBED) if cell.is_valid)
        mark = next(filter(None, map(mark_shown, probe)), mark)
    if signs and not mark:
        return None
    mark = mark or "."
    if b" " in text:
        column = pc.ascii_trim_whitespace(column)
    if OTHER_MARK[mark] in signs:
        if not pc.all(pc.match_substring_regex(column, f"^(?:{number_pattern(mark, numerals.thousands)})$")).as_py():
            return None
        column = pc.replace_substring(column, OTHER_MARK[mark], "")
    if mark == ",":
        validity, offsets, letters = column.buffers()
        stored = np.frombuffer(letters, np.uint8)
        pointed = pa.py_buffer(stored + (stored == ord(",")) * np.uint8(ord(".") - ord(",")))
        column = pa.Array.from_buffers(pa.string(), len(column), [validity, offsets, pointed], offset=column.offset)
    try:
        numbers = floats_of(column.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
    # Arrow reads "nan" and "inf" as numbers.
    if np.count_nonzero(np.isfinite(numbers)) != len(column) - column.null_count:
        return None
    return Cells(numbers, mark=mark if signs else None)


def _dates(column: pa.Array) -> Cells | None:
    try:
        return cells_of_arrow(pc.ascii_trim_whitespace(column).cast(pa.timestamp("us")))
    except pa.ArrowInvalid:
        return None
