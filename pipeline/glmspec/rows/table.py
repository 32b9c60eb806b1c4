"""A typed table: described columns, and their values in row blocks."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glmspec.columns import Column
from glmspec.errors import Place
from glmspec.rows.blocks import BLOCK_ROWS, Blocks, MemoryBlocks

Array = NDArray[Any]


@dataclass(frozen=True)
class Frame:
    """One block. Numbers and dates (days since 1970) are float64 with NaN for missing, and never infinite.

    Categories are integer codes into the column's levels, with -1 for missing. The arrays may be views of the
    user's own data, so nothing writes to them.
    """

    values: Mapping[str, Array]
    # Each row's rising, unique number in its source, which `Table.locate` turns into a line.
    rows: Array

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Array:
        return self.values[name]

    def take(self, chosen: Array | slice) -> Frame:
        return Frame({name: column[chosen] for name, column in self.values.items()}, self.rows[chosen])

    def with_values(self, added: Mapping[str, Array]) -> Frame:
        return Frame({**self.values, **added}, self.rows)

    def in_blocks(self) -> Blocks[Frame]:
        starts = range(0, max(len(self), 1), BLOCK_ROWS)
        return MemoryBlocks([self.take(slice(start, start + BLOCK_ROWS)) for start in starts])


def stack(frames: Sequence[Frame]) -> Frame:
    values = {name: np.concatenate([frame[name] for frame in frames]) for name in frames[0].values}
    return Frame(values, np.concatenate([frame.rows for frame in frames]))


def is_missing(values: Array) -> Array:
    return np.isnan(values) if values.dtype.kind == "f" else values < 0


@np.errstate(all="ignore")
def significant(values: Array) -> Array:
    """Rounded to 12 significant digits."""
    scale = 10.0 ** np.clip(11 - np.floor(np.log10(np.abs(values))), -300, 300)
    return np.where(scale < 1, np.rint(values * scale) * np.rint(1 / scale), np.rint(values * scale) / scale) + 0.0


@dataclass(frozen=True)
class Table:
    # Only the columns that the spec uses.
    columns: Mapping[str, Column]
    blocks: Blocks[Frame]
    # Every column that the spec could have named, for "did you mean".
    available: tuple[str, ...]
    locate: Callable[[Sequence[int]], list[Place]]
