"""From a table to the rows that a model uses, with an account of the others."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from glmspec.errors import DataError, Problem
from glmspec.rows.blocks import Blocks
from glmspec.rows.table import Array, Frame, is_missing
from glmspec.stages.model.event import Event, find_event
from glmspec.stages.model.plan import Plan
from glmspec.stages.model.rules import enforce, row_rules
from glmspec.stats.design import transformed
from glmspec.stats.sample import Rows, Sample
from glmspec.terms import Factor


@dataclass(frozen=True)
class Account:
    """Counts of observations: a row counts as often as its frequency."""

    available: int
    dropped: int
    zero_weight: int
    missing: dict[str, int]


@dataclass(frozen=True)
class Sieve:
    """Which rows a model can use. It holds no rows, so it can travel to other machines."""

    needed: tuple[str, ...]
    # A row with a 0 in one of these weighs nothing.
    weighing: tuple[str, ...]
    frequency: str | None
    # For the account, the data's own columns: an offset's missing value is blamed on its inputs.
    blamed: tuple[str, ...]
    # With 0 trials, only a row that claims events must stay, to be refused.
    events_of: tuple[str, str] | None

    @classmethod
    def of(cls, plan: Plan, without: Sequence[str] = ()) -> Sieve:
        keyed = {key: column for key, column in plan.keyed.items() if key not in without}
        needed = tuple(dict.fromkeys([plan.response.column, *plan.term_columns, *keyed.values()]))
        inputs = [column for columns in plan.offset_columns.values() for column in columns]
        blamed = dict.fromkeys(column for column in [*needed, *inputs] if not column.startswith("\0"))
        weighing = tuple(keyed[key] for key in ("weights", "frequency") if key in keyed)
        events_of = (plan.response.column, keyed["trials"]) if "trials" in keyed else None
        return cls(needed, weighing, keyed.get("frequency"), tuple(blamed), events_of)

    def sort(self, frame: Frame) -> tuple[Array, Array]:
        """Which rows weigh nothing, and which of the others lack a value."""
        weightless, lacking = np.zeros(len(frame), bool), np.zeros(len(frame), bool)
        for column in self.weighing:
            weightless |= frame[column] == 0
        if self.events_of:
            weightless |= (frame[self.events_of[1]] == 0) & ~(frame[self.events_of[0]] > 0)
        for column in self.needed:
            if not frame[column].min(initial=0) >= (-np.inf if frame[column].dtype.kind == "f" else 0):
                lacking |= is_missing(frame[column])
        return weightless, lacking & ~weightless

    def sifted(self, frame: Frame) -> tuple[Frame, Array]:
        """The usable rows, and the counts of an `Account`."""
        weightless, lacking = self.sort(frame)
        if not (weightless.any() or lacking.any()):
            available = frame[self.frequency].sum() if self.frequency else len(frame)
            return frame, np.concatenate([[available], np.zeros(2 + len(self.blamed))])
        usable = Frame({name: frame[name] for name in self.needed}, frame.rows).take(~(weightless | lacking))
        return usable, self.counts(frame, np.zeros(len(frame), int), 1)[0]

    def counts(self, frame: Frame, groups: Array, size: int) -> Array:
        """Those of an `Account`, for each group of rows."""
        weightless, lacking = self.sort(frame)
        copies = np.nan_to_num(frame[self.frequency], nan=1) if self.frequency else np.ones(len(frame))
        lost = np.flatnonzero(lacking)
        kinds: list[Array | slice] = [
            slice(None),
            lost,
            weightless,
            *(lost[is_missing(frame[column][lost])] for column in self.blamed),
        ]
        return np.array([np.bincount(groups[rows], copies[rows], size) for rows in kinds], float).T

    def account(self, counts: Array) -> Account:
        available, dropped, zero_weight, *missing = map(round, counts)
        return Account(available, dropped, zero_weight, {c: n for c, n in zip(self.blamed, missing, strict=True) if n})


def usable_rows(plan: Plan, frames: Blocks[Frame], sieve: Sieve) -> tuple[Blocks[Frame], Account]:
    sifted = frames.map(sieve.sifted)
    sifted = sifted.keep() if sifted.in_memory else sifted
    account = sieve.account(sifted.reduce(lambda block: block[1]))
    usable = sifted.map(lambda block: block[0])
    enforce(row_rules(plan), usable, plan.table)
    if account.available <= account.dropped + account.zero_weight:
        raise DataError(no_rows(account))
    return usable, account


def no_rows(account: Account) -> Problem:
    if not account.missing:
        return Problem(
            "No rows are left for this model: every row has a weight or frequency of 0.", "Check that column."
        )
    column, count = max(account.missing.items(), key=lambda item: item[1])
    cause = f'No rows are left for this model: every row lacks a value, and {count:,} lack "{column}".'
    return Problem(cause, "Take columns with many gaps out of the model, or check the source's `missing`.")


def offset_of(keyed: Mapping[str, str], frame: Frame) -> Array:
    offset = frame[keyed["offset"]] if "offset" in keyed else np.broadcast_to(0.0, len(frame))
    return offset + np.log(frame[keyed["exposure"]]) if "exposure" in keyed else offset


def to_rows(plan: Plan, event: Event | None) -> Callable[[Frame], Rows]:
    return partial(_rows, plan.response, plan.keyed, event)


def _rows(response: Factor, keyed: Mapping[str, str], event: Event | None, frame: Frame) -> Rows:
    values = frame[response.column]
    y = (values == event.code).astype(float) if event else transformed(response, values)
    prior = frame[keyed["weights"]] if "weights" in keyed else 1.0
    if "trials" in keyed:
        y, prior = y / frame[keyed["trials"]], prior * frame[keyed["trials"]]
    frequency = frame[keyed["frequency"]] if keyed.get("frequency") in frame.values else 1.0
    return Rows.of(frame, y, prior, frequency, offset_of(keyed, frame))


def model_rows(plan: Plan, frames: Blocks[Frame]) -> tuple[Sample, Event | None, Account]:
    usable, account = usable_rows(plan, frames, Sieve.of(plan))
    event = find_event(plan, usable)
    blocks = usable.map(to_rows(plan, event))
    return Sample(blocks.keep() if blocks.in_memory else blocks), event, account
