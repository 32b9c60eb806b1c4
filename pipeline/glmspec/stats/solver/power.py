"""Tweedie's power, by maximising the profile likelihood over the coefficients and the dispersion."""

from __future__ import annotations

import math
from dataclasses import replace

from glmspec.errors import FitError, Problem
from glmspec.stats.fit import Fit, Model, log_likelihood
from glmspec.stats.likelihood import join
from glmspec.stats.solver.maximum import fit_model
from glmspec.stats.tweedie import Tweedie

# Closer to 1, the density has a spike at every whole number of amounts, and rounded data would pick that.
POWERS = (1.05, 1.99)


def with_power(model: Model) -> Model:
    """The model with its power estimated and then held fixed. Other models come back as they are."""
    family = model.likelihood.family
    if not (isinstance(family, Tweedie) and math.isnan(family.power)):
        return model
    from scipy.optimize import minimize_scalar

    guess: dict[str, float] = {}

    def at(power: float) -> Model:
        return replace(model, likelihood=join(Tweedie(power=float(power), shape_estimated=True), model.likelihood.link))

    def misfit(power: float) -> float:
        fit = fit_model(at(power), guess)
        if fit.perfect or not fit.deviance:
            raise FitError(Problem("A perfect fit says nothing about Tweedie's power.", "Give `power` a value."))
        guess.update(fit.as_guess)
        start = math.log(fit.likelihood_dispersion)
        return minimize_scalar(
            _misfit_at, bounds=(start - 3, start + 3), args=(fit,), method="bounded", options={"xatol": 1e-6}
        ).fun

    return at(minimize_scalar(misfit, bounds=POWERS, method="bounded", options={"xatol": 1e-6}).x)


def _misfit_at(log_dispersion: float, fit: Fit) -> float:
    return -2 * log_likelihood(fit.model.sample, fit.family, fit.deviance, math.exp(log_dispersion))
