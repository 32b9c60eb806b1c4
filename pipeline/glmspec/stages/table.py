"""The stage of one entry of `tables`."""

from __future__ import annotations

from functools import partial
from typing import Any

from glmspec.errors import located
from glmspec.stages import table_measures
from glmspec.stages.table_cells import MOST_CELLS_LISTED, cell_records, write_cells
from glmspec.stages.table_input import Crosstab, resolve, tabulate
from glmspec.stages.table_models import Models
from glmspec.stages.task import Output, Task
from glmspec.stats.tables.association import cramers_v
from glmspec.stats.tables.counting import margin

Record = dict[str, Any]

MOST_CELLS_POOLED = 10_000


def validate(task: Task) -> None:
    tabulate(resolve(task))


def run(task: Task) -> Output:
    entry, level, request = task.spec.tables[task.name], task.spec.level, resolve(task)
    table = tabulate(request)
    models = Models(table, entry.sampling, task.seed)
    measures, compared = _measures(models, level)
    result = {
        "n": int(table.counts.sum()),
        "n_dropped": table.dropped,
        "sampling": entry.sampling,
        "log_likelihood": models.saturated,
        "independence": models.record(models.independence),
        **measures,
    }
    for name, model in request.models.items():
        with located((*request.at, "models", name)):
            result.setdefault("models", {})[name] = models.record(model)
    selected = None
    if entry.selection:
        with located((*request.at, "selection")):
            selected, result["selection"] = models.select(entry.selection)
    result["findings"] = table.findings + models.sparse_findings(request.models, selected)
    result["details"] = {"source": entry.data, "count": request.count, **_layout(table), **compared}
    cells = (table, models.fit(models.independence).fitted, entry.sampling, level)
    if table.counts.size <= MOST_CELLS_LISTED:
        return Output(result | {"cells": cell_records(*cells)})
    file = f"tables/{task.name}.csv"
    return Output(result | {"cells_file": file}, {file: partial(write_cells, *cells)})


def _measures(models: Models, level: float) -> tuple[Record, Record]:
    """What the table's shape adds to the result, and to its details."""
    table, shape = models.table, models.table.counts.shape
    result: Record = {}
    details: Record = {}
    if shape == (2, 2):
        result, details = table_measures.two_by_two(table, level)
    elif len(shape) == 3 and shape[:2] == (2, 2):
        result, details = table_measures.stratified(table, level)
    if len(shape) == 2:
        v = cramers_v(models.fit(models.independence).pearson_chi2, table.counts, level)
        fisher = models.exact_test(models.independence) or {}
        result |= {"cramers_v": v.estimate, "cramers_v_low": v.ci_low, "cramers_v_high": v.ci_high}
        result["fisher_p_value"] = fisher.get("p_value")
        if "simulations" in fisher:
            result["fisher_simulations"] = fisher["simulations"]
    elif len(shape) > 2:
        details["reversals"] = table_measures.reversals(table, level)
    return result, details


def _layout(table: Crosstab) -> Record:
    counts = table.counts.astype(int)
    margins = {
        name: dict(zip(levels, margin(counts, (axis,)).tolist(), strict=True))
        for axis, (name, levels) in enumerate(table.levels.items())
    }
    layout: Record = {"factors": list(table.levels), "levels": table.levels, "margins": margins, "totals": table.totals}
    if counts.ndim > 1 and counts.shape[0] * counts.shape[1] <= MOST_CELLS_POOLED:
        layout["pooled"] = margin(counts, (0, 1)).tolist()
    return layout
