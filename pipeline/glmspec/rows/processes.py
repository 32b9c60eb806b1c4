"""Work in forked processes, which inherit closures and share the data's memory."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextvars import ContextVar
from typing import Any, TypeVar

from glmspec.errors import MachineError, Problem
from glmspec.progress import listening

Answer = TypeVar("Answer")

# Set only inside a worker process.
_work: Callable[[int], Any]


def in_processes(
    work: Callable[[int], Answer], chunks: Sequence[range], jobs: ContextVar[int]
) -> Iterator[tuple[int, Answer]]:
    """Each position with its answer, as the chunks finish. The processes divide `jobs` among them."""
    if multiprocessing.current_process().daemon:
        # Such a process may have no children.
        yield from ((position, work(position)) for chunk in chunks for position in chunk)
        return
    count = min(jobs.get(), len(chunks))
    lifeline = os.pipe()
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (work, lifeline, jobs, count))
    try:
        with warnings.catch_warnings():
            # Our own threads are idle here, and the children start new ones.
            warnings.filterwarnings("ignore", ".*fork", DeprecationWarning)
            futures = {pool.submit(_run, chunk): chunk for chunk in chunks}
        for future in as_completed(futures):
            if future.exception():
                # Which error the user sees must not depend on timing.
                for earlier in futures:
                    earlier.result()
            yield from zip(futures[future], future.result(), strict=True)
        pool.shutdown()
    except BrokenProcessPool:
        cause = "One of glmspec's processes was stopped, probably for lack of memory."
        raise MachineError(Problem(cause, "Use fewer at a time, for example with --jobs 1.")) from None
    finally:
        for end in lifeline:
            os.close(end)
        pool.shutdown()


def _start(work: Callable[[int], Any], lifeline: tuple[int, int], jobs: ContextVar[int], count: int) -> None:
    global _work
    _work = work
    jobs.set(jobs.get() // count)
    # A collection would touch, and so copy, all that was inherited.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.close(lifeline[1])
    threading.Thread(target=_end_with_parent, args=(lifeline[0],), daemon=True).start()


def _end_with_parent(lifeline: int) -> None:
    """The read returns when the parent closes its end, or dies in any way."""
    os.read(lifeline, 1)
    os._exit(1)


def _run(chunk: range) -> list[Any]:
    with listening(None):
        return [_work(position) for position in chunk]
