"""A model's estimates: the journal's table, its forest plot, and the coefficients as fitted."""

from __future__ import annotations

from collections import Counter

from glmspec.report.charts import Axis, Estimate, Forest
from glmspec.report.document import Block, Cell, Column, Row, Table
from glmspec.report.sections import cells
from glmspec.report.sections.cells import cell, range_column, stub, triple
from glmspec.report.sections.context import Record
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.lines import (
    Line,
    effect_cell,
    effect_column,
    effect_of,
    lines_of,
    measure_head,
    p_cell,
    status_cell,
)
from glmspec.report.text import plain

MOST_FOREST_ROWS = 300
MOST_COMPACT_ROWS = 8


def estimates(model: Fitted) -> list[Block]:
    lines = lines_of(model)
    return [_effects_table(model, lines)] if any(line.coefficient for line in lines) else []


def _crude(model: Fitted) -> Record:
    """Under overdispersion, an interval that was not corrected is not shown."""
    crude = model.details.get("crude") or {}
    if not model.corrected:
        return crude
    bare = {name: record | {"ci_low": None, "ci_high": None} for name, record in crude.items()}
    return model.corrected.get("details", {}).get("crude") or model.corrected.get("crude") or bare


def _effects_table(model: Fitted, lines: list[Line]) -> Table:
    context, say = model.context, model.context.say
    crude = _crude(model) if any(line.alone for line in lines) else {}
    counted = any(line.level for line in lines)
    with_events = counted and bool(model.details.get("binary"))
    sizes = Counter(line.term for line in lines if line.coefficient)

    def row(line: Line) -> Row:
        return line.row(
            *([_count_cell(model, line, with_events)] if counted else []),
            *([effect_cell(model, line, crude) if line.alone else Cell()] if crude else []),
            effect_cell(model, line),
            p_cell(model, line, sizes[line.term] > 1),
            *(_uncorrected_cells(model, line) if model.corrected else []),
        )

    count = Column(say("heads.events_of_n"), parts=[say("heads.events"), "n"]) if with_events else Column("n")
    columns = [stub(say("heads.term")), *[count] * counted, *[effect_column(model)] * (1 + bool(crude)), Column("p")]
    main = say("effects_table." + ("adjusted" if crude else "model") + ("_corrected" if model.corrected else ""))
    heads = [("", 1 + counted), (say("effects_table.crude"), bool(crude)), (main, 2)]
    if model.corrected:
        columns += [range_column(context, context.ci), Column("p")]
        heads.append((say("effects_table.uncorrected"), 2))
    notes = [*reading_notes(model, lines), *([say("notes.crude")] if crude else []), *caution_notes(model)]
    if any(size > 1 and model.term_p_value(term) is not None for term, size in sizes.items()):
        notes.append(say("notes.term_p"))
    caption = say("effects_table.caption", measure=_plural(model), name=model.outcome, n=model.result["n"])
    spanners = cells.spanners(*heads) if crude or model.corrected else ()
    return Table(f"{model.id}-effects", caption, columns, [row(line) for line in lines], spanners, notes)


def _count_cell(model: Fitted, line: Line, with_events: bool) -> Cell:
    if line.level is None:
        return Cell()
    count, category = model.context.numbers.plain_count, model.details["categories"][line.level[0]]
    n, events = category["counts"].get(line.level[1]), category.get("events", {}).get(line.level[1])
    return Cell(f"{count(events)}/{count(n)}", [events, n]) if with_events else cell(count, n)


def _uncorrected_cells(model: Fitted, line: Line) -> list[Cell]:
    effect = effect_of(model, line, model.result["coefficients"])
    if effect is None or effect.status != "ok":
        return []
    return [
        Cell(model.write(*effect.values)[1], effect.values[1:], muted=True),
        Cell(model.context.numbers.p_value(effect.p_value), [effect.p_value], muted=True),
    ]


