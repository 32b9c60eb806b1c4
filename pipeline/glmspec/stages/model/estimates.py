"""The record of one fit: its statistics and coefficients, and what is wrong with it at first sight."""

from __future__ import annotations

import math
from itertools import compress
from typing import Any

import numpy as np

from glmspec.catalog import LINKS
from glmspec.errors import FitError
from glmspec.findings import Finding, finding
from glmspec.rows.table import Array
from glmspec.stages.model.job import Job
from glmspec.stages.model.used import Used
from glmspec.stats.design import INTERCEPT
from glmspec.stats.fit import Fit, Model
from glmspec.stats.inference.coefficients import coefficient_table, uses_profile
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.stats.selection.information import akaike, corrected_akaike, schwarz
from glmspec.stats.solver.maximum import fit_model
from glmspec.terms import Factor

Record = dict[str, Any]


def fit_statistics(job: Job, used: Used, fit: Fit) -> Record:
    spec, null = job.plan.spec, _null_deviance(job, fit)
    record = {
        "family": spec.family,
        "link": spec.link,
        "n": fit.n,
        "n_dropped": used.account.dropped,
        "terms": [term.name for term in fit.design.terms],
        "df_residual": fit.df_residual,
        "deviance": 0.0 if fit.df_residual == 0 and fit.point.value < 1e-6 else fit.deviance,
        "null_deviance": null,
        "pearson_chi2": fit.pearson_chi2,
        "dispersion": fit.dispersion,
        **information_criteria(fit, fit.log_likelihood),
        "theta": getattr(fit.family, "theta", None),
        "power": getattr(fit.family, "power", None) if spec.family == "tweedie" else None,
    }
    if fit.likelihood.linear and not fit.family.quasi:
        unexplained = fit.deviance / null if null else math.nan
        spent = (fit.n - fit.design.intercept) / fit.df_residual if fit.df_residual else math.nan
        record |= {"rss": fit.deviance, "sigma2_ml": fit.deviance / fit.n}
        record |= {"r_squared": 1 - unexplained, "adjusted_r_squared": 1 - unexplained * spent}
    return record


def information_criteria(fit: Fit, log_likelihood: float) -> Record:
    penalties = {"aic": akaike, "aicc": corrected_akaike, "bic": schwarz}
    scores = {
        name: float(penalty(np.array(fit.parameters), fit.n)) - 2 * log_likelihood
        for name, penalty in penalties.items()
    }
    return {"log_likelihood": log_likelihood, **scores}


@np.errstate(all="ignore")
def _null_deviance(job: Job, fit: Fit) -> float:
    sample, likelihood = fit.model.sample, fit.likelihood
    if fit.design.intercept and not job.plan.offset_columns:
        mean = sample.mean_response
        if likelihood.mean_range[0] < mean < likelihood.mean_range[1]:
            family = fit.family
            return float(sample.blocks.reduce(lambda rows: rows.weight @ family.unit_deviance(rows.y, np.array(mean))))
    try:
        return fit_model(Model(sample, fit.design.only([]), likelihood)).deviance
    except FitError:
        return math.nan


def with_ratios(job: Job, fields: dict[str, Array]) -> list[Record]:
    """One record per position, with the exponentials of the estimate and its interval where those are ratios."""
    if LINKS[job.plan.spec.link].gives_ratios:
        with np.errstate(over="ignore"):
            ratios = {"ratio": "estimate", "ratio_low": "ci_low", "ratio_high": "ci_high"}
            fields = fields | {name: np.exp(fields[source]) for name, source in ratios.items()}
    return [dict(zip(fields, values, strict=True)) for values in np.array(list(fields.values())).T.tolist()]


def coefficient_records(job: Job, uncertainty: Uncertainty) -> dict[str, Record]:
    fit = uncertainty.fit
    table = coefficient_table(uncertainty, job.level, profile=job.plan.spec.intervals == "profile")
    records = {}
    rows = zip(fit.design.names, fit.aliased, fit.infinite, with_ratios(job, vars(table)), strict=True)
    for index, (name, aliased, infinite, values) in enumerate(rows):
        records[name] = {"status": "aliased" if aliased else "infinite" if infinite else "ok", **values}
        if infinite and fit.separation:
            records[name]["direction"] = int(fit.separation.signs[index]) or None
    return records


def fit_findings(job: Job, fit: Fit) -> list[Finding]:
    names, findings = fit.design.names, []
    if fit.separation:
        rows, infinite = fit.n - fit.separation.remaining.n, list(compress(names, fit.infinite))
        findings.append(finding("separation", coefficients=infinite, rows=rows, binomial=job.plan.of_probabilities))
    constant = [columns.term.name for columns in fit.design.layout if not columns.size]
    if aliased := [*compress(names, fit.aliased), *constant]:
        findings.append(finding("aliased", coefficients=aliased))
    if fit.on_boundary:
        findings.append(finding("boundary"))
    if fit.perfect:
        findings.append(finding("perfect_fit", df_residual=fit.df_residual))
    if fit.model.free_theta and not hasattr(fit.family, "theta"):
        findings.append(finding("no_overdispersion"))
    return findings


