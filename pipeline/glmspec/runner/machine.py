"""Where the stages run: on how many of this computer's cores, or on which cluster."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

from glmspec.errors import MachineError, Problem

# The workers read a larger source themselves.
MOST_SENT_BYTES = 2**26


@contextmanager
def computing_on(jobs: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    with ExitStack() as stack:

        def use(variable: ContextVar[Any], value: object) -> None:
            stack.callback(variable.reset, variable.set(value))

        if jobs is not None:
            from glmspec.rows import workers

            if not isinstance(jobs, int) or jobs < 1:
                raise MachineError(
                    Problem(f"`jobs` is {jobs!r}.", "Give a whole number from 1, or None for all cores.")
                )
            use(workers.jobs, jobs)
        if scheduler is not None:
            from glmspec.rows import disk, workers
            from glmspec.runner.scheduler import connected

            cluster = stack.enter_context(connected(scheduler))
            use(workers.elsewhere, cluster.spread)
            use(disk.partition_supply, cluster.blocks)
            use(disk.streaming_bytes, min(disk.streaming_bytes.get(), MOST_SENT_BYTES))
        yield
