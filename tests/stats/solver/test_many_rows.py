"""The short cuts that only large samples take, against the textbook's Fisher scoring on a dense design."""

from dataclasses import replace

import numpy as np
import pytest
from invented_models import dense, invent, model_of
from numpy.testing import assert_allclose
from scipy import special

from glmspec.stats import fit_model, likelihood_of
from glmspec.stats.inference.uncertainty import Uncertainty

ROWS = 100_000
# The mean, its slope and the variance, from McCullagh and Nelder (1989), chapter 2.
TEXTBOOK = {
    ("binomial", "logit"): (special.expit, lambda eta: 0.25 / np.cosh(eta / 2) ** 2, lambda mean: mean * (1 - mean)),
    ("poisson", "log"): (np.exp, np.exp, lambda mean: mean),
    ("gamma", "log"): (np.exp, np.exp, np.square),
}


def with_category(rows, size):
    """The last level has so few rows that a thinned sample is likely to lack it."""
    codes = np.random.default_rng(5).integers(size - 1, size=len(rows))
    codes[[7, 50_001]] = size - 1
    return replace(rows, frame=rows.frame.with_values({"g": codes})), {"g": tuple(map(str, range(size)))}


@pytest.mark.parametrize("size", [12, 70])
@pytest.mark.parametrize("pair", TEXTBOOK, ids="-".join)
def test_a_large_fit_is_the_fixed_point_of_fisher_scoring(pair, size):
    likelihood = likelihood_of(*pair)
    rows, levels = with_category(invent(likelihood, ROWS), size)
    fit = fit_model(model_of(rows, likelihood, ["x", "z", "u", "g"], levels))
    assert fit.model.sample.large
    assert fit.objective.costly

    design, (mean_of, slope_of, variance_of) = dense(fit.design, rows.frame), TEXTBOOK[pair]
    eta = design @ fit.coefficients
    residual, slope, precision = rows.y - mean_of(eta), slope_of(eta), rows.weight / variance_of(mean_of(eta))
    pearson = precision @ residual**2
    inverse = np.linalg.inv((design.T * (precision * slope**2)) @ design)
    errors = np.sqrt(np.diag(inverse) * (pearson / (ROWS - fit.rank) if pair[0] == "gamma" else 1))
    assert_allclose(inverse @ ((precision * slope * residual) @ design) / errors, 0, atol=1e-7)
    assert fit.pearson_chi2 == pytest.approx(pearson, rel=1e-7)
    assert_allclose(Uncertainty.of(fit).std_errors, errors, rtol=1e-5)


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_a_rare_level_without_events_is_separated_among_many_rows(family):
    likelihood = likelihood_of(family)
    rows, levels = with_category(invent(likelihood, ROWS), 12)
    rows = replace(rows, y=np.where(rows.frame["g"] == 11, 0.0, rows.y))
    fit = fit_model(model_of(rows, likelihood, ["x", "z", "u", "g"], levels))
    assert np.flatnonzero(fit.infinite).tolist() == [14]
