"""How a model was selected: in words, step by step, and beside the full model."""

from __future__ import annotations

from glmspec.report.document import Block, Cell, Column, Paragraph, Row, Table
from glmspec.report.sections import cells
from glmspec.report.sections.alerts import OF_SELECTION, callouts, warnings
from glmspec.report.sections.cells import cell, stub
from glmspec.report.sections.context import capitalised, sentences
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.ranking import averaging, ranking, score_cell, score_name
from glmspec.report.sections.selection_figures import selection_figures
from glmspec.report.sections.side_by_side import side_by_side

MOST_NAMED = 12


def outcome(model: Fitted) -> str:
    """Which candidates were kept."""
    say, selection = model.context.say, model.result["selection"]
    candidates = selection["details"]["candidates"]
    kept = [model.labels(term) for term in candidates if term in model.result["terms"]]
    left = [model.labels(term) for term in candidates if term not in model.result["terms"]]
    key = "kept_none" if not kept else "kept_all" if not left else "kept"
    return say(
        f"selection.{key}",
        criterion=say(f"criteria.{selection['criterion']}.name"),
        count=len(candidates),
        kept=len(kept),
        left=say.listing(left, MOST_NAMED),
    )


def procedure(model: Fitted, citation: str = "") -> str:
    """What was done, exactly enough for a paper."""
    say, numbers, selection = model.context.say, model.context.numbers, model.result["selection"]
    details, criterion = selection["details"], selection["criterion"]
    search = "incomplete" if selection["search"] == "exhaustive" and not selection["exact"] else selection["search"]
    covariates = say.listing(map(model.labels, details["covariates"]), MOST_NAMED)
    parts = [
        say(
            "selection.procedure",
            names=say.listing(map(model.labels, details["candidates"]), MOST_NAMED),
            criterion=say(f"criteria.{criterion}.name") + citation,
            search=say(f"searches.{search}"),
        ),
        say("selection.covariates", count=len(details["covariates"]), names=covariates) if covariates else "",
        say("selection.ordered") if selection.get("ordered") else "",
    ]
    if criterion == "lr":
        test = say(f"test_kinds.{details.get('test', 'lr')}")
        parts.append(say("selection.alpha", alpha=numbers.plain(details["alpha"]), test=test))
    if criterion == "cv":
        parts.append(say(f"selection.folds_{details['folds_kind']}", folds=details["folds"]))
    if criterion == "holdout" and isinstance(details["holdout"], str):
        parts.append(say("selection.new_sample", count=details["held_back"], name=say.quoted(details["holdout"])))
    elif criterion == "holdout":
        parts.append(say("selection.held_back", count=details["held_back"], share=numbers.level(details["holdout"])))
    if model.criterion.kind == "error":
        by_likelihood = details["loss"] == "deviance" and model.details.get("theta_estimated")
        parts.append(say("selection.loss", loss=say(f"losses.{'likelihood' if by_likelihood else details['loss']}")))
    if details.get("c_hat") is not None:
        parts.append(say("selection.c_hat", value=numbers.number(details["c_hat"])))
    return sentences(*parts)


def selection_blocks(model: Fitted) -> list[Block]:
    context, say, selection = model.context, model.context.say, model.result.get("selection")
    if not selection:
        return []
    ignores_spread = model.has_finding("overdispersion") and (
        model.criterion.needs_likelihood or model.criterion.kind == "test"
    )
    reading = sentences(
        say(f"criteria.{selection['criterion']}.meaning"),
        outcome(model),
        say("selection.dropped_is_not_absent")
        if set(selection["details"]["candidates"]) - {*model.result["terms"]}
        else "",
        say("selection.greedy") if selection["search"] != "exhaustive" else "",
        say("selection.overdispersed") if ignores_spread and selection["details"].get("test") != "wald" else "",
    )
    findings = [finding for finding in model.result["findings"] if finding["code"] in OF_SELECTION]
    # The advice to assess the stability is left out where it was followed.
    heeded = [finding for finding in findings if finding["code"] == "post_selection" and selection.get("stability")]
    return [
        Paragraph(procedure(model)),
        Paragraph(reading),
        *warnings(context, heeded, model.labels),
        *callouts(context, [finding for finding in findings if finding not in heeded], model.labels),
        *_beside_full(model),
        *_path(model),
        *ranking(model),
        *selection_figures(model),
        *averaging(model),
    ]


def _beside_full(model: Fitted) -> list[Block]:
    say = model.context.say
    if model.full is None:
        return [Paragraph(say("selection.no_full"))]
    models = {say("selection.full"): model.full, say("selection.selected"): model}
    return side_by_side(f"{model.id}-full", say("selection.beside"), models, [say("selection.beside_note")])


def _path(model: Fitted) -> list[Block]:
    context, say, numbers, selection = (
        model.context,
        model.context.say,
        model.context.numbers,
        model.result["selection"],
    )
    steps, tested = selection.get("steps") or [], selection["criterion"] == "lr"
    if not steps or selection["search"] == "exhaustive":
        return []
    start = say("path.from_full" if selection["search"] == "backward" else "path.from_covariates")
    rows = [
        Row(
            [
                cell(numbers.count, 0),
                start,
                *[score_cell(model, selection["details"].get("start_score"))] * (not tested),
            ]
        )
    ]
    for number, step in enumerate(steps, 1):
        results: list[Cell] = [score_cell(model, step.get("score"))]
        if tested:
            results = [
                cell(numbers.statistic, step.get("statistic")),
                cell(numbers.count, step.get("df")),
                cell(numbers.p_value, step.get("p_value")),
            ]
        change = say(f"path.{step['action']}", name=model.labels(step["term"]))
        rows.append(Row([cell(numbers.count, number), change, *results], "chosen" if number == len(steps) else "body"))
    heads = (
        [*cells.columns(context, "statistic", "df"), Column("p")]
        if tested
        else [Column(capitalised(score_name(model)))]
    )
    columns = [stub(say("heads.step")), stub(say("heads.change")), *heads]
    return [Table(f"{model.id}-steps", say("path.caption"), columns, rows, stubs=2)]
