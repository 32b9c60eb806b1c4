"""What readers hand over: the cells of each column, before anything is decided that needs the whole column."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from glmspec.data.spelling import number_text
from glmspec.names import find_name
from glmspec.rows.blocks import BLOCK_ROWS
from glmspec.rows.table import Array

if TYPE_CHECKING:
    from glmspec.spec import Source

# Whole numbers from here on don't fit a float, so they travel as text: two long identifiers must not become one.
EXACT_WHOLE = 2**53


@dataclass(frozen=True, slots=True)
class Cells:
    """A cell is a number, a word, or neither, and then empty. An array that would hold nothing is None."""

    numbers: Array | None = None
    codes: Array | None = None
    words: Sequence[str] = ()
    # Whether the numbers are days since 1970.
    dates: bool = False
    # The decimal mark, where the numbers were text that had one.
    mark: str | None = None

    def take(self, chosen: Array | slice) -> Cells:
        numbers = None if self.numbers is None else self.numbers[chosen]
        if self.codes is None:
            return Cells(numbers, None, (), self.dates, self.mark)
        codes, words = self.codes[chosen], self.words
        if len(words) > len(codes):
            present, codes = np.unique(np.append(codes, -1), return_inverse=True)
            codes, words = (codes[:-1] - 1).astype(np.int32), [words[code] for code in present[1:].tolist()]
        return Cells(numbers, codes, words, self.dates, self.mark)


@dataclass(frozen=True)
class RawBlock:
    cells: Mapping[str, Cells]
    # Each row's line or row number in its file.
    lines: Array | range
    file: int = 0
    # Orders the blocks of a source, and tells them apart.
    position: tuple[int, int] = (0, 0)

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, chosen: Array | slice) -> RawBlock:
        lines = self.lines[chosen] if isinstance(chosen, slice) else np.asarray(self.lines)[chosen]
        return replace(self, cells={name: cells.take(chosen) for name, cells in self.cells.items()}, lines=lines)

    def split(self) -> Iterator[RawBlock]:
        count = -(-len(self) // BLOCK_ROWS)
        if count <= 1:
            yield self
            return
        for start, stop in pairwise(len(self) * index // count for index in range(count + 1)):
            yield self.take(slice(start, stop))


@dataclass(frozen=True)
class Request:
    """What to read. Names are as typed in the spec, and may match no column."""

    source: Source
    names: frozenset[str]
    # Columns whose spelling counts, so that 010 must not become 10.
    spelt: frozenset[str] = frozenset()
    # Read the other columns too, as far as they can be read.
    everything: bool = False

    def chosen(self, header: Sequence[str]) -> list[str]:
        """A name that appears twice is chosen only if the spec asks for it."""
        named = resolved(self.names, header)
        return [name for name in dict.fromkeys(header) if name in named or (self.everything and name)]


def missing_words(source: Source) -> list[str]:
    return ["NA"] if source.missing is None else source.missing


def resolved(typed: Iterable[str], known: Iterable[str]) -> set[str]:
    names = dict.fromkeys(known)
    return {name for one in typed if (name := find_name(one, names))}


@dataclass(frozen=True)
class Traits:
    """What a file says about a column."""

    label: str | None = None
    # Not None for a category. May be empty, where the file gives no order.
    levels: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Opened:
    """One file, ready to be read in parts that don't depend on each other."""

    name: str
    header: Sequence[str]
    parts: Sequence[Callable[[], Iterable[RawBlock]]]
    traits: Mapping[str, Traits] = field(default_factory=dict)
    # Roughly how many cells the parts will read from disk, and whether another machine could read them too.
    size: int = 0
    is_shared: bool = False
    # The decimal mark that the file shows in any column, and whether 1.234 is safe to read with a point.
    mark: str | None = None
    point_is_plain: bool = True
    # Rows around the data that are no data: {line, kind: total | note, text}.
    left_out: Sequence[Mapping[str, Any]] = ()


def coded(items: Sequence[Hashable]) -> tuple[Array, list[Any]]:
    distinct = {item: code for code, item in enumerate(dict.fromkeys(items))}
    return np.fromiter(map(distinct.__getitem__, items), np.int32, len(items)), list(distinct)


def cells_of_text(texts: Sequence[str]) -> Cells:
    codes, words = coded(texts)
    return Cells(None, codes, words)


def cells_of_numbers(values: Array) -> Cells:
    if values.dtype.kind == "b":
        return Cells(None, values.astype(np.int8), ("FALSE", "TRUE"))
    if values.dtype.kind in "iu":
        if len(values) and max(int(values.max()), -int(values.min())) >= EXACT_WHOLE:
            return cells_of_text([str(value) for value in values.tolist()])
        return Cells(values.astype(float))
    numbers = widened(values) if values.dtype == np.float32 else values.astype(float, copy=False)
    infinite = np.isinf(numbers)
    if not infinite.any():
        return Cells(numbers)
    codes = np.where(infinite, numbers > 0, -1).astype(np.int8)
    return Cells(np.where(infinite, np.nan, numbers), codes, ("-inf", "inf"))


def widened(values: Array) -> Array:
    """Single precision stores a typed 0.1 as 0.10000000149, which would fail `x <= 0.1`. This gives 0.1 back."""
    wide = values.astype(float)
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(6 - np.floor(np.log10(np.abs(wide))), 0, 22)
        short = np.rint(wide * scale) / scale
        return np.where(short.astype(np.float32) == values, short, wide)


def cells_of_objects(items: Sequence[Any]) -> Cells:
    """For a spreadsheet's or a database's values, of any types."""
    kinds = set(map(type, items))
    if kinds <= {str}:
        return cells_of_text(items)
    if str in kinds and not any(item for item in items if type(item) is str):
        items, kinds = [None if item == "" else item for item in items], kinds - {str}
    if kinds <= {float, type(None)}:
        return cells_of_numbers(np.array(items, float))
    if kinds <= {int, float, type(None)}:
        with suppress(OverflowError):
            numbers = np.array(items, float)
            if not (np.abs(numbers) >= EXACT_WHOLE).any():
                return Cells(numbers)
    if kinds <= {str, type(None)}:
        return cells_of_text([item or "" for item in items])
    stored = [is_stored_number(item) for item in items]
    codes, words = coded(["" if is_number else text_of(item) for item, is_number in zip(items, stored, strict=True)])
    values = [float(item) if is_number else np.nan for item, is_number in zip(items, stored, strict=True)]
    return Cells(np.array(values) if any(stored) else None, codes, words)


def is_stored_number(item: Any) -> bool:
    if isinstance(item, float | np.floating):
        return not np.isinf(item)
    if isinstance(item, Decimal):
        return item.is_nan() or abs(item) < EXACT_WHOLE
    return isinstance(item, int | np.integer) and not isinstance(item, bool) and abs(int(item)) < EXACT_WHOLE


def text_of(item: Any) -> str:
    if item is None or isinstance(item, str):
        return item or ""
    if isinstance(item, bool | np.bool_):
        return "TRUE" if item else "FALSE"
    if isinstance(item, float | np.floating):
        return "" if np.isnan(item) else number_text(float(item))
    if isinstance(item, datetime):
        return item.replace(tzinfo=None).isoformat(sep=" ").removesuffix(" 00:00:00")
    if isinstance(item, bytes):
        return item.decode(errors="backslashreplace")
    return item.isoformat() if isinstance(item, date) else str(item)
