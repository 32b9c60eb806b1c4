"""What the checks found, and the figures by which a reader can judge the fit."""

from __future__ import annotations

from collections.abc import Iterator

from glmspec.report.charts import Axis, Guide, Line, Panels, Plot, Points
from glmspec.report.document import Block, Paragraph
from glmspec.report.sections.alerts import OF_SELECTION, callouts
from glmspec.report.sections.context import Record
from glmspec.report.sections.fitted import Fitted


def checks(model: Fitted) -> list[Block]:
    say = model.context.say
    findings = [finding for finding in model.result["findings"] if finding["code"] not in OF_SELECTION]
    blocks = callouts(model.context, findings, model.labels)
    if not model.spec.checks:
        blocks.append(Paragraph(say("checks.skipped")))
    else:
        quiet = all(finding["code"] == "rows_dropped" for finding in findings)
        blocks.append(Paragraph(say("checks.quiet" if quiet else "checks.limits")))
    return blocks + fit_figure(model)


def fit_figure(model: Fitted) -> list[Block]:
    context, say, data = model.context, model.context.say, model.details.get("plots", {})
    plots = dict(_plots(model, data))
    if not plots:
        return []
    notes = [say(f"checks.{key}.note") for key in plots]
    residuals = data.get("residuals")
    if residuals and residuals["rows"] > len(residuals["fitted"]):
        notes.append(say("checks.sample", shown=len(residuals["fitted"]), count=residuals["rows"]))
    chart = Panels(list(plots.values()), **context.marks)
    names = say.listing(plot.title for plot in plots.values())
    return [context.figure(f"{model.id}-checks", "checks", chart, notes, names=names)]


def _plots(model: Fitted, data: Record) -> Iterator[tuple[str, Plot]]:
    say = model.context.say

    def plot(key: str, *layers: Points | Line | Guide, **axes: Record) -> tuple[str, Plot]:
        x, y = (Axis(**{"label": say(f"checks.{key}.{axis}"), **axes.get(axis, {})}) for axis in "xy")
        return key, Plot(x, y, layers, say(f"checks.{key}.title"))

    share = {"percent": True, "low": 0, "high": 1}
    if points := data.get("residuals"):
        yield plot("residuals", Guide(), Points(points["fitted"], points["residual"]))
    if points := data.get("qq"):
        y = {"label": say("checks.residuals.y")} if points["kind"] == "deviance" else {}
        line = Guide(slope=1) if points["kind"] == "quantile" else _through_quartiles(points)
        yield plot("qq", line, Points(points["theoretical"], points["sample"]), y=y)
    if points := data.get("influence"):
        dots = Points(points["leverage"], points["cooks"], labels=points["labels"])
        yield plot("influence", dots, x={"low": 0}, y={"low": 0})
    if points := data.get("calibration"):
        dots = Points(points["predicted"], points["observed"], points["low"], points["high"])
        yield plot("calibration", Guide(slope=1), dots, x={"percent": True}, y={"percent": True})
    if points := data.get("roc"):
        yield plot("roc", Guide(slope=1), Line(points["fpr"], points["tpr"]), x=share, y=share)


def _through_quartiles(points: Record) -> Guide:
    """Deviance residuals have their own spread, so the line of agreement is not the diagonal."""
    pairs = [(x, y) for x, y in zip(points["theoretical"], points["sample"], strict=True) if None not in (x, y)]
    if len(pairs) < 2:
        return Guide()
    (x1, y1), (x2, y2) = pairs[len(pairs) // 4], pairs[3 * len(pairs) // 4]
    slope = (y2 - y1) / (x2 - x1) if x2 != x1 else 0
    return Guide(y=y1 - slope * x1, slope=slope)
