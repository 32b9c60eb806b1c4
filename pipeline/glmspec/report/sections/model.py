"""One model: its part of the opening, and its section."""

from __future__ import annotations

from glmspec.report.document import Block, Items, Paragraph
from glmspec.report.sections.alerts import is_serious, warnings
from glmspec.report.sections.checks import checks, fit_figure
from glmspec.report.sections.coefficients import coefficient_table, estimates, forest_figure
from glmspec.report.sections.context import capitalised, sentences
from glmspec.report.sections.effect_plots import effect_plots
from glmspec.report.sections.equation import model_in_words, power_law, power_law_blocks
from glmspec.report.sections.fit_statistics import fit_statistics
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.hypotheses import tests, verdicts
from glmspec.report.sections.predictions import predictions
from glmspec.report.sections.risks import risks
from glmspec.report.sections.scale import exposure_of
from glmspec.report.sections.selection import outcome, selection_blocks
from glmspec.report.sections.simple_effects import simple_effects
from glmspec.report.sections.stability import at_a_glance, stability_blocks
from glmspec.report.sections.statements import statements
from glmspec.report.text import Text, strong


def what_was_fitted(model: Fitted) -> str:
    say, result = model.context.say, model.result
    events, trials = model.details.get("events"), model.details.get("total_trials")
    sample = say("opening.observations", count=result["n"])
    if events is not None and (trials or model.details.get("binary")):
        key = "opening.with_trials" if model.details.get("trials") else "opening.with_events"
        sample = say(key, sample=sample, count=round(events), trials=round(trials or 0))
    return sentences(
        say("opening.fitted", kind=capitalised(model.kind), name=model.modelled, sample=sample),
        say("opening.dropped", count=result["n_dropped"]) if result.get("n_dropped") else "",
    )


def opening_forest(model: Fitted) -> list[Block]:
    """The forest plot for the first page, if that has room: warnings come first."""
    callouts = sum(map(is_serious, model.result["findings"])) + len(at_a_glance(model))
    return forest_figure(model, compact=True) if callouts <= 1 and not model.result.get("power_law") else []


def model_opening(model: Fitted, most_statements: int) -> list[Block]:
    say, said = model.context.say, list(statements(model))
    exposure = exposure_of(model.details) if model.scale.quantity == "rate" else None
    offset = None if exposure else model.details.get("offset") or model.details.get("exposure")
    lead = sentences(
        what_was_fitted(model),
        say("opening.rate", name=model.labels.with_unit(exposure)) if exposure else "",
        say("opening.offset", name=model.labels.column(offset)) if offset and said else "",
        outcome(model) if model.result.get("selection") else "",
        say("opening.adjusted") if len(said) > 1 else "",
        say("opening.corrected") if model.corrected and said else "",
        "" if said else say("opening.no_terms"),
    )
    if len(said) == most_statements + 1:
        most_statements += 1
    items: list[Text] = [[strong(subject, "."), " ", text] for subject, text in said[:most_statements]]
    if len(said) > most_statements:
        items.append(say("opening.more_terms"))
    items += verdicts(model)
    law = None if (model.result.get("power_law") or {}).get("others") else power_law(model)
    findings = [finding for finding in model.result["findings"] if finding["code"] != "extrapolation"]
    return [
        Paragraph(lead),
        *([law] if law else []),
        *([Items(items)] if items else []),
        *at_a_glance(model),
        *warnings(model.context, findings, model.labels),
    ]


def model_details(model: Fitted, with_forest: bool = True) -> list[Block]:
    forest = forest_figure(model) if with_forest else []
    parts = {
        "model": model_in_words(model),
        "estimates": [*estimates(model), *forest, *simple_effects(model), *risks(model), *effect_plots(model)],
        "selection": selection_blocks(model),
        "stability": stability_blocks(model),
        "tests": tests(model),
        "predictions": predictions(model),
        "checks": checks(model),
        "fit": [*coefficient_table(model), *fit_statistics(model)],
    }
    return _sections(model, parts)


def group_details(model: Fitted) -> list[Block]:
    """What the comparison of the groups doesn't already show."""
    parts = {
        "estimates": [
            *estimates(model),
            *simple_effects(model),
            *risks(model),
            *coefficient_table(model),
            *power_law_blocks(model),
            *effect_plots(model),
        ],
        "selection": selection_blocks(model),
        "stability": stability_blocks(model),
        "tests": tests(model) if model.result.get("tests") else [],
        "predictions": predictions(model),
        "checks": fit_figure(model),
    }
    return _sections(model, parts)


def _sections(model: Fitted, parts: dict[str, list[Block]]) -> list[Block]:
    section = model.context.section
    return [block for key, part in parts.items() for block in section(f"titles.{key}", part, f"{model.id}-on_{key}")]
