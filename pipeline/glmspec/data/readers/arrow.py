"""Arrow's arrays as cells. They are read through their buffers, since Arrow's own conversions load pandas."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from glmspec.data.cells import Cells, cells_of_numbers, cells_of_objects, text_of
from glmspec.rows.table import Array

_PER_DAY = {"s": 86_400, "ms": 86_400e3, "us": 86_400e6, "ns": 86_400e9}


def _stored(array: pa.Array, blank: Any) -> Array:
    """The values of an array of numbers, with `blank` for each null."""
    kind = "f" if pa.types.is_floating(array.type) else "u" if pa.types.is_unsigned_integer(array.type) else "i"
    validity, data = array.buffers()
    stop = array.offset + len(array)
    values = np.frombuffer(data or b"", f"{kind}{array.type.byte_width}", stop)[array.offset :]
    if not array.null_count:
        return values
    present = np.unpackbits(np.frombuffer(validity, np.uint8), count=stop, bitorder="little")[array.offset :]
    return np.where(present, values, blank)


def floats_of(array: pa.Array) -> Array:
    return _stored(array, np.nan).astype(float, copy=False)


def cells_of_arrow(array: pa.Array) -> Cells:
    kind, types = array.type, pa.types
    if array.null_count == len(array):
        return Cells()
    if types.is_dictionary(kind):
        words = [text_of(word) for word in array.dictionary.to_pylist()]
        return Cells(None, _stored(array.indices.cast(pa.int32()), -1), words).take(slice(None))
    if types.is_boolean(kind):
        return Cells(None, _stored(array.cast(pa.int8()), -1), ("FALSE", "TRUE"))
    if types.is_floating(kind):
        return cells_of_numbers(_stored(array, np.nan))
    if types.is_integer(kind):
        cells = cells_of_numbers(_stored(array, 0))
        if cells.numbers is None:
            return cells_of_arrow(array.cast(pa.string()))
        return Cells(floats_of(array)) if array.null_count else cells
    if types.is_decimal(kind):
        # Through text, which rounds correctly where Arrow's direct cast may not.
        text = array.cast(pa.string())
        return cells_of_arrow(text if kind.scale == 0 and kind.precision > 15 else text.cast(pa.float64()))
    if types.is_date(kind):
        return Cells(floats_of(array.cast(pa.date32())), dates=True)
    if types.is_timestamp(kind):
        return Cells(floats_of(pc.local_timestamp(array) if kind.tz else array) / _PER_DAY[kind.unit], dates=True)
    if types.is_duration(kind):
        return Cells(floats_of(array) / _PER_DAY[kind.unit])
    if types.is_string(kind) or types.is_large_string(kind):
        return cells_of_arrow(array.dictionary_encode())
    return cells_of_objects(array.to_pylist())
