"""From what the stages return to `results.json`."""

from __future__ import annotations

import json
import math
from collections.abc import Collection, Iterator
from typing import Any

FORMAT = 1
FILE_NAME = "results.json"
SECTIONS = ("data", "models", "comparisons", "tables", "summaries")

Record = dict[str, Any]
_EXACT = frozenset((str, int, bool, type(None)))


def finished(result: Record) -> Record:
    """A stage's result as strict JSON values, with each finding in words."""
    result = _rounded(result)
    for finding in findings_in(result):
        from glmspec.report import finding_message

        finding["message"] = finding_message(finding)
    return result


def _rounded(value: Any) -> Any:
    if isinstance(value, float):
        # Adding zero turns -0.0 into 0.0.
        return float(f"{value:.12g}") + 0.0 if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: item if type(item) in _EXACT else _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [item if type(item) in _EXACT else _rounded(item) for item in value]
    if getattr(value, "ndim", 0) == 1 and value.dtype == float and math.isfinite(value.sum()):
        from glmspec.rows.table import significant

        return significant(value).tolist()
    return _rounded(value.tolist()) if hasattr(value, "tolist") else value


def findings_in(entry: Record) -> Iterator[Record]:
    yield from entry.get("findings", ())
    for part in (entry.get("full"), *_named(entry, "groups").values()):
        if part:
            yield from findings_in(part)


def failures(results: Record, codes: Collection[str]) -> list[str]:
    """A line for each finding that the spec's `fail_on` lists."""
    lines = (
        f"{name}: {finding['code']}: {finding['message']}"
        for section in SECTIONS
        for name, entry in results[section].items()
        for finding in findings_in(entry)
        if finding["code"] in codes
    )
    return list(dict.fromkeys(lines))


def public(results: Record) -> Record:
    """The results without the `details` that only the report reads."""
    return {"format": FORMAT} | {
        section: {name: _without_details(entry) for name, entry in results[section].items()} for section in SECTIONS
    }


def _without_details(record: Record) -> Record:
    # Goes only where records are known to be, since a user's column or level may be called "details".
    kept = {key: value for key, value in record.items() if key != "details"}
    for key in ("full", "selection", "corrected"):
        if isinstance(kept.get(key), dict):
            kept[key] = _without_details(kept[key])
    for key in ("groups", "tests", "models"):
        if named := _named(kept, key):
            kept[key] = {name: _without_details(item) for name, item in named.items()}
    if "findings" in kept:
        kept["findings"] = [_without_details(finding) for finding in kept["findings"]]
    return kept


def _named(record: Record, key: str) -> dict[str, Record]:
    value = record.get(key)
    return {name: item for name, item in value.items() if isinstance(item, dict)} if isinstance(value, dict) else {}


def to_json(results: Record) -> bytes:
    return (json.dumps(public(results), indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode()
