"""Which value of a yes-or-no response counts as the event."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glmspec.errors import DataError, Problem, SpecError, located
from glmspec.names import find_name, listing, require_name
from glmspec.rows.blocks import Blocks
from glmspec.rows.table import Frame
from glmspec.stages.model.plan import Plan

PLAIN_PAIRS = (("0", "1"), ("false", "true"), ("no", "yes"))


@dataclass(frozen=True)
class Event:
    # The level's code, or -2, which no row has, where the event never occurs.
    code: int
    name: str
    other: str | None


def find_event(plan: Plan, frames: Blocks[Frame]) -> Event | None:
    """None for a response of numbers."""
    column = plan.table.columns[plan.response.column]
    if column.kind != "category":
        return None
    counts = frames.reduce(lambda frame: np.bincount(frame[column.name], minlength=len(column.levels)))
    present = [level for level, count in zip(column.levels, counts, strict=True) if count]
    if len(present) > 2:
        rarest = int(np.argmin(np.where(counts > 0, counts, np.inf)))
        row = next(rows[0] for rows in frames.each(lambda frame: frame.rows[frame[column.name] == rarest]) if len(rows))
        cause = (
            f'The response "{column.name}" must have two outcomes, but has {len(present)}: {listing(present)}. '
            f'This row has the rarest, "{column.levels[rarest]}".'
        )
        fix = "Merge outcomes with `recode`, or leave some out with `filter`."
        raise DataError(Problem(cause, fix, plan.table.locate([int(row)])[0]))
    with located((*plan.path, "event" if plan.spec.event else "response")):
        name = _named(plan.spec.event, column.levels) if plan.spec.event else _plain_event(column.name, present)
    code = column.levels.index(name) if name in column.levels else -2
    return Event(code, name, next((level for level in present if level != name), None))


def _named(typed: str, levels: tuple[str, ...]) -> str:
    """`1.0` in the spec is the level `1`."""
    return find_name(typed.removesuffix(".0"), levels) or require_name(typed, levels, "outcome")


def _plain_event(column: str, present: list[str]) -> str:
    spelling = {level.casefold(): level for level in present}
    for other, event in PLAIN_PAIRS:
        if set(spelling) <= {other, event}:
            return spelling.get(event, event)
    cause = f'It isn\'t plain which outcome of "{column}" is the event: {listing(present)}.'
    raise SpecError(Problem(cause, f'Name the one whose chance you want, for example `event: "{present[-1]}"`.'))
