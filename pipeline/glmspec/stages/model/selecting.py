"""A model's `selection`: its settings, and the record of what it did."""

from __future__ import annotations

import warnings
from collections import Counter
from dataclasses import replace

import numpy as np

from glmspec.findings import Finding, finding
from glmspec.rows.table import Array
from glmspec.spec import FoldColumn, FoldGroups, NewSample, Selection
from glmspec.stages.model.estimates import Record
from glmspec.stages.model.job import Job
from glmspec.stages.model.used import Used
from glmspec.stats.distributions import critical_value
from glmspec.stats.fit import Fit
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.stats.sample import Rows, Sample
from glmspec.stats.selection import stability
from glmspec.stats.selection.averaging import averaged
from glmspec.stats.selection.criterion import Scored
from glmspec.stats.selection.select import Selected, akaike_weights
from glmspec.stats.selection.settings import Folds, Settings
from glmspec.stats.selection.validation import Validation

# Averaging refits each model, so it leaves out those too light to move a printed digit.
NEGLIGIBLE_WEIGHT = 1e-9
MOST_AVERAGED = 4096
MOST_STABLE_MODELS = 10


def settings_of(job: Job, used: Used, selection: Selection, group: int | None = None) -> Settings:
    folds, column = selection.folds, job.plan.keyed.get("folds")
    if isinstance(folds, FoldColumn):
        dealing = Folds("column", column=column)
    elif isinstance(folds, FoldGroups):
        dealing = Folds("group", folds.count, column)
    else:
        dealing = Folds("loo") if folds == "loo" else Folds("random", int(folds))
    return Settings(
        job.plan.candidates,
        selection.criterion,
        selection.search,
        selection.ordered,
        keep=None if selection.keep == "all" else int(selection.keep),
        max_fits=selection.max_fits,
        alpha=selection.alpha,
        folds=dealing,
        holdout=_new_sample(job, used, group) if isinstance(selection.holdout, NewSample) else selection.holdout,
        loss=selection.loss,
        errors=job.plan.errors,
        seed=job.seed,
    )


def _new_sample(job: Job, used: Used, group: int | None) -> Sample:
    """In the codes of the fitted levels, with -1 for any other."""
    assert job.new_sample
    by, columns = job.plan.by, job.plan.table.columns
    recoding = {
        name: used.recoding.get(name, np.append(np.arange(len(columns[name].levels)), -1)) for name in used.levels
    }

    def recode(rows: Rows) -> Rows:
        rows = rows.take(rows.frame[by] == group) if by else rows
        codes = {name: new.take(rows.frame[name], mode="clip") for name, new in recoding.items()}
        return replace(rows, frame=rows.frame.with_values(codes))

    return job.new_sample.changed(recode)


def selection_record(job: Job, selected: Selected, settings: Settings, fit: Fit) -> tuple[Record, list[Finding]]:
    criterion, path, selection = selected.criterion, selected.path, job.plan.spec.selection
    assert selection
    record: Record = {
        "criterion": settings.criterion,
        "search": settings.search,
        "ordered": settings.ordered,
        "score": criterion.score(path.subset) if isinstance(criterion, Scored) else None,
        "exact": path.exact,
        "fits": criterion.fits,
        "steps": [
            {"action": "add" if step.added else "drop", "term": settings.candidates[step.candidate].name}
            | (vars(step.test) if step.test else {"score": step.score})
            for step in path.steps
        ],
    }
    details = dict(criterion.facts)
    details |= {"covariates": [term.name for term in job.plan.covariates], "candidates": _names(settings)}
    if settings.criterion == "holdout":
        details["holdout"] = getattr(selection.holdout, "data", selection.holdout)
    if isinstance(criterion, Scored):
        record |= _ranking(job, selected, criterion, settings)
        details |= {"by_size": _best_by_size(selected, criterion), "models_scored": len(criterion.entries)}
        details |= {} if path.start is None else {"start_score": criterion.score(path.start)}
    if selection.stability:
        record["stability"] = _stability(job, selected, settings, fit, selection.stability)
    findings = [finding("post_selection", criterion=settings.criterion, candidates=len(settings.candidates))]
    if settings.search == "exhaustive" and not path.exact:
        findings.append(finding("search_incomplete", fits=criterion.fits))
    if details.get("unseen"):
        findings.append(finding("unseen_level", rows=details["unseen"]))
    return record | {"details": details}, findings


def _names(settings: Settings) -> list[str]:
    return [term.name for term in settings.candidates]


