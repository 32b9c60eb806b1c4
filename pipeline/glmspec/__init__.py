"""Generalised linear models from a short YAML file to a finished report."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glmspec.api import Results, run, validate
    from glmspec.errors import GlmspecError

__all__ = ["GlmspecError", "Results", "run", "validate"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a command with nothing to do starts fast.
    if name not in __all__:
        raise AttributeError(f"module 'glmspec' has no attribute {name!r}")
    return getattr(importlib.import_module("glmspec.errors" if name == "GlmspecError" else "glmspec.api"), name)
