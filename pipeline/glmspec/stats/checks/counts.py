"""Score tests of whether counts vary more, or are more often zero, than their family allows."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from glmspec.rows.table import Array
from glmspec.stats.families import Binomial
from glmspec.stats.fit import Fit, FittedRows


def overdispersion_p_value(fit: Fit) -> float:
    """Dean's (1992) score test against the negative binomial or beta-binomial, adjusted for leverage.

    The statistic is skewed on small or sparse data, so it is referred to a gamma distribution with its first three
    cumulants, not to the normal.
    """
    leverage, binomial = fit.leverage(), isinstance(fit.family, Binomial)

    @np.errstate(all="ignore")
    def sums(block: FittedRows) -> Array:
        size, hat = block.rows.prior, leverage(block)
        count, mean = size * block.rows.y, size * block.mean
        if binomial:
            share, pairs = block.mean, size * (size - 1)
            variance = np.maximum(share * (1 - share), 1e-12)
            score = ((count - mean) ** 2 + share * (count - mean) - count * (1 - share)) / variance + hat * (size - 1)
            second, third = 2 * pairs, 4 * pairs * ((1 - 2 * share) ** 2 / variance + 2 * (size - 2))
            # Rows far out in a tail would swamp the sum with their skewness.
            informative = np.minimum(size * variance, 1) * (size > 1)
            score, second, third = score * informative, second * informative**2, third * informative**3
        else:
            score, second, third = (count - mean) ** 2 - count + hat * mean, 2 * mean**2, 4 * mean**2 * (1 + 2 * mean)
        return np.array([score, second * (1 - hat), third * (1 - hat)]) @ block.rows.frequency

    score, second, third = fit.fitted.reduce(sums)
    if not (second > 1e-9 and third > 0):
        return math.nan
    scale = third / (2 * second)
    return float(special.gammaincc(second / scale**2, max(second / scale**2 + score / scale, 0)))


@dataclass(frozen=True)
class Zeros:
    observed: int
    expected: float
    p_value: float


def zero_counts(fit: Fit) -> Zeros:
    """The number of zeros against its expectation, allowing for the coefficients' having been estimated."""

    @np.errstate(all="ignore")
    def sums(block: FittedRows) -> tuple[Array, Array]:
        rows = block.rows
        deviance, score, _ = block.likelihood.terms(np.zeros(len(rows)), block.eta)
        chance = np.exp(-rows.prior * deviance / 2)
        totals = np.array([rows.y == 0, chance, chance * (1 - chance)]) @ rows.frequency
        return totals, block.matrix.sums(rows.weight * chance * score)

    (observed, expected, variance), gradient = fit.fitted.reduce(sums)
    variance -= ((fit.basis.select(gradient) @ fit.root) ** 2).sum()
    excess = (observed - expected - 0.5) / math.sqrt(variance) if variance > 0 else math.nan
    return Zeros(round(observed), float(expected), float(special.ndtr(-excess)))
