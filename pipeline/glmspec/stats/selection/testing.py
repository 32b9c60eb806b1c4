"""Selection by tests between neighbouring models: likelihood ratio, F, or Wald where errors are robust."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats.distributions import Test
from glmspec.stats.inference.dropping import wald_drop
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.stats.selection.criterion import Criterion, Step
from glmspec.stats.selection.settings import Settings
from glmspec.stats.selection.space import toggled
from glmspec.stats.subsets import Subsets

UNTESTABLE = Test(math.nan, 1, math.nan)


@dataclass(eq=False)
class Testing(Criterion):
    """`tests` compares a model with the neighbour that adds or drops each of some candidates."""

    tests: Callable[[Array, Array], list[Test]]
    alpha: float = 0.05
    judges: Callable[[Array], bool] = lambda subset: True
    facts: dict[str, Any] = field(default_factory=dict)

    def can_judge(self, subset: Array) -> bool:
        return self.judges(subset)

    def best_step(self, subset: Array, candidates: Array) -> Step | None:
        """Drops come before additions. A term that costs no degree of freedom explains nothing, and goes first."""
        leaving = self._steps(subset, candidates[subset[candidates]])
        if weak := [(test, step) for test, step in leaving if test.df == 0 or test.p_value >= self.alpha]:
            return max(weak, key=lambda pair: pair[0].p_value if pair[0].df else 2)[1]
        entering = self._steps(subset, candidates[~subset[candidates]])
        if strong := [(test, step) for test, step in entering if test.p_value < self.alpha]:
            return min(strong, key=lambda pair: (pair[0].p_value, -self._strength(pair[0])))[1]
        return None

    def _steps(self, subset: Array, candidates: Array) -> list[tuple[Test, Step]]:
        tests = self.tests(subset, candidates) if len(candidates) else []
        self.fits += len(tests)
        return [(test, Step(int(at), not subset[at], test=test)) for at, test in zip(candidates, tests, strict=True)]

    def _strength(self, test: Test) -> float:
        """Orders p-values that have underflowed to 0, by the leading terms of −log p."""
        chi_squared = test.statistic * (test.df if self.facts.get("estimated_dispersion") else 1)
        return chi_squared / 2 - (test.df / 2 - 1) * math.log(chi_squared / 2) + math.lgamma(test.df / 2)


def likelihood_ratio(subsets: Subsets, settings: Settings) -> Testing:
    model = subsets.model
    free = model.likelihood.family.free_dispersion

    def by_misfit(subset: Array, candidates: Array) -> list[Test]:
        subsets.focus(subset)
        models = np.concatenate([subset[None], toggled(subset, candidates)])
        misfits, ranks = subsets.misfits(models)
        dispersions: dict[int, float] = {}
        tests = []
        for index, candidate in enumerate(candidates, 1):
            larger, smaller = (0, index) if subset[candidate] else (index, 0)
            df_residual = model.sample.n - ranks[larger] if free else math.inf
            if larger not in dispersions:
                dispersions[larger] = _dispersion(subsets, models[larger], misfits[larger], df_residual)
            gain = (misfits[smaller] - misfits[larger]) / dispersions[larger]
            tests.append(Test.of(gain, int(ranks[larger] - ranks[smaller]), df_residual))
        return tests

    def by_wald(subset: Array, candidates: Array) -> list[Test]:
        def errors(larger: Array) -> Uncertainty | None:
            fit = subsets.fit(larger)
            return Uncertainty.of(fit, settings.errors) if fit else None

        current = errors(subset) if subset[candidates].any() else None
        tests = []
        for at, neighbour in zip(candidates, toggled(subset, candidates), strict=True):
            larger = current or errors(neighbour)
            test = wald_drop(larger, [subsets.optional[at]]) if larger else UNTESTABLE
            # An infinite coefficient has no Wald test, yet its term may be the strongest of all.
            separated = larger and larger.fit.separation and math.isnan(test.p_value)
            tests.append(by_misfit(subset, np.array([at]))[0] if separated else test)
        return tests

    def judges(subset: Array) -> bool:
        fit = subsets.fit(subset)
        return fit is not None and not (free and fit.perfect)

    kind = "wald" if settings.errors.robust else "f" if free else "lr"
    facts = {"alpha": settings.alpha, "test": kind, "estimated_dispersion": free}
    return Testing(by_wald if settings.errors.robust else by_misfit, settings.alpha, judges, facts)


def _dispersion(subsets: Subsets, subset: Array, deviance: float, df_residual: float) -> float:
    if math.isinf(df_residual):
        return 1.0
    if subsets.model.likelihood.linear and df_residual > 0:
        return max(deviance, 1e-24 * subsets.model.sample.squares) / df_residual
    fit = subsets.fit(subset)
    return max(fit.dispersion, 1e-300) if fit else math.nan
