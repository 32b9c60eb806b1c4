"""How much of the computer the stages use."""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from glmspec.rows import workers


@cache
def _blas() -> Any:
    import threadpoolctl

    # NumPy and SciPy each bring their own BLAS, and only those that are loaded can be limited.
    importlib.import_module("scipy.linalg")
    return threadpoolctl.ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """We divide the work ourselves, so that sums come in the same order on any number of cores."""
    with _blas().limit(limits=1):
        yield


@contextmanager
def using_cores(jobs: int | None) -> Iterator[None]:
    token = workers.jobs.set(jobs or workers.jobs.get())
    try:
        yield
    finally:
        workers.jobs.reset(token)
