"""One whole analysis of one set of rows: the order in which its parts run, and where each goes in the result."""

from __future__ import annotations

from dataclasses import dataclass

from glmspec.errors import FitError, located
from glmspec.stages.model import checks
from glmspec.stages.model.answers import answer
from glmspec.stages.model.described import Described
from glmspec.stages.model.diagnosis import add_checks
from glmspec.stages.model.estimates import Record, power_law
from glmspec.stages.model.forecast import Forecast
from glmspec.stages.model.job import Job
from glmspec.stages.model.predictions import typed_predictions
from glmspec.stages.model.selecting import selection_record, settings_of
from glmspec.stages.model.used import Used
from glmspec.stats.fit import Model
from glmspec.stats.selection.select import select
from glmspec.stats.solver.maximum import fit_model
from glmspec.stats.solver.power import with_power


@dataclass(frozen=True)
class Analysed:
    result: Record
    # For prediction files, which span the groups.
    forecast: Forecast | None

    def alone(self) -> tuple[Record, dict[int | None, Forecast]]:
        return self.result, {None: self.forecast} if self.forecast else {}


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
        add_checks(job, used, chosen, drawn)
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
