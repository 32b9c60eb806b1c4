"""The effects of several models in one table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from glmspec.report.document import Block, Cell, Column, Row, Table
from glmspec.report.sections import cells
from glmspec.report.sections.cells import cell, stub
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.lines import Line, effect_cell, effect_column, lines_of, merged, p_cell

# With more models than this, p-values would push the table off the page.
MOST_WITH_P_VALUES = 2


def side_by_side(id: str, caption: str, models: dict[str, Fitted], notes: Sequence[str] = ()) -> list[Block]:
    context = next(iter(models.values())).context
    say, layouts = context.say, [lines_of(model) for model in models.values()]
    lines, keys = merged(layouts), [{line.key for line in layout} for layout in layouts]
    if not lines:
        return []
    width = 2 if len(models) <= MOST_WITH_P_VALUES else 1
    sizes = Counter(line.term for line in lines if line.coefficient)

    def cells_of(model: Fitted, own: set[tuple[object, ...]], line: Line) -> list[Cell]:
        if line.key in own:
            return [effect_cell(model, line), p_cell(model, line, sizes[line.term] > 1)][:width]
        return [Cell("" if line.role == "group" else "–", muted=True), Cell()][:width]

    rows = [
        line.row(*(c for model, own in zip(models.values(), keys, strict=True) for c in cells_of(model, own, line)))
        for line in lines
    ]
    counts = (c for model in models.values() for c in [cell(context.numbers.count, model.result["n"]), Cell()][:width])
    rows.append(Row([say("fit.n.name"), *counts], "total"))
    columns = [column for model in models.values() for column in [effect_column(model), Column("p")][:width]]
    notes = [*notes]
    if any(len(own) < len(lines) for own in keys):
        notes.append(say("notes.not_in_model"))
    if any(not line.alone for line in lines):
        notes.append(say("notes.entangled"))
    if corrected := [name for name, model in models.items() if model.corrected]:
        notes.append(say("notes.corrected_models", names=say.listing(corrected)))
    spanners = cells.spanners(("", 1), *((name, width) for name in models))
    return [Table(id, caption, [stub(say("heads.term")), *columns], rows, spanners, notes)]
