"""The scores of a selection: against the models' size, and with their standard errors."""

from __future__ import annotations

from glmspec.report.charts import Axis, Guide, Line, Plot, Points
from glmspec.report.document import Block
from glmspec.report.sections.context import Record, capitalised
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.ranking import MOST_MODELS, score_name

MOST_POINTS = 300
# The Cp plot is about the models near its line; those this many times above it would flatten the picture.
CP_CEILING = 4


def selection_figures(model: Fitted) -> list[Block]:
    selection = model.result["selection"]
    ranked = [entry for entry in selection.get("ranking") or [] if entry["score"] is not None]
    if len(ranked) < 2:
        return []
    return [*_by_size(model, ranked[:MOST_POINTS]), *_with_errors(model, ranked[:MOST_MODELS])]


def _xy(entries: list[Record]) -> tuple[list[float], list[float]]:
    return [entry["n_coefficients"] for entry in entries], [entry["score"] for entry in entries]


def _by_size(model: Fitted, ranked: list[Record]) -> list[Block]:
    context, say, selection = model.context, model.context.say, model.result["selection"]
    best = [entry for entry in selection["details"].get("by_size") or [] if entry["score"] is not None]
    is_cp, notes = selection["criterion"] == "cp", [say("by_size.note")]
    if is_cp:
        ceiling = max(CP_CEILING * max(_xy(best + ranked)[0]), ranked[1]["score"])
        notes.append(say("cp_plot.note"))
        if any(entry["score"] > ceiling for entry in best + ranked):
            notes.append(say("cp_plot.cut", ceiling=context.numbers.count(ceiling)))
        best, ranked = ([entry for entry in entries if entry["score"] <= ceiling] for entries in (best, ranked))
    layers: list[Points | Line | Guide] = [
        *([Guide(slope=1, label="Cp = k")] if is_cp else []),
        *([Line(*_xy(best), name=say("by_size.best"))] if len(best) > 1 else []),
        Points(*_xy(ranked[1:]), name=say("by_size.ranked"), tone="muted"),
        Points(*_xy(ranked[:1]), name=say("by_size.chosen"), tone="accent"),
    ]
    score = capitalised(score_name(model))
    chart = Plot(Axis(say("by_size.x"), whole=True), Axis(score), layers, **context.marks)
    return [context.figure(f"{model.id}-by_size", "cp_plot" if is_cp else "by_size", chart, notes, score=score)]


def _with_errors(model: Fitted, ranked: list[Record]) -> list[Block]:
    context, say = model.context, model.context.say
    if any(entry.get("std_error") is None for entry in ranked):
        return []
    scores = [entry["score"] for entry in ranked]
    low, high = ([entry["score"] + sign * entry["std_error"] for entry in ranked] for sign in (-1, 1))
    layers: list[Points | Guide] = [Guide(y=high[0]), Points(list(range(1, len(ranked) + 1)), scores, low, high)]
    score = capitalised(score_name(model))
    chart = Plot(Axis(say("heads.rank"), whole=True), Axis(score), layers, **context.marks)
    return [context.figure(f"{model.id}-score_errors", "score_errors", chart, [say("score_errors.note")], score=score)]
