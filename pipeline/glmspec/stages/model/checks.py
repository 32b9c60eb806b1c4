"""The checks on a fit, as findings and diagnostics. Their thresholds leave a sound model without alarms."""

from __future__ import annotations

import math

import numpy as np

from glmspec.findings import Finding, finding
from glmspec.stages.model.estimates import Record, is_binary
from glmspec.stages.model.job import Job
from glmspec.stages.model.used import Used
from glmspec.stats.checks.collinearity import Inflation, related_terms
from glmspec.stats.checks.counts import overdispersion_p_value, zero_counts
from glmspec.stats.checks.influence import INFLUENTIAL, Influence
from glmspec.stats.distributions import Test
from glmspec.stats.fit import Fit
from glmspec.terms import Factor

ALARM_P = 0.01
# Intervals hold their level down to about five events per coefficient (Vittinghoff and McCulloch 2007).
FEW_EVENTS = 5
HIGH_INFLATION = 10


def row_findings(job: Job, used: Used) -> list[Finding]:
    account, findings = used.account, []
    if account.dropped:
        findings.append(
            finding("rows_dropped", dropped=account.dropped, available=account.available, missing=account.missing)
        )
    plain = {factor.column for term in job.plan.terms for factor in term.factors if factor == Factor(factor.column)}
    for name, span in used.numbers.items():
        suspect = name in plain and span.low == 1 and 3 <= span.high <= 9 and not job.plan.table.columns[name].declared
        if suspect and np.array_equal(used.sample.levels_present(name), np.arange(1, span.high + 1)):
            findings.append(finding("maybe_codes", column=name, k=int(span.high)))
    return findings


def _counts_events(job: Job, used: Used) -> bool:
    """Whether the response is a count with room to vary: not a single yes or no."""
    family = job.plan.likelihood.family
    return family.discrete and not family.quasi and not is_binary(job, used)


def overdispersion(job: Job, used: Used, fit: Fit) -> tuple[Record | None, list[Finding]]:
    spec = job.plan.spec
    if not _counts_events(job, used) or spec.family == "negative_binomial" or fit.df_residual < 1:
        return None, []
    ratio = fit.pearson_chi2 / fit.df_residual
    record = {"ratio": ratio, **vars(Test.of(fit.pearson_chi2, fit.df_residual))}
    p_value = overdispersion_p_value(fit)
    if not p_value < ALARM_P:
        return record, []
    robust = job.plan.errors.robust
    return record, [finding("overdispersion", ratio=ratio, p_value=p_value, family=spec.family, robust=robust)]


def response_findings(job: Job, used: Used, fit: Fit) -> list[Finding]:
    findings, sample = [], used.sample
    if _counts_events(job, used):
        zeros = zero_counts(fit)
        if zeros.p_value < ALARM_P and zeros.observed >= zeros.expected + 3:
            findings.append(finding("excess_zeros", **vars(zeros)))
    slopes = fit.rank - fit.design.intercept
    if job.plan.of_probabilities and (not fit.family.quasi or is_binary(job, used)) and not fit.model.firth:
        events = round(sample.total_weight * min(sample.mean_response, 1 - sample.mean_response))
        if events < FEW_EVENTS * slopes and not (fit.family.quasi and job.plan.spec.weights):
            findings.append(finding("few_events", events=events, coefficients=slopes))
    return findings


def influence_findings(found: Influence, places: list[str]) -> list[Finding]:
    if not found.influential:
        return []
    rows = places[: np.count_nonzero(found.distances > INFLUENTIAL)]
    return [finding("influential_rows", rows=rows, count=found.influential, max_cooks_distance=found.distances[0])]


def collinearity(fit: Fit) -> tuple[dict[str, float], list[Finding]]:
    terms = fit.design.terms
    if len(terms) < 2 or fit.separation or fit.on_boundary or not np.isfinite(fit.root).all():
        return {}, []
    inflation = Inflation.of(fit)
    each = {term: inflation.of_terms([term]) for term in terms}
    high = {}
    for group in related_terms(terms) if fit.design.intercept else []:
        factor, coefficients = each[group[0]] if len(group) == 1 else inflation.of_terms(group)
        if coefficients and factor ** (1 / coefficients) > HIGH_INFLATION:
            high[", ".join(term.name for term in terms if term in group)] = factor ** (1 / coefficients)
    gvif = {term.name: factor if coefficients else math.nan for term, (factor, coefficients) in each.items()}
    return gvif, [finding("collinearity", terms=high)] if high else []
