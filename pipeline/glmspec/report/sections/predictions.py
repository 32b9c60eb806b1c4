"""What a model predicts for the cases that the spec gave."""

from __future__ import annotations

from glmspec.report.document import Block, Cell, Column, Paragraph, Row, Table
from glmspec.report.sections.cells import interval_cell, interval_column, range_column, stub, triple
from glmspec.report.sections.context import Record, sentences
from glmspec.report.sections.fitted import Fitted

MOST_ROWS = 200


def predictions(model: Fitted) -> list[Block]:
    say = model.context.say
    blocks: list[Block] = [_table(model, name, rows) for name, rows in model.trusted("predictions").items() if rows]
    for name, file in (model.result.get("prediction_files") or {}).items():
        text = sentences(
            say("predictions.file", name=say.quoted(name), count=file["rows"], file=file["file"]),
            say("predictions.outside", count=file["extrapolated"]) if file["extrapolated"] else "",
            say("predictions.incomplete", count=file["incomplete"]) if file["incomplete"] else "",
        )
        blocks.append(Paragraph(text))
    return blocks


def _table(model: Fitted, name: str, every: list[Record]) -> Table:
    context, say, cases = model.context, model.context.say, every[:MOST_ROWS]
    given = [case.get("at") or {} for case in model.result["predictions"][name][:MOST_ROWS]]
    inputs = list(dict.fromkeys(column for values in given for column in values))
    # A single yes or no has no interval worth printing.
    single = not model.details.get("binary") and any(case.get("pi_high") is not None for case in cases)
    outside = any(case.get("extrapolated") for case in cases)
    rows = [
        Row(
            [
                *(_input_cell(model, column, values.get(column, "")) for column in inputs),
                interval_cell(model.write_prediction, triple(case, "mean")),
                *[_single_cell(model, case)] * single,
                *[say("predictions.extrapolated") if case.get("extrapolated") else ""] * outside,
            ]
        )
        for values, case in zip(given, cases, strict=True)
    ]
    columns = [
        *(Column(model.labels.with_unit(c), "right" if _is_number(model, c) else "left") for c in inputs),
        interval_column(context, model.prediction_head),
        *[range_column(context, say("predictions.interval", level=context.level))] * single,
        *[stub(say("heads.note"))] * outside,
    ]
    notes = [say("predictions.note_single" if single else "predictions.note")]
    notes += [say("predictions.note_outside")] * outside + [say("notes.corrected_figure")] * bool(model.corrected)
    notes += [say("notes.selected")] * model.has_finding("post_selection")
    if len(every) > MOST_ROWS:
        notes.append(say("text.first_rows", shown=MOST_ROWS, count=len(every)))
    id = f"{model.id}-{context.slug('prediction', name, model.id)}-predictions"
    caption = say("predictions.caption", name=say.quoted(name))
    return Table(id, caption, columns, rows, notes=notes, stubs=min(len(inputs), 1))


def _is_number(model: Fitted, column: str) -> bool:
    return model.labels.about(column).get("kind") == "number"


def _input_cell(model: Fitted, column: str, text: str) -> Cell:
    try:
        return Cell(model.context.numbers.typed(text), [float(text)]) if _is_number(model, column) else Cell(text)
    except ValueError:
        return Cell(text)


def _single_cell(model: Fitted, case: Record) -> Cell:
    numbers, values = model.context.numbers, triple(case, "mean", "pi")
    low, high = values[1:]
    if low is not None and high is not None and low % 1 == high % 1 == 0 and not model.is_probability:
        return Cell(numbers.between(numbers.count(low), numbers.count(high)), [low, high])
    return Cell(model.write_prediction(*values)[1], [low, high])
