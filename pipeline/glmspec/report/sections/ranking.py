"""The best models as a grid of terms, and the average over them."""

from __future__ import annotations

from collections.abc import Callable

from glmspec.report.document import Block, Cell, Column, Paragraph, Row, Table
from glmspec.report.number_format import Maybe
from glmspec.report.sections.cells import cell, stub
from glmspec.report.sections.context import Record, capitalised, sentences
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.lines import effect_cell, effect_column, lines_of

MOST_MODELS = 32
# Many models of few terms read better with a row for each model.
MOST_ABREAST, FEW_TERMS = 10, 5
# Information criteria that differ by less than this give no real reason to prefer one model.
CLOSE = 2
IN_MODEL = "●"


def score_name(model: Fitted) -> str:
    return model.context.say(f"criteria.{model.result['selection']['criterion']}.score")


def score_cell(model: Fitted, score: Maybe) -> Cell:
    numbers = model.context.numbers
    if model.criterion.kind == "error":
        return Cell(numbers.number(score, 4), [score])
    return Cell(numbers.fixed(score, 1 if score is not None and abs(score) >= 100 else 2), [score])


def ranking(model: Fitted) -> list[Block]:
    say, selection = model.context.say, model.result["selection"]
    every = selection.get("ranking") or []
    if not every:
        return []
    ranked = every[:MOST_MODELS]
    used = {term for entry in ranked for term in entry["terms"]}
    terms = [
        term for term in (*selection["details"]["covariates"], *selection["details"]["candidates"]) if term in used
    ]
    grid = {model.labels(term): [_mark(term in entry["terms"]) for entry in ranked] for term in terms}
    scores = _scores(model, ranked)
    numbers = [str(rank) for rank in range(1, len(ranked) + 1)]
    if len(ranked) > MOST_ABREAST and len(terms) <= FEW_TERMS:
        columns = [stub(say("heads.rank")), *(Column(label, "center") for label in grid), *map(Column, scores)]
        lines = zip(numbers, *grid.values(), *scores.values(), strict=True)
        rows = [Row(line, "chosen" if line[0] == "1" else "body") for line in lines]
    else:
        columns = [stub(say("heads.rank")), *(Column(number, "center") for number in numbers)]
        rows = [Row([label, *marks]) for label, marks in grid.items()]
        rows += [Row([head, *line], "body" if index else "total") for index, (head, line) in enumerate(scores.items())]
    notes = [say("ranking.note", mark=IN_MODEL)]
    notes += [say("ranking.weights")] * (say("heads.weight") in scores)
    notes += [say("ranking.mspse")] * (say("heads.prediction_error") in scores)
    notes += [say("ranking.only_scored")] * (not selection["exact"] or selection["search"] != "exhaustive")
    notes += [say("text.first_rows", shown=len(ranked), count=len(every))] * (len(every) > len(ranked))
    caption = say("ranking.caption", count=len(ranked), score=score_name(model))
    return [*_closeness(model, every), Table(f"{model.id}-ranking", caption, columns, rows, notes=notes)]


def _mark(present: bool) -> Cell:
    return Cell(IN_MODEL, [1]) if present else Cell("", [0])


def _scores(model: Fitted, ranked: list[Record]) -> dict[str, list[Cell]]:
    say, numbers = model.context.say, model.context.numbers
    formats: dict[str, Callable[[Maybe], str]] = {"n_coefficients": numbers.count}
    if model.criterion.kind == "information":
        formats["delta"] = numbers.statistic
    formats["weight"] = numbers.percent
    formats |= {"std_error": lambda value: numbers.number(value, 2), "prediction_error": numbers.number}
    scores = {capitalised(score_name(model)): [score_cell(model, entry["score"]) for entry in ranked]}
    for key, write in formats.items():
        if any(entry.get(key) is not None for entry in ranked):
            scores[say(f"heads.{key}")] = [cell(write, entry.get(key)) for entry in ranked]
    return scores


def _closeness(model: Fitted, ranked: list[Record]) -> list[Block]:
    """How many other models are about as good."""
    say, best = model.context.say, ranked[0]
    by_error = model.criterion.kind == "error"
    margin = best.get("std_error") if by_error else CLOSE
    if len(ranked) < 2 or margin is None or best["score"] is None:
        return []
    close = sum(entry["score"] is not None and entry["score"] - best["score"] < margin for entry in ranked[1:])
    within = say("ranking.one_error") if by_error else say("ranking.points", count=CLOSE)
    text = say("ranking.close", count=close, within=within) if close else say("ranking.clear", within=within)
    return [Paragraph(sentences(text, say("ranking.maybe_more") if close == len(ranked) - 1 else ""))]


def averaging(model: Fitted) -> list[Block]:
    context, say, selection = model.context, model.context.say, model.result["selection"]
    averaged, importance = selection.get("averaged"), selection.get("importance") or {}
    if not averaged:
        return []
    whole, importance = model.full or model, dict.fromkeys(selection["details"]["covariates"], 1) | importance
    rows = [
        line.row(
            Cell() if line.indent else cell(context.numbers.percent, importance.get(line.term, 0)),
            effect_cell(whole, line, averaged),
        )
        for line in lines_of(whole)
    ]
    columns = [stub(say("heads.term")), Column(say("averaging.weight")), effect_column(whole)]
    notes = [say("averaging.uncorrected")] * (bool(model.corrected) and not selection["criterion"].startswith("q"))
    table = Table(f"{model.id}-averaged", say("averaging.caption"), columns, rows, notes=notes)
    return [Paragraph(say("averaging.intro", count=len(selection["ranking"]))), table] if rows else []
