"""The stage of one entry of `summaries`."""

from __future__ import annotations

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from glmspec.columns import Column
from glmspec.data import as_categories
from glmspec.errors import Mistakes, Problem, SpecError
from glmspec.names import require_name
from glmspec.rows.table import Array, Table
from glmspec.stages.task import Output, Task
from glmspec.stats.tables.describing import Grouping, Spread, decimals, is_indicator, level_counts, spreads

Record = dict[str, Any]

# Beyond this a category is an identifier or free text, and a summary would copy the data.
MOST_LEVELS = 1000


def validate(task: Task) -> None:
    _resolve(task)


def run(task: Task) -> Output:
    source, names, by = _resolve(task)
    groups = source.columns[by].levels if by else ()
    grouping = (by, len(groups)) if by else None
    sizes = [source.blocks.reduce(len), *(level_counts(source.blocks, *grouping)[0].tolist() if grouping else [])]
    described = {name: _describe(source, source.columns[name], grouping, sizes) for name in names}
    overall, *within = (
        {"n": n, "columns": {name: lines[line] for name, lines in described.items()}} for line, n in enumerate(sizes)
    )
    if by:
        overall |= {"groups": dict(zip(groups, within, strict=True)), "n_ungrouped": sizes[0] - sum(sizes[1:])}
    details = {
        "source": task.spec.summaries[task.name].data,
        "by": by,
        "by_label": source.columns[by].label if by else None,
        "columns": {name: _appearance(source, source.columns[name]) for name in names},
    }
    return Output(overall | {"findings": [], "details": details})


def _resolve(task: Task) -> tuple[Table, list[str], str | None]:
    entry, at = task.spec.summaries[task.name], ("summaries", task.name)
    source = task.tables[str(entry.data)]
    mistakes = Mistakes()
    names, by = [], None
    for position, typed in enumerate(entry.columns):
        with mistakes.at(*at, "columns", position):
            names.append(require_name(typed, source.available, "column"))
            _check_levels(source.columns[names[-1]])
    if entry.by is not None:
        with mistakes.at(*at, "by"):
            by = require_name(entry.by, source.available, "column")
            source = as_categories(source, [by])
            _check_levels(source.columns[by])
    mistakes.raise_any()
    names = list(dict.fromkeys(names))
    guessed = [name for name in names if source.columns[name].kind == "number" and not source.columns[name].declared]
    return as_categories(source, [name for name in guessed if is_indicator(source.blocks, name)]), names, by


def _check_levels(column: Column) -> None:
    if len(column.levels) > MOST_LEVELS:
        cause = f'"{column.name}" has {len(column.levels):,} different values. A summary lists at most {MOST_LEVELS:,}.'
        raise SpecError(Problem(cause, "Leave it out, merge levels with `recode`, or band a number with `cut`."))


def _describe(source: Table, column: Column, by: Grouping | None, sizes: list[int]) -> list[Record]:
    """One record for all rows, then one for each group."""
    if column.kind == "category":
        lines = [_shares(column, line) for line in level_counts(source.blocks, column.name, len(column.levels), by)]
    else:
        lines = [
            _dates(line) if column.kind == "date" else asdict(line) for line in spreads(source.blocks, column.name, by)
        ]
    return [
        {"kind": column.kind, "n": line["n"], "missing": size - line["n"], **line}
        for line, size in zip(lines, sizes, strict=True)
    ]


def _shares(column: Column, counts: Array) -> Record:
    n = int(counts.sum())
    pairs = zip(column.levels, counts.tolist(), strict=True)
    return {"n": n, "levels": {level: {"n": count, "share": count / n if n else None} for level, count in pairs}}


def _dates(spread: Spread) -> Record:
    days = {key: getattr(spread, key) for key in ("median", "q1", "q3", "min", "max")}
    return {"n": spread.n} | {
        key: str(np.datetime64(math.floor(day), "D")) if spread.n else None for key, day in days.items()
    }


def _appearance(source: Table, column: Column) -> Record:
    record: Record = {"label": column.label, "unit": column.unit}
    if column.kind == "number":
        record["decimals"] = decimals(source.blocks, column.name)
    return record
