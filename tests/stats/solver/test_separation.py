"""Separation against an independent linear program over all rows and columns."""

import numpy as np
import pytest
from invented_models import dense, model_of, table_of
from scipy import linalg, optimize

from glmspec.stats import fit_model, likelihood_of


def separable_rows(design, pull):
    """Row by row: can a direction move it the right way and no row the wrong way?"""
    edge = design[pull != 0] * pull[pull != 0, None]
    fixed = {"A_eq": design[pull == 0], "b_eq": np.zeros((pull == 0).sum())} if (pull == 0).any() else {}
    found = np.zeros(len(design), bool)
    for row, own in zip(np.flatnonzero(pull), edge, strict=True):
        found[row] = optimize.linprog(-own, -edge, np.zeros(len(edge)), bounds=(-1, 1), **fixed).fun < -1e-7
    return found


@pytest.mark.parametrize("seed", range(40))
def test_the_separated_rows_and_infinite_coefficients_are_exact(seed):
    random, n = np.random.default_rng(seed), 14
    family, link = [("binomial", "logit"), ("binomial", "probit"), ("binomial", "cloglog"), ("poisson", "log")][
        seed % 4
    ]
    values = {"x": random.integers(-2, 3, n) * 1.0, "z": random.normal(size=n), "g": np.arange(n) % 3}
    y = random.poisson(0.4, n) if family == "poisson" else random.logistic(size=n) < 1.5 * values["x"]
    rows, likelihood = table_of(y, **values), likelihood_of(family, link)
    fit = fit_model(model_of(rows, likelihood))
    design = dense(fit.design, rows.frame)
    separated = separable_rows(design, likelihood.pull(rows.y))
    assert np.isinf(fit.predictor()(rows.frame, rows.offset)).tolist() == separated.tolist()
    undetermined = linalg.null_space(np.vstack([design[~separated], np.zeros(5)]))
    assert fit.infinite.tolist() == (np.abs(undetermined) > 1e-8).any(axis=1).tolist()


@pytest.mark.parametrize("overlap", [1e-2, 1e-6])
def test_a_hair_of_overlap_is_not_separation(overlap):
    rows = table_of([0, 0, 0, 1, 0, 1, 1, 1], x=[-3, -2, -1, -overlap, overlap, 1, 2, 3])
    assert fit_model(model_of(rows, likelihood_of("binomial"), ["x"])).separation is None


@pytest.mark.parametrize("size", [5, 1e6, 1e9])
def test_a_level_of_zeros_is_found_beside_counts_of_any_size(size):
    rows = table_of([size, 3 * size, 0, 0, size, size], g=[0, 0, 1, 1, 2, 2])
    fit = fit_model(model_of(rows, likelihood_of("poisson"), ["g"]))
    assert fit.separation.signs.tolist() == [0, -1, 0]
    assert fit.coefficients[[0, 2]] == pytest.approx([np.log(2 * size), np.log(0.5)])


def test_a_maximum_that_is_flat_to_the_last_digit_is_still_a_fit():
    """Two levels are split by x and the third just isn't, so that one decides the slope. R: glm(y ~ x + g, binomial)"""
    x = [0.36, 0.274, -0.531, -0.847, -0.49, 0.186, 0.4264, 0.4207, 0.587, 0.9195, 0.992]
    rows = table_of([0, 0, 1, 1, 1, 1, 1, 0, 1, 1, 0], x=x, g=[0] * 4 + [1] * 4 + [2] * 3)
    fit = fit_model(model_of(rows, likelihood_of("binomial"), ["x", "g"]))
    assert fit.separation is None
    assert [fit.coefficients[1], fit.deviance] == pytest.approx([-84.89783, 3.465877], rel=1e-5)
