"""The numbers behind a model's figures. Their size doesn't grow with the rows."""

from __future__ import annotations

import numpy as np

from glmspec.rows.table import Array
from glmspec.stages.model.answers import marginal_means
from glmspec.stages.model.estimates import Record
from glmspec.stages.model.job import Job
from glmspec.stages.model.used import Used
from glmspec.stats.checks import residuals
from glmspec.stats.checks.discrimination import Ranking
from glmspec.stats.checks.influence import Influence, cooks_distances, cooks_scale
from glmspec.stats.inference.marginal import marginal_rows
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.terms import Term

MOST_POINTS = 1000
CURVE_POINTS = 40
MOST_EFFECTS = 48
MOST_LEVELS_SHOWN = 60
MOST_CURVES = 8


def residual_plots(job: Job, uncertainty: Uncertainty, found: Influence, places: list[str]) -> Record:
    fit = uncertainty.fit
    if fit.perfect or not fit.objective.n:
        return {}
    block = residuals.some_rows(fit, MOST_POINTS, job.seed)
    expected, seen = residuals.normal_scores(fit, block, job.seed)
    leverage = fit.leverage()(block)
    distances = cooks_distances(block, leverage, cooks_scale(fit, uncertainty.dispersion))
    others = ~np.isin(block.rows.frame.rows, found.rows) & np.isfinite(distances)
    return {
        "residuals": {"fitted": block.mean, "residual": residuals.deviance_residuals(block), "rows": fit.n},
        "qq": {"theoretical": expected, "sample": seen, "kind": "deviance" if fit.family.quasi else "quantile"},
        "influence": {
            "leverage": np.concatenate([found.leverages, leverage[others]]),
            "cooks": np.concatenate([found.distances, distances[others]]),
            "labels": places + [None] * (len(found.rows) - len(places) + int(others.sum())),
        },
    }


def discrimination_plots(job: Job, used: Used, ranking: Ranking | None) -> Record:
    if not ranking or not 0 < used.sample.mean_response < 1:
        return {}
    return {"calibration": ranking.calibration(job.level), "roc": dict(zip(("fpr", "tpr"), ranking.roc(), strict=True))}


def effect_plots(job: Job, used: Used, uncertainty: Uncertainty) -> list[Record]:
    """One for each column or pair of columns that no larger term holds. A longer interaction shows its first two."""
    shown: dict[frozenset[str], Term] = {}
    terms = uncertainty.fit.design.terms
    paired = {column for term in terms if len(term.columns) > 1 for column in term.columns}
    for term in terms:
        if len(term.columns) > 1 or term.columns[0] not in paired:
            shown.setdefault(frozenset(term.columns[:2]), term)
    plots = (_effect(job, used, uncertainty, term) for term in list(shown.values())[:MOST_EFFECTS])
    return [plot for plot in plots if plot]


def _effect(job: Job, used: Used, uncertainty: Uncertainty, term: Term) -> Record | None:
    # A number, or else the category with more levels, goes along the axis.
    column, *rest = sorted(term.columns[:2], key=lambda name: -len(used.levels.get(name, range(10**6))))
    by = rest[0] if rest else None
    x, ticks = _positions(used, column, CURVE_POINTS)
    conditions, labels = _positions(used, by, 3) if by else (np.zeros(1), [None])
    if len(x) > MOST_LEVELS_SHOWN or len(conditions) > MOST_CURVES:
        return None
    curves = []
    for condition, label in zip(conditions, labels, strict=True):
        chosen = {column: x} | ({by: np.full(len(x), condition)} if by else {})
        rows = marginal_rows(uncertainty.fit.design, {**used.means, **used.shares}, chosen)
        mean, low, high = marginal_means(job, used, uncertainty, rows)
        label = f"{label:.3g}" if isinstance(label, float) else label
        curves.append({"label": label, "x": ticks, "mean": mean, "low": low, "high": high})
    kind = "category" if column in used.levels else "number"
    return {"term": term.name, "column": column, "kind": kind, "by": by, "curves": curves}


def _positions(used: Used, column: str, count: int) -> tuple[Array, list]:
    """Values to evaluate the model at, and what to call them. A 0/1 column has only its two."""
    if column in used.levels:
        return np.arange(len(used.levels[column])), list(used.levels[column])
    span = used.numbers[column]
    switch = bool(used.levels_of(column))
    if count == 3 and not switch:
        values = np.array([(span.low + span.mean) / 2, span.mean, (span.mean + span.high) / 2])
    else:
        values = np.linspace(span.low, span.high, 2 if switch else count)
    return values, values.tolist()
