"""The stage of a comparison: models refitted on the rows that all of them have, then ranked and tested."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from glmspec.errors import Problem, SpecError, located
from glmspec.findings import Finding, finding
from glmspec.rows.table import Frame
from glmspec.stages.model.checks import overdispersion
from glmspec.stages.model.estimates import Record, fit_findings, information_criteria
from glmspec.stages.model.job import Job
from glmspec.stages.model.plan import Plan
from glmspec.stages.model.rows import Sieve, model_rows, offset_of
from glmspec.stages.model.selecting import settings_of
from glmspec.stages.model.used import Used
from glmspec.stages.task import Output, Task
from glmspec.stats.distributions import Test
from glmspec.stats.fit import Fit
from glmspec.stats.inference import dropping
from glmspec.stats.inference.nesting import divergence, nested_test
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.stats.selection.select import akaike_weights, select
from glmspec.stats.solver.maximum import fit_model
from glmspec.stats.solver.power import with_power


@dataclass(frozen=True)
class Entrant:
    job: Job
    used: Used
    fit: Fit

    @property
    def plan(self) -> Plan:
        return self.job.plan

    @cached_property
    def overdispersion(self) -> list[Finding]:
        return overdispersion(self.job, self.used, self.fit)[1]

    def same_data(self, other: Entrant) -> bool:
        """Whether both read the response, its weights and its offset alike."""
        ours, theirs = (
            (one.plan.response, one.job.event, one.plan.keyed.get("weights"), one.plan.keyed.get("trials"))
            for one in (self, other)
        )
        return ours == theirs


def validate(task: Task) -> None:
    _common_rows(task)


def run(task: Task) -> Output:
    entrants = [_entrant(job, used) for job, used in _common_rows(task)]
    mixed_scales = len({entrant.plan.response for entrant in entrants}) > 1
    records = {entrant.plan.name: _record(entrant, mixed_scales) for entrant in entrants}
    ranked = [entrant for entrant in entrants if math.isfinite(records[entrant.plan.name]["aic"])]
    best = min(ranked, key=lambda entrant: records[entrant.plan.name]["aic"], default=None)
    if best:
        scores = np.array([records[entrant.plan.name]["aic"] for entrant in ranked])
        for entrant, score, weight in zip(ranked, scores, akaike_weights(scores), strict=True):
            comparable = entrant.plan.spec.family == best.plan.spec.family and entrant.same_data(best)
            kl = (0.0 if entrant is best else _divergence(best, entrant)) if comparable else None
            records[entrant.plan.name] |= {"delta_aic": score - scores.min(), "weight": weight, "kl": kl}
    for before, entrant in pairwise(entrants):
        record = records[entrant.plan.name]
        record["test"] = _test(before, entrant)
        if record["test"] and entrant.overdispersion and not entrant.plan.errors.robust:
            record["corrected"] = {"test": _as_f_test(record["test"], entrant.fit)}
    result = {"best": best and best.plan.name, "n": entrants[0].fit.n, "models": records}
    if best and best.overdispersion and len(ranked) > 1 and all(one.fit.family == best.fit.family for one in ranked):
        result["corrected"] = _rank_by_qaic(ranked, records)
    return Output(
        result | {"findings": _findings(best or entrants[-1], entrants, records), "details": {"jacobian": mixed_scales}}
    )


def _common_rows(task: Task) -> list[tuple[Job, Used]]:
    jobs = [Job.of(replace(task, name=name)) for name in task.spec.comparisons[task.name]]
    plans = [jobs[0].plan]
    for job in jobs[1:]:
        # Each plan adds its offsets to the table, so the last table has them all.
        plans.append(Plan.of(job.plan.name, job.plan.spec, plans[-1].table))
    sieves = [Sieve.of(plan) for plan in plans]

    def common(frame: Frame) -> Frame:
        return frame.take(~np.any([unusable for sieve in sieves for unusable in sieve.sort(frame)], axis=0))

    # Every model's rows carry all the columns, in the same codes, so that one model can be judged on another's rows.
    columns, entries = dict.fromkeys(column for plan in plans for column in plan.term_columns), []
    with located(("comparisons", task.name)):
        for job, own in zip(jobs, plans, strict=True):
            plan = replace(own, table=plans[-1].table)
            sample, _, account = model_rows(plan, plan.table.blocks.map(common))
            available = max(other.used.account.available - other.used.account.zero_weight for other in jobs)
            missing = {name: count for other in jobs for name, count in other.used.account.missing.items()}
            account = replace(account, available=available, dropped=available - sample.n, missing=missing)
            entries.append((job, Used.of(plan, sample, account, columns)))
        _check_zeros(entries)
    return entries


def _check_zeros(entries: list[tuple[Job, Used]]) -> None:
    """At an exact zero Tweedie has a probability and a root has an infinite slope, and neither is a density."""
    kinds = {(job.plan.spec.family == "tweedie", job.plan.response.transform == "sqrt") for job, _ in entries}
    ranked = sum(not job.plan.likelihood.family.quasi for job, _ in entries)
    (job, used), column = entries[0], entries[0][0].plan.response.column
    if len(kinds) > 1 and ranked > 1 and used.sample.blocks.reduce(lambda rows: int((rows.frame[column] == 0).sum())):
        cause = f'"{job.plan.response.column}" has exact zeros, at which these models\' likelihoods are not comparable.'
        raise SpecError(Problem(cause, "Compare Tweedie models only with each other, and likewise models of a root."))


def _entrant(job: Job, used: Used) -> Entrant:
    """A model with a selection enters as the one that it chose on its own rows."""
    with located(job.plan.path):
        model = used.model(job.plan)
        if selection := job.plan.spec.selection:
            own = with_power(job.used.model(job.plan))
            chosen = select(own, replace(settings_of(job, job.used, selection), keep=1)).model
            model = replace(model, likelihood=own.likelihood).only(chosen.design.terms)
        return Entrant(job, used, fit_model(with_power(model), job.start))


def _record(entrant: Entrant, mixed_scales: bool) -> Record:
    fit, transform = entrant.fit, entrant.plan.response.transform
    log_likelihood = fit.log_likelihood
    if mixed_scales and transform != "none":
        # The change of variable turns a density of log(y) or sqrt(y) into one of y.
        log_likelihood -= fit.model.sample.blocks.reduce(
            lambda rows: rows.frequency @ (rows.y if transform == "log" else np.log(2 * rows.y))
        )
    record: Record = {"family": entrant.plan.spec.family, "terms": [term.name for term in fit.design.terms]}
    record |= {"n_parameters": fit.parameters, "deviance": fit.deviance, **information_criteria(fit, log_likelihood)}
    return record | dict.fromkeys(("delta_aic", "weight", "kl", "test"))


def _rank_by_qaic(ranked: list[Entrant], records: Record) -> Record:
    """Adds to the models' records. As in a selection, the largest model gives the dispersion."""
    largest = max((one.fit for one in ranked if one.fit.df_residual), key=lambda fit: (fit.rank, fit.log_likelihood))
    scores = np.array([-2 * one.fit.log_likelihood / largest.c_hat + 2 * (one.fit.rank + 1) for one in ranked])
    for entrant, score, weight in zip(ranked, scores, akaike_weights(scores), strict=True):
        own = records[entrant.plan.name].setdefault("corrected", {})
        own |= {"qaic": score, "delta_qaic": score - scores.min(), "weight": weight}
    return {"best": ranked[scores.argmin()].plan.name, "dispersion": largest.c_hat}


