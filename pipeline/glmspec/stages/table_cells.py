"""What is estimated for each cell of a table, as records or, for a huge table, as a file."""

from __future__ import annotations

import itertools
from pathlib import Path
from typing import Any

import numpy as np

from glmspec.rows.blocks import BLOCK_ROWS
from glmspec.rows.table import Array
from glmspec.stages.table_input import Crosstab
from glmspec.stats.tables.association import garwood, wilson
from glmspec.stats.tables.counting import margin

MOST_CELLS_LISTED = 200_000


def cell_records(table: Crosstab, expected: Array, sampling: str, level: float) -> list[dict[str, Any]]:
    values = _estimates(table.counts, expected, sampling, level)
    rows = zip(*(column.tolist() for column in values.values()), strict=True)
    return [
        {"levels": dict(zip(table.levels, levels, strict=True)), **dict(zip(values, row, strict=True))}
        for levels, row in zip(itertools.product(*table.levels.values()), rows, strict=True)
    ]


def write_cells(table: Crosstab, expected: Array, sampling: str, level: float, path: Path) -> None:
    import pyarrow as pa
    from pyarrow import csv

    values = _estimates(table.counts, expected, sampling, level)
    labels = [pa.array([_as_text(level) for level in levels]) for levels in table.levels.values()]
    header = [*map(_as_text, table.levels), *values]
    with path.open("wb") as file:
        for start in range(0, expected.size, BLOCK_ROWS):
            cells = np.arange(start, min(start + BLOCK_ROWS, expected.size))
            named = [label.take(at) for label, at in zip(labels, np.unravel_index(cells, expected.shape), strict=True)]
            block = pa.table([*named, *(column[cells] for column in values.values())], names=header)
            csv.write_csv(block, file, csv.WriteOptions(include_header=not start))


def _as_text(text: str) -> str:
    """Keeps a spreadsheet from running it as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def _estimates(counts: Array, expected: Array, sampling: str, level: float) -> dict[str, Array]:
    n = counts.sum()
    residual = (counts - expected) / np.sqrt(expected)
    leverage = expected * sum(1 / margin(counts, (axis,), keepdims=True) - 1 / n for axis in range(counts.ndim))
    free = 1 - leverage - expected / n
    values = {
        "observed": counts.astype(np.int64),
        "probability": counts / n,
        "expected": expected,
        "residual": residual,
        "adjusted_residual": residual / np.sqrt(np.where(free > 1e-13, free, np.nan)),
    }
    if sampling == "poisson":
        values["rate"] = counts
    values["ci_low"], values["ci_high"] = garwood(counts, level) if sampling == "poisson" else wilson(counts, n, level)
    return {name: column.ravel() for name, column in values.items()}
