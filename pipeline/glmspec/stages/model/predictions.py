"""Predictions at rows typed into the spec."""

from __future__ import annotations

from itertools import compress
from typing import Any

from glmspec.findings import Finding, finding
from glmspec.rows.table import stack
from glmspec.stages.model.forecast import FIELDS, Forecast
from glmspec.stages.model.job import Job


def typed_predictions(job: Job, forecast: Forecast, group: int | None) -> tuple[dict[str, Any], list[Finding]]:
    """A row that names its group is predicted only there."""
    predictions, findings = {}, []
    for name, new in job.new_rows.items():
        if new.typed:
            frame, typed = stack(list(new.table.blocks.each(lambda frame: frame))), new.typed
            if job.plan.by and job.plan.by in frame.values:
                own = frame[job.plan.by] == group
                frame, typed = frame.take(own), list(compress(typed, own))
            beyond = forecast.beyond(frame)
            predictions[name] = [
                {"at": row, **dict(zip(FIELDS, values, strict=True)), "extrapolated": outside}
                for row, values, outside in zip(
                    typed, forecast.values(frame).T.tolist(), beyond.sum(axis=0) > 0, strict=True
                )
            ]
            findings += extrapolation(
                name, int(beyond.any(axis=0).sum()), list(compress(forecast.spans, beyond.sum(axis=1)))
            )
    return predictions, findings


def extrapolation(name: str, rows: int, columns: list[str]) -> list[Finding]:
    return [finding("extrapolation", prediction=name, rows=rows, columns=columns)] if rows else []