def power_law(job: Job, fit: Fit) -> Record | None:
    """With logarithms on both sides, the model is a constant times powers of the columns."""
    plan = job.plan
    kinds = {("log", "none"): "mean", ("logit", "none"): "odds", ("identity", "log"): "median"}
    kind = kinds.get((plan.spec.link, plan.response.transform))
    estimates = dict(zip(fit.design.names, np.where(fit.aliased | fit.infinite, np.nan, fit.coefficients), strict=True))
    logged = [term.columns[0] for term in fit.design.terms if term.factors == (Factor(term.columns[0], "log"),)]
    exponents = {column: estimates[Factor(column, "log").name] for column in logged}
    constant = estimates.get(INTERCEPT, 0.0)
    if not (kind and exponents and np.isfinite([constant, *exponents.values()]).all() and abs(constant) < 700):
        return None
    return {
        "kind": kind,
        "factor": math.exp(constant),
        "exponents": exponents,
        "others": len(logged) < len(fit.design.terms),
    }


def details(job: Job, used: Used, uncertainty: Uncertainty) -> Record:
    """What the report needs to put the model into words."""
    plan, spec, fit, sample = job.plan, job.plan.spec, uncertainty.fit, used.sample
    record = {
        **source_details(job, used),
        "offset": spec.offset,
        "exposure": plan.offset_columns["exposure"][0] if _is_one_column(job) else spec.exposure,
        **{key: plan.keyed.get(key) for key in ("trials", "weights", "frequency", "cluster")},
        "variance": spec.variance,
        "intercept": spec.intercept,
        "method": spec.method,
        "standard_errors": plan.errors.kind,
        "n_clusters": len(sample.levels_present(plan.errors.cluster)) if plan.errors.cluster else None,
        "intervals": "profile" if uses_profile(uncertainty, spec.intervals == "profile") else "wald",
        "statistic": "z" if math.isinf(uncertainty.df) else "t",
        "binary": is_binary(job, used),
        "theta_estimated": fit.model.free_theta,
        "power_estimated": spec.family == "tweedie" and spec.power is None,
        "rank": fit.rank,
        "terms": _term_details(fit),
        "categories": {name: _category(used, name) for name in fit.design.columns if name in used.levels},
        "numbers": {
            name: {"min": span.low, "max": span.high, "mean": span.mean} for name, span in used.numbers.items()
        },
    }
    if plan.of_probabilities:
        record |= {"events": _whole(sample.mean_response * sample.total_weight)}
        record |= {"total_trials": _whole(sample.total_weight)} if spec.trials else {}
    return {key: value for key, value in record.items() if value is not None}


def source_details(job: Job, used: Used) -> Record:
    plan, response = job.plan, job.plan.response
    record: Record = {
        "source": plan.spec.data,
        "response": {"column": response.column, "transform": response.transform, "name": response.name},
        "rows": vars(used.account) | {"used": used.sample.n},
    }
    if is_binary(job, used):
        record |= (
            {"event": job.event.name, "non_event": job.event.other} if job.event else {"event": "1", "non_event": "0"}
        )
    return record | ({"by": plan.by} if plan.by else {})


def is_binary(job: Job, used: Used) -> bool:
    return job.plan.of_probabilities and not job.plan.spec.trials and used.sample.binary


def _is_one_column(job: Job) -> bool:
    columns, typed = job.plan.offset_columns.get("exposure", []), job.plan.spec.exposure or ""
    return [column.casefold() for column in columns] == [typed.casefold()]


def _whole(count: float) -> float:
    return round(count) if abs(count - round(count)) < 1e-6 else count


def _category(used: Used, name: str) -> Record:
    levels = used.levels[name]
    tallies = zip(("counts", "events"), used.counts[name].tolist(), strict=False)
    counted = {key: dict(zip(levels, map(_whole, values), strict=True)) for key, values in tallies}
    return {"levels": levels, "reference": levels[0], **counted}


def _term_details(fit: Fit) -> list[Record]:
    records = []
    for columns in fit.design.layout:
        per_part = [part.levels[part.skipped :] if part.levels else [""] * part.size for part in columns.parts]
        cells = [
            {part.factor.column: level for part, level in zip(columns.parts, cell, strict=True) if part.levels}
            for cell in columns.combinations(per_part)
        ]
        factors = [
            vars(part.factor) | {"name": part.factor.name, "kind": "category" if part.levels else "number"}
            for part in columns.parts
        ]
        names = fit.design.names[columns.span]
        coefficients = [{"name": name, "levels": cell} for name, cell in zip(names, cells, strict=True)]
        records.append({"name": columns.term.name, "factors": factors, "coefficients": coefficients})
    return records