def _term_names(selected: Selected, subset: Array) -> list[str]:
    subsets = selected.subsets
    return [term.name for term in subsets.model.design.only(subsets.terms(subset)).terms]


def _ranking(job: Job, selected: Selected, criterion: Scored, settings: Settings) -> Record:
    entries = [criterion.entries[subset.tobytes()] for subset in selected.ranking]
    weights = akaike_weights(np.array([entry.score for entry in entries]))
    ranking = []
    for subset, entry, weight in zip(selected.ranking, entries, weights, strict=True):
        item = {
            "terms": _term_names(selected, subset),
            "score": entry.score,
            "delta": max(entry.score - entries[0].score, 0),
        }
        item |= {"n_coefficients": entry.size, "weight": weight if criterion.gives_weights else None}
        if isinstance(criterion, Validation):
            item["std_error"] = entry.extra
        if variance := criterion.facts.get("variance"):
            item["prediction_error"] = entry.extra + 2 * entry.size * variance
        ranking.append(item)
    record: Record = {"ranking": ranking}
    if "variance" in criterion.facts:
        record["prediction_error"] = ranking[0]["prediction_error"]
    if criterion.gives_weights and settings.search == "exhaustive":
        record["importance"] = dict(zip(_names(settings), weights @ np.array(selected.ranking), strict=True))
        record["averaged"] = _averaged(job, selected, weights)
    return record


def _averaged(job: Job, selected: Selected, weights: Array) -> dict[str, Record]:
    """Nothing where submodels code a category differently, since one name then means several things."""
    subsets, heavy = selected.subsets, np.flatnonzero(weights > NEGLIGIBLE_WEIGHT)[:MOST_AVERAGED]
    fits = [subsets.fit(selected.ranking[index]) for index in heavy] if subsets.regular else [None]
    if not all(fits):
        return {}
    c_hat = selected.criterion.facts.get("c_hat")
    views = [
        replace(Uncertainty.of(fit), root=fit.root * c_hat**0.5)
        if c_hat and not job.plan.errors.robust
        else Uncertainty.of(fit, job.plan.errors)
        for fit in filter(None, fits)
    ]
    names = subsets.model.design.names
    estimates, errors = averaged(names, views, weights[heavy])
    critical = critical_value(job.level, views[0].df)
    return {
        name: {
            "estimate": value,
            "std_error": error,
            "ci_low": value - critical * error,
            "ci_high": value + critical * error,
        }
        for name, value, error in zip(names, estimates, errors, strict=True)
        if error != 0
    }


def _best_by_size(selected: Selected, criterion: Scored) -> list[Record]:
    best: dict[int, tuple[float, bytes]] = {}
    for key, (score, size, _) in criterion.entries.items():
        if score < best.get(size, (np.inf,))[0]:
            best[size] = score, key
    return [
        {"n_coefficients": size, "score": score, "terms": _term_names(selected, np.frombuffer(key, bool))}
        for size, (score, key) in sorted(best.items())
    ]


def _stability(job: Job, selected: Selected, settings: Settings, fit: Fit, samples: int) -> Record:
    model = selected.subsets.model
    found = stability.repeat_selection(model, settings, samples)
    record: Record = {"samples": samples, "failed": samples - len(found)}
    if not found:
        return record | {"inclusion": {}, "same_model": None, "models": [], "coefficients": {}}
    subsets = np.array([repetition.subset for repetition in found])
    chosen = Counter(subset.tobytes() for subset in subsets)
    optimisms = np.array([repetition.optimism for repetition in found])
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        shares = [0.5, (1 - job.level) / 2, (1 + job.level) / 2]
        spread = np.nanquantile([repetition.coefficients for repetition in found], shares, axis=0)
        apparent, optimism = stability.measure(fit, model.sample), optimisms[np.isfinite(optimisms)].mean()
    return record | {
        "inclusion": dict(zip(_names(settings), subsets.mean(axis=0), strict=True)),
        "same_model": chosen[selected.path.subset.tobytes()] / len(found),
        "models": [
            {"terms": _term_names(selected, np.frombuffer(key, bool)), "share": count / len(found)}
            for key, count in chosen.most_common(MOST_STABLE_MODELS)
        ],
        "coefficients": {
            name: dict(zip(("median", "ci_low", "ci_high"), values, strict=True))
            for name, values in zip(model.design.names, spread.T, strict=True)
        },
        "fit": {"measure": stability.measure_name(model), "apparent": apparent, "optimism": optimism}
        | {"corrected": apparent - optimism},
    }
