"""Standardised risks: the average predicted risk if every row had one level of a category."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import special

from glmspec.rows.table import Array
from glmspec.stats.distributions import critical_value
from glmspec.stats.inference.prediction import Forecaster
from glmspec.stats.inference.uncertainty import LONE_SHARE, Uncertainty
from glmspec.stats.sample import Rows


@dataclass(frozen=True)
class Risks:
    """Each has the rows estimate, low and high, and a column per level. The last two compare with the first level."""

    risk: Array
    difference: Array
    ratio: Array


@np.errstate(all="ignore")
def standardised_risks(uncertainty: Uncertainty, column: str, codes: Array, level: float) -> Risks:
    """Intervals come from the delta method, given the other covariates, on the logit and log scales."""
    fit, forecaster = uncertainty.fit, Forecaster.of(uncertainty)
    likelihood, basis = fit.likelihood, fit.basis

    @np.errstate(all="ignore")
    def sums(rows: Rows) -> Array:
        totals = np.empty((len(codes), 1 + basis.rank))
        for total, code in zip(totals, codes, strict=True):
            frame = rows.frame.with_values({column: np.full(len(rows), code)})
            matrix = basis.encode(frame)
            eta = forecaster.predictor(frame, matrix, rows.offset)
            mean = likelihood.mean(eta)
            slope = np.where(np.isinf(eta), 0, likelihood.link.slope(eta, mean))
            total[0], total[1:] = rows.weight @ mean, basis.select(matrix.sums(rows.weight * slope))
        return totals

    averages = fit.model.sample.blocks.reduce(sums) / fit.model.sample.total_weight
    risk, spread = averages[:, 0], averages[:, 1:] @ uncertainty.root
    # A risk of exactly 0 or 1 has no Wald interval.
    spread[(risk <= 1e-12) | (risk >= 1 - 1e-12)] = np.nan
    if uncertainty.unsupported is not None:
        lone, whole = (np.linalg.norm(averages[:, 1:] @ root, axis=1) for root in (uncertainty.unsupported, fit.root))
        spread[lone > LONE_SHARE * whole] = np.nan
    sides = critical_value(level, uncertainty.df) * np.array([[-1], [1]])

    def around(estimate: Array, gradient: Array) -> Array:
        return np.concatenate([[estimate], estimate + sides * np.linalg.norm(gradient, axis=1)])

    relative = spread / risk[:, None]
    return Risks(
        special.expit(around(special.logit(risk), relative / (1 - risk[:, None]))),
        around(risk - risk[0], spread - spread[0]),
        np.exp(around(np.log(risk / risk[0]), relative - relative[0])),
    )
