"""A supply of row blocks. All work on rows maps over one and combines the answers in order."""

from __future__ import annotations

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from glmspec.rows.workers import in_threads

# Small enough for a block to stay in the processor's cache, large enough to hide Python's overhead.
BLOCK_ROWS = 32_768

Block = TypeVar("Block")
Answer = TypeVar("Answer")


def add(left: Any, right: Any) -> Any:
    """The sum of two answers; tuples and lists add item by item."""
    if isinstance(left, tuple | list):
        return tuple(add(a, b) for a, b in zip(left, right, strict=True))
    return left + right


class Blocks(ABC, Generic[Block]):
    """At least one block, possibly empty. Functions may run on other machines, so they must not hold the supply."""

    # Whether all blocks fit in this process's memory at once.
    in_memory = False

    @abstractmethod
    def map(self, change: Callable[[Block], Answer]) -> Blocks[Answer]:
        """A supply whose blocks are changed anew on every pass."""

    @abstractmethod
    def keep(self) -> Blocks[Block]:
        """The same supply with its pending changes done once and stored."""

    @abstractmethod
    def each(self, work: Callable[[Block], Answer]) -> Iterator[Answer]:
        """One pass: the answer for each block, in order."""

    def reduce(self, work: Callable[[Block], Answer], combine: Callable[[Answer, Answer], Answer] = add) -> Answer:
        return functools.reduce(combine, self.each(work))


class MemoryBlocks(Blocks[Block]):
    in_memory = True

    def __init__(self, stored: Sequence[Any], change: Callable[[Any], Block] | None = None) -> None:
        self._stored = stored
        self._change = change

    def map(self, change: Callable[[Block], Answer]) -> Blocks[Answer]:
        return MemoryBlocks(self._stored, self._after_change(change))

    def keep(self) -> Blocks[Block]:
        return MemoryBlocks(list(in_threads(self._change, self._stored))) if self._change else self

    def each(self, work: Callable[[Block], Answer]) -> Iterator[Answer]:
        return in_threads(self._after_change(work), self._stored)

    def _after_change(self, work: Callable[[Block], Answer]) -> Callable[[Any], Answer]:
        change = self._change
        return (lambda block: work(change(block))) if change else work
