"""Work on a Dask cluster: row blocks that stay on the workers, and whole analyses as tasks."""

from __future__ import annotations

import contextvars
import functools
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from distributed import Client, Future, KilledWorker

from glmspec.errors import MachineError, Problem
from glmspec.rows import packing
from glmspec.rows.blas import one_blas_thread
from glmspec.rows.blocks import Blocks, add
from glmspec.rows.workers import jobs

Block = TypeVar("Block")
Answer = TypeVar("Answer")

# How long to wait for new workers once the last one is gone.
PATIENCE_SECONDS = 60
TASKS_PER_THREAD = 4


class Cluster:
    """`admit` runs on the worker before every task, since workers may join at any time."""

    def __init__(self, client: Client, admit: Callable[[], None]) -> None:
        self._client = client
        self._admit = admit
        self._tasks_at_once = TASKS_PER_THREAD * max(1, sum(client.nthreads().values()))

    def blocks(self, loaders: Sequence[Callable[[], list[Block]]]) -> Blocks[Block]:
        """Each loader reads one partition. Dask keeps it, and reads it again if its worker dies."""
        return ClusterBlocks(self, [self.submit(self.packed(loader)) for loader in loaders])

    def spread(self, work: Callable[[Any], Answer], items: Sequence[Any]) -> Iterator[Answer]:
        size = max(1, len(items) // self._tasks_at_once)
        chunks = [items[start : start + size] for start in range(0, len(items), size)]
        # Sent once, since the work may hold the data.
        shared = self._client.submit(bytes, self.packed(functools.partial(_for_chunk, work)), pure=False)
        for chunk, answers in zip(chunks, self.answers(shared, map(packing.packed, chunks)), strict=True):
            # Work on blocks that are spread over the cluster is driven from here, pass by pass.
            yield from map(work, chunk) if answers is None else answers

    def packed(self, function: Callable[..., Any]) -> bytes:
        return packing.packed((self._admit, packing.packed(function)))

    def submit(self, packed: bytes | Future, *arguments: Any) -> Future:
        return self._client.submit(_call, packed, *arguments, pure=False)

    def answers(self, packed: bytes | Future, arguments: Iterable[Any]) -> Iterator[Any]:
        """In order, with enough tasks under way to keep the workers busy."""
        waiting: deque[Future] = deque()
        for argument in arguments:
            waiting.append(self.submit(packed, argument))
            if len(waiting) > self._tasks_at_once:
                yield self._result(waiting.popleft())
        while waiting:
            yield self._result(waiting.popleft())

    def _result(self, future: Future) -> Any:
        staffed = time.monotonic()
        while time.monotonic() - staffed < PATIENCE_SECONDS:
            try:
                return future.result(timeout=1)
            except TimeoutError:
                staffed = time.monotonic() if self._client.nthreads() else staffed
            except KilledWorker:
                raise _failure("Several Dask workers died on the same task.", "They may need more memory.") from None
            except CancelledError:
                raise _failure("The Dask scheduler is gone.", "Check that it runs, and try again.") from None
        raise _failure("The Dask cluster has no workers left.", "Start some with `dask worker`, and try again.")


def _failure(cause: str, fix: str) -> MachineError:
    return MachineError(Problem(cause, fix))


def _call(packed: bytes, *arguments: Any) -> Any:
    """Runs on a worker, whose threads Dask already keeps busy."""
    admit, function = pickle.loads(packed)
    admit()
    context = contextvars.copy_context()
    context.run(jobs.set, 1)
    with one_blas_thread():
        return context.run(pickle.loads(function), *arguments)


def _for_chunk(work: Callable[[Any], Answer], chunk: bytes) -> list[Answer] | None:
    try:
        return [work(item) for item in pickle.loads(chunk)]
    except packing.BlocksLeftBehind:
        return None


class ClusterBlocks(Blocks[Block]):
    def __init__(
        self, cluster: Cluster, partitions: Sequence[Future], changes: tuple[Callable[[Any], Any], ...] = ()
    ) -> None:
        self._cluster = cluster
        self._partitions = partitions
        self._changes = changes

    def map(self, change: Callable[[Block], Answer]) -> Blocks[Answer]:
        return ClusterBlocks(self._cluster, self._partitions, (*self._changes, change))

    def keep(self) -> Blocks[Block]:
        if not self._changes:
            return self
        packed = self._packed(list)
        return ClusterBlocks(self._cluster, [self._cluster.submit(packed, part) for part in self._partitions])

    def each(self, work: Callable[[Block], Answer]) -> Iterator[Answer]:
        for answers in self._cluster.answers(self._packed(list, work), self._partitions):
            yield from answers

    def reduce(self, work: Callable[[Block], Answer], combine: Callable[[Answer, Answer], Answer] = add) -> Answer:
        """Only one answer for each partition travels."""
        packed = self._packed(functools.partial(functools.reduce, combine), work)
        return functools.reduce(combine, self._cluster.answers(packed, self._partitions))

    def _packed(self, gather: Callable[[Iterable[Any]], Any], *work: Callable[[Any], Any]) -> bytes:
        return self._cluster.packed(functools.partial(_through, (*self._changes, *work), gather))


def _through(
    steps: Sequence[Callable[[Any], Any]], gather: Callable[[Iterable[Any]], Any], blocks: Iterable[Any]
) -> Any:
    for step in steps:
        blocks = map(step, blocks)
    return gather(blocks)
