"""The rows of a model's `predict`, checked and put into the fitted table's columns."""

from __future__ import annotations

from dataclasses import dataclass, replace

from glmspec import data
from glmspec.names import find_name
from glmspec.rows.table import Table
from glmspec.stages.model.plan import Plan
from glmspec.stages.model.rules import enforce, predictor_rules
from glmspec.stages.model.used import Used
from glmspec.stages.task import Task


@dataclass(frozen=True)
class NewRows:
    """Level codes are those of the model's `Used`."""

    table: Table
    # The rows as typed, or None for a file.
    typed: list[dict[str, str]] | None


def rows_to_predict(task: Task, plan: Plan, used: Used, name: str) -> NewRows:
    prediction = plan.spec.predict[name]
    needed = [*plan.term_columns, *(column for columns in plan.offset_columns.values() for column in columns)]
    columns = dict(plan.table.columns) | {
        column: replace(plan.table.columns[column], levels=levels) for column, levels in used.levels.items()
    }
    source = task.tables[prediction.data] if prediction.data else None
    offered = [source.columns] if source else prediction.at or []
    # Trials and weights only widen or narrow the interval for a new observation, so they are optional.
    for key in ("trials", "weights", "by"):
        if (column := plan.keyed.get(key)) and all(find_name(column, names) for names in offered):
            needed.append(column)
    if source:
        # Columns that the source lists, such as an identifier, go along into the file.
        listed = filter(
            None, (find_name(typed, source.columns) for typed in task.spec.data[prediction.data or ""].columns)
        )
        like = {column: columns[column] for column in [*needed, *filter(None, [plan.by])]}
        carried = {column: source.columns[column] for column in listed if not find_name(column, like)}
        table = data.aligned(source, carried | like, "error")
    else:
        at, fitted = (*plan.path, "predict", name, "at"), replace(plan.table, columns=columns)
        table = data.rows_like(fitted, task.spec.data[plan.spec.data], prediction.at or [], dict.fromkeys(needed), at)
    table = plan.on(table).table
    enforce(list(predictor_rules(plan)), table.blocks, table)
    return NewRows(table, prediction.at or None)
