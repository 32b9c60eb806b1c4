"""What every kind of stage takes and gives.

The module of each kind has `validate(task) -> None`, which checks the entry against its data and fits nothing, and
`run(task) -> Output`.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glmspec.rows.table import Table
    from glmspec.spec import Spec


@dataclass(frozen=True)
class Task:
    spec: Spec
    name: str
    tables: Mapping[str, Table]

    @property
    def seed(self) -> int:
        """Depends on the entry's name, so adding an entry changes no other's random numbers."""
        return int.from_bytes(hashlib.sha256(f"{self.spec.seed}/{self.name}".encode()).digest()[:8])


@dataclass(frozen=True)
class Output:
    # Plain JSON values, except that NaN and infinity may stand for null. A `details` record is for the report only.
    result: dict[str, Any]
    # Path inside the output folder → a function that writes that file.
    files: Mapping[str, Callable[[Path], None]] = field(default_factory=dict)
