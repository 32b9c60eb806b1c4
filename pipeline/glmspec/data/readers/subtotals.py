"""Subtotals among the rows of a text file or a sheet, which would count their rows twice."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

from glmspec.data.readers.body import Body, Row
from glmspec.data.readers.header import Record
from glmspec.data.total_words import is_named_in, mentions_total
from glmspec.errors import DataError, Place, Problem

# So many labelled rows show whether the label means a sum, wherever in the file they lie.
MOST_JUDGED = 100
# Longer runs are added up only for a row whose numbers are too large for an observation.
SHORT_RUN = 200
# One labelled row must repeat the sums of this many values before that is no coincidence.
ENOUGH_SUMMED = 6


def refuse_subtotals(body: Body, suspects: Iterable[Record]) -> None:
    """`suspects` include every row that has a word for a total."""
    labelled = list(islice((record for record in suspects if _is_labelled(body, record[1])), MOST_JUDGED))
    if not labelled:
        return
    edges = [body.sample[0][0] - 1, *(line for line, _ in labelled), math.inf]
    lengths = [end - start for start, end in pairwise(edges)]
    lengths[-1] = min(lengths[-1], SHORT_RUN) if body.sample[-1][0] >= edges[-2] else lengths[-1]
    numbers = [body.numbers(row) for _, row in labelled]
    largest = _largest(body, set(edges))
    wanted: list[set[int]] = [set() for _ in lengths]
    for at, own in enumerate(numbers):
        is_large = 2 * sum(abs(value) > largest.get(index, 0) for index, value in own.items()) >= len(own)
        for run in (at, at + 1):
            wanted[run].update(own if is_large or lengths[run] <= SHORT_RUN else ())
    runs = _sums(body, edges, wanted)
    for side, beside in (("above", runs), ("below", runs[1:])):
        # One total at either end of the data is the footer's business.
        is_inside = [bool(before and after) for before, after in pairwise(runs)]
        if (first := _first_subtotal(numbers, beside, is_inside)) is not None:
            fix = "Delete such rows, or leave them out with a `filter` that names their label."
            cause = f"This row is a subtotal of the rows {side} it."
            raise DataError(Problem(cause, fix, Place(body.name, labelled[first][0])))


def _is_labelled(body: Body, row: Row) -> bool:
    labels = (cell for cell in row if isinstance(cell, str) and mentions_total(cell))
    return any(not is_named_in(body.source, label) for label in labels)


def _largest(body: Body, labelled: set[float]) -> dict[int, float]:
    largest: dict[int, float] = {}
    for line, row in body.sample:
        for index, value in () if line in labelled else body.numbers(row).items():
            largest[index] = max(largest.get(index, 0), abs(value))
    return largest


# Column → its sum, and how many values other than 0 went into that.
Sums = dict[int, tuple[float, int]]


def _sums(body: Body, edges: Sequence[float], wanted: Sequence[set[int]]) -> list[Sums]:
    """Of each run of rows between two labelled ones, in one pass."""
    runs: list[Sums] = [{} for _ in wanted]
    for run, row in _rows_in_runs(body, edges, [run for run, columns in enumerate(wanted) if columns]):
        for index in wanted[run]:
            if index < len(row) and (value := body.number(row[index])):
                total, count = runs[run].get(index, (0.0, 0))
                runs[run][index] = total + value, count + 1
    return runs


def _rows_in_runs(body: Body, edges: Sequence[float], runs: Sequence[int]) -> Iterator[tuple[int, Row]]:
    if not runs:
        return
    # Past the last row that is judged, there may be more labelled ones.
    end = edges[min(runs[-1] + 1, MOST_JUDGED)]
    for line, row in body.rows():
        if line >= end:
            return
        if line != edges[after := bisect_left(edges, line)]:
            yield after - 1, row


def _first_subtotal(numbers: Sequence[dict[int, float]], runs: Sequence[Sums], is_inside: Sequence[bool]) -> int | None:
    """Either most labelled rows add up in the same column, or one does in most of its columns."""
    summed = [
        {i: run[i][1] for i, value in own.items() if i in run and math.isclose(run[i][0], value, rel_tol=1e-3)}
        for own, run in zip(numbers, runs, strict=False)
    ]
    summed = [{index: count for index, count in one.items() if count > 1} for one in summed]
    times = Counter(index for one in summed for index in one)
    tried = Counter(i for own, run in zip(numbers, runs, strict=False) for i in own if i in run and run[i][1] > 1)
    for at, one in enumerate(summed):
        is_habit = any(times[index] > max(1, 0.75 * tried[index]) for index in one)
        is_plain = 2 * len(one) > len(numbers[at]) and sum(one.values()) >= ENOUGH_SUMMED and len(numbers) <= 3
        if is_habit or (is_plain and is_inside[at]):
            return at
    return None
