"""Row blocks that don't fit in memory: read in partitions, and kept in a temporary file."""

from __future__ import annotations

import mmap
import os
import pickle
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from glmspec.errors import MachineError, Problem
from glmspec.progress import advance
from glmspec.rows.blocks import Answer, Block, Blocks, MemoryBlocks
from glmspec.rows.workers import in_threads

Loader = Callable[[], Iterable[Any]]

# A source whose used columns would take more bytes than this is never held whole.
streaming_bytes: ContextVar[int] = ContextVar("streaming_bytes", default=2**29)
# Set to have other machines read and keep the partitions of such a source.
partition_supply: ContextVar[Callable[[Sequence[Callable[[], list[Any]]]], Blocks[Any]] | None] = ContextVar(
    "partition_supply", default=None
)

_ALIGNMENT = 64


def supply_of(loaders: Sequence[Loader], size: int, is_shared: bool) -> Blocks[Any]:
    """Read each partition once, to wherever `size` bytes belong. Only shared files can be read elsewhere."""
    if size <= streaming_bytes.get():
        return MemoryBlocks(list(chain.from_iterable(_with_progress(_listed, loaders))))
    if is_shared and (elsewhere := partition_supply.get()):
        return elsewhere([partial(_listed, loader) for loader in loaders]).keep()
    spill = _Spill()
    stored = _with_progress(lambda loader: [spill.store(block) for block in loader()], loaders)
    return DiskBlocks(list(chain.from_iterable(stored)))


def _listed(loader: Loader) -> list[Any]:
    return list(loader())


def _with_progress(work: Callable[[Loader], list[Any]], loaders: Sequence[Loader]) -> Iterator[list[Any]]:
    for done, answer in enumerate(in_threads(work, loaders), 1):
        advance("reading the data", done, len(loaders))
        yield answer


class _Extent(NamedTuple):
    spill: _Spill
    start: int
    size: int


class _Piece(NamedTuple):
    """Where one array's bytes lie."""

    extent: _Extent
    start: int
    size: int


class _Stored(NamedTuple):
    # The block without its arrays. It stays in memory, so nothing is ever unpickled from a file.
    outline: bytes
    pieces: list[_Piece]

    def load(self) -> tuple[Any, dict[_Extent, memoryview]]:
        """Mapped, not read: a pass pays only for the columns that it touches, and frees them with the block."""
        mapped = {extent: extent.spill.view(extent) for extent in {piece.extent for piece in self.pieces}}
        buffers = [mapped[extent][start : start + size] for extent, start, size in self.pieces]
        return pickle.loads(self.outline, buffers=buffers), mapped


def _address(view: memoryview) -> int:
    return int(np.frombuffer(view, np.uint8).ctypes.data)


def _rounded_up(size: int, step: int) -> int:
    return -(-size // step) * step


def temporary_folder() -> str:
    """Linux often keeps /tmp in memory, and /var/tmp on disk."""
    lasting = "/var/tmp"
    return lasting if "TMPDIR" not in os.environ and os.access(lasting, os.W_OK) else tempfile.gettempdir()


def no_room(error: OSError) -> MachineError:
    cause = f"The data are too large for memory, and {temporary_folder()} can't take them: {error.strerror}."
    return MachineError(Problem(cause, "Free some disk space, or set TMPDIR to a folder on a larger disk."))


class _Spill:
    """A file without a name: only this user can read it, and it is gone however the process ends."""

    def __init__(self) -> None:
        try:
            self._file = tempfile.TemporaryFile(dir=temporary_folder(), prefix="glmspec-")  # noqa: SIM115
        except OSError as error:
            raise no_room(error) from None
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._end = 0

    def view(self, extent: _Extent) -> memoryview:
        if not extent.size:
            return memoryview(b"")
        return memoryview(mmap.mmap(self._file.fileno(), extent.size, access=mmap.ACCESS_READ, offset=extent.start))

    def store(self, block: Any, mapped: dict[_Extent, memoryview] | None = None) -> _Stored:
        """Arrays that still lie in one of the `mapped` extents aren't written again."""
        buffers: list[pickle.PickleBuffer] = []
        outline = pickle.dumps(block, protocol=5, buffer_callback=buffers.append)
        views = [buffer.raw() for buffer in buffers]
        bases = {extent: _address(view) for extent, view in (mapped or {}).items()}
        pieces = [_piece_within(view, bases) for view in views]
        written = iter(self._write([view for view, piece in zip(views, pieces, strict=True) if piece is None]))
        return _Stored(outline, [piece or next(written) for piece in pieces])

    def _write(self, views: Sequence[memoryview]) -> list[_Piece]:
        starts = np.cumsum([0, *(_rounded_up(len(view), _ALIGNMENT) for view in views)]).tolist()
        with self._lock:
            extent = _Extent(self, self._end, starts[-1])
            self._end += _rounded_up(extent.size, mmap.ALLOCATIONGRANULARITY)
            try:
                self._file.seek(extent.start)
                for view in views:
                    self._file.write(view)
                    self._file.write(bytes(-len(view) % _ALIGNMENT))
                self._file.flush()
            except OSError as error:
                raise no_room(error) from None
        return [_Piece(extent, start, len(view)) for start, view in zip(starts, views, strict=False)]


def _piece_within(view: memoryview, bases: dict[_Extent, int]) -> _Piece | None:
    address = _address(view)
    for extent, base in bases.items():
        if base <= address and address + len(view) <= base + extent.size:
            return _Piece(extent, address - base, len(view))
    return None


class DiskBlocks(Blocks[Block]):
    def __init__(self, stored: Sequence[_Stored], changes: tuple[Callable[[Any], Any], ...] = ()) -> None:
        self._stored = stored
        self._changes = changes

    def map(self, change: Callable[[Block], Answer]) -> Blocks[Answer]:
        return DiskBlocks(self._stored, (*self._changes, change))

    def keep(self) -> Blocks[Block]:
        if not self._changes:
            return self
        spill = _Spill()
        return DiskBlocks(list(in_threads(lambda stored: spill.store(*self._load(stored)), self._stored)))

    def each(self, work: Callable[[Block], Answer]) -> Iterator[Answer]:
        return in_threads(lambda stored: work(self._load(stored)[0]), self._stored)

    def _load(self, stored: _Stored) -> tuple[Block, dict[_Extent, memoryview]]:
        block, mapped = stored.load()
        for change in self._changes:
            block = change(block)
        return block, mapped
