"""Coefficients averaged over the ranked models by their Akaike weights, as MuMIn's full average."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats.fit import Fit
from glmspec.stats.inference.uncertainty import Uncertainty


def in_terms_of(full_names: Sequence[str], fit: Fit, values: Array) -> Array:
    """Per coefficient of the full model: its value here, 0 if its term is left out, NaN if it has no finite one."""
    own = dict(zip(fit.design.names, np.where(fit.aliased | fit.infinite, np.nan, values), strict=True))
    return np.array([own.get(name, 0.0) for name in full_names])


def averaged(full_names: Sequence[str], models: Sequence[Uncertainty], weights: Array) -> tuple[Array, Array]:
    """Estimates and unconditional errors, which add the spread between models (Burnham and Anderson 2004, eq. 4)."""
    estimates = np.array([in_terms_of(full_names, model.fit, model.fit.coefficients) for model in models])
    errors = np.array([in_terms_of(full_names, model.fit, model.std_errors) for model in models])
    weights = weights / weights.sum()
    mean = weights @ estimates
    return mean, np.sqrt(weights @ (errors**2 + (estimates - mean) ** 2))
