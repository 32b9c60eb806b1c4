"""Every column of a file with the kind that it would get, for writing a first spec."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from glmspec.data.cells import Request
from glmspec.data.files import data_files
from glmspec.data.kinds import Kind
from glmspec.data.needs import Needs
from glmspec.data.readers import READERS, open_file
from glmspec.data.supply import Supply, supply_from
from glmspec.data.typed import SpellingLostError, Typed, Typist
from glmspec.errors import DataError
from glmspec.spec import Source

# The numbers of a column are told apart up to this many.
MOST_DISTINCT = 100_000


@dataclass(frozen=True)
class ColumnSurvey:
    name: str
    # None where using the column would be an error, which `problem` then describes.
    kind: Kind | None
    levels: tuple[str, ...] = ()
    distinct: int = 0
    missing: int = 0
    whole: bool = False
    low: float | None = None
    high: float | None = None
    label: str | None = None
    problem: str | None = None


@dataclass(frozen=True)
class FileSurvey:
    rows: int
    columns: list[ColumnSurvey]
    # Of a workbook with several sheets, the one that was read.
    sheet: str | None = None


def survey_file(path: Path) -> FileSurvey:
    paths, sheet = data_files(str(path), Path()), None
    if READERS.get(paths[0].suffix.lower()) == "workbook":
        from glmspec.data.readers.workbook import first_of_several_sheets

        sheet = first_of_several_sheets(paths[0], paths[0].name)
    needs = Needs(Source().model_copy(update={"sheet": sheet}), (), frozenset())
    spelt: frozenset[str] = frozenset()
    while True:
        request = Request(needs.source, frozenset(), spelt, everything=True)
        supply = supply_from([open_file(one, one.name, request) for one in paths], request)
        columns, lost = [], set()
        for name in supply.tallies:
            try:
                columns.append(_column(supply, name, Typist(supply, needs, spelt)))
            except SpellingLostError:
                lost.add(name)
        if not lost:
            return FileSurvey(supply.rows, columns, sheet)
        spelt |= lost


def _column(supply: Supply, name: str, typist: Typist) -> ColumnSurvey:
    if list(supply.files[0].header).count(name) > 1:
        return ColumnSurvey(name, None, problem="Two columns have this name.")
    try:
        typed = typist.column(name)
    except DataError as error:
        return ColumnSurvey(name, None, problem=f"{error.problems[0].at}: {error.problems[0].cause}")
    column = typed.column
    if typed.counts is None:
        return _numbers(supply, typed)
    missing = supply.rows - int(typed.counts.sum())
    return ColumnSurvey(name, "category", column.levels, len(column.levels), missing, label=column.label)


def _numbers(supply: Supply, typed: Typed) -> ColumnSurvey:
    distinct, missing, whole, ends = np.empty(0), 0, True, []
    for values in supply.blocks.each(typed.convert):
        present = values[~np.isnan(values)]
        missing += len(values) - len(present)
        whole = whole and not (present % 1).any()
        ends += [float(present.min()), float(present.max())] if len(present) else []
        if len(distinct) < MOST_DISTINCT:
            distinct = np.union1d(distinct, present)
    count = len(distinct) if len(distinct) < MOST_DISTINCT else supply.rows - missing
    low, high, column = min(ends, default=None), max(ends, default=None), typed.column
    return ColumnSurvey(column.name, column.kind, (), count, missing, whole, low, high, column.label)
