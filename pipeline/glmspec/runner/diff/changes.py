"""Differences in a statistician's words, the weightiest first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from glmspec.runner.diff.change import Change, Rank, label, pair_of, shown
from glmspec.runner.diff.estimates import crossing, estimate_changes, estimate_path
from glmspec.runner.diff.tolerance import ABSENT, Difference, Path, differences, is_number
from glmspec.runner.results import SECTIONS, Record

_NOUNS = {"data": "Data", "models": "Model", "comparisons": "Comparison", "tables": "Table", "summaries": "Summary"}
_NAMED_VALUES = {
    "n": "n",
    "rows": "the number of rows",
    "rows_read": "the number of rows read",
    "family": "the family",
    "link": "the link",
    "best": "the best model",
}


def changes_between(old: Record, new: Record) -> list[Change]:
    """Empty if, and only if, the results agree within the tolerance."""
    changes: list[Change] = []
    for section in SECTIONS:
        before, after = old.get(section, {}), new.get(section, {})
        for name in after | before:
            changes += _entry(f"{_NOUNS[section]} {name}", before.get(name), after.get(name))
    return sorted(changes, key=lambda change: (change.rank, -change.size))


def _entry(subject: str, old: Record | None, new: Record | None) -> Iterator[Change]:
    if old is None or new is None:
        yield Change(Rank.STRUCTURE, "is new" if old is None else "is gone", subject=subject)
        return
    before, after = old.get("groups", {}), new.get("groups", {})
    for level in after | before:
        yield from _entry(f"{subject}, group {level}", before.get(level), after.get(level))
    old, new = ({key: value for key, value in entry.items() if key != "groups"} for entry in (old, new))
    told: set[Path] = set()
    for difference in differences(old, new):
        # The values of one coefficient make one change.
        record = estimate_path(difference.path)
        if record is None:
            found = list(_worded(difference, old, new))
        elif record not in told:
            told.add(record)
            found = list(estimate_changes(record, _at(old, record), _at(new, record)))
        else:
            found = []
        yield from (replace(change, subject=subject) for change in found or [_detail(difference)])


def _at(record: Any, path: Path) -> Any:
    for key in path:
        record = record[key]
    return record


def _worded(difference: Difference, earlier: Record, entry: Record) -> Iterator[Change]:
    old, new = difference.old, difference.new
    match difference.path:
        case ("terms",) | ("selection", "terms") if isinstance(old, list) and isinstance(new, list):
            yield from (Change(Rank.STRUCTURE, f"the term {term} entered") for term in new if term not in old)
            yield from (Change(Rank.STRUCTURE, f"the term {term} left") for term in old if term not in new)
        case ("findings",) if isinstance(old, list) and isinstance(new, list):
            messages = {finding["code"]: finding.get("message", "") for finding in entry["findings"]}
            for code in (code for code in messages if code not in old):
                yield Change(Rank.FINDING, f"the finding {code} appeared: {messages[code]}")
            yield from (Change(Rank.FINDING, f"the finding {code} is gone") for code in old if code not in new)
        case (str(key),) if key in _NAMED_VALUES:
            rank = Rank.SAMPLE if is_number(new) else Rank.STRUCTURE
            yield Change(rank, f"{_NAMED_VALUES[key]} changed: {pair_of(old, new)}")
        case ("tests" | "predictions" | "models", _) if ABSENT in (old, new):
            yield Change(Rank.STRUCTURE, f"{label(difference.path)} is {'new' if old is ABSENT else 'gone'}")
        # That a term which left takes its coefficients along goes without saying.
        case ("coefficients", name) if old is ABSENT or (new is ABSENT and earlier.get("terms") == entry.get("terms")):
            now = "is gone" if new is ABSENT else f"is new: {shown(new, 'estimate')}"
            yield Change(Rank.MOVE, f"the coefficient {name} {now}")
        case (*where, "p_value") if where[:1] not in (["full"], ["selection"]):
            yield from crossing(label(tuple(where)), old, new)
        case ("fisher_p_value",):
            yield from crossing("Fisher's test", old, new)


def _detail(difference: Difference) -> Change:
    name = ".".join(map(str, difference.path))
    if ABSENT in (difference.old, difference.new):
        return Change(Rank.DETAIL, f"{name} is {'new' if difference.old is ABSENT else 'gone'}")
    return Change(Rank.DETAIL, f"{name}: {pair_of(difference.old, difference.new)}", -len(difference.path))
