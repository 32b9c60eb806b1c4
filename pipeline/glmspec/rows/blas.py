"""We divide work among cores ourselves, so that sums come in the same order on any number of them."""

from __future__ import annotations

import importlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_lock = threading.Lock()
# The limit holds for the whole process, so it is lifted only when the last thread that needs it is done.
_limits: list[Any] = []


@cache
def _libraries() -> Any:
    import threadpoolctl

    # NumPy and SciPy each bring their own BLAS, and only those that are loaded can be limited.
    importlib.import_module("scipy.linalg")
    return threadpoolctl.ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    with _lock:
        _limits.append(_libraries().limit(limits=1))
    try:
        yield
    finally:
        with _lock:
            _limits.pop().restore_original_limits()
