"""Recognising the rows or columns of a cross-tabulation that only add up the others."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from glmspec.data.total_words import is_total_label, label_of, mentions_total
from glmspec.errors import DataError, Place, Problem
from glmspec.rows.table import Array

# With fewer cells that add up, a line whose label says nothing may be a coincidence.
CONVINCING_CELLS = 3

_MAYBE_TOTAL = {"all", "alle", "both", "beide", "overall", "combined", "n", "margin"}


@dataclass(frozen=True)
class Margin:
    """One direction of the table. A line is a row or a column, with one label for each column that is kept."""

    noun: str
    values: Array
    labels: Sequence[tuple[str, ...]]
    is_exempt: Callable[[str], bool]
    place_of: Callable[[int], Place]

    def name(self, line: int) -> str:
        return " ".join(filter(None, self.labels[line])) or f"({self.place_of(line)})"

    def labelled_totals(self) -> list[int]:
        """A line called Total must add up. One called Total protein is a total if it does, and else a level."""
        words = {word for labels in self.labels for word in labels if not self.is_exempt(word)}
        sure = {word for word in words if is_total_label(word)}
        maybe = sure | {word for word in words if _hints_at_total(word)}
        suspects = [line for line, labels in enumerate(self.labels) if maybe.intersection(labels)]
        is_part = np.ones(len(self.labels), bool)
        is_part[suspects] = False
        totals = []
        for line in suspects:
            is_sure = bool(sure.intersection(self.labels[line]))
            groups = (parts for parts in self._possible_parts(line, is_part, maybe) if len(parts) > (not is_sure))
            if any(self._adds_up(line, parts) for parts in groups):
                totals.append(line)
            elif is_sure:
                cause = f'The {self.noun} "{self.name(line)}" looks like a total, but the others don\'t add up to it.'
                fix = "Check the numbers, or delete it. If it is a level like the others, list it in `levels`."
                raise DataError(Problem(cause, fix, self.place_of(line)))
        return totals

    def _possible_parts(self, line: int, is_part: Array, totals: set[str]) -> list[Array]:
        """The run before it, the run after it, all lines, or those that share its other labels."""
        others = np.flatnonzero(~is_part)
        before, after = others[others < line].max(initial=-1), others[others > line].min(initial=len(is_part))
        every = np.flatnonzero(is_part)
        runs = [np.arange(before + 1, line), np.arange(line + 1, after), every]
        if any(self._adds_up(line, parts) for parts in runs[:2]):
            return runs
        own = [(index, word) for index, word in enumerate(self.labels[line]) if word and word not in totals]
        alike = [part for part in every.tolist() if all(self.labels[part][index] == word for index, word in own)]
        return [*runs, np.array(alike, np.intp)]

    def _adds_up(self, line: int, parts: Array) -> bool:
        total, given = self.values[line], ~np.isnan(self.values[line])
        sums = np.nansum(self.values[parts], axis=0)
        are_whole = not np.nansum(np.abs(self.values[parts] % 1)) and not np.nansum(np.abs(total % 1))
        return bool(given.any()) and np.allclose(sums[given], total[given], rtol=0 if are_whole else 5e-3, atol=0)

    def unlabelled_total(self) -> list[int]:
        """The last or first line, if it is the sum of two or more others, whatever it is called."""
        lines = np.arange(len(self.labels))
        for line, parts in ((lines[-1], lines[:-1]), (lines[0], lines[1:])) if len(lines) > 2 else ():
            is_sum = self._adds_up(line, parts) and np.nan_to_num(self.values[parts]).any(axis=1).sum() > 1
            if is_sum and not any(map(self.is_exempt, self.labels[line])):
                return [int(line)]
        return []

    def confirm(self, line: int, has_other_total: bool) -> None:
        cells = np.count_nonzero(np.nan_to_num(self.values[line]))
        if cells < CONVINCING_CELLS and not has_other_total and any(self.labels[line]):
            cause = f'The {self.noun} "{self.name(line)}" is the sum of the others, so it may be a total.'
            fix = 'If it is one, call it "Total". If it is a level like the others, list it in `levels`.'
            raise DataError(Problem(cause, fix, self.place_of(line)))


def _hints_at_total(word: str) -> bool:
    return label_of(word) in _MAYBE_TOTAL or mentions_total(word)


def totals_of(rows: Margin, columns: Margin) -> tuple[list[int], list[int]]:
    margins = (rows, columns)
    found = [margin.labelled_totals() for margin in margins]
    # Once a labelled grand total is found, a level that equals the sum of the rest is a coincidence.
    extra = [[] if lines else margin.unlabelled_total() for margin, lines in zip(margins, found, strict=True)]
    for side, margin in enumerate(margins):
        for line in extra[side]:
            margin.confirm(line, bool(found[1 - side] or extra[1 - side]))
    return found[0] + extra[0], found[1] + extra[1]
