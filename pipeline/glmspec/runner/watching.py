"""Noticing that a spec, or a file that it names, was saved."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from glmspec.errors import GlmspecError
from glmspec.runner.inputs import Inputs, Named, named_in, signature
from glmspec.spec import load_spec

POLL_SECONDS = 0.15


def saves(spec: Path) -> Iterator[None]:
    """Yields at once, and then after every change, also one made while the caller was busy."""
    named = Named(data=[], look=[])
    while True:
        of_spec = signature(spec)
        # While the spec has a mistake, the files of the last good one are watched.
        with contextlib.suppress(GlmspecError):
            named = named_in(load_spec(spec).spec)
        seen = _state(spec, named) | {spec: of_spec}
        yield
        while (now := _state(spec, named)) == seen:
            time.sleep(POLL_SECONDS)
        # A program may take a while to write a file.
        while now != seen:
            time.sleep(POLL_SECONDS)
            seen, now = now, _state(spec, named)


def _state(spec: Path, named: Named) -> dict[Path, object]:
    return {path: signature(path) for path in (spec, *Inputs(spec.absolute().parent).files(named))}