def reading_notes(model: Fitted, lines: list[Line]) -> list[str]:
    """How to read the lines."""
    say, scale = model.context.say, model.scale
    key = "falling" if scale.falling else scale.kind
    notes = [say(f"notes.{key}", quantity=say(f"quantities.{scale.quantity}"), link=model.link_name)]
    if model.has_interaction:
        notes.append(say("notes.interaction_ratio" if scale.kind == "ratio" else "notes.interaction"))
    if any(line.level and not line.references for line in lines):
        notes.append(say("notes.own_values"))
    if any(line.role == "curve" for line in lines):
        notes.append(say("notes.curve"))
    return notes


def caution_notes(model: Fitted) -> list[str]:
    say, statuses = model.context.say, {record["status"] for record in model.coefficients.values()}
    notes = [say(f"notes.{status}") for status in ("aliased", "infinite") if status in statuses]
    unknown = any(record["status"] == "ok" and record["std_error"] is None for record in model.coefficients.values())
    if unknown and model.details.get("cluster") and not model.has_finding("perfect_fit"):
        notes.append(say("notes.one_cluster"))
    if model.corrected:
        notes.append(say("notes.corrected", dispersion=model.context.numbers.number(model.corrected["dispersion"])))
    if model.has_finding("post_selection"):
        notes.append(say("notes.selected"))
    return notes


def forest_row(model: Fitted, line: Line, label: str | None = None, indent: int | None = None) -> Estimate:
    effect = effect_of(model, line)
    return Estimate(
        line.label if label is None else label,
        *(effect.values if effect else (None, None, None)),
        text=plain(effect_cell(model, line).text),
        role="body" if line.role == "curve" else line.role,
        indent=line.indent if indent is None else indent,
    )


def forest(model: Fitted, rows: list[Estimate], ranked: bool = False) -> Forest:
    axis = Axis(measure_head(model), log=model.scale.kind == "ratio")
    head = plain(effect_column(model).head)
    return Forest(rows, axis, model.scale.no_effect, head, ranked=ranked, **model.context.marks)


def _plural(model: Fitted) -> str:
    return model.context.say(f"captions.{model.scale.name}")


def forest_figure(model: Fitted, compact: bool = False) -> list[Block]:
    """Only of the lines that can be read by themselves, and only if a picture adds to the table.

    A `compact` one has a single row for each comparison.
    """
    lines = [line for line in lines_of(model) if line.alone]
    rows = [forest_row(model, line) for line in lines]
    if compact:
        rows = [forest_row(model, line, line.full_label, 0) for line in lines if line.coefficient]
    most = MOST_COMPACT_ROWS if compact else MOST_FOREST_ROWS
    if sum(row.value is not None for row in rows) < 2 or len(rows) > most:
        return []
    values = {"measure": _plural(model), "name": model.outcome, "level": model.context.level}
    notes = [model.context.say("notes.corrected_figure")] if model.corrected else []
    return [model.context.figure(f"{model.id}-forest", "forest", forest(model, rows), notes, **values)]


def coefficient_table(model: Fitted) -> list[Block]:
    """Every coefficient on the scale of the link, per unit, as other programs print them."""
    context, say, numbers = model.context, model.context.say, model.context.numbers

    def row(name: str, record: Record) -> Row:
        label = model.labels.coefficient(name)
        if record["status"] != "ok":
            return Row([label, status_cell(model, model.effect(record))])
        estimate, interval = numbers.estimate(*triple(record), digits=3)
        return Row(
            [
                label,
                Cell(estimate, [record["estimate"]]),
                cell(numbers.number, record.get("std_error")),
                Cell(interval, triple(record)[1:]),
                cell(numbers.statistic, record.get("statistic")),
                cell(numbers.p_value, record.get("p_value")),
            ]
        )

    statistic = "t" if model.corrected else model.details["statistic"]
    columns = [stub(say("heads.coefficient")), *cells.columns(context, "estimate", "std_error")]
    columns += [range_column(context, context.ci), Column(statistic), Column("p")]
    rows = [row(name, record) for name, record in model.coefficients.items()]
    caption = say("coefficient_table.caption", link=model.link_name)
    return [Table(f"{model.id}-coefficients", caption, columns, rows, notes=caution_notes(model))] if rows else []
