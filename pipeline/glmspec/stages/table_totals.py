"""Leaves out the rows of a list of counts that hold totals of other rows."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from glmspec.errors import DataError, Problem
from glmspec.rows.table import Array, Frame, Table
from glmspec.stats.tables.counting import MOST_CELLS, count_cells
from glmspec.stats.tables.totals import doubtful_total, find_totals, sounds_like_total, without

# No real level is empty.
_REST = ""


def without_totals(source: Table, factors: Sequence[str], count: str) -> tuple[Table, dict[str, list[str]]]:
    """The other rows, and each column's levels that were totals.

    A total in a column that is no factor would double every count unseen, so those columns are searched too.
    """
    levels = {name: list(source.columns[name].levels) for name in factors}
    shortened = {}
    for name, column in source.columns.items():
        if name not in levels and any(map(sounds_like_total, column.levels)):
            names, codes = _suspects_and_rest(column.levels)
            if len(names) * math.prod(map(len, levels.values())) <= MOST_CELLS:
                levels[name], shortened[name] = names, codes
    blocks = source.blocks.map(partial(_recoded, codes=shortened))
    counts = np.rint(count_cells(blocks, {name: len(names) for name, names in levels.items()}, count).counts)
    if not counts.any():
        return source, {}
    columns, names_by_axis = list(levels), list(levels.values())
    positions = find_totals(counts, names_by_axis)
    positions = {axis: ats for axis, ats in positions.items() if names_by_axis[axis][ats[0]] != _REST}
    found = {columns[axis]: [names_by_axis[axis][at] for at in ats] for axis, ats in positions.items()}
    remaining = [[level for level in names if level not in found.get(name, ())] for name, names in levels.items()]
    if doubt := doubtful_total(without(counts, positions), remaining):
        raise _doubtful(columns[doubt[0]], remaining[doubt[0]][doubt[1]])
    unwanted = {name: [source.columns[name].levels.index(level) for level in names] for name, names in found.items()}
    return replace(source, blocks=source.blocks.map(partial(_other_rows, codes=unwanted))) if found else source, found


def _suspects_and_rest(levels: Sequence[str]) -> tuple[list[str], Array]:
    """Only the sum of the other levels matters, so they share one place, with the missing ones in a second."""
    suspects = [level for level in levels if sounds_like_total(level)]
    place = {level: at for at, level in enumerate(suspects)}
    codes = [*(place.get(level, len(suspects)) for level in levels), len(suspects) + 1]
    return [*suspects, _REST, _REST], np.array(codes)


def _recoded(frame: Frame, codes: Mapping[str, Array]) -> Frame:
    return frame.with_values({name: new[frame[name]] for name, new in codes.items()})


def _other_rows(frame: Frame, codes: Mapping[str, list[int]]) -> Frame:
    return frame.take(~np.logical_or.reduce([np.isin(frame[name], unwanted) for name, unwanted in codes.items()]))


def _doubtful(column: str, level: str) -> DataError:
    cause = f'"{level}" in column "{column}" looks like a total, but its counts are not the sums of the other levels.'
    fix = (
        f'Check the counts for a typing slip. To leave it out, give the source the filter: `{column}` != "{level}". '
        "If it is a level like any other, give it another name with `recode`."
    )
    return DataError(Problem(cause, fix))
