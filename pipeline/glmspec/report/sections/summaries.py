"""The table that describes the sample, overall and by group."""

from __future__ import annotations

import math
from collections.abc import Iterator

from glmspec.report.document import Block, Cell, Column, Row, Table
from glmspec.report.number_format import ABSENT, Maybe
from glmspec.report.sections import cells
from glmspec.report.sections.cells import cell, count_and_share, stub
from glmspec.report.sections.context import Context, Record
from glmspec.report.text import Break

MOST_GROUPS = 24
MOST_LEVELS = 50


def summary_blocks(context: Context, name: str, result: Record) -> list[Block]:
    say, details = context.say, result["details"]
    every = result.get("groups") or {}
    groups = [(say("summary.all"), result), *list(every.items())[:MOST_GROUPS]]
    rows = [
        row
        for column, look in details["columns"].items()
        for row in _rows(context, column, look, [group["columns"][column] for _, group in groups])
    ]
    columns = [stub(say("heads.characteristic"))]
    columns += [_column(context, head, group["n"]) for head, group in groups]
    by = details.get("by_label") or details.get("by") or ""
    notes = [say("summary.shares")] * any(stats["kind"] == "category" for stats in result["columns"].values())
    if result.get("n_ungrouped"):
        notes.append(say("summary.ungrouped", count=result["n_ungrouped"], by=by))
    if len(every) > MOST_GROUPS:
        notes.append(say("text.first_rows", shown=MOST_GROUPS, count=len(every)))
    spanners = cells.spanners(("", 2), (by, len(groups) - 1)) if every else ()
    caption = say("summary.caption_by" if every else "summary.caption", count=result["n"], by=by)
    return [Table(f"{context.slug('summary', name)}-summary", caption, columns, rows, spanners, notes)]


def _column(context: Context, head: str, n: int) -> Column:
    parts = [head, *(context.say(f"summary.{part}", name=head) for part in ("second", "third"))]
    return Column([head, Break(), f"n\u00a0=\u00a0{context.numbers.count(n)}"], parts=parts)


def _rows(context: Context, column: str, look: Record, groups: list[Record]) -> Iterator[Row]:
    say, kind, label = context.say, groups[0]["kind"], look.get("label") or column
    yield Row([f"{label} ({look['unit']})" if look.get("unit") else label], "group")
    if kind == "category":
        levels = list(groups[0]["levels"])
        for level in levels[:MOST_LEVELS]:
            counts = (group["levels"][level] for group in groups)
            yield Row([level, *(count_and_share(context, count["n"], count["share"]) for count in counts)], indent=1)
        if len(levels) > MOST_LEVELS:
            yield Row([say("text.more", count=len(levels) - MOST_LEVELS)], indent=1)
    else:
        decimals = _decimals(groups[0], look.get("decimals") or 0) if kind == "number" else 0
        lines = {"mean": ("mean", "sd")} if kind == "number" else {}
        for key, parts in (lines | {"median": ("median", "q1", "q3"), "range": ("min", "max")}).items():
            places = min(look.get("decimals") or 0, decimals + 1) if key == "range" else decimals
            yield Row([say(f"summary.{key}"), *(_cell(context, group, parts, places) for group in groups)], indent=1)
    if groups[0]["missing"]:
        yield Row(
            [say("summary.missing"), *(cell(context.numbers.count, group["missing"]) for group in groups)], indent=1
        )


def _decimals(stats: Record, in_data: int) -> int:
    """Enough for two or three digits of the standard deviation."""
    spread = stats.get("sd")
    if not spread:
        return in_data
    return max(1 - math.floor(math.log10(spread)), 1 if spread < 100 else 0)


def _cell(context: Context, stats: Record, parts: tuple[str, ...], decimals: int) -> Cell:
    numbers, values = context.numbers, [stats.get(part) for part in parts]

    def written(value: Maybe | str) -> str:
        if isinstance(value, str):
            return value
        is_tiny = value is not None and 0 < max(abs(stats["min"]), abs(stats["max"])) < 0.01
        return numbers.number(value) if is_tiny else numbers.fixed(value, decimals)

    texts = [written(value) for value in values]
    if texts[0] == ABSENT:
        return Cell(ABSENT)
    if parts[0] == "min":
        text = numbers.between(*texts)
    else:
        text = f"{texts[0]} ({numbers.between(*texts[1:]) if len(texts) > 2 else texts[1]})"
    return Cell(text, values if stats["kind"] == "number" else ())
