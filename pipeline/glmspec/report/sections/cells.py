"""The cells and columns that many tables share. Each cell keeps its unrounded numbers for spreadsheets."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from glmspec.report.document import Cell, Column
from glmspec.report.number_format import ABSENT, Maybe
from glmspec.report.sections.context import Context, Record

Triple = tuple[Maybe, Maybe, Maybe]
# Writes an estimate and its interval.
Writer = Callable[[Maybe, Maybe, Maybe], tuple[str, str]]


def cell(write: Callable[[Maybe], str], value: Maybe) -> Cell:
    return Cell(write(value), [value])


def triple(record: Record | None, value: str = "estimate", interval: str = "ci") -> Triple:
    record = record or {}
    return record.get(value), record.get(f"{interval}_low"), record.get(f"{interval}_high")


def with_interval(write: Writer, values: Triple) -> str:
    estimate, interval = write(*values)
    return estimate if interval == ABSENT else f"{estimate} ({interval})"


def interval_cell(write: Writer, values: Triple) -> Cell:
    return Cell(with_interval(write, values), values)


def range_cell(write: Writer, values: Triple) -> Cell:
    return Cell(write(*values)[1], values[1:])


def stub(head: str) -> Column:
    return Column(head, "left")


def interval_column(context: Context, head: str, interval: str | None = None) -> Column:
    parts = [head, context.say("heads.low"), context.say("heads.high")]
    return Column(f"{head} ({interval or context.ci})", parts=parts)


def range_column(context: Context, head: str) -> Column:
    return Column(head, parts=[context.say("heads.low"), context.say("heads.high")])


def columns(context: Context, *keys: str) -> list[Column]:
    return [Column(context.say(f"heads.{key}")) for key in keys]


def count_and_share(context: Context, count: float, share: Maybe) -> Cell:
    return Cell(f"{context.numbers.plain_count(count)} ({context.numbers.percent(share, 1)})", [count, share])


def spanners(*parts: tuple[str, int]) -> Sequence[Sequence[Cell]]:
    return [[Cell(head, span=span) for head, span in parts if span]]
