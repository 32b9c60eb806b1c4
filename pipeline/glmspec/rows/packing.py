"""Turning work into bytes for another machine."""

from __future__ import annotations

import inspect
import io
from collections.abc import Callable
from typing import Any, NoReturn

import cloudpickle
import numpy as np

from glmspec.rows.blocks import Blocks

_ERRSTATE_WRAPPER = np.errstate()(lambda: None).__code__


class BlocksLeftBehind(Exception):
    """The work needs blocks that only the machine that sent it can use."""


class _LeftBehind(Blocks[Any]):
    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise BlocksLeftBehind

    map = keep = each = _refuse


class _Packer(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # A closure often holds a whole table for the sake of its column names.
        if isinstance(value, Blocks) and not value.in_memory:
            return _LeftBehind, ()
        # What the decorator np.errstate returns can't be pickled, so the other side decorates anew.
        if inspect.isfunction(value) and value.__code__ is _ERRSTATE_WRAPPER and "<locals>" in value.__qualname__:
            decorator = inspect.getclosurevars(value).nonlocals["self"]
            return _with_errstate, (decorator(np.geterr)(), value.__wrapped__)  # type: ignore[attr-defined]
        return super().reducer_override(value)


def _with_errstate(state: dict[str, Any], function: Callable[..., Any]) -> Callable[..., Any]:
    return np.errstate(**state)(function)


def packed(value: Any) -> bytes:
    file = io.BytesIO()
    _Packer(file).dump(value)
    return file.getvalue()
