"""Decides what a first analysis of a file should be."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from glmspec.data import ColumnSurvey, FileSurvey, load_source
from glmspec.errors import DataError, Problem
from glmspec.rows.table import Array, Frame, is_missing, stack
from glmspec.spec import load_spec
from glmspec.starter.columns import MOST_LEVELS, described, gives_away, missing_codes, why_unusable
from glmspec.starter.family import Family, suitable_family

ROWS_LOOKED_AT = 200_000
# A model drops every row that lacks any of its columns.
LEAST_SHARE_OF_ROWS = 0.7


@dataclass(frozen=True)
class Plan:
    path: str
    sheet: str | None
    rows: int
    missing_codes: list[str]
    response: ColumnSurvey | None
    family: Family | None
    others: list[ColumnSurvey]
    # Column → why.
    left_out: dict[str, str]
    # Those that have the response and all the others.
    complete_rows: int


def make_plan(datafile: Path, survey: FileSurvey, response: str | None) -> Plan:
    columns = {column.name: column for column in survey.columns}
    if response is not None:
        _require_explainable(columns[response])
    reasons = {name: why_unusable(column, survey.rows) for name, column in columns.items() if name != response}
    left_out = {name: why for name, why in reasons.items() if why}
    names = [name for name in columns if name not in left_out]
    if not names:
        why = "; ".join(f"{name}: {why}" for name, why in list(left_out.items())[:5])
        raise DataError(
            Problem(f'No column of "{datafile}" can be analysed ({why}).', "Check that it is the right file.")
        )
    plan = Plan(_relative(datafile), survey.sheet, survey.rows, [], None, None, [], left_out, survey.rows)
    rows, codes = _without_codes(_first_rows(plan, names))
    columns |= {name: _recounted(columns[name], rows[name], codes) for name in names}
    plan = replace(plan, missing_codes=[str(code) for code in codes])
    if response is not None:
        rows = rows.take(~is_missing(rows[response]))
        complete = _leave_out(rows, response, left_out)
        family = suitable_family(columns[response], rows[response])
        plan = replace(plan, response=columns[response], family=family, complete_rows=complete)
    return replace(plan, others=[columns[name] for name in names if name != response and name not in left_out])


def _require_explainable(column: ColumnSurvey) -> None:
    if column.kind is None and column.problem:
        raise DataError(
            Problem(
                column.problem, "Correct the file, or run `glmspec init` without a response and add the model by hand."
            )
        )
    if column.distinct < 2 or column.kind == "date" or (column.kind == "category" and column.distinct > MOST_LEVELS):
        fix = "Choose a column of numbers, or of a few categories, that differs between rows."
        raise DataError(Problem(f'"{column.name}" ({described(column)}) can\'t be a response.', fix))


def _relative(datafile: Path) -> str:
    try:
        path = Path(os.path.relpath(datafile.parent.resolve(), Path.cwd())) / datafile.name
    except ValueError:  # on another Windows drive
        path = datafile.absolute()
    return path.as_posix()


def _first_rows(plan: Plan, names: list[str]) -> Frame:
    """Read as the spec will read them."""
    source = {"path": plan.path, "sheet": plan.sheet}
    loaded = load_spec({"data": {"file": source}, "summaries": {"all": {"columns": names}}})
    frames, count = [], 0
    for frame in load_source(loaded.spec, "file", loaded.folder, {}).table.blocks.each(lambda frame: frame):
        frames.append(frame)
        if (count := count + len(frame)) >= ROWS_LOOKED_AT:
            break
    return stack(frames)


def _without_codes(rows: Frame) -> tuple[Frame, list[int]]:
    """`missing` holds for every column, so a code counts only if it is an ordinary value in none."""
    numbers = {name: values for name, values in rows.values.items() if values.dtype.kind == "f"}
    found = {name: missing_codes(values) for name, values in numbers.items()}
    codes = [
        code
        for code in sorted({code for each in found.values() for code in each})
        if all(code in found[name] or code not in values for name, values in numbers.items())
    ]
    blanked = {name: np.where(np.isin(values, codes), np.nan, values) for name, values in numbers.items()}
    return rows.with_values(blanked), codes


def _recounted(column: ColumnSurvey, values: Array, codes: list[int]) -> ColumnSurvey:
    if column.low not in codes and column.high not in codes:
        return column
    known = values[~np.isnan(values)]
    missing = max(column.missing, len(values) - len(known))
    return replace(column, low=known.min(), high=known.max(), distinct=len(np.unique(known)), missing=missing)


def _leave_out(rows: Frame, response: str, left_out: dict[str, str]) -> int:
    """Adds the columns that would spoil a model to `left_out`, and counts the rows that have all others."""
    gaps = {name: is_missing(values) for name, values in rows.values.items() if name != response}
    complete = np.ones(len(rows), dtype=bool)
    for name in sorted(gaps, key=lambda name: gaps[name].sum()):
        remaining = complete & ~gaps[name]
        if gives_away(rows[name], rows[response]):
            left_out[name] = f"it predicts {response} perfectly, so one is probably made from the other"
        elif remaining.mean() < LEAST_SHARE_OF_ROWS:
            left_out[name] = "too many rows lack it"
        elif np.ptp(rows[name][remaining]) == 0:
            left_out[name] = f"it has only one value where {response} is known"
        else:
            complete = remaining
    return int(complete.sum())
