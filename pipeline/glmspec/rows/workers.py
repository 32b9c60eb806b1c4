"""Running independent pieces of work side by side. Answers always come back in the order asked."""

from __future__ import annotations

import contextvars
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

jobs: contextvars.ContextVar[int] = contextvars.ContextVar("jobs", default=os.cpu_count() or 1)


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
    """For many whole analyses, such as groups or bootstrap samples. `work` may be a closure."""
    return [work(item) for item in items]
