"""Standardised risks: what odds ratios come to in plain percentages."""

from __future__ import annotations

from glmspec.report.document import Block, Cell, Paragraph, Row, Table
from glmspec.report.sections.cells import Triple, interval_cell, interval_column, stub, triple
from glmspec.report.sections.context import Context, Record
from glmspec.report.sections.fitted import Fitted


def risks(model: Fitted) -> list[Block]:
    context, say, rows = model.context, model.context.say, []
    for column, levels in model.trusted("risks").items():
        rows.append(Row([model.labels.column(column)], "group"))
        rows += [_row(context, level, record) for level, record in levels.items()]
    if not rows:
        return []
    heads = [interval_column(context, say(f"risks.{key}")) for key in ("risk", "difference", "ratio")]
    notes = [say("notes.corrected_figure")] * bool(model.corrected)
    notes += [say("notes.selected")] * model.has_finding("post_selection")
    table = Table(
        f"{model.id}-risks",
        say("risks.caption", name=model.outcome),
        [stub(say("heads.term")), *heads],
        rows,
        notes=notes,
    )
    return [Paragraph(say("risks.intro")), table]


def in_points(values: Triple) -> Triple:
    estimate, low, high = (None if value is None else 100 * value for value in values)
    return estimate, low, high


def _row(context: Context, level: str, record: Record) -> Row:
    numbers = context.numbers
    risk = interval_cell(numbers.share, triple(record, "risk"))
    if "difference" not in record:
        reference = Cell(context.say("status.reference"), muted=True)
        return Row([level, risk, reference, reference], "reference", 1)
    difference = interval_cell(numbers.estimate, in_points(triple(record, "difference", "difference")))
    return Row([level, risk, difference, interval_cell(numbers.ratio, triple(record, "ratio", "ratio"))], indent=1)
