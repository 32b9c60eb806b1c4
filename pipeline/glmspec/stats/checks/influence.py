"""Leverage and Cook's distance, as R's `hatvalues` and `cooks.distance`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats.fit import Fit, FittedRows

# Leaving such a row out moves the coefficients to about the edge of their 50% confidence region, or further.
INFLUENTIAL = 1.0


@dataclass(frozen=True)
class Influence:
    max_leverage: float
    influential: int
    # The rows with the largest distances, largest first.
    rows: Array
    leverages: Array
    distances: Array


def cooks_distances(block: FittedRows, leverage: Array, scale: float) -> Array:
    """A row that has a coefficient to itself has no distance."""
    with np.errstate(all="ignore"):
        return np.where(leverage < 1 - 1e-9, block.squared_pearson * leverage / (scale * (1 - leverage) ** 2), np.nan)


def influence(fit: Fit, dispersion: float, most: int) -> Influence:
    leverage, scale = fit.leverage(), cooks_scale(fit, dispersion)

    def largest(block: FittedRows) -> Influence:
        hat = leverage(block)
        distances = cooks_distances(block, hat, scale)
        found = Influence(
            hat.max(initial=0), int((distances > INFLUENTIAL).sum()), block.rows.frame.rows, hat, distances
        )
        return _top(found, most)

    def joined(left: Influence, right: Influence) -> Influence:
        lists = zip(
            (left.rows, left.leverages, left.distances), (right.rows, right.leverages, right.distances), strict=True
        )
        counts = max(left.max_leverage, right.max_leverage), left.influential + right.influential
        return _top(Influence(*counts, *map(np.concatenate, lists)), most)

    return fit.fitted.reduce(largest, joined)


def cooks_scale(fit: Fit, dispersion: float) -> float:
    return np.nan if fit.perfect else dispersion * fit.rank


def _top(found: Influence, most: int) -> Influence:
    # Rounding keeps the order of equal rows the same on every machine.
    keys = -found.distances.astype(np.float32)
    cutoff = np.partition(keys, most)[most] if len(keys) > most else np.nan
    kept = np.flatnonzero(keys <= (np.inf if np.isnan(cutoff) else cutoff))
    kept = kept[np.argsort(keys[kept], kind="stable")[:most]]
    return Influence(
        found.max_leverage, found.influential, found.rows[kept], found.leverages[kept], found.distances[kept]
    )
