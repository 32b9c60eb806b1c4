"""A pandas DataFrame given in Python. Its numbers and category codes are used where they lie."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from glmspec.data.cells import Cells, Opened, RawBlock, Request, Traits, cells_of_numbers, cells_of_objects, text_of
from glmspec.data.readers.header import chosen_columns
from glmspec.data.spelling import clean_name
from glmspec.errors import DataError, Place, Problem
from glmspec.rows.workers import in_threads

# Fewer rows aren't worth handing to other threads.
THREADED_ROWS = 50_000


def open_frame(frame: Any, name: str, request: Request) -> Opened:
    if not isinstance(frame, pd.DataFrame):
        cause = f'The data given for "{name}" are a {type(frame).__name__}, not a pandas DataFrame.'
        raise DataError(Problem(cause, "Convert them first, with pandas.DataFrame(...) or .to_pandas()."))
    # A named index, as groupby leaves behind, counts as columns.
    indexed = [level for level in frame.index.names if level is not None and level not in frame.columns]
    header = [clean_name(text_of(label)) for label in (*frame.columns, *indexed)]
    width = frame.shape[1]
    columns = {
        column: frame.iloc[:, at] if at < width else pd.Series(frame.index.get_level_values(indexed[at - width]))
        for column, at in chosen_columns(header, request, Place(name)).items()
    }
    traits = {key: _traits(one.dtype) for key, one in columns.items() if isinstance(one.dtype, pd.CategoricalDtype)}
    return Opened(name, header, [partial(_read, columns, len(frame))], traits)


def _traits(dtype: pd.CategoricalDtype) -> Traits:
    """pandas sorts categories by itself, so only another order is the user's."""
    is_chosen = dtype.ordered or not dtype.categories.is_monotonic_increasing
    return Traits(levels=tuple(map(text_of, dtype.categories.tolist())) if is_chosen else ())


def _read(columns: Mapping[str, pd.Series], rows: int) -> Iterator[RawBlock]:
    every = list(columns.values())
    cells = in_threads(_cells, every) if rows > THREADED_ROWS else map(_cells, every)
    yield RawBlock(dict(zip(columns, cells, strict=True)), range(1, rows + 1))


def _cells(series: pd.Series) -> Cells:
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return Cells(None, series.array.codes, [text_of(word) for word in dtype.categories.tolist()])
    if isinstance(dtype, np.dtype) and dtype.kind in "fiub":
        return cells_of_numbers(series.to_numpy())
    if (
        dtype == np.dtype(object)
        or isinstance(dtype, pd.SparseDtype | pd.PeriodDtype | pd.IntervalDtype)
        or dtype.kind == "c"
    ):
        return cells_of_objects(series.astype(object).where(series.notna(), None).tolist())
    import pyarrow as pa

    from glmspec.data.readers.arrow import cells_of_arrow

    array = pa.array(series)
    return cells_of_arrow(array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array)
