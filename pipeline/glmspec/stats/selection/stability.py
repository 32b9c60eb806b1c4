"""The whole selection again on bootstrap samples: how often it agrees, and how much it flatters the fit."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from glmspec import progress
from glmspec.errors import GlmspecError
from glmspec.rows.table import Array
from glmspec.rows.workers import spread
from glmspec.stats.basis import find_basis
from glmspec.stats.checks.discrimination import Ranking
from glmspec.stats.fit import Fit, Model
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.stats.sample import Rows, Sample
from glmspec.stats.selection.averaging import in_terms_of
from glmspec.stats.selection.select import select
from glmspec.stats.selection.settings import Settings
from glmspec.stats.selection.splits import MOST_DEALT
from glmspec.stats.solver.maximum import fit_model


@dataclass(frozen=True)
class Repetition:
    subset: Array
    coefficients: Array
    # The measure of fit on the bootstrap sample, less that of the same coefficients on the real rows.
    optimism: float


def measure_name(model: Model) -> str:
    if model.likelihood.family.mean_range == (0, 1) and model.sample.binary:
        return "auc"
    return "r_squared" if model.likelihood.linear else "deviance_explained"


def measure(fit: Fit, sample: Sample) -> float:
    """How well the fit predicts these rows."""
    if measure_name(fit.model) == "auc":
        return Ranking.of(fit, sample).auc
    null = fit_model(Model(sample, fit.design.only([]), fit.likelihood)).deviance
    predictor, likelihood = fit.predictor(), fit.likelihood

    @np.errstate(all="ignore")
    def deviance(rows: Rows) -> float:
        mean = likelihood.mean(predictor(rows.frame, rows.offset))
        return float(rows.weight @ np.where(mean == rows.y, 0, likelihood.family.unit_deviance(rows.y, mean)))

    return 1 - sample.blocks.reduce(deviance) / null if null else math.nan


def repeat_selection(model: Model, settings: Settings, samples: int) -> list[Repetition]:
    """Samples on which the selection fails are left out."""

    aliased = set(compress(model.design.names, find_basis(model.design, model.sample)[0].aliased))

    def once(number: int) -> Repetition | None:
        seed = int(np.random.SeedSequence([settings.seed, number]).generate_state(1)[0])
        try:
            with progress.listening(None):
                sample = _resampled(model, settings, seed)
                selected = select(model.on(sample), replace(settings, keep=1, seed=seed + 1, resampled=True))
                fit = fit_model(selected.model)
                optimism = measure(fit, sample) - measure(fit, model.sample)
        except GlmspecError:
            return None
        coefficients = in_terms_of(model.design.names, fit, fit.coefficients)
        # Without one of its levels, a category's other coefficients and the intercept may mean something else.
        if (fit.aliased & np.array([name not in aliased for name in fit.design.names], bool)).any():
            each = np.eye(fit.design.width)
            known = np.where(Uncertainty.of(fit).determined(each), fit.coefficients, np.nan)
            coefficients = in_terms_of(model.design.names, fit, known)
        return Repetition(selected.path.subset, coefficients, optimism)

    return [found for found in spread(once, range(samples), "Repeating the selection") if found]


def _resampled(model: Model, settings: Settings, seed: int) -> Sample:
    group = settings.errors.cluster or (settings.folds.column if settings.folds.kind == "group" else None)
    if group:
        present = model.sample.levels_present(group)
        copies = np.bincount(np.random.default_rng(seed).integers(len(present), size=len(present)), None, len(present))
        return model.sample.changed(
            lambda rows: rows.repeated(rows.frequency * copies[np.searchsorted(present, rows.frame[group])])
        )

    def draw(rows: Rows) -> Rows:
        random, total = rows.random(seed), int(rows.frequency.sum())
        if total > MOST_DEALT:
            return rows.repeated(random.multinomial(total, rows.frequency / total))
        drawn = np.searchsorted(rows.frequency.cumsum(), random.integers(max(total, 1), size=total), side="right")
        return rows.repeated(np.bincount(drawn, minlength=len(rows)))

    return model.sample.changed(draw)
