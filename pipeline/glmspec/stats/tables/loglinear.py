"""Fitting a hierarchical log-linear model to a table."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammaln, xlog1py, xlogy

from glmspec.rows.table import Array
from glmspec.stats.tables.association import upper_tail
from glmspec.stats.tables.exact import log_factorial
from glmspec.stats.tables.hierarchy import Hierarchy
from glmspec.stats.tables.scaling import scale_to_margins
from glmspec.stats.tables.zeros import estimable_parameters, reachable_cells

SMALL_COUNT = 5
_SWEEPS = 60


@dataclass(frozen=True)
class LogLinearFit:
    counts: Array
    fitted: Array
    df: int

    @cached_property
    def positive(self) -> Array:
        """The fitted counts that aren't 0. Only those cells take part in a test."""
        return self.fitted[self.fitted > 0]

    @cached_property
    def _excess(self) -> Array:
        return self.counts[self.fitted > 0] - self.positive

    @cached_property
    def deviance(self) -> float:
        # In this form no cell's share is negative, so huge counts cancel nothing.
        shares = xlog1py(self.counts[self.fitted > 0], self._excess / self.positive) - self._excess
        return max(2 * float(shares.sum()), 0.0) if self.df else 0.0

    @property
    def pearson_chi2(self) -> float:
        return float((self._excess**2 / self.positive).sum()) if self.df else 0.0

    @property
    def p_value(self) -> float:
        return upper_tail(self.deviance, self.df)

    @property
    def pearson_p_value(self) -> float:
        return upper_tail(self.pearson_chi2, self.df)

    @property
    def is_sparse(self) -> bool:
        """Cochran's rule. A fit without degrees of freedom has no test that could go wrong."""
        # An expected count of exactly 5 may come out a rounding error short.
        expected = self.positive * (1 + 1e-9)
        return self.df > 0 and bool(expected.min() < 1 or np.mean(expected < SMALL_COUNT) > 0.2)


def fit_loglinear(counts: Array, model: Hierarchy, tolerance: float = 1e-10) -> LogLinearFit:
    fitted, settled = scale_to_margins(counts, model, np.ones(counts.shape), tolerance, _SWEEPS)
    if not settled:
        start = fitted * reachable_cells(counts, model, fitted > 0)
        fitted, settled = scale_to_margins(counts, model, start, tolerance, 100 * _SWEEPS)
    support = fitted > 0
    return LogLinearFit(counts, fitted, int(support.sum()) - estimable_parameters(model, support))


def saturated_log_likelihood(counts: Array, sampling: str) -> float:
    n = float(counts.sum())
    poisson = float((xlogy(counts, counts) - counts - log_factorial(counts)).sum())
    # The multinomial is the Poisson model given its total.
    return poisson if sampling == "poisson" else poisson - (n * math.log(n) - n - float(gammaln(n + 1)))
