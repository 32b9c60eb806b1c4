"""One whole analysis of one set of rows: the order in which its parts run, and where each goes in the result."""

from __future__ import annotations

from dataclasses import dataclass

from glmspec.errors import FitError, located
from glmspec.stages.model import checks, effects, plots
from glmspec.stages.model.answers import answer
from glmspec.stages.model.estimates import (
    Record,
    coefficient_records,
    details,
    fit_findings,
    fit_statistics,
    is_binary,
    power_law,
)
from glmspec.stages.model.forecast import Forecast
from glmspec.stages.model.job import Job
from glmspec.stages.model.predictions import typed_predictions
from glmspec.stages.model.selecting import selection_record, settings_of
from glmspec.stages.model.used import Used
from glmspec.stats.checks.discrimination import Ranking
from glmspec.stats.checks.influence import INFLUENTIAL, influence
from glmspec.stats.fit import Fit, Model
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.stats.selection.select import select
from glmspec.stats.solver.maximum import fit_model
from glmspec.stats.solver.power import with_power

MOST_NAMED_ROWS = 10


@dataclass(frozen=True)
class Analysed:
    result: Record
    # For prediction files, which span the groups.
    forecast: Forecast | None

    def alone(self) -> tuple[Record, dict[int | None, Forecast]]:
        return self.result, {None: self.forecast} if self.forecast else {}


@dataclass(frozen=True)
class Described:
    """A fit's record. Under overdispersion there is a second view of its uncertainty, with a record of its own."""

    views: list[Uncertainty]
    records: list[Record]

    @classmethod
    def of(cls, job: Job, used: Used, fit: Fit) -> Described:
        view = Uncertainty.of(fit, job.plan.errors)
        record = fit_statistics(job, used, fit) | {"coefficients": coefficient_records(job, view)}
        spread, overdispersed = checks.overdispersion(job, used, fit)
        record |= {"overdispersion": spread} if spread else {}
        record |= {"findings": fit_findings(job, fit) + overdispersed, "details": details(job, used, view)}
        if not overdispersed or job.plan.errors.robust:
            return cls([view], [record])
        wider = Uncertainty.overdispersed(fit)
        corrected = {"method": "quasi", "dispersion": wider.dispersion, "coefficients": coefficient_records(job, wider)}
        return cls([view, wider], [record | {"corrected": corrected}, corrected])

    @property
    def overdispersed(self) -> bool:
        return any(found["code"] == "overdispersion" for found in self.records[0]["findings"])

    def add(self, key: str, values: list[Record]) -> None:
        for record, value in zip(self.records, values, strict=True):
            if value:
                record[key] = value


def analyse(job: Job, used: Used, group: int | None = None, drawn: bool = True) -> Analysed:
    """`drawn` says whether the report will show this analysis's figures."""
    model = with_power(used.model(job.plan))
    if job.plan.spec.selection:
        chosen, full = _selected(job, used, model, group)
    else:
        chosen = full = Described.of(job, used, fit_model(model, job.start))
    record = chosen.records[0]
    record["findings"][:0] = checks.row_findings(job, used)
    if law := power_law(job, chosen.views[0].fit):
        record["power_law"] = law
    _add_tests(job, used, chosen, full)
    if job.plan.spec.checks:
        _add_checks(job, used, chosen, drawn)
    if not job.new_rows:
        return Analysed(record, None)
    forecasts = [Forecast.of(job, used, view) for view in chosen.views]
    predicted = [typed_predictions(job, forecast, group) for forecast in forecasts]
    chosen.add("predictions", [predictions for predictions, _ in predicted])
    record["findings"] += predicted[0][1]
    return Analysed(record, forecasts[-1])


def _selected(job: Job, used: Used, model: Model, group: int | None) -> tuple[Described, Described]:
    """The chosen model, and the one that declared tests run on."""
    selection = job.plan.spec.selection
    assert selection
    try:
        whole = fit_model(model, job.start)
    except FitError:
        if any(not question.spec.after_selection for question in job.questions.values()):
            raise
        whole = None
    with located((*job.plan.path, "selection")):
        settings = settings_of(job, used, selection, group)
        selected = select(model, settings, whole)
    fit = whole if whole and selected.path.subset.all() else fit_model(selected.model)
    chosen, full = Described.of(job, used, fit), whole and Described.of(job, used, whole)
    record = chosen.records[0]
    record["selection"], findings = selection_record(job, selected, settings, fit)
    record["findings"] += findings
    record |= {"full": full.records[0]} if full else {}
    return chosen, full or chosen


def _add_tests(job: Job, used: Used, chosen: Described, full: Described) -> None:
    answers: list[Record] = [{} for _ in chosen.views]
    for name, question in job.questions.items():
        views = (chosen if question.spec.after_selection else full).views
        if len(views) > len(answers):
            # Only the full model is overdispersed, and its corrected tests belong with it.
            full.records[1].setdefault("tests", {})[name] = answer(job, used, question, views[1])
        for index, own in enumerate(answers):
            own[name] = answer(job, used, question, views[min(index, len(views) - 1)])
    chosen.add("tests", answers)


def _add_checks(job: Job, used: Used, chosen: Described, drawn: bool) -> None:
    record, fit, binary = chosen.records[0], chosen.views[0].fit, is_binary(job, used)
    chosen.add("term_tests", effects.term_tests(chosen.views))
    # Under overdispersion every row would look influential by the model's own dispersion, which is the one R reports.
    widest = Uncertainty.overdispersed(fit) if chosen.overdispersed else chosen.views[0]
    found = influence(fit, widest.dispersion, MOST_NAMED_ROWS)
    places = (
        list(map(str, job.plan.table.locate(found.rows[found.distances > INFLUENTIAL].tolist())))
        if found.influential
        else []
    )
    gvif, collinear = checks.collinearity(fit)
    record["findings"] += (
        checks.response_findings(job, used, fit) + checks.influence_findings(found, places) + collinear
    )
    worst = found.distances[0] * widest.dispersion / fit.dispersion if len(found.distances) else None
    record["diagnostics"] = {"max_leverage": found.max_leverage, "max_cooks_distance": worst, "gvif": gvif}
    ranking = Ranking.of(fit, used.sample) if binary else None
    if ranking:
        record["diagnostics"] |= {"auc": ranking.auc, "brier": ranking.brier}
        chosen.add("risks", [effects.risks(job, used, view) for view in chosen.views])
    if not drawn:
        return
    crude = effects.crude_coefficients(job, fit, corrected=len(chosen.views) > 1)
    record["details"] |= {"crude": crude[0]} if crude[0] else {}
    chosen.records[-1] |= {"crude": crude[1]} if crude[1:] and crude[1] else {}
    figures = plots.residual_plots(job, widest, found, places) | {
        "effects": plots.effect_plots(job, used, chosen.views[-1])
    }
    if ranking and 0 < used.sample.mean_response < 1:
        figures |= {
            "calibration": ranking.calibration(job.level),
            "roc": dict(zip(("fpr", "tpr"), ranking.roc(), strict=True)),
        }
    record["details"]["plots"] = figures
