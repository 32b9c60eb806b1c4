"""One change, and the words for its parts."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from glmspec.runner.diff.tolerance import Path
from glmspec.runner.results import Record


class Rank(IntEnum):
    STRUCTURE = 0
    SIGN = 1
    CONCLUSION = 2
    MOVE = 3
    SAMPLE = 4
    FINDING = 5
    DETAIL = 6


@dataclass(frozen=True)
class Change:
    rank: Rank
    text: str
    # Orders the changes of one rank.
    size: float = 0
    subject: str = ""

    @property
    def is_detail(self) -> bool:
        return self.rank == Rank.DETAIL


def label(path: Path) -> str:
    match path:
        case ("corrected", *rest):
            return f"{label(tuple(rest))} (allowing for overdispersion)"
        case ("coefficients", name):
            return str(name)
        case ("tests", name, "pairs", pair):
            return f"{pair} in the test {name}"
        case ("predictions", name, int(row)):
            return f"row {row + 1} of the prediction {name}"
        case ("tests" | "predictions" | "models" as kind, name, *_):
            return f"the {str(kind)[:-1]} {name}"
        case ("term_tests", name):
            return f"the term {name}"
    return " ".join(map(str, path)).replace("_", " ")


def shown(record: Record, key: str) -> str:
    """A ratio where the report shows one."""
    keys = ("ratio", "ratio_low", "ratio_high") if record.get("ratio") is not None else (key, "ci_low", "ci_high")
    value, low, high = (_value(record.get(name)) for name in keys)
    interval = f" ({low} to {high})" if record.get(keys[1]) is not None else ""
    return f"{'ratio ' if keys[0] == 'ratio' else ''}{value}{interval}"


def pair_of(old: Any, new: Any) -> str:
    """With as many digits as it takes to see the difference."""
    digits = next((digits for digits in range(3, 13) if _value(old, digits) != _value(new, digits)), 3)
    return f"{_value(old, digits)} → {_value(new, digits)}"


def _value(value: Any, digits: int = 3) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:.{digits}g}"
    if isinstance(value, list):
        return ", ".join(value) or "none" if all(isinstance(item, str) for item in value) else f"{len(value)} items"
    return "none" if value is None else "several values" if isinstance(value, dict) else str(value)
