"""For each term, what the model predicts across its values."""

from __future__ import annotations

from glmspec.report.charts import Axis, Line, Panels, Plot, Points
from glmspec.report.document import Block
from glmspec.report.sections.context import Record
from glmspec.report.sections.fitted import Fitted

PER_FIGURE = 6
MOST_PLOTS = 24
MOST_LEVELS = 30
MOST_CURVES = 8
# How much of the space between two levels the dots of several curves take up.
DODGE = 0.4


def effect_plots(model: Fitted) -> list[Block]:
    context, say = model.context, model.context.say
    every = model.details.get("plots", {}).get("effects", [])
    plots = [_plot(model, effect) for effect in every if _is_readable(effect)][:MOST_PLOTS]
    notes = held_fixed(model, "effect_plots.note")
    if len(plots) < len(every):
        notes.append(say("effect_plots.left_out", count=len(every) - len(plots)))
    return [
        context.figure(
            f"{model.id}-effect_plots" + (f"_{start // PER_FIGURE + 1}" if start else ""),
            "effect_plots",
            Panels(plots[start : start + PER_FIGURE], share_y=True, **context.marks),
            notes,
            name=model.prediction_head,
            level=context.level,
        )
        for start in range(0, len(plots), PER_FIGURE)
    ]


def held_fixed(model: Fitted, key: str) -> list[str]:
    """Notes on where the rest of the model stands in a marginal mean."""
    say, exposure = model.context.say, model.details.get("exposure")
    notes = [say(key)] * (len(model.terms) > 1)
    notes += [say("effect_plots.exposure", name=model.labels.with_unit(exposure))] if exposure else []
    return notes + [say("effect_plots.offset")] * bool(model.details.get("offset"))


def _is_readable(effect: Record) -> bool:
    curves = effect["curves"]
    if not curves or len(curves) > MOST_CURVES or all(mean is None for curve in curves for mean in curve["mean"]):
        return False
    return effect["kind"] == "number" or len(curves[0]["x"]) <= MOST_LEVELS


def _plot(model: Fitted, effect: Record) -> Plot:
    curves, labels, say = effect["curves"], model.labels, model.context.say
    levels = curves[0]["x"] if effect["kind"] == "category" else ()
    layers: list[Points | Line] = []
    for index, curve in enumerate(curves):
        name = _curve_name(model, effect["by"], curve["label"])
        if levels:
            shift = DODGE * ((index + 0.5) / len(curves) - 0.5)
            x = [position + shift for position in range(len(levels))]
            layers.append(Points(x, curve["mean"], curve["low"], curve["high"], name=name, tone=index))
        else:
            layers.append(Line(curve["x"], curve["mean"], curve["low"], curve["high"], name, index))
    transformed = model.details["response"]["transform"] != "none"
    quantity = "probability" if model.is_probability else "median" if transformed else "mean"
    y = Axis(say(f"axes.{quantity}"), percent=model.is_probability)
    return Plot(Axis(labels.with_unit(effect["column"]), categories=levels), y, layers)


def _curve_name(model: Fitted, by: str | None, label: str | float | None) -> str:
    if by is None or label is None:
        return ""
    if by not in model.details.get("categories", {}):
        label = model.context.numbers.typed(str(label))
    return f"{model.labels.column(by)}: {label}"
