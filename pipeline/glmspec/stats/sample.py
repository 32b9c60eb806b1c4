"""The rows that a model is fitted to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from glmspec.rows.blocks import BLOCK_ROWS, Blocks, MemoryBlocks
from glmspec.rows.table import Array, Frame, stack

# A thinned sample of this size gives a start that saves several passes over all rows.
THINNED_ROWS = BLOCK_ROWS


@dataclass(frozen=True)
class Rows:
    """One block. A binomial `y` is the share of events, and its `prior` weight includes the trials."""

    frame: Frame
    y: Array
    prior: Array
    frequency: Array
    offset: Array

    @classmethod
    def of(
        cls, frame: Frame, y: Array, prior: Array | float = 1, frequency: Array | float = 1, offset: Array | float = 0
    ) -> Rows:
        return cls(
            frame, y, *(np.broadcast_to(np.asarray(part, float), y.shape) for part in (prior, frequency, offset))
        )

    def __len__(self) -> int:
        return len(self.y)

    @property
    def weight(self) -> Array:
        return self.prior * self.frequency

    def take(self, chosen: Array | slice) -> Rows:
        parts = (self.y, self.prior, self.frequency, self.offset)
        return Rows(self.frame.take(chosen), *(part[chosen] for part in parts))

    def repeated(self, frequency: Array) -> Rows:
        """The rows with new frequencies, less those that no longer occur."""
        return replace(self, frequency=np.asarray(frequency, float)).take(np.flatnonzero(frequency))

    def random(self, *seeds: int) -> np.random.Generator:
        """Random numbers of this block's own, whichever thread or machine asks."""
        return np.random.default_rng([*seeds, int(self.frame.rows[0]) // BLOCK_ROWS if len(self) else 0])


def stack_rows(pieces: Sequence[Rows]) -> Rows:
    parts = zip(*((rows.y, rows.prior, rows.frequency, rows.offset) for rows in pieces), strict=True)
    return Rows(stack([rows.frame for rows in pieces]), *map(np.concatenate, parts))


@dataclass(frozen=True)
class Sample:
    blocks: Blocks[Rows]

    @classmethod
    def of(cls, rows: Rows) -> Sample:
        if len(rows) <= BLOCK_ROWS:
            return cls(MemoryBlocks([rows]))
        starts = range(0, len(rows), BLOCK_ROWS)
        return cls(MemoryBlocks([rows.take(slice(start, start + BLOCK_ROWS)) for start in starts]))

    @cached_property
    def _totals(self) -> tuple[int, Any, Any, Any]:
        return self.blocks.reduce(
            lambda rows: (len(rows), rows.frequency.sum(), rows.weight.sum(), rows.weight @ rows.y)
        )

    @property
    def stored_rows(self) -> int:
        return self._totals[0]

    @property
    def n(self) -> int:
        """The number of observations, with every row repeated by its frequency."""
        return round(self._totals[1])

    @property
    def total_weight(self) -> float:
        return float(self._totals[2])

    @property
    def mean_response(self) -> float:
        return float(self._totals[3] / self._totals[2])

    @cached_property
    def squares(self) -> float:
        return float(self.blocks.reduce(lambda rows: rows.weight @ rows.y**2))

    @cached_property
    def binary(self) -> bool:
        return not self.blocks.reduce(lambda rows: np.count_nonzero(rows.y * (1 - rows.y)))

    @property
    def large(self) -> bool:
        return self.stored_rows > 3 * THINNED_ROWS

    def changed(self, change: Callable[[Rows], Rows]) -> Sample:
        blocks = self.blocks.map(change)
        return Sample(blocks if self.large else blocks.keep())

    def where(self, wanted: Callable[[Rows], Array]) -> Sample:
        return self.changed(lambda rows: rows.take(np.flatnonzero(wanted(rows))))

    def at_most(self, size: int, seed: int = 0) -> Rows:
        """All rows, or a seeded draw of about `size` of them, in memory."""
        share = size / max(self.stored_rows, 1)

        def draw(rows: Rows) -> Rows:
            if share >= 1:
                return rows
            random = rows.random(seed)
            return rows.take(np.sort(random.choice(len(rows), int(share * len(rows) + random.random()), replace=False)))

        return stack_rows(list(self.blocks.each(draw)))

    @cached_property
    def thinned(self) -> Sample:
        return Sample.of(self.at_most(THINNED_ROWS)) if self.large else self

    def levels_present(self, column: str) -> Array:
        return self.blocks.reduce(lambda rows: np.unique(rows.frame[column]), np.union1d)

    def column(self, name: str) -> tuple[Array, Array]:
        """One column whole, with the frequencies."""
        pieces = list(self.blocks.each(lambda rows: (rows.frame[name], rows.frequency)))
        return np.concatenate([values for values, _ in pieces]), np.concatenate([counts for _, counts in pieces])
