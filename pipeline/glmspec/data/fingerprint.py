"""A hash of each column's content, so that a stage reruns only when its own columns change."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from functools import partial

import numpy as np

from glmspec.data.draft import Draft, twin
from glmspec.data.lines import Lines
from glmspec.data.load import LoadedSource
from glmspec.rows.table import Frame


def fingerprints(loaded: LoadedSource) -> dict[str, str]:
    """Covers values, kinds, levels and where the rows stand in their files, but no label or unit."""
    table, columns = loaded.table, Draft.of(loaded.table).columns
    hashes = [hashlib.sha256(json.dumps([one.kind, one.levels, one.declared]).encode()) for one in columns.values()]
    hashes.append(rows := hashlib.sha256())
    for digests in table.blocks.each(partial(_digests, list(columns))):
        for running, digest in zip(hashes, digests, strict=True):
            running.update(digest)
    if isinstance(table.locate, Lines):
        rows.update(json.dumps(list(table.locate.files)).encode() + table.locate.runs.tobytes())
    found = {name: running.digest() for name, running in zip(columns, hashes, strict=False)}
    return {
        name: hashlib.sha256(found[name] + found.get(twin(name), b"") + rows.digest()).hexdigest()
        for name in table.columns
    }


def _digests(names: Sequence[str], frame: Frame) -> list[bytes]:
    arrays = [*(frame[name] for name in names), frame.rows]
    return [hashlib.sha256(np.ascontiguousarray(array).data).digest() for array in arrays]
