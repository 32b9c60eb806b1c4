"""The rows that one analysis uses, described, with the levels that have no rows among them dropped."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from glmspec.rows.table import Array, Frame
from glmspec.stages.model.plan import Plan
from glmspec.stages.model.rows import Account
from glmspec.stats.design import Design
from glmspec.stats.fit import Model
from glmspec.stats.sample import Rows, Sample


@dataclass(frozen=True)
class Span:
    low: float
    high: float
    mean: float


@dataclass(frozen=True)
class Used:
    sample: Sample
    account: Account
    levels: dict[str, tuple[str, ...]]
    # Per level, its observations and its events.
    counts: dict[str, Array]
    numbers: dict[str, Span]
    # From the table's codes to those of `levels`, for the columns that lost a level.
    recoding: dict[str, Array]

    @classmethod
    def of(cls, plan: Plan, sample: Sample, account: Account, columns: Iterable[str] = ()) -> Used:
        known = {name: plan.table.columns[name] for name in columns or plan.term_columns}
        sizes = {name: len(column.levels) for name, column in known.items() if column.kind == "category"}
        names = [name for name in known if name not in sizes]
        spans, tallies = sample.blocks.reduce(partial(_tally, names, sizes, plan.of_probabilities), _joined)
        numbers = {
            name: Span(low, high, total / sample.n) for name, (low, high, total) in zip(names, spans, strict=True)
        }
        levels, counts, recoding = {}, {}, {}
        for name, tally in zip(sizes, tallies, strict=True):
            present = tally[0] > 0
            levels[name], counts[name] = known[name].levels, tally[:, present]
            if not present.all():
                levels[name] = tuple(known[name].levels[code] for code in np.flatnonzero(present))
                recoding[name] = np.append(np.where(present, present.cumsum() - 1, -1), -1)
        if recoding:
            sample = sample.changed(lambda rows: replace(rows, frame=recoded(rows.frame, recoding)))
        return cls(sample, account, levels, counts, numbers, recoding)

    @property
    def means(self) -> dict[str, float]:
        return {name: span.mean for name, span in self.numbers.items()}

    @property
    def shares(self) -> dict[str, Array]:
        return {name: tally[0] / self.sample.n for name, tally in self.counts.items()}

    def levels_of(self, column: str) -> tuple[str, ...]:
        """A number has none, unless it is only ever 0 or 1."""
        return ("0", "1") if column in self._switches else self.levels.get(column, ())

    @cached_property
    def _switches(self) -> set[str]:
        spanning = (name for name, span in self.numbers.items() if (span.low, span.high) == (0, 1))
        return {name for name in spanning if len(self.sample.levels_present(name)) == 2}

    def design(self, plan: Plan) -> Design:
        return Design.of(plan.terms, self.levels, plan.spec.intercept)

    def model(self, plan: Plan) -> Model:
        design = self.design(plan).learnt_on(self.sample)
        return Model(self.sample, design, plan.likelihood, firth=plan.spec.method == "firth")


def recoded(frame: Frame, recoding: Mapping[str, Array]) -> Frame:
    return frame.with_values({name: new[frame[name]] for name, new in recoding.items()})


def _tally(numbers: list[str], sizes: dict[str, int], with_events: bool, rows: Rows) -> tuple[Array, list[Array]]:
    frequency = np.ascontiguousarray(rows.frequency)
    columns = [rows.frame[name] for name in numbers]
    spans = [(x.min(initial=np.inf), x.max(initial=-np.inf), x @ frequency) for x in columns]
    counted = [frequency, rows.weight * rows.y] if with_events and sizes else [frequency]
    tallies = [np.array([np.bincount(rows.frame[name], by, size) for by in counted]) for name, size in sizes.items()]
    return np.reshape(spans, (-1, 3)), tallies


def _joined(left: tuple[Array, list[Array]], right: tuple[Array, list[Array]]) -> tuple[Array, list[Array]]:
    joins = (np.minimum, np.maximum, np.add)
    spans = np.array([join(a, b) for join, a, b in zip(joins, left[0].T, right[0].T, strict=True)]).T
    return spans, list(map(np.add, left[1], right[1]))
