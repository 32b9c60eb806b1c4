"""Opening a source, and one pass over its raw blocks that notes what typing needs to know."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from glmspec.data.cells import Cells, Opened, RawBlock, Request, Traits
from glmspec.data.lines import Lines, runs_of
from glmspec.errors import DataError, Place, Problem
from glmspec.names import find_name, suggestion
from glmspec.rows.blocks import Blocks
from glmspec.rows.disk import supply_of
from glmspec.rows.table import Array

NUMBER_BYTES = 8


@dataclass
class Tally:
    """Of one column, over all blocks."""

    # File → word as it stands there → rows.
    words: dict[int, Counter[str]] = field(default_factory=dict)
    # File → the decimal marks of text that was read as numbers straight away.
    marks: dict[int, set[str]] = field(default_factory=dict)
    has_numbers: bool = False
    has_dates: bool = False

    def add(self, file: int, cells: Cells, counts: Mapping[str, int]) -> None:
        if counts:
            self.words.setdefault(file, Counter()).update(counts)
        if cells.mark:
            self.marks.setdefault(file, set()).add(cells.mark)
        if cells.numbers is not None:
            self.has_dates |= cells.dates
            self.has_numbers |= not cells.dates


@dataclass(frozen=True)
class Supply:
    blocks: Blocks[RawBlock]
    files: Sequence[Opened]
    header: tuple[str, ...]
    tallies: Mapping[str, Tally]
    # A block's position → the number of its first row.
    offsets: Mapping[tuple[int, int], int]
    rows: int
    lines: Lines

    def traits(self, name: str) -> Traits:
        each = [file.traits.get(name, Traits()) for file in self.files]
        orders = [one.levels for one in each if one.levels is not None]
        levels = tuple(dict.fromkeys(level for order in orders for level in order)) if orders else None
        return Traits(next((one.label for one in each if one.label), None), levels)

    def first(self, name: str, test: Callable[[Cells], Array | None]) -> Place:
        """The first cell that passes. A pass of its own, since only errors ask."""

        def look(block: RawBlock) -> tuple[int, int] | None:
            passed = test(block.cells[name])
            return None if passed is None or not passed.any() else (block.file, int(block.lines[passed.argmax()]))

        file, line = next(filter(None, self.blocks.each(look)), (0, None))
        return Place(self.files[file].name, line)


def supply_from(files: Sequence[Opened], request: Request) -> Supply:
    header = tuple(dict.fromkeys(name for file in files for name in file.header if name))
    renames = _common_names(files, request)
    files = [
        replace(file, traits={new: file.traits[old] for new, old in names.items() if old in file.traits})
        for file, names in zip(files, renames, strict=True)
    ]
    # A column that later files spell in another case goes by its first spelling.
    respelt = {old for names in renames for new, old in names.items() if new != old} - set(files[0].header)
    parts = [(part, index) for index, file in enumerate(files) for part in file.parts]
    loaders = [partial(_load, part, index, number, renames[index]) for number, (part, index) in enumerate(parts)]
    size = 0 if request.source.wide else NUMBER_BYTES * sum(file.size for file in files)
    blocks = supply_of(loaders, size, all(file.is_shared for file in files))
    return tallied(blocks, files, tuple(name for name in header if name not in respelt))


def _common_names(files: Sequence[Opened], request: Request) -> list[dict[str, str]]:
    """For each file: the source's name of each column that is read → the file's own."""
    names = request.chosen(files[0].header)
    for file in files[1:]:
        names += [name for name in request.chosen(file.header) if not find_name(name, names)]
    renames: list[dict[str, str]] = [{} for _ in files]
    for name in names:
        own = [find_name(name, request.chosen(file.header)) for file in files]
        if all(own):
            for rename, spelling in zip(renames, own, strict=True):
                rename[name] = str(spelling)
        elif request.source.wide or any(find_name(typed, [name]) for typed in request.names):
            lacking = files[own.index(None)]
            fix = f"{suggestion(name, lacking.header)} Files that are stacked need the same names for their columns."
            raise DataError(Problem(f'This file has no column "{name}", which others have.', fix, Place(lacking.name)))
    return renames


def _load(
    part: Callable[[], Iterable[RawBlock]], file: int, number: int, names: Mapping[str, str]
) -> Iterator[RawBlock]:
    index = -1
    for index, block in enumerate(piece for whole in part() for piece in whole.split()):
        yield RawBlock({new: block.cells[old] for new, old in names.items()}, block.lines, file, (number, index))
    if index < 0:
        yield RawBlock(dict.fromkeys(names, Cells()), range(0), file, (number, 0))


def tallied(blocks: Blocks[RawBlock], files: Sequence[Opened], header: tuple[str, ...]) -> Supply:
    tallies: dict[str, Tally] = {}
    offsets, runs, rows = {}, [], 0
    for position, file, length, block_runs, columns in blocks.each(_summary):
        offsets[position] = rows
        for name, (cells, counts) in columns.items():
            (tallies.get(name) or tallies.setdefault(name, Tally())).add(file, cells, counts)
        if length:
            runs.append(block_runs + np.array([rows, 0, 0]))
        rows += length
    if not rows:
        fix = "The data belong below the column names, one row for each observation."
        raise DataError(Problem("There are no rows of data.", fix, Place(files[0].name)))
    lines = Lines([file.name for file in files], np.concatenate(runs))
    return Supply(blocks, files, header, tallies, offsets, rows, lines)


_NO_VALUES = np.empty(0)


def _summary(block: RawBlock) -> tuple[tuple[int, int], int, int, Array, dict[str, tuple[Cells, dict[str, int]]]]:
    columns = {}
    for name, cells in block.cells.items():
        counts: dict[str, int] = {}
        if cells.codes is not None:
            found = np.bincount(cells.codes.astype(np.intp) + 1, minlength=len(cells.words) + 1)[1:].tolist()
            for word, count in zip(cells.words, found, strict=True):
                if count:
                    counts[word] = counts.get(word, 0) + count
        outline = Cells(None if cells.numbers is None else _NO_VALUES, dates=cells.dates, mark=cells.mark)
        columns[name] = outline, counts
    return block.position, block.file, len(block), runs_of(block), columns
