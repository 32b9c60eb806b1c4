"""Turns what pydantic found into our own words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from glmspec.errors import SpecPath
from glmspec.names import suggestion
from glmspec.spec.analysis import ContingencyTable, Report, Spec, Summary
from glmspec.spec.model import Model, Prediction, Test
from glmspec.spec.record import Record, Stray
from glmspec.spec.scalars import Refusal, is_blank, shown
from glmspec.spec.selection import Selection
from glmspec.spec.source import ColumnSpec, Source

# Suggestions take time, and nobody reads more than this in one go.
MOST_MISTAKES = 50
HOMES: dict[type[Record], str] = {
    Spec: "at the top level, without indentation",
    Model: "in a model: under `models`, indented below the model's name",
    Selection: "indented under a model's `selection`",
    Source: "in a source: under `data`, indented below the source's name",
    ColumnSpec: "under a source's `columns`, indented below the column's name",
    Report: "indented under `report`",
    Test: "under a model's `tests`, indented below the test's name",
    Prediction: "under a model's `predict`, indented below the prediction's name",
    ContingencyTable: "under `tables`, indented below the table's name",
    Summary: "under `summaries`, indented below the summary's name",
}


@dataclass(frozen=True)
class Mistake:
    at: SpecPath
    cause: str
    fix: str
    of_key: bool = False


def mistakes_of(details: Sequence[Any]) -> list[Mistake]:
    unknown = [_unknown_key(each["loc"], each["input"]) for each in details if each["type"] == "extra_forbidden"]
    # A misspelt key is one mistake, not also a missing one.
    explained = {(mistake.at[:-1], mistake.fix) for mistake in unknown}
    others = []
    for each in details:
        at = each["loc"]
        if each["type"] == "missing" and (at[:-1], f'Did you mean "{at[-1]}"?') not in explained:
            others.append(_missing_key(at, each["input"].owner))
        elif each["type"] not in ("missing", "extra_forbidden", "default_factory_not_called"):
            others.append(_refused(at, each.get("ctx", {}).get("error")))
    return unknown + others


def _refused(at: SpecPath, refusal: Any) -> Mistake:
    if isinstance(refusal, Refusal):
        return Mistake(at, refusal.cause, refusal.fix)
    return Mistake(at, "This value can't be read.", "Type it again, as plain text.")


def _missing_key(at: SpecPath, owner: type[Record]) -> Mistake:
    key = str(at[-1])
    cause = f"`{key}` is missing from {owner.noun}."
    return Mistake(at[:-1], cause, f"Add `{key}:`. {owner.model_fields[key].description}", of_key=True)


def _unknown_key(at: SpecPath, stray: Stray) -> Mistake:
    key, owner = str(at[-1]), stray.owner
    homes = [where for record, where in HOMES.items() if key in record.model_fields]
    fix = suggestion(key, owner.model_fields)
    is_misspelt = fix.startswith("Did")
    if key.casefold() in owner.advice:
        fix = owner.advice[key.casefold()]
    elif ":" in key and is_blank(stray.value):
        fix = "Put a space after the colon."
    elif is_blank(stray.value) and not homes and not is_misspelt:
        fix = f"Inside {{ }}, text with a comma needs quotes around it. {fix}"
    elif isinstance(stray.value, dict) and {"response", "family"} <= stray.value.keys() and not is_misspelt:
        fix = "If it is a model's name, it belongs under `models`, indented by two spaces."
    elif homes and not {key + "s", key.removesuffix("s")} & owner.model_fields.keys():
        fix = f"It belongs {homes[0]}."
    return Mistake(at, f"{shown(key)} is not a key of {owner.noun}.", fix, of_key=True)
