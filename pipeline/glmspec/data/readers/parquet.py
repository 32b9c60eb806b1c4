"""Parquet: only the columns that are used, a few row groups at a time."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from glmspec.data.cells import Opened, RawBlock, Request, Traits, text_of
from glmspec.data.readers import reading
from glmspec.data.readers.arrow import cells_of_arrow
from glmspec.data.readers.header import chosen_columns
from glmspec.data.spelling import clean_name
from glmspec.errors import Place
from glmspec.rows.blocks import BLOCK_ROWS

# Small row groups are read together, until they have this many rows.
PARTITION_ROWS = 8 * BLOCK_ROWS
BATCH_ROWS = 2 * BLOCK_ROWS


def open_file(path: Path, name: str, request: Request) -> Opened:
    with reading(name, "Parquet"), pq.ParquetFile(path) as file:
        schema, metadata = file.schema_arrow, file.metadata
        header = [clean_name(one) for one in schema.names]
        fields = {column: schema.field(at) for column, at in chosen_columns(header, request, Place(name)).items()}
        traits = {column: _traits(file, field) for column, field in fields.items()}
        sizes = [metadata.row_group(index).num_rows for index in range(metadata.num_row_groups)]
    stored = {column: field.name for column, field in fields.items()}
    parts = [partial(_read, path, name, stored, groups, first) for groups, first in _partitions(sizes)]
    return Opened(name, header, parts, traits, size=sum(sizes) * len(fields), is_shared=True)


def _traits(file: pq.ParquetFile, field: pa.Field) -> Traits:
    """Writers use a dictionary to save space too, so its order counts only where it is marked as ordered."""
    if not pa.types.is_dictionary(field.type):
        return Traits(levels=() if field.name in _pandas_categories(file) else None)
    first = next(file.iter_batches(1, columns=[field.name]), None) if field.type.ordered else None
    return Traits(levels=tuple(map(text_of, first.column(0).dictionary.to_pylist())) if first else ())


def _pandas_categories(file: pq.ParquetFile) -> set[str]:
    """A category of numbers comes back as plain numbers, and only pandas' own note says what it was."""
    note = json.loads((file.schema_arrow.metadata or {}).get(b"pandas", b"{}"))
    return {column["field_name"] for column in note.get("columns", ()) if column["pandas_type"] == "categorical"}


def _partitions(sizes: Sequence[int]) -> Iterator[tuple[list[int], int]]:
    """Row groups, and the number of their first row."""
    groups, first, rows = [], 1, 0
    for index, size in enumerate(sizes):
        groups.append(index)
        rows += size
        if rows >= PARTITION_ROWS:
            yield groups, first
            groups, first, rows = [], first + rows, 0
    if groups or first == 1:
        yield groups, first


def _read(path: Path, name: str, stored: Mapping[str, str], groups: list[int], first: int) -> Iterator[RawBlock]:
    if not groups:
        return
    with reading(name, "Parquet"), pq.ParquetFile(path, buffer_size=2**18, pre_buffer=False) as file:
        for batch in file.iter_batches(BATCH_ROWS, groups, list(stored.values()), use_threads=False):
            cells = {column: cells_of_arrow(batch.column(own)) for column, own in stored.items()}
            yield RawBlock(cells, range(first, first + len(batch)))
            first += len(batch)
