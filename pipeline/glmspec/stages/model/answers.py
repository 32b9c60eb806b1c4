"""The answers to a model's `tests`."""

from __future__ import annotations

import math

import numpy as np

from glmspec.rows.table import Array
from glmspec.stages.model.estimates import Record, with_ratios
from glmspec.stages.model.forecast import untransformed
from glmspec.stages.model.job import Job
from glmspec.stages.model.questions import Question
from glmspec.stages.model.used import Used
from glmspec.stats.design import Design
from glmspec.stats.distributions import Test, critical_value, ratio_to_error, two_sided
from glmspec.stats.inference import dropping
from glmspec.stats.inference.marginal import determined_estimates, marginal_rows, pairwise
from glmspec.stats.inference.prediction import mean_interval
from glmspec.stats.inference.profile import Profile
from glmspec.stats.inference.uncertainty import Uncertainty

UNANSWERED = Test(math.nan, 0, math.nan)


def answer(job: Job, used: Used, question: Question, uncertainty: Uncertainty) -> Record:
    """A test of something that this fit lacks, or has no finite estimate of, has nulls."""
    known_dispersion = math.isinf(uncertainty.df)
    if question.category:
        record = _pairwise(job, used, question.category, question.spec.adjust, uncertainty)
        details: Record = {"type": "pairwise", "column": question.category, "adjust": question.spec.adjust}
    elif question.dropped:
        record = _drop(question, uncertainty)
        details = {"type": "drop", "terms": [term.name for term in question.dropped]}
    else:
        record = _contrasts(job, used, question, uncertainty)
        details = {"type": "contrast", "hypotheses": question.spec.contrast}
    signed = question.category or len(question.contrasts) == 1
    details["distribution"] = ("z" if known_dispersion else "t") if signed else ("chi2" if known_dispersion else "f")
    details["on"] = "model" if not job.plan.candidates else "selected" if question.spec.after_selection else "full"
    return record | {"details": details | ({} if known_dispersion else {"df_denominator": uncertainty.df})}


def kind_of(method: str, uncertainty: Uncertainty) -> str:
    return "f" if method == "lr" and math.isfinite(uncertainty.df) else method


def _drop(question: Question, uncertainty: Uncertainty) -> Record:
    fit = uncertainty.fit
    method = question.spec.method or ("wald" if uncertainty.errors.robust else "lr")
    dropped = [term for term in question.dropped if term in fit.design.terms]
    if not dropped:
        test = UNANSWERED
    elif method == "wald":
        test = dropping.wald_drop(uncertainty, dropped)
    else:
        loss = dropping.score_loss if method == "score" else dropping.likelihood_loss
        test = dropping.scaled(loss(fit, dropped), uncertainty)
    return {"kind": kind_of(method, uncertainty), **vars(test)}


@np.errstate(all="ignore")
def _contrasts(job: Job, used: Used, question: Question, uncertainty: Uncertainty) -> Record:
    fit, weights = uncertainty.fit, question.weights(uncertainty.fit.design)
    values, kind = np.array([contrast.value for contrast in question.contrasts]), "lr" if fit.model.firth else "wald"
    if (
        weights is None
        or _shifted(job, used, fit.design, weights)
        or weights[:, fit.aliased].any()
        or not uncertainty.finite(weights)
    ):
        absent = dict.fromkeys(("estimate", "std_error", "ci_low", "ci_high") * (len(values) == 1))
        return {"kind": kind, **vars(UNANSWERED), "df": len(values), **absent}
    if fit.model.firth:
        test = Test.of(Profile(fit).rise(weights, values) / uncertainty.dispersion, len(values), uncertainty.df)
    else:
        test = uncertainty.wald(weights, values)
    if len(values) > 1:
        return {"kind": kind, **vars(test)}
    estimate, std_error = uncertainty.combine(weights)
    statistic = float(np.sign(estimate - values)[0] * np.sqrt(test.statistic))
    ends = estimate + critical_value(job.level, uncertainty.df) * std_error * np.array([-1, 1])
    if fit.model.firth:
        ends = Profile(fit).interval(weights[0], job.level, uncertainty.dispersion)
    record = {"kind": kind, "statistic": statistic, "df": 1, "p_value": two_sided(statistic, uncertainty.df)}
    return record | {"estimate": estimate[0], "std_error": std_error[0], "ci_low": ends[0], "ci_high": ends[1]}


def _shifted(job: Job, used: Used, design: Design, weights: Array) -> bool:
    """Whether a group lacks a reference level, and the contrast therefore asks something else than it was meant to."""
    moved = {name for name, levels in used.levels.items() if levels[0] != job.used.levels[name][0]}
    for columns in design.layout:
        if moved & set(columns.term.columns):
            own = weights[:, columns.span]
            # Differences between a category's levels don't depend on its reference.
            unbalanced = own.any() if len(columns.parts) > 1 else own.sum(axis=1).any()
            parts = design.mask(filter(columns.term.contains, design.terms))
            if unbalanced or weights[:, parts].any() or weights[:, : design.intercept].any():
                return True
    return False


def marginal_means(job: Job, used: Used, uncertainty: Uncertainty, rows: Array) -> Array:
    """The mean and its interval on the response's scale: per unit of exposure, and at the average offset."""
    eta, std_error = determined_estimates(uncertainty, rows)
    if column := job.plan.keyed.get("offset"):
        eta = eta + used.sample.blocks.reduce(lambda rows: rows.frequency @ rows.frame[column]) / used.sample.n
    likelihood = uncertainty.fit.likelihood
    eta[(eta < likelihood.eta_range[0]) | (eta > likelihood.eta_range[1])] = np.nan
    ends = mean_interval(likelihood, eta, critical_value(job.level, uncertainty.df) * std_error)
    return untransformed(job.plan.response, np.concatenate([[likelihood.mean(eta)], ends]))


@np.errstate(all="ignore")
def _pairwise(job: Job, used: Used, column: str, adjust: str, uncertainty: Uncertainty) -> Record:
    design, levels = uncertainty.fit.design, used.levels[column]
    if column not in design.columns or len(levels) < 2:
        return {"kind": "pairwise", "pairs": {}, "means": {}}
    rows = marginal_rows(design, used.means, {column: np.arange(len(levels))})
    pairs = pairwise(uncertainty, rows, adjust, job.level)
    fields = {
        "estimate": pairs.estimate,
        "std_error": pairs.std_error,
        "statistic": ratio_to_error(pairs.estimate, pairs.std_error),
    }
    fields |= {
        "p_value": pairs.p_value,
        "ci_low": pairs.estimate - pairs.margin,
        "ci_high": pairs.estimate + pairs.margin,
    }
    names = [f"{levels[first]} - {levels[second]}" for first, second in zip(pairs.first, pairs.second, strict=True)]
    means = [
        dict(zip(("mean", "ci_low", "ci_high"), own, strict=True))
        for own in marginal_means(job, used, uncertainty, rows).T
    ]
    return {
        "kind": "pairwise",
        "pairs": dict(zip(names, with_ratios(job, fields), strict=True)),
        "means": dict(zip(levels, means, strict=True)),
    }
