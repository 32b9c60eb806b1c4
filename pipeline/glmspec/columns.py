"""What is known of a column apart from its values."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Column:
    name: str
    kind: Literal["number", "category", "date"] = "number"
    # In order, the reference first. Every level has rows.
    levels: tuple[str, ...] = ()
    # Whether the spec or the file gave the kind, so that it is no guess from the values.
    declared: bool = False
    label: str | None = None
    unit: str | None = None
    per: float | None = None
