"""CSV and its kin: find the separator and the header, then read chunk by chunk."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, islice
from pathlib import Path

import numpy as np

from glmspec.data.cells import Opened, RawBlock, Request, cells_of_text, missing_words, resolved
from glmspec.data.number_column import declared_mark
from glmspec.data.readers.body import Body, number_in
from glmspec.data.readers.footer import Footer
from glmspec.data.readers.header import SEARCHED_ROWS, Header, Record, chosen_columns, extent, find_header, no_header
from glmspec.data.readers.subheadings import subheadings
from glmspec.data.readers.subtotals import refuse_subtotals
from glmspec.data.readers.text_bytes import Chunk, Content, chunks_of, content_of, count_of, end_of_rows
from glmspec.data.readers.text_rows import GAPS, NO_SEPARATOR, SPACES, Layout, records_of
from glmspec.data.spelling import clean, mark_shown
from glmspec.data.total_words import TOTAL_HINT
from glmspec.errors import Place
from glmspec.rows.workers import in_threads

SEPARATORS = ("\t", ";", ",", "|", SPACES, GAPS)
SAMPLE_BYTES = 2**20
TAIL_BYTES = 2**16
# Below this, loading Arrow takes longer than it saves.
ARROW_BYTES = 2**18


@dataclass(frozen=True)
class Numerals:
    """What is known, before reading, of how the file writes its numbers."""

    declared: str | None
    shown: str | None
    thousands: str | None
    missing: tuple[str, ...]
    spelt: frozenset[str]


def open_file(path: Path, name: str, request: Request) -> Opened:
    source = request.source
    content = content_of(path, name, source.encoding)
    start = content.read(0, SAMPLE_BYTES)
    skipped = len(codecs.BOM_UTF8) if start.startswith(codecs.BOM_UTF8) else 0
    newline = b"\n" if b"\n" in start or b"\r" not in start else b"\r"
    searched = SEARCHED_ROWS + (source.header_row or 0)
    lines = start[skipped : (start.rfind(newline) + 1 or None) if content.size > len(start) else None].splitlines(
        keepends=True
    )
    separator, header, records = _dialect(content.text(b"".join(lines[: 2 * searched])), name, request, searched)
    sample = records[header.index + 1 :]
    names = ["", *header.names] if _has_row_names(header, sample, lines) else header.names
    # NumPy and many instruments write the header as a comment.
    names = (
        names[1:] if separator == SPACES and names[0] == "#" and sample and len(sample[0][1]) < len(names) else names
    )
    columns = chosen_columns(names, request, Place(name, header.line))
    declared = declared_mark(source.decimal, source.thousands)
    above = subheadings(Body(name, source, ".", sample, lambda: sample), names, columns if request.names else {})
    sample = [record for record in sample if not above or record[0] > above[-1]["line"]]
    first_line = sample[0][0] if sample else len(lines) + 1
    chunks = list(chunks_of(content, skipped + sum(map(len, lines[: first_line - 1])), first_line, newline, separator))
    spelt = frozenset(resolved(request.spelt, names))
    numerals = Numerals(declared, _mark_shown(sample), source.thousands, tuple(missing_words(source)), spelt)
    mark = declared or numerals.shown or "."
    body = Body(name, source, mark, sample, partial(_all_records, content, separator, chunks))
    # A table of counts deals with the totals among its rows itself.
    if not request.everything:
        refuse_subtotals(body, _records_with_totals(content, separator, chunks))
    below = Footer(body).rows_left_out(_last_records(content, separator, chunks[-1], newline)) if chunks else []
    number = partial(number_in, mark=mark, thousands=source.thousands)
    layout = Layout(name, separator, names, columns, number, below[0]["line"] if below else float("inf"))
    return Opened(
        name,
        names,
        [partial(_read, content, layout, numerals, chunk) for chunk in chunks or [Chunk(0, 0, 1, 0)]],
        size=sum(chunk.lines for chunk in chunks) * len(layout.columns),
        is_shared=isinstance(content.held, Path),
        mark=numerals.shown,
        point_is_plain=separator not in (";", "\t"),
        left_out=above + below,
    )


def _dialect(text: str, name: str, request: Request, searched: int) -> tuple[str, Header, list[Record]]:
    """The separator that finds most of the spec's names; among equals, the one that gives the evenest rows."""
    hint = re.match(r'"?sep=(.)"?[^\w\r\n]*?(?=[\r\n])', text, re.IGNORECASE)
    given = request.source.separator or (hint[1] if hint else None)
    text = text[hint.end() :] if hint else text
    tried = [one for one in SEPARATORS if one in text] + [NO_SEPARATOR]
    found = []
    for separator in ([SPACES, GAPS] if given == SPACES else [given]) if given else tried:
        records = list(islice(records_of(text, separator), searched))
        if header := find_header(records, request):
            widths = [len(cells) for _, cells in records[header.index + 1 :] if extent(cells)]
            is_split = extent(header.names) > 1
            even = sum(width >= extent(header.names) and width == widths[0] for width in widths) / max(len(widths), 1)
            fits = sum(width == len(header.names) for width in widths) / max(len(widths), 1)
            is_plausible = is_split and (separator not in (SPACES, GAPS) or even > 0.5)
            rank = (header.matched, is_plausible, separator == NO_SEPARATOR, even + fits > 0.9, fits > 0.5)
            found.append((rank, separator, header, records))
            if is_split and header.matched == len(request.names) > 1 and fits > 0.5:
                break
    if not found:
        raise no_header(name, request)
    return max(found, key=lambda one: one[0])[1:]


