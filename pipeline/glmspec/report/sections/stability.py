"""How much of a selection is chance, by the bootstrap."""

from __future__ import annotations

from glmspec.report.charts import Axis, Bar, Bars
from glmspec.report.document import Block, Callout, Cell, Column, Facts, Paragraph, Row, Table
from glmspec.report.sections.cells import cell, interval_column, stub
from glmspec.report.sections.context import Record, sentences
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.lines import effect_cell, effect_column, lines_of

# A term or model that is chosen less often than this is called unsteady.
STEADY = 0.8
MOST_BARS = 60
MOST_MODELS = 10
MOST_NAMED = 8


def stability_of(model: Fitted) -> Record:
    return (model.result.get("selection") or {}).get("stability") or {}


def _inclusion(model: Fitted) -> dict[str, float]:
    shares, candidates = stability_of(model)["inclusion"], model.result["selection"]["details"]["candidates"]
    known = [(term, shares[term]) for term in candidates if shares.get(term) is not None]
    return dict(sorted(known, key=lambda pair: -pair[1]))


def at_a_glance(model: Fitted) -> list[Callout]:
    say, percent, stability = model.context.say, model.context.numbers.percent, stability_of(model)
    same = stability.get("same_model")
    if same is None:
        return []
    title = say("stability.same", share=percent(same), samples=stability["samples"] - stability.get("failed", 0))
    unsteady = [
        f"{model.labels(term)} ({percent(share)})"
        for term, share in _inclusion(model).items()
        if term in model.result["terms"] and share < STEADY
    ]
    text = sentences(
        say("stability.one_in", count=round(1 / same)) if 0 < same <= 0.4 else "",
        say("stability.steady" if same >= STEADY else "stability.unsteady"),
        say("stability.terms", share=percent(STEADY), names=say.listing(unsteady, MOST_NAMED)) if unsteady else "",
    )
    return [Callout(title, text, "note" if same >= STEADY else "warning")]


def stability_blocks(model: Fitted) -> list[Block]:
    say, stability = model.context.say, stability_of(model)
    if not stability:
        return []
    intro = sentences(
        say("stability.intro", samples=stability["samples"]),
        say("stability.failed", count=stability["failed"]) if stability.get("failed") else "",
    )
    parts = (at_a_glance(model), _bars(model), _models(model), _coefficients(model), _optimism(model))
    return [Paragraph(intro), *(block for part in parts for block in part)]


def _bars(model: Fitted) -> list[Block]:
    context, say, chosen = model.context, model.context.say, model.result["terms"]
    bars = [
        Bar(model.labels(term), share, context.numbers.percent(share), 0 if term in chosen else "muted")
        for term, share in list(_inclusion(model).items())[:MOST_BARS]
    ]
    axis = Axis(say("inclusion.x"), low=0, high=1, percent=True)
    chart = Bars(bars, axis, legend=[(0, say("inclusion.chosen")), ("muted", say("inclusion.left"))], **context.marks)
    shares = say.listing((f"{bar.label} {bar.text}" for bar in bars), MOST_NAMED)
    return [context.figure(f"{model.id}-inclusion", "inclusion", chart, shares=shares)] if bars else []


def _models(model: Fitted) -> list[Block]:
    say = model.context.say
    rows = [
        Row(
            [
                ", ".join(map(model.labels, entry["terms"])) or say("terms.none"),
                cell(model.context.numbers.percent, entry["share"]),
            ],
            "chosen" if set(entry["terms"]) == set(model.result["terms"]) else "body",
        )
        for entry in stability_of(model).get("models", [])[:MOST_MODELS]
    ]
    columns = [stub(say("facts.terms")), Column(say("stability.share"))]
    notes = [say("stability.models_note")] * any(row.role == "chosen" for row in rows)
    return [Table(f"{model.id}-stable_models", say("stability.models"), columns, rows, notes=notes)] if rows else []


def _coefficients(model: Fitted) -> list[Block]:
    context, say, stability = model.context, model.context.say, stability_of(model)
    records = {name: r | {"estimate": r["median"]} for name, r in (stability.get("coefficients") or {}).items()}
    whole, own = model.full or model, {line.key for line in lines_of(model)}
    rows = [
        line.row(
            Cell() if line.indent else cell(context.numbers.percent, stability["inclusion"].get(line.term, 1)),
            effect_cell(model, line) if line.key in own else Cell("" if line.role == "group" else "–", muted=True),
            effect_cell(whole, line, records),
        )
        for line in lines_of(whole)
    ]
    bootstrap = interval_column(context, say("stability.median"), say("stability.interval", level=context.level))
    columns = [stub(say("heads.term")), Column(say("stability.share")), effect_column(model), bootstrap]
    spanners = [[Cell(span=2), Cell(say("selection.selected")), Cell(say("stability.bootstrap"))]]
    caption, notes = say("stability.coefficients"), [say("stability.coefficients_note")]
    return [Table(f"{model.id}-stability", caption, columns, rows, spanners, notes)] if records and rows else []


def _optimism(model: Fitted) -> list[Block]:
    say, fit = model.context.say, stability_of(model).get("fit") or {}
    if fit.get("corrected") is None:
        return []
    measure = say(f"optimism.{fit['measure']}")
    tiles = [
        (say(f"optimism.{key}", measure=measure), model.context.numbers.fixed(fit[key], 3))
        for key in ("apparent", "optimism", "corrected")
    ]
    return [Paragraph(say("optimism.intro")), Facts(tiles, tiles=True)]
