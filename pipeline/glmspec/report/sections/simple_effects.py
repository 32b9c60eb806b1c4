"""An interaction as readers ask for it: one column's effect at each level of the other."""

from __future__ import annotations

from glmspec.report.document import Block, Row, Table
from glmspec.report.sections.cells import stub
from glmspec.report.sections.coefficients import caution_notes
from glmspec.report.sections.context import Record
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.lines import effect_cell, effect_column, lines_of


def simple_effects(model: Fitted) -> list[Block]:
    return [_table(model, name, found) for name, found in model.trusted("simple_effects").items()]


def _table(model: Fitted, name: str, found: Record) -> Table:
    say, labels, rows = model.context.say, model.labels, []
    lines = [line for line in lines_of(model) if line.term == found["term"] and line.coefficient]
    for level, records in found["within"].items():
        rows.append(Row([f"{labels.column(found['by'])}: {level}"], "group"))
        rows += [Row([line.full_label, effect_cell(model, line, records)], indent=1) for line in lines]
    return Table(
        f"{model.id}-within-{model.context.slug('interaction', name, model.id)}",
        say("simple_effects.caption", term=labels(found["term"]), by=labels.column(found["by"])),
        [stub(say("heads.term")), effect_column(model)],
        rows,
        notes=[say("simple_effects.note", name=labels(name)), *caution_notes(model)],
    )