def _divergence(best: Entrant, other: Entrant) -> float:
    return divergence(best.fit, other.fit, partial(offset_of, other.plan.keyed))


def _test(smaller: Entrant, larger: Entrant) -> Record | None:
    offsets = {(entrant.plan.spec.offset, entrant.plan.spec.exposure) for entrant in (smaller, larger)}
    if len(offsets) > 1 or not smaller.same_data(larger):
        return None
    found: tuple[str, Test, bool] | None = nested_test(smaller.fit, Uncertainty.of(larger.fit, larger.plan.errors))
    if found is None:
        return None
    kind, test, on_boundary = found
    return {"kind": kind, **vars(test), "against": smaller.plan.name, "boundary": on_boundary}


def _as_f_test(test: Record, larger: Fit) -> Record:
    """A likelihood-ratio test of counts, corrected for overdispersion. Its statistic is the loss of fit itself."""
    corrected = dropping.scaled((test["statistic"], test["df"]), Uncertainty.overdispersed(larger))
    return test | {"kind": "f", **vars(corrected)}


def _findings(best: Entrant, entrants: list[Entrant], records: Record) -> list[Finding]:
    """What misleads in the best model misleads in the ranking, and overdispersion also in a test between others."""
    account = best.used.account
    dropped = [finding("rows_dropped", dropped=account.dropped, available=account.available, missing=account.missing)]
    tested = [best, *(entrant for entrant in entrants if records[entrant.plan.name]["test"])]
    overdispersed = next(filter(None, (one.overdispersion for one in tested)), [])
    return dropped * bool(account.dropped) + fit_findings(best.job, best.fit) + overdispersed
