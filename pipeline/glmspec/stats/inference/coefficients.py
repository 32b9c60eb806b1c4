"""The table of coefficients."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats.distributions import critical_value, ratio_to_error, two_sided
from glmspec.stats.inference.profile import Profile
from glmspec.stats.inference.uncertainty import Uncertainty


@dataclass(frozen=True)
class Coefficients:
    estimate: Array
    std_error: Array
    statistic: Array
    p_value: Array
    ci_low: Array
    ci_high: Array


def uses_profile(uncertainty: Uncertainty, asked: bool) -> bool:
    """A profile can't be followed along the edge of the valid means."""
    return uncertainty.fit.model.firth or (asked and not uncertainty.fit.on_boundary)


@np.errstate(all="ignore")
def coefficient_table(uncertainty: Uncertainty, level: float, profile: bool = False) -> Coefficients:
    fit, std_error = uncertainty.fit, uncertainty.std_errors
    estimate = np.where(fit.aliased | fit.infinite, np.nan, fit.coefficients)
    statistic = ratio_to_error(estimate, std_error)
    if fit.model.firth:
        likelihood, each = Profile(fit), np.eye(len(estimate))
        for index in np.flatnonzero(~fit.aliased):
            rise = likelihood.rise(each[[index]]) / uncertainty.dispersion
            statistic[index] = np.sign(estimate[index]) * np.sqrt(rise)
    if uses_profile(uncertainty, profile):
        low, high = Profile(fit).intervals(level, uncertainty.dispersion)
    else:
        margin = critical_value(level, uncertainty.df) * std_error
        low, high = estimate - margin, estimate + margin
    return Coefficients(estimate, std_error, statistic, two_sided(statistic, uncertainty.df), low, high)
