"""Predictions for a whole source, written block by block to a CSV file."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from glmspec.columns import Column
from glmspec.rows.table import Array, Frame, Table, significant
from glmspec.stages.model.forecast import FIELDS, Forecast
from glmspec.stages.model.job import Job
from glmspec.stages.model.predictions import extrapolation
from glmspec.stats.inference.prediction import Interval

# By group's code, or None without groups.
Forecasts = Mapping[int | None, Forecast]
FORMULA = re.compile(r"[=@\t\r]|[+-](?![\d.]*$)")


def prediction_files(job: Job, forecasts: Forecasts, result: dict[str, Any]) -> dict[str, Callable[[Path], None]]:
    """Adds each file's summary and finding to the result."""
    files: dict[str, Callable[[Path], None]] = {}
    by = job.plan.by
    numbers = list(dict.fromkeys(name for forecast in forecasts.values() for name in forecast.spans))
    for name, new in job.new_rows.items():
        if new.typed is None:
            file = f"predictions/{job.plan.name}-{name}.csv"
            rows, known, outside, *beyond = new.table.blocks.reduce(partial(_counts, forecasts, by, numbers)).tolist()
            summary = {"file": file, "rows": rows, "extrapolated": outside, "incomplete": rows - known}
            result.setdefault("prediction_files", {})[name] = summary
            result["findings"] += extrapolation(
                name, outside, [n for n, count in zip(numbers, beyond, strict=True) if count]
            )
            files[file] = partial(_write, forecasts, by, new.table)
    return files


def _parts(forecasts: Forecasts, by: str | None, frame: Frame) -> Iterator[tuple[int | None, Array | slice, Frame]]:
    if by is None:
        yield None, slice(None), frame
        return
    order = np.argsort(frame[by], kind="stable")
    codes, starts = np.unique(frame[by][order], return_index=True)
    for code, rows in zip(codes.tolist(), np.split(order, starts[1:]), strict=False):
        if code in forecasts:
            yield code, rows, frame.take(rows)


def _counts(forecasts: Forecasts, by: str | None, numbers: list[str], frame: Frame) -> Array:
    counts = np.zeros(3 + len(numbers), int)
    counts[0] = len(frame)
    for code, _, part in _parts(forecasts, by, frame):
        forecast = forecasts[code]
        beyond = forecast.beyond(part)
        counts[1:3] += np.count_nonzero(~np.isnan(forecast.on_link_scale(part)[0])), beyond.any(axis=0).sum()
        counts[[3 + numbers.index(name) for name in forecast.spans]] += beyond.sum(axis=1)
    return counts


def _intervals(forecasts: Forecasts, by: str | None, table: Table) -> dict[int | None, Interval]:
    """Set up from each block's extremes and an even draw of its other rows."""

    def outline(frame: Frame) -> dict[int | None, tuple[Array, int]]:
        found = {}
        for code, _, part in _parts(forecasts, by, frame):
            values = np.array([*forecasts[code].on_link_scale(part), forecasts[code].prior(part)])
            values = values[:, np.isfinite(values).all(axis=0)]
            extremes = [*values.argmin(axis=1), *values.argmax(axis=1)] if values.size else []
            drawn = np.union1d(extremes, np.arange(0, values.shape[1], len(part) // 1000 + 1)).astype(int)
            found[code] = values[:, drawn], values.shape[1]
        return found

    pieces: dict[int | None, list[tuple[Array, int]]] = {}
    for found in table.blocks.each(outline):
        for code, piece in found.items():
            pieces.setdefault(code, []).append(piece)

    def interval(forecast: Forecast, own: list[tuple[Array, int]]) -> Interval:
        values, rows = np.concatenate([values for values, _ in own], axis=1), sum(rows for _, rows in own)
        return forecast.forecaster.for_many_rows(values, rows, forecast.level, forecast.seed)

    return {code: interval(forecasts[code], own) for code, own in pieces.items()}


def _write(forecasts: Forecasts, by: str | None, table: Table, path: Path) -> None:
    import pyarrow as pa
    from pyarrow import csv

    intervals = _intervals(forecasts, by, table)
    shown = [column for name, column in table.columns.items() if not name.startswith("\0")]
    ours = [*FIELDS, "extrapolated"]
    given = (f"given_{column.name}" if column.name in ("row", *ours) else _as_text(column.name) for column in shown)
    names = [*given, *ours]

    def lines(frame: Frame) -> bytes:
        values, outside = np.full((len(FIELDS), len(frame)), np.nan), np.zeros(len(frame), bool)
        for code, rows, part in _parts(forecasts, by, frame):
            values[:, rows] = forecasts[code].values(part, intervals[code])
            outside[rows] = forecasts[code].beyond(part).any(axis=0)
        cells = [
            *(_cells(column, frame[column.name]) for column in shown),
            *map(_numbers, significant(values)),
            outside,
        ]
        return _csv([pa.array(frame.rows + 1), *cells], header=False)

    def _csv(columns: list[Any], header: bool) -> bytes:
        sink = pa.BufferOutputStream()
        csv.write_csv(pa.table(columns, names=["row", *names]), sink, csv.WriteOptions(include_header=header))
        return sink.getvalue().to_pybytes()

    with path.open("wb") as file:
        file.write(_csv([pa.array([], pa.string())] * (len(names) + 1), header=True))
        file.writelines(table.blocks.each(lines))


def _as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if FORMULA.match(text) else text


def _numbers(values: Array) -> Any:
    import pyarrow as pa

    return pa.array(values, mask=~np.isfinite(values))


def _cells(column: Column, values: Array) -> Any:
    import pyarrow as pa

    if column.kind == "category":
        return pa.array(list(map(_as_text, column.levels)), pa.string()).take(pa.array(values, mask=values < 0))
    if column.kind == "date":
        return pa.array(np.nan_to_num(values).astype(np.int32), pa.date32(), mask=np.isnan(values))
    return _numbers(values)
