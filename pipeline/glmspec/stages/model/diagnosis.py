"""All that `checks: false` skips: the tests of terms, the diagnostics, and what only the report shows of them."""

from __future__ import annotations

from glmspec.stages.model import checks, effects, plots
from glmspec.stages.model.described import Described
from glmspec.stages.model.estimates import is_binary
from glmspec.stages.model.job import Job
from glmspec.stages.model.simple_effects import simple_effects
from glmspec.stages.model.used import Used
from glmspec.stats.checks.discrimination import Ranking
from glmspec.stats.checks.influence import INFLUENTIAL, influence
from glmspec.stats.inference.uncertainty import Uncertainty

MOST_NAMED_ROWS = 10


def add_checks(job: Job, used: Used, chosen: Described, drawn: bool) -> None:
    record, fit = chosen.records[0], chosen.views[0].fit
    chosen.add("term_tests", effects.term_tests(chosen.views))
    chosen.add("simple_effects", [simple_effects(job, used, view) for view in chosen.views])
    # Under overdispersion every row would look influential by the model's own dispersion, which is the one R reports.
    widest = Uncertainty.overdispersed(fit) if chosen.overdispersed else chosen.views[0]
    found = influence(fit, widest.dispersion, MOST_NAMED_ROWS)
    named = found.rows[found.distances > INFLUENTIAL].tolist()
    places = list(map(str, job.plan.table.locate(named))) if found.influential else []
    gvif, collinear = checks.collinearity(fit)
    record["findings"] += checks.response_findings(job, used, fit)
    record["findings"] += checks.influence_findings(found, places) + collinear
    worst = found.distances[0] * widest.dispersion / fit.dispersion if len(found.distances) else None
    record["diagnostics"] = {"max_leverage": found.max_leverage, "max_cooks_distance": worst, "gvif": gvif}
    ranking = Ranking.of(fit, used.sample) if is_binary(job, used) else None
    if ranking:
        record["diagnostics"] |= {"auc": ranking.auc, "brier": ranking.brier}
        chosen.add("risks", [effects.risks(job, used, view) for view in chosen.views])
    if drawn:
        _add_crude(job, chosen)
        record["details"]["plots"] = {
            **plots.residual_plots(job, widest, found, places),
            "effects": plots.effect_plots(job, used, chosen.views[-1]),
            **plots.discrimination_plots(job, used, ranking),
        }


def _add_crude(job: Job, chosen: Described) -> None:
    plain, *corrected = effects.crude_coefficients(job, chosen.views[0].fit, corrected=len(chosen.views) > 1)
    if plain:
        chosen.records[0]["details"]["crude"] = plain
    if corrected and corrected[0]:
        chosen.records[-1]["crude"] = corrected[0]
