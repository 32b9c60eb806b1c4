"""Residuals of a seeded draw of the rows, for figures whose size doesn't grow with the data."""

from __future__ import annotations

import numpy as np
from scipy import special

from glmspec.rows.table import Array
from glmspec.stats.fit import Fit, FittedRows


def some_rows(fit: Fit, most: int, seed: int) -> FittedRows:
    """Repeated rows are drawn as often as separate ones would be."""
    sample = fit.separation.remaining if fit.separation else fit.model.sample
    rows = sample.at_most(most, seed)
    if (rows.frequency != 1).any():
        total = int(rows.frequency.sum())
        picks = np.arange(total) if total <= most else np.random.default_rng(seed).choice(total, most, replace=False)
        rows = rows.take(np.searchsorted(rows.frequency.cumsum(), np.sort(picks), side="right"))
    matrix = fit.basis.encode(rows.frame)
    return FittedRows(
        rows, matrix, matrix.times(fit.basis.pad(fit.point.beta)) + rows.offset, fit.likelihood, fit.margin
    )


def deviance_residuals(block: FittedRows) -> Array:
    return np.sign(block.rows.y - block.mean) * np.sqrt(np.maximum(block.rows.prior * block.terms.deviance, 0))


@np.errstate(all="ignore")
def normal_scores(fit: Fit, block: FittedRows, seed: int) -> tuple[Array, Array]:
    """The normal quantiles to expect, and the sorted randomised quantile residuals (Dunn and Smyth 1996).

    A quasi family has no distribution, so its scaled deviance residuals stand in.
    """
    family, y = fit.family, block.rows.y
    residuals = deviance_residuals(block) / np.sqrt(fit.dispersion)
    if not family.quasi:
        dispersion = fit.dispersion / block.rows.prior
        low, high = family.cdf_below(y, block.mean, dispersion), family.cdf(y, block.mean, dispersion)
        quantiles = special.ndtri(low + (high - low) * np.random.default_rng(seed).random(len(y)))
        # Far out, the distribution function rounds to 0 or 1, and the deviance residual is as good.
        residuals = np.where(np.abs(quantiles) < 7, quantiles, residuals)
    return special.ndtri((np.arange(len(y)) + 0.5) / len(y)), np.sort(residuals)
