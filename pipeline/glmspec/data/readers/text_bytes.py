"""A text file's bytes: unpacked, turned into text, and cut into chunks of whole rows."""

from __future__ import annotations

import codecs
import io
import re
import tempfile
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from glmspec.data.readers import reading
from glmspec.errors import DataError, Place, Problem
from glmspec.rows.disk import no_room, temporary_folder

CHUNK_BYTES = 2**23
# Unpacked text beyond this goes to a temporary file.
MOST_HELD = 2**27

_COMPRESSIONS = {
    b"\x1f\x8b": "gzip",
    b"BZh91AY": "bz2",
    b"\xfd7zXZ": "lzma",
    b"PK\x03\x04": "zip",
    b"(\xb5/\xfd": "zstd",
}
_BYTE_ORDER_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_UTF_8_LETTER = re.compile(rb"\xc3[\x80-\x90\x95-\xbf]|\xe2\x80[\x93-\x9e]")


@dataclass(frozen=True)
class Content:
    """Bytes in which line ends, quotes and separators are single ASCII characters."""

    name: str
    size: int
    # A path can be read by other processes too.
    held: Path | bytes | Unpacked
    is_utf_8: bool = False

    def read(self, start: int, stop: int) -> bytes:
        if isinstance(self.held, bytes):
            return self.held[start:stop]
        with (
            reading(self.name, "text"),
            Path(self.held if isinstance(self.held, Path) else self.held.path).open("rb") as file,
        ):
            file.seek(start)
            return file.read(stop - start)

    def text(self, data: bytes, line: int = 1) -> str:
        if data.isascii():
            return data.decode()
        from charset_normalizer import from_bytes

        allowed = ["utf_8"] if self.is_utf_8 else ["utf_8", "cp1252"]
        found = from_bytes(data, cp_isolation=allowed, threshold=np.inf, preemptive_behaviour=False)
        # Bytes that are valid UTF-8 are all but never anything else.
        match = min(found, key=lambda one: "utf_8" not in one.could_be_from_charset, default=None)
        if match is None or (match.encoding == "cp1252" and _UTF_8_LETTER.search(data)):
            odd = next(
                (index for index, one in enumerate(data.splitlines()) if "\ufffd" in one.decode(errors="replace")), 0
            )
            cause = "The text here is in another encoding than UTF-8 or Windows-1252, or the file mixes the two."
            fix = "Save the file as UTF-8, or name its `encoding` in the source."
            raise DataError(Problem(cause, fix, Place(self.name, line + odd)))
        return str(match)


class Unpacked:
    """A private temporary folder, which goes when the last reader of its file does."""

    def __init__(self) -> None:
        folder = tempfile.TemporaryDirectory(dir=temporary_folder(), prefix="glmspec-")
        weakref.finalize(self, folder.cleanup)
        self.path = Path(folder.name, "text")


def content_of(path: Path, name: str, encoding: str | None) -> Content:
    with reading(name, "text"), _opened(path, name) as stream:
        start = stream.read(4096)
        encoding = encoding or next((one for mark, one in _BYTE_ORDER_MARKS.items() if start.startswith(mark)), None)
        if encoding is None and start.count(0) > len(start) / 100 + 1:
            fix = "If it is text, name its `encoding`, such as utf-16-le. If not, give it the ending of its format."
            raise DataError(Problem("This doesn't look like a text file.", fix, Place(name)))
        if encoding is None and type(stream) is io.BufferedReader and stream.name == str(path):
            return Content(name, path.stat().st_size, path)
    with reading(name, f"{encoding} text" if encoding else "packed text"), _opened(path, name) as stream:
        pieces = iter(lambda: stream.read(CHUNK_BYTES), b"")
        return _held(name, map(str.encode, codecs.iterdecode(pieces, encoding)) if encoding else pieces, bool(encoding))


def _opened(path: Path, name: str) -> IO[bytes]:
    with path.open("rb") as file:
        start = re.sub(rb"^BZh\d", b"BZh9", file.read(8))
    kind = next((kind for magic, kind in _COMPRESSIONS.items() if start.startswith(magic)), None)
    if kind == "zstd":
        return import_module("pyarrow").input_stream(str(path), compression="zstd")
    if kind == "zip":
        with import_module("zipfile").ZipFile(path) as archive:
            inside = [one for one in archive.namelist() if not one.endswith("/") and not one.startswith("__MACOSX")]
            if len(inside) != 1:
                fix = "Unpack it. If it is a workbook, give it the ending .xlsx or .ods."
                raise DataError(
                    Problem(f"This is an archive of {len(inside)} files, not one text file.", fix, Place(name))
                )
            return archive.open(inside[0])
    return import_module(kind).open(path, "rb") if kind else path.open("rb")


def _held(name: str, pieces: Iterator[bytes], is_utf_8: bool) -> Content:
    first = bytearray()
    while len(first) <= MOST_HELD:
        piece = next(pieces, None)
        if piece is None:
            return Content(name, len(first), bytes(first), is_utf_8)
        first += piece
    unpacked = Unpacked()
    with unpacked.path.open("wb") as file:
        for data in chain([bytes(first)], pieces):
            try:
                file.write(data)
            except OSError as error:
                raise no_room(error) from None
        return Content(name, file.tell(), unpacked, is_utf_8)


class Chunk(NamedTuple):
    start: int
    stop: int
    first_line: int
    lines: int


def count_of(data: bytes, sign: bytes, stop: int | None = None) -> int:
    """Several times as fast as bytes.count."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8)[:stop] == sign[0])) if sign in data else 0


def chunks_of(content: Content, start: int, line: int, newline: bytes, separator: str) -> Iterator[Chunk]:
    while start < content.size:
        data = content.read(start, start + CHUNK_BYTES)
        is_last = start + len(data) >= content.size or len(data) < CHUNK_BYTES
        size = len(data) if is_last else end_of_rows(data, newline, separator)
        if not size:
            cause = f"This row is over {CHUNK_BYTES >> 20} MB long, or opens a quote that is never closed."
            raise DataError(Problem(cause, "Check its quotes.", Place(content.name, line)))
        lines = count_of(data, newline, size)
        yield Chunk(start, start + size, line, lines + (not data.endswith(newline) and is_last))
        start, line = content.size if is_last else start + size, line + lines


def end_of_rows(data: bytes, newline: bytes, separator: str) -> int:
    """After the last line end that lies outside quotes."""
    end = data.rfind(newline) + 1
    if count_of(data, b'"', end) % 2 == 0:
        return end
    # A quote opens a cell only at its start; elsewhere, as in 5'11", it is a character like any other.
    edge = re.escape(separator[0]).encode() + rb"\r\n"
    cell = rb'(?<![^%b]) *+"(?:[^"]++|"")*+"' % edge
    row = rb'(?:%b|[^"%b]++|(?<=[^%b])"|[%b])*+' % (cell, edge, edge, re.escape(separator[0]).encode())
    rows = re.compile(rb"(?:%b[\r\n])*+" % row).match(data, 0, end)
    return data.rfind(newline, 0, rows.end()) + 1 if rows else 0
