"""Robust and clustered covariances, as R's `sandwich` gives them."""

from __future__ import annotations

import math

import numpy as np

from glmspec.errors import Problem, SpecError
from glmspec.rows.table import Array
from glmspec.stats.fit import Fit, FittedRows


def sandwich(fit: Fit, kind: str, cluster: str | None) -> tuple[Array, Array]:
    """A root of the working coefficients' covariance, and the directions that rest on one row or cluster alone.

    There the residuals sum to 0 by construction, so R's sandwich claims certainty. The model's variance stands in.
    """
    if fit.df_residual < 1 or fit.perfect or not np.isfinite(fit.root).all():
        return fit.root * math.nan, fit.root[:, :0]
    meat = _cluster_meat(fit, cluster) if cluster else _row_meat(fit, kind)
    lone = _lone_directions(fit, cluster)
    values, vectors = np.linalg.eigh(fit.root.T @ meat @ fit.root + fit.dispersion * lone @ lone.T)
    return fit.root @ (vectors * np.sqrt(np.where(values > 1e-15 * values.max(initial=0), values, 0))), fit.root @ lone


def _lone_directions(fit: Fit, cluster: str | None) -> Array:
    """Scaled by a random number for each cluster, only directions that cross clusters leave the design's span."""
    present = fit.model.sample.levels_present(cluster) if cluster else np.zeros(0)
    scales = np.random.default_rng(0).uniform(1, 2, len(present))

    def parts(block: FittedRows) -> list[list[Array]]:
        rows, weight = block.rows, block.rows.weight * block.terms.information
        if cluster:
            scale, repeated = scales[np.searchsorted(present, rows.frame[cluster])], np.zeros(1, bool)
        else:
            # The copies of a repeated row would each have had a number of their own.
            scale, repeated = rows.random(0).uniform(1, 2, len(rows)), rows.frequency > 1
        return [block.matrix.gram_parts(weight * by) for by in (1, scale, scale**2 + repeated)]

    plain, once, twice = (fit.root.T @ fit.basis.assemble(sums) @ fit.root for sums in fit.fitted.reduce(parts))
    values, vectors = np.linalg.eigh(twice - once @ np.linalg.solve(plain, once))
    return vectors[:, values < 1e-10]


def _row_meat(fit: Fit, kind: str) -> Array:
    leverage = fit.leverage() if kind == "hc3" else None

    def parts(block: FittedRows) -> list[Array]:
        score = block.rows.prior * block.terms.score
        if leverage:
            left = 1 - leverage(block)
            score = np.divide(score, left, np.zeros(len(left)), where=left > 1e-9)
        return block.matrix.gram_parts(block.rows.frequency * score * score)

    return fit.basis.assemble(fit.fitted.reduce(parts)) * (fit.n / fit.df_residual if kind == "hc1" else 1)


def _cluster_meat(fit: Fit, column: str) -> Array:
    def sums(block: FittedRows) -> tuple[Array, Array]:
        present, which = np.unique(block.rows.frame[column], return_inverse=True)
        return present, block.matrix.grouped_sums(block.rows.weight * block.terms.score, which, len(present))

    clusters = fit.model.sample.levels_present(column)
    if len(clusters) < 2:
        raise SpecError(Problem(f'All rows lie in one cluster of "{column}".', "Clustered errors need many clusters."))
    totals = np.zeros((len(clusters), fit.basis.width))
    for present, block_sums in fit.fitted.each(sums):
        totals[np.searchsorted(clusters, present)] += block_sums
    scores = fit.basis.select(totals)
    return scores.T @ scores * len(clusters) / (len(clusters) - 1)
