"""Backward selection of a log-linear model: the search of all models, with a table's interactions as candidates."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats.distributions import Test
from glmspec.stats.selection.criterion import Scored
from glmspec.stats.selection.greedy import backward
from glmspec.stats.selection.space import Space, toggled
from glmspec.stats.selection.testing import Testing
from glmspec.stats.tables.hierarchy import Axes, Hierarchy, all_terms, highest, main_effects
from glmspec.stats.tables.loglinear import fit_loglinear
from glmspec.terms import Term

ALPHA = 0.05

# From a model's deviance and degrees of freedom to its score.
Rule = Callable[[float, int], float]


@dataclass(frozen=True)
class Drop:
    term: Axes
    score: float | None
    test: Test


@dataclass(eq=False)
class _Scores(Scored):
    misfit: Callable[[Array], tuple[float, int]]
    rule: Rule

    def evaluate(self, subsets: Array) -> tuple[Array, Array, Array]:
        misfits = [self.misfit(subset) for subset in subsets]
        deviances, df = np.array(misfits).T
        return np.array([self.rule(*misfit) for misfit in misfits]), -df, deviances


def select_loglinear(counts: Array, rule: Rule | None) -> tuple[Hierarchy, list[Drop]]:
    """From the saturated model, by the score or, without one, by likelihood-ratio tests. Main effects stay."""
    interactions = all_terms((tuple(range(counts.ndim)),))[counts.ndim :]

    def model_of(subset: Array) -> Hierarchy:
        return highest([*main_effects(counts.ndim), *compress(interactions, subset)])

    @cache
    def screened(model: Hierarchy) -> tuple[float, int]:
        fit = fit_loglinear(counts, model, screening=True)
        return fit.deviance, fit.df

    def misfit(subset: Array) -> tuple[float, int]:
        return screened(model_of(subset))

    def tests(subset: Array, leaving: Array) -> list[Test]:
        deviance, df = misfit(subset)
        return [Test.of(worse - deviance, more - df) for worse, more in map(misfit, toggled(subset, leaving))]

    space = Space.of([Term.of(*map(str, term)) for term in interactions])
    path = backward(space, _Scores(misfit, rule) if rule else Testing(tests, ALPHA))
    subset, drops = space.largest, []
    for step in path.steps:
        drops.append(Drop(interactions[step.candidate], step.score, *tests(subset, np.array([step.candidate]))))
        subset[step.candidate] = False
    return model_of(subset), drops
