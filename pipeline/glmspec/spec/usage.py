"""What each entry reads: its part of the spec, and the columns of each source.

Without the data a term is ambiguous (`Harvest (t/ha)`), so the names include some that will match no column.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from glmspec.errors import GlmspecError
from glmspec.spec.analysis import Spec
from glmspec.spec.expressions import parse_expression
from glmspec.spec.model import Cluster, Model
from glmspec.spec.record import Record
from glmspec.spec.selection import FoldColumn, FoldGroups, NewSample
from glmspec.spec.terms import possible_columns

SECTIONS = ("models", "comparisons", "tables", "summaries")


@dataclass(frozen=True)
class Reads:
    settings: dict[str, Any]
    # Source → names as typed.
    columns: dict[str, set[str]]


def reads(spec: Spec, section: str, name: str) -> Reads:
    entries = _entries(spec, section, name)
    settings: dict[str, Any] = {
        "section": section,
        "name": name,
        "level": spec.level,
        "seed": spec.seed,
        # Lists of pairs, since the order of names matters and must survive a hash that sorts keys.
        "entries": [[key, _ordered(entry.model_dump(mode="json", exclude={"description"}))] for key, entry in entries],
    }
    for _, entry in entries:
        if isinstance(entry, Model) and any(prediction.at for prediction in entry.predict.values()):
            # Typed-in rows go through the source's recodes and expressions again.
            source = spec.data[entry.data]
            settings["derive"] = _ordered(source.derive)
            settings["columns"] = [
                [key, column.model_dump(mode="json", exclude={"label", "unit", "per"})]
                for key, column in source.columns.items()
                if column.model_fields_set - {"label", "unit", "per"}
            ]
    return Reads(settings, _columns(spec, (entry for _, entry in entries)))


def wanted_columns(spec: Spec, source: str) -> set[str]:
    return _columns(spec, [*spec.models.values(), *spec.tables.values(), *spec.summaries.values()]).get(source, set())


def _entries(spec: Spec, section: str, name: str) -> list[tuple[str, Record]]:
    if section == "comparisons":
        return [(model, spec.models[model]) for model in spec.comparisons[name]]
    return [(name, getattr(spec, section)[name])]


def _ordered(value: Any) -> Any:
    if isinstance(value, dict):
        return [[key, _ordered(item)] for key, item in value.items()]
    return [_ordered(item) for item in value] if isinstance(value, list) else value


def _columns(spec: Spec, entries: Iterable[Any]) -> dict[str, set[str]]:
    columns: dict[str, set[str]] = {}
    for entry in entries:
        if isinstance(entry, Model):
            wanted = _model_columns(entry)
            wanted += [(new.data, set(spec.data[new.data].columns)) for new in entry.predict.values() if new.data]
        elif hasattr(entry, "factors"):
            wanted = [(entry.data, _given(*entry.factors, entry.count))]
        else:
            wanted = [(entry.data, _given(*entry.columns, entry.by))]
        for source, names in wanted:
            columns.setdefault(source, set()).update(names)
    return columns


def _given(*names: str | None) -> set[str]:
    return {name for name in names if name}


def _model_columns(model: Model) -> list[tuple[str, set[str]]]:
    to_predict = _given(model.trials, model.weights, model.by)
    to_predict = to_predict.union(*map(possible_columns, [*model.covariates, *model.candidates]))
    to_predict = to_predict.union(*map(_expression_columns, _given(model.offset, model.exposure)))
    to_score = to_predict | possible_columns(model.response) | _given(model.frequency)
    to_fit = set(to_score)
    if isinstance(model.standard_errors, Cluster):
        to_fit.add(model.standard_errors.cluster)
    wanted = [(model.data, to_fit)]
    if selection := model.selection:
        if isinstance(selection.folds, FoldColumn):
            to_fit.add(selection.folds.column)
        if isinstance(selection.folds, FoldGroups):
            to_fit.add(selection.folds.group)
        if isinstance(selection.holdout, NewSample):
            wanted.append((selection.holdout.data, to_score))
    return wanted + [(prediction.data, to_predict) for prediction in model.predict.values() if prediction.data]


def _expression_columns(text: str) -> set[str]:
    try:
        return {text, *parse_expression(text).columns}
    except GlmspecError:
        return {text}
