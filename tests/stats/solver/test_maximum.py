"""Properties that the maximum must have for every family and link, and fits with closed forms."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from invented_models import PAIRS, WITH_LIKELIHOOD, dense, invent, model_of, table_of, usual
from numpy.testing import assert_allclose
from scipy import optimize, stats

from glmspec.errors import FitError
from glmspec.stats import Factor, Term, fit_model, likelihood_of
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.stats.solver.power import with_power

every_pair = pytest.mark.parametrize("likelihood", PAIRS.values(), ids=PAIRS)


def summary(fit):
    return np.concatenate([fit.coefficients, Uncertainty.of(fit).std_errors, [fit.deviance, fit.log_likelihood]])


@every_pair
def test_the_score_vanishes_and_neither_row_order_nor_units_matter(likelihood):
    rows = invent(likelihood)
    fit = fit_model(model_of(rows, likelihood))
    design = dense(fit.design, rows.frame)
    score = rows.weight * likelihood.terms(rows.y, design @ fit.coefficients).score @ design
    assert score @ np.linalg.solve(fit.information() * fit.dispersion, score) < 1e-15 * fit.dispersion

    shuffled = rows.take(np.random.default_rng(1).permutation(len(rows)))
    frame = replace(shuffled.frame.with_values({"x": shuffled.frame["x"] * 1e-9}), rows=rows.frame.rows)
    other = summary(fit_model(model_of(replace(shuffled, frame=frame), likelihood)))
    other[[1, 1 + fit.rank]] *= 1e-9
    assert_allclose(other, summary(fit), rtol=1e-6, atol=1e-10)


@every_pair
def test_a_saturated_fit_has_deviance_zero(likelihood):
    rows = replace(table_of([0.2, 0.4, 0.7], g=[0, 1, 2]), prior=np.full(3, 10.0))
    fit = fit_model(model_of(rows, likelihood, ["g"]))
    assert fit.deviance == pytest.approx(0, abs=1e-11)
    assert fit.perfect
    assert_allclose(likelihood.mean(fit.predictor()(rows.frame, rows.offset)), rows.y, rtol=1e-7)


@pytest.mark.parametrize("name", WITH_LIKELIHOOD)
def test_a_frequency_is_the_same_as_repeating_the_row(name):
    likelihood = likelihood_of(name) if name == "negative_binomial" else usual(name)
    rows, copies = invent(usual(name), 60), np.random.default_rng(2).integers(1, 4, 60)
    curved = ["z", Term((Factor("x", "spline", 3),))]
    repeated = fit_model(model_of(rows.take(np.repeat(np.arange(60), copies)), likelihood, curved))
    assert_allclose(
        summary(fit_model(model_of(rows.repeated(copies), likelihood, curved))), summary(repeated), rtol=1e-7
    )


def test_many_blocks_and_coded_categories_match_plain_least_squares():
    random, n = np.random.default_rng(3), 110_000
    rows = table_of(
        random.normal(size=n), x=random.normal(size=n), g=random.integers(40, size=n), h=random.integers(5, size=n)
    )
    levels = {"g": tuple(map(str, range(40))), "h": tuple("abcde")}
    fit = fit_model(model_of(rows, usual("gaussian"), ["x", "g", "h", "g:x"], levels))
    g, h = (np.eye(size)[rows.frame[name]][:, 1:] for name, size in (("g", 40), ("h", 5)))
    design = np.column_stack([np.ones(n), rows.frame["x"], g, h, g * rows.frame["x"][:, None]])
    gram = design.T @ design
    assert_allclose(fit.coefficients, np.linalg.solve(gram, design.T @ rows.y), atol=1e-10)
    assert_allclose(Uncertainty.of(fit).std_errors ** 2, np.diag(np.linalg.inv(gram)) * fit.dispersion, rtol=1e-8)


def test_a_quartic_in_the_year_is_recovered_and_not_aliased():
    years, truth = np.arange(1990, 2021), [Fraction(7), Fraction(-3), Fraction(2), Fraction(-1, 64), Fraction(1, 2**18)]
    y = [float(sum(value * int(year) ** power for power, value in enumerate(truth))) for year in years]
    fit = fit_model(model_of(table_of(y, t=years * 1.0), usual("gaussian"), [Term((Factor("t", "poly", 4),))]))
    assert not fit.aliased.any()
    assert_allclose(fit.coefficients[3:], [-1 / 64, 2.0**-18], rtol=1e-5)


def test_the_later_of_collinear_columns_is_aliased():
    rows = invent(usual("poisson"))
    x, z = np.round(rows.frame["x"], 1) + 1000, np.round(rows.frame["z"], 2)
    rows = replace(rows, frame=rows.frame.with_values({"x": x, "z": z, "sum": np.round(x + z, 2)}))
    fit = fit_model(model_of(rows, usual("poisson"), ["x", "z", "sum", "u"]))
    assert fit.aliased.tolist() == [False, False, False, True, False]
    assert fit.deviance == pytest.approx(fit_model(model_of(rows, usual("poisson"), ["x", "z", "u"])).deviance)


def test_a_maximum_on_the_boundary_has_its_closed_form():
    """With the mean at x = 0 held at 0, the Poisson slope is Σy / Σx."""
    fit = fit_model(model_of(table_of([0, 0, 0, 3, 9], x=np.arange(5.0)), likelihood_of("poisson", "identity"), ["x"]))
    assert fit.on_boundary
    assert_allclose(fit.coefficients, [0, 1.2], atol=1e-8)


def test_a_start_is_found_where_the_offset_rules_out_the_usual_ones():
    rows = replace(table_of([1, 0, 1, 0, 0, 1], x=[1.0, 2, 3, 4, 5, 6]), offset=np.array([3.0, 0, 0, 0, -4, 0]))
    fit = fit_model(model_of(rows, likelihood_of("binomial", "log"), ["x"]))
    assert fit.predictor()(rows.frame, rows.offset).max() <= 0


def test_a_model_without_a_maximum_is_an_error():
    rows = table_of([-1, 0.5, -2, 3, 4, 5], h=[0, 0, 0, 1, 1, 1])
    with pytest.raises(FitError, match="did not converge"):
        fit_model(model_of(rows, likelihood_of("gaussian", "log"), ["h"]))


def test_theta_maximises_scipys_likelihood():
    y = np.random.default_rng(4).negative_binomial(2, 0.2, 200)
    fit = fit_model(model_of(table_of(y), likelihood_of("negative_binomial"), []))
    best = optimize.minimize_scalar(
        lambda theta: -stats.nbinom.logpmf(y, theta, theta / (theta + y.mean())).sum(),
        bounds=(0.1, 20),
        options={"xatol": 1e-9},
    )
    assert (fit.family.theta, fit.log_likelihood) == pytest.approx((best.x, -best.fun))


def test_tweedies_power_is_recovered():
    rows = invent(likelihood_of("tweedie", power=1.4), 1500)
    y = usual("tweedie").family.draw(np.random.default_rng(5), np.exp(rows.frame["x"]), 2 / rows.prior)
    model = with_power(model_of(replace(rows, y=y), likelihood_of("tweedie"), ["x"]))
    assert model.likelihood.family.power == pytest.approx(1.4, abs=0.03)
