"""Fitting a hierarchical log-linear model to a table."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammaln, xlog1py, xlogy

from glmspec.rows.table import Array
from glmspec.stats.distributions import Test
from glmspec.stats.tables.counting import margin
from glmspec.stats.tables.exact import log_factorial
from glmspec.stats.tables.hierarchy import Axes, Hierarchy, decomposition, n_coefficients
from glmspec.stats.tables.regression import rank_on, solve
from glmspec.stats.tables.scaling import scale_to_margins

SMALL_COUNT = 5
_WIDE = 300
_MOST_SWEEPS = 200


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
        return Test.of(self.deviance, self.df).p_value

    @property
    def pearson_p_value(self) -> float:
        return Test.of(self.pearson_chi2, self.df).p_value

    @property
    def is_sparse(self) -> bool:
        """Cochran's rule. A fit without degrees of freedom has no test that could go wrong."""
        # An expected count of exactly 5 may come out a rounding error short.
        expected = self.positive * (1 + 1e-9)
        return self.df > 0 and bool(expected.min() < 1 or np.mean(expected < SMALL_COUNT) > 0.2)


def fit_loglinear(counts: Array, model: Hierarchy, screening: bool = False) -> LogLinearFit:
    """Decomposable models have a closed form, and the others go to the solver of all regressions.

    Where its matrices would be slow, for wide models and when `screening` the candidates of a search, proportional
    scaling is tried first. It is trusted only if it settles.
    """
    width, chain = n_coefficients(model, counts.shape), decomposition(model)
    sweeps = _MOST_SWEEPS if screening or width > _WIDE else 1
    # The deviance's error is the square of the margins'.
    fitted, settled = scale_to_margins(counts, model, np.ones(counts.shape), 1e-6 if screening else 1e-10, sweeps)
    # One sweep is enough to empty the cells under an empty margin.
    support = fitted > 0
    if settled and support.all():
        rank = width
    elif chain:
        rank = 1 + sum(_filled(support, term) - _filled(support, shared) for term, shared in chain)
    else:
        fitted, rank = (fitted, rank_on(model, support)) if settled else solve(counts, model, support)
    return LogLinearFit(counts, fitted, int(np.count_nonzero(fitted)) - rank)


def _filled(support: Array, axes: Axes) -> int:
    return int(np.count_nonzero(margin(support, axes)))


def saturated_log_likelihood(counts: Array, sampling: str) -> float:
    n = float(counts.sum())
    poisson = float((xlogy(counts, counts) - counts - log_factorial(counts)).sum())
    # The multinomial is the Poisson model given its total.
    return poisson if sampling == "poisson" else poisson - (n * math.log(n) - n - float(gammaln(n + 1)))
