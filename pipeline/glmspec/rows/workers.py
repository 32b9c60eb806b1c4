"""Running independent pieces of work side by side. Answers always come back in the order asked."""

from __future__ import annotations

import contextvars
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from glmspec.progress import advance

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# Starting processes takes some hundredths of a second.
WORTH_PROCESSES_SECONDS = 0.2
CHUNK_SECONDS = 0.1
# Elsewhere fork is missing, or unsafe with the system's BLAS.
CAN_FORK = sys.platform == "linux"

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
jobs: contextvars.ContextVar[int] = contextvars.ContextVar("jobs", default=_CORES)

# Runs work on other machines and gives the answers in order.
Elsewhere = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]
elsewhere: contextvars.ContextVar[Elsewhere | None] = contextvars.ContextVar("elsewhere", default=None)


@cache
def _pool(size: int, process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(size)


def in_threads(work: Callable[[Item], Answer], items: Sequence[Item]) -> Iterator[Answer]:
    """For work that NumPy does outside the interpreter lock. Only a few answers wait in memory at a time."""
    size = jobs.get()
    if size == 1 or len(items) == 1:
        yield from map(work, items)
        return
    waiting: deque[Future[Answer]] = deque()
    for item in items:
        context = contextvars.copy_context()
        context.run(jobs.set, 1)
        waiting.append(_pool(size, os.getpid()).submit(context.run, work, item))
        if len(waiting) > 2 * size:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def spread(work: Callable[[Item], Answer], items: Sequence[Item], activity: str) -> list[Answer]:
    """For many whole analyses, such as groups or bootstrap samples.

    `work` may be a closure. It may run in another process, so its answers must pickle and its side effects are lost.
    """
    answers = dict(as_finished(work, items, activity))
    return [answers[index] for index in range(len(items))]


def as_finished(
    work: Callable[[Item], Answer], items: Sequence[Item], activity: str, known_slow: bool = False
) -> Iterator[tuple[int, Answer]]:
    """Like `spread`, with each answer and its position as soon as it exists. An error is that of the first item."""
    send = elsewhere.get()
    answers = enumerate(send(work, items)) if send else _on_this_machine(work, items, known_slow)
    for done, answer in enumerate(answers, start=1):
        advance(activity, done, len(items))
        yield answer


def _on_this_machine(
    work: Callable[[Item], Answer], items: Sequence[Item], known_slow: bool
) -> Iterator[tuple[int, Answer]]:
    """Works alone until the time that the items take shows that processes would pay."""
    seconds_each = WORTH_PROCESSES_SECONDS if known_slow else 0.0
    spent = 0.0
    for index, item in enumerate(items):
        left = len(items) - index
        if CAN_FORK and min(jobs.get(), left) > 1 and seconds_each * left > WORTH_PROCESSES_SECONDS:
            from glmspec.rows.processes import in_processes

            size = max(1, min(int(CHUNK_SECONDS / seconds_each), left // (4 * jobs.get())))
            chunks = [range(start, min(start + size, len(items))) for start in range(index, len(items), size)]
            yield from in_processes(lambda position: work(items[position]), chunks, jobs)
            return
        start = time.perf_counter()
        answer = work(item)
        seconds = time.perf_counter() - start
        # The first item also pays for imports, so it counts only if it is slow beyond doubt.
        if index > 0 or seconds > WORTH_PROCESSES_SECONDS:
            spent += seconds
            seconds_each = spent / (index + 1)
        yield index, answer
