"""A contingency table's counts: with margins and percentages, as a mosaic, and cell by cell."""

from __future__ import annotations

import math
from itertools import product

from glmspec.report.charts import Mosaic
from glmspec.report.document import Block, Cell, Column, Paragraph, Row, Table
from glmspec.report.sections import cells
from glmspec.report.sections.association import Crossed
from glmspec.report.sections.cells import cell, count_and_share, interval_cell, interval_column, stub, triple

MOST_CELLS = 600
MOST_ABREAST = 24
MOST_IN_MOSAIC = 200
MOST_LISTED = 64
MOST_LEVELS = 40


def cross_table(table: Crossed) -> list[Block]:
    """The first factor gives the rows, the second the columns, and any others the blocks of rows."""
    say, levels, factors = table.context.say, table.details["levels"], table.factors
    sizes = [len(levels[factor]) for factor in factors]
    if len(factors) < 2 or sizes[1] > MOST_ABREAST or sizes[0] * sizes[1] > MOST_CELLS:
        return [Paragraph(say("cross.too_large", count=math.prod(sizes))), _margins(table)]
    rows, notes = [], [say("cross.note")]
    if len(factors) > 2 and math.prod(sizes) <= MOST_CELLS:
        observed = {tuple(entry["levels"][f] for f in factors): entry["observed"] for entry in table.result["cells"]}
        for stratum in product(*(levels[factor] for factor in factors[2:])):
            head = ", ".join(
                f"{table.labels.column(f)}: {level}" for f, level in zip(factors[2:], stratum, strict=True)
            )
            counts = [[observed[a, b, *stratum] for b in levels[factors[1]]] for a in levels[factors[0]]]
            rows += [Row([head], "group"), *_block(table, counts, indent=1)[:-1]]
    elif len(factors) > 2:
        notes.append(say("cross.pooled", count=math.prod(sizes), names=table.named(factors[2:])))
    rows += [Row([say("cross.all")], "group")] * bool(rows) + _block(table, table.details["pooled"], int(bool(rows)))
    heads = [Column(level, parts=[level, f"{level}, {say('heads.share')}"]) for level in levels[factors[1]]]
    columns = [stub(table.labels.column(factors[0])), *heads, Column(say("cross.total"))]
    spanners = cells.spanners(("", 1), (table.labels.column(factors[1]), sizes[1]), ("", 1))
    caption = say("cross.caption", names=table.named(factors))
    return [Table(f"{table.id}-counts", caption, columns, rows, spanners, notes)]


def _block(table: Crossed, counts: list[list[float]], indent: int) -> list[Row]:
    context = table.context

    def line(own: list[float]) -> list[Cell]:
        total = sum(own)
        shares = (count_and_share(context, n, n / total if total else None) for n in own)
        return [*shares, cell(context.numbers.plain_count, total)]

    levels = table.details["levels"][table.factors[0]]
    rows = [Row([level, *line(own)], indent=indent) for level, own in zip(levels, counts, strict=True)]
    totals = [sum(column) for column in zip(*counts, strict=True)]
    return [*rows, Row([context.say("cross.total"), *line(totals)], "total", indent)]


def _margins(table: Crossed) -> Table:
    context, say, rows = table.context, table.context.say, []
    for factor, counts in table.details["margins"].items():
        rows.append(Row([table.labels.column(factor)], "group"))
        shown = list(counts.items())[:MOST_LEVELS]
        rows += [Row([level, count_and_share(context, n, n / table.result["n"])], indent=1) for level, n in shown]
        rows += [Row([say("text.more", count=len(counts) - len(shown))], indent=1)] * (len(counts) > len(shown))
    columns = [stub(say("heads.characteristic")), Column("n (%)", parts=["n", say("heads.share")])]
    return Table(f"{table.id}-margins", say("cross.margins"), columns, rows)


def mosaic(table: Crossed) -> list[Block]:
    context, entries = table.context, table.result.get("cells") or []
    if not entries or len(entries) > MOST_IN_MOSAIC or not 2 <= len(table.factors) <= 4:
        return []
    chart = Mosaic(
        [(table.labels.column(factor), table.details["levels"][factor]) for factor in table.factors],
        [entry["observed"] for entry in entries],
        [entry["residual"] for entry in entries],
        context.say("heads.residual"),
        **context.marks,
    )
    notes = [context.say("mosaic.note")]
    return [context.figure(f"{table.id}-mosaic", "mosaic", chart, notes, names=table.named(table.factors))]


def cell_table(table: Crossed) -> list[Block]:
    context, say, numbers, result = table.context, table.context.say, table.context.numbers, table.result
    if "cells_file" in result:
        return [Paragraph(say("cross.file", file=result["cells_file"]))]
    if len(result["cells"]) > MOST_LISTED:
        return []
    key, write = ("rate", numbers.estimate) if result["sampling"] == "poisson" else ("probability", numbers.share)
    rows = [
        Row(
            [
                *(entry["levels"][factor] for factor in table.factors),
                cell(numbers.plain_count, entry["observed"]),
                interval_cell(write, triple(entry, key)),
                cell(lambda value: numbers.fixed(value, 1), entry["expected"]),
                Cell(numbers.statistic(entry["residual"]), [entry["residual"]], shade=_shade(entry["residual"])),
            ]
        )
        for entry in result["cells"]
    ]
    columns = [*(stub(table.labels.column(factor)) for factor in table.factors), *cells.columns(context, "observed")]
    columns += [interval_column(context, say(f"heads.{key}")), *cells.columns(context, "expected", "residual")]
    notes = [
        say("cross.cells_note"),
        say(f"cross.{result['sampling']}", value=numbers.statistic(result["log_likelihood"])),
    ]
    return [Table(f"{table.id}-cells", say("cross.cells"), columns, rows, notes=notes, stubs=len(table.factors))]


def _shade(residual: float | None) -> float:
    """As in the mosaic: from 2 on, and fully from 4."""
    return 0 if residual is None or abs(residual) < 2 else math.copysign(1 if abs(residual) >= 4 else 0.5, residual)
