"""What became of one estimate or test."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from glmspec.runner.diff.change import Change, Rank, label, pair_of, shown
from glmspec.runner.diff.tolerance import Path, is_number
from glmspec.runner.results import Record

# A p-value that passes this changes what most readers conclude.
CUSTOMARY_LEVEL = 0.05
# A smaller move, in standard errors, is a detail.
NOTABLE_MOVE = 0.1


def estimate_path(path: Path) -> Path | None:
    """The coefficient, contrast or other estimate that a value belongs to."""
    match path:
        case ("coefficients" | "tests", _, str()) | ("corrected", "coefficients" | "tests", _, str()):
            return path[:-1]
        case ("tests", _, "pairs", _, str()) | ("predictions", _, int(), str()):
            return path[:-1]
        case ("odds_ratio" | "risk_ratio" | "risk_difference", str()):
            return path[:-1]
    return None


def estimate_changes(path: Path, old: Record, new: Record) -> Iterator[Change]:
    name = label(path)
    if old.get("status") != new.get("status"):
        yield Change(Rank.STRUCTURE, f"{name} was {old.get('status')} and is now {new.get('status')}")
        return
    key = "mean" if path[0] == "predictions" else "estimate"
    before, after = old.get(key), new.get(key)
    if before is None or after is None:
        yield from crossing(name, old.get("p_value"), new.get("p_value"))
        return
    values = f"{shown(old, key)} → {shown(new, key)}"
    none = 1 if path[0] in ("odds_ratio", "risk_ratio") else 0
    # These have no value that means "no effect", or a contrast's isn't stored.
    is_effect = path[0] != "predictions" and path[-1] != "(Intercept)" and path[-2:-1] != ("tests",)
    moved = abs(after - before) / old["std_error"] if old.get("std_error") else 0
    distance = f"{moved:{'.2g' if moved < 10 else ',.0f'}} standard errors"
    said = []
    if is_effect and (before - none) * (after - none) < 0:
        said.append((Rank.SIGN, "changed sign" if none == 0 else "changed direction"))
    if is_effect and {_covers(old, none), _covers(new, none)} == {True, False}:
        verb = "now covers" if _covers(new, none) else "no longer covers"
        said.append((Rank.CONCLUSION, f"has an interval that {verb} no effect"))
    if said:
        by = f", a move of {distance}" if moved >= NOTABLE_MOVE else ""
        yield Change(said[0][0], f"{name} {' and '.join(text for _, text in said)}: {values}{by}", moved)
    elif moved >= NOTABLE_MOVE:
        yield Change(Rank.MOVE, f"{name} moved by {distance}: {values}", moved)
    elif not old.get("std_error") and shown(old, key) != shown(new, key):
        yield Change(Rank.MOVE, f"{name} moved: {values}")
    if path[-2:-1] == ("tests",):
        yield from crossing(name, old.get("p_value"), new.get("p_value"))


def _covers(record: Record, value: float) -> bool | None:
    low, high = record.get("ci_low"), record.get("ci_high")
    return None if low is None or high is None else low <= value <= high


def crossing(name: str, old: Any, new: Any) -> Iterator[Change]:
    if is_number(old) and is_number(new) and (old < CUSTOMARY_LEVEL) != (new < CUSTOMARY_LEVEL):
        side = "fell below" if new < CUSTOMARY_LEVEL else "rose above"
        yield Change(Rank.CONCLUSION, f"the p-value of {name} {side} {CUSTOMARY_LEVEL}: {pair_of(old, new)}")
