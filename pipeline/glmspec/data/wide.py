"""`wide`: from a cross-tabulation to one row for each cell, without its totals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from glmspec.data.cells import Cells, RawBlock
from glmspec.data.kinds import kind_of
from glmspec.data.needs import Needs, declared_kind
from glmspec.data.number_column import as_numbers
from glmspec.data.raw_column import RawColumn, stored_text
from glmspec.data.spelling import clean
from glmspec.data.supply import Supply, tallied
from glmspec.data.total_words import is_named_in
from glmspec.data.totals import Margin, totals_of
from glmspec.errors import DataError, Place, Problem, SpecError, located
from glmspec.names import require_name
from glmspec.rows.blocks import MemoryBlocks
from glmspec.rows.table import Array


def lengthened(supply: Supply, needs: Needs) -> tuple[Supply, dict[str, list[str]]]:
    """Also gives the labels of the totals that were left out."""
    wide = needs.source.wide
    assert wide
    with located((*needs.at, "wide", "keep")):
        kept = [require_name(name, supply.header, "column") for name in wide.keep]
        spread = [name for name in supply.header if name not in kept]
        if not spread:
            raise SpecError(Problem("`keep` lists every column.", "List only those that label the rows."))
    blocks = list(supply.blocks.each(lambda block: block))
    names_to, values_to = clean(wide.names_to), clean(wide.values_to)
    labels = [[text for block in blocks for text in _texts(block.cells[name], len(block))] for name in kept]
    _refuse_ditto(supply, kept, labels)
    is_data = np.ones(supply.rows, bool)
    left_out: dict[str, list[str]] = {"rows": [], "columns": []}
    if (values := _values(supply, blocks, spread, needs, values_to)) is not None:
        exempt = partial(is_named_in, needs.source)
        row_labels = list(zip(*labels, strict=True)) or [()] * supply.rows
        rows = Margin("row", values, row_labels, exempt, lambda row: supply.lines([row])[0])
        columns = Margin("column", values.T, [(one,) for one in spread], exempt, lambda _: Place(supply.files[0].name))
        total_rows, total_columns = totals_of(rows, columns)
        left_out = {"rows": list(map(rows.name, total_rows)), "columns": list(map(columns.name, total_columns))}
        is_data[total_rows] = False
        spread = [name for index, name in enumerate(spread) if index not in total_columns]
    long: list[RawBlock] = []
    for block in blocks:
        first = supply.offsets[block.position]
        data = block.take(np.flatnonzero(is_data[first : first + len(block)]))
        long += _melted(data, kept, spread, names_to, values_to).split()
    long = [replace(block, position=(0, index)) for index, block in enumerate(long)]
    return tallied(MemoryBlocks(long), supply.files, (*kept, names_to, values_to)), left_out


def _texts(cells: Cells, rows: int) -> list[str]:
    words = [*map(clean, cells.words), ""]
    texts = [""] * rows if cells.codes is None else [words[code] for code in cells.codes.tolist()]
    if cells.numbers is None:
        return texts
    pairs = zip(texts, cells.numbers.tolist(), strict=True)
    return [text if np.isnan(number) else stored_text(number, cells.dates) for text, number in pairs]


def _refuse_ditto(supply: Supply, kept: Sequence[str], labels: Sequence[Sequence[str]]) -> None:
    """Printed tables give an outer label once for its group of rows. Read as missing, those rows would be lost."""
    for name, column in zip(kept[:-1], labels, strict=False):
        given = [text for text in column if text]
        if column[0] and len(set(given)) == len(given) <= 0.6 * len(column):
            cause = f'The column "{name}" is empty here, as if the label above went on.'
            raise DataError(
                Problem(cause, "Repeat the label in each of its rows.", supply.lines([column.index("")])[0])
            )


def _values(supply: Supply, blocks: Sequence[RawBlock], spread: Sequence[str], needs: Needs, name: str) -> Array | None:
    """The table's cells, unless they are words or dates."""
    declared = needs.declarations([name]).get(name, (None,))[0]
    columns = [RawColumn(supply, one, needs.source) for one in spread]
    if declared_kind(declared) not in (None, "number") or any(kind_of(column) != "number" for column in columns):
        return None
    converts = [as_numbers(column, declared_kind(declared) == "number") for column in columns]
    return np.column_stack([np.concatenate([convert(block) for block in blocks]) for convert in converts])


def _melted(block: RawBlock, kept: Sequence[str], spread: Sequence[str], names_to: str, values_to: str) -> RawBlock:
    again = np.tile(np.arange(len(block)), len(spread))
    cells = {name: block.cells[name].take(again) for name in kept}
    cells[names_to] = Cells(None, np.repeat(np.arange(len(spread), dtype=np.int32), len(block)), list(spread))
    cells[values_to] = _stacked([block.cells[name] for name in spread], len(block))
    return RawBlock(cells, np.asarray(block.lines)[again], block.file)


def _stacked(columns: Sequence[Cells], rows: int) -> Cells:
    numbers = codes = None
    words: list[str] = []
    if any(one.numbers is not None for one in columns):
        numbers = np.concatenate([np.full(rows, np.nan) if one.numbers is None else one.numbers for one in columns])
    if any(one.codes is not None for one in columns):
        pieces = []
        for one in columns:
            own = np.full(rows, -1, np.int32) if one.codes is None else one.codes.astype(np.int32)
            pieces.append(np.where(own < 0, -1, own + len(words)))
            words += one.words
        codes = np.concatenate(pieces)
    return Cells(
        numbers, codes, words, any(one.dates for one in columns), next(filter(None, (c.mark for c in columns)), None)
    )
