"""Runs one selection: a criterion from one table, a search from another."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glmspec.catalog import CRITERIA, SEARCHES
from glmspec.errors import FitError, Problem
from glmspec.rows.table import Array
from glmspec.stats.fit import Fit, Model
from glmspec.stats.selection.criterion import Criterion, Path, Scored
from glmspec.stats.selection.settings import Settings
from glmspec.stats.selection.space import Space
from glmspec.stats.subsets import Subsets

NOTHING_SCORED = Problem(
    "No model could be scored. Either the rows are too few for the covariates alone, or some held-back row had an "
    "outcome that the training rows made impossible.",
    "Use fewer covariates or merge rare levels. With held-back rows, `loss: squared_error` is always finite.",
)


@dataclass(frozen=True)
class Selected:
    subsets: Subsets
    criterion: Criterion
    path: Path
    # The best models that were scored, with the chosen one first.
    ranking: list[Array]

    @property
    def model(self) -> Model:
        return self.subsets.model.only(self.subsets.terms(self.path.subset))


def select(model: Model, settings: Settings, full: Fit | None = None) -> Selected:
    subsets = Subsets(model, settings.candidates, full)
    criterion = CRITERIA[settings.criterion].load()(subsets, settings)
    space = Space.of(settings.candidates, subsets.fixed, settings.ordered)
    path = SEARCHES[settings.search].load()(space, criterion, settings.keep, settings.max_fits)
    if not isinstance(criterion, Scored):
        return Selected(subsets, criterion, path, [])
    if not criterion.can_judge(path.subset):
        raise FitError(NOTHING_SCORED)
    return Selected(subsets, criterion, path, criterion.ranked(criterion.entries, settings.keep))


def akaike_weights(scores: Array) -> Array:
    relative = np.exp((scores.min() - scores) / 2)
    return relative / relative.sum()