def _has_row_names(header: Header, sample: Sequence[Record], lines: Sequence[bytes]) -> bool:
    """R's write.table starts each row with its quoted name, and has nothing above these in the header."""
    rows = [(line, cells) for line, cells in sample[:-1] if extent(cells)]
    return (
        len({cells[0] for _, cells in rows}) == len(rows) > 1
        and all(len(cells) == len(header.names) + 1 for _, cells in rows)
        and any(cells[-1].strip() for _, cells in rows)
        and all(lines[line - 1].startswith(b'"') for line in (header.line, *(line for line, _ in rows)))
    )


def _mark_shown(sample: Sequence[Record]) -> str | None:
    """The mark of the columns that show one, if they agree."""
    marks: set[str] = set()
    for column in zip(*(cells for _, cells in sample if len(cells) >= len(sample[0][1]) > 0), strict=False):
        marked = (clean(cell) for cell in column if "." in cell or "," in cell)
        marks.update(islice(filter(None, map(mark_shown, islice(marked, 30))), 3))
    return next(iter(marks)) if len(marks) == 1 else None


def _all_records(content: Content, separator: str, chunks: Sequence[Chunk]) -> Iterator[Record]:
    for chunk in chunks:
        text = content.text(content.read(chunk.start, chunk.stop), chunk.first_line)
        yield from records_of(text, separator, chunk.first_line)


def _records_with_totals(content: Content, separator: str, chunks: Sequence[Chunk]) -> Iterator[Record]:
    hint = re.compile(TOTAL_HINT)

    def has_hint(chunk: Chunk) -> bool:
        data = content.read(chunk.start, chunk.stop)
        if len(data) < ARROW_BYTES:
            return True
        from glmspec.data.readers.text_arrow import may_mention_total

        return may_mention_total(data)

    records = _all_records(content, separator, list(compress(chunks, in_threads(has_hint, chunks))))
    return (record for record in records if hint.search(" ".join(record[1]).lower()))


def _last_records(content: Content, separator: str, chunk: Chunk, newline: bytes) -> list[Record]:
    data = content.read(chunk.start, chunk.stop)
    cut = end_of_rows(data[:-TAIL_BYTES], newline, separator)
    line = chunk.first_line + count_of(data, newline, cut)
    return list(records_of(content.text(data[cut:], line), separator, line))


def _read(content: Content, layout: Layout, numerals: Numerals, chunk: Chunk) -> Iterator[RawBlock]:
    data = content.read(chunk.start, chunk.stop)
    if len(data) < ARROW_BYTES:
        lines, texts = _columns_of(content.text(data, chunk.first_line), layout, chunk)
        yield RawBlock({name: cells_of_text(column) for name, column in texts.items()}, lines)
        return
    from glmspec.data.readers import text_arrow

    data = data if data.isascii() else content.text(data, chunk.first_line).encode()
    found = text_arrow.regular_columns(data, layout, numerals, chunk)
    if found is None:
        lines, texts = _columns_of(data.decode(), layout, chunk)
        found = lines, {name: text_arrow.column_of(column, numerals) for name, column in texts.items()}
    yield RawBlock({name: text_arrow.cells_of(column, numerals, name) for name, column in found[1].items()}, found[0])


def _columns_of(text: str, layout: Layout, chunk: Chunk) -> tuple[np.ndarray, dict[str, Sequence[str]]]:
    rows = layout.data_rows(text, chunk.first_line)
    columns = list(zip(*(cells for _, cells in rows), strict=False)) or [()] * len(layout.names)
    return np.array([line for line, _ in rows], np.int64), {name: columns[at] for name, at in layout.columns.items()}
