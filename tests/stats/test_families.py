"""Every family against its own definition, and against SciPy's distributions."""

from dataclasses import replace

import numpy as np
import pytest
from invented_models import PAIRS, WITH_LIKELIHOOD, invent, usual
from numpy.testing import assert_allclose
from scipy import integrate, stats

from glmspec.stats.families import Gamma, NegativeBinomial
from glmspec.stats.likelihood import Likelihood
from glmspec.stats.tweedie import Tweedie

every_pair = pytest.mark.parametrize("likelihood", PAIRS.values(), ids=PAIRS)
every_family = pytest.mark.parametrize("family", [usual(name).family for name in WITH_LIKELIHOOD], ids=WITH_LIKELIHOOD)
MEANS = np.array([0.2, 0.5, 0.7])


def slope(function, at, step=1e-5):
    step = step * np.maximum(np.abs(at), 1e-3)
    return (function(at + step) - function(at - step)) / (2 * step)


def rows_and_eta(likelihood):
    rows = invent(likelihood, 40)
    return rows, likelihood.link.predictor(rows.y.mean() * np.linspace(0.7, 1.3, 40))


@every_pair
def test_the_score_is_the_gradient_of_the_log_likelihood(likelihood):
    rows, eta = rows_and_eta(likelihood)
    family = replace(likelihood.family, quasi=False)
    gradient = slope(lambda eta: family.log_density(rows.y, likelihood.link.mean(eta), 1 / rows.prior), eta)
    assert_allclose(rows.prior * likelihood.terms(rows.y, eta).score, gradient, rtol=1e-5, atol=1e-6)


@every_pair
def test_observed_information_is_the_slope_of_the_score_and_expected_is_its_mean(likelihood):
    rows, eta = rows_and_eta(likelihood)
    observed = likelihood.terms(rows.y, eta, observed=True).information
    bend = -slope(lambda eta: likelihood.terms(rows.y, eta).score, eta)
    assert_allclose(observed, bend, rtol=1e-5, atol=1e-6 * np.abs(bend).max())
    at_mean = likelihood.terms(likelihood.link.mean(eta), eta, observed=True).information
    assert_allclose(likelihood.terms(rows.y, eta).information, at_mean, rtol=1e-9)


@every_pair
def test_shortcuts_equal_the_general_formulas(likelihood):
    rows, eta = rows_and_eta(likelihood)
    general = Likelihood(likelihood.family, likelihood.link).terms(rows.y, eta)
    assert_allclose(likelihood.terms(rows.y, eta), general, rtol=1e-8, atol=1e-11)
    assert_allclose(likelihood.score(rows.y, eta.copy()), general.score, rtol=1e-8, atol=1e-11)
    assert_allclose(likelihood.deviance(rows.y, eta), general.deviance, rtol=1e-8, atol=1e-11)


@every_family
def test_the_mean_and_variance_are_the_derivatives_of_the_cumulant(family):
    natural = family.natural(MEANS)
    assert_allclose(slope(family.cumulant, natural, 1e-4), MEANS, rtol=1e-6)
    step = 1e-4
    second = (
        family.cumulant(natural + step) - 2 * family.cumulant(natural) + family.cumulant(natural - step)
    ) / step**2
    assert_allclose(second, family.variance(MEANS), rtol=1e-5)


@every_family
def test_the_moment_generating_function_gives_the_mean_and_variance(family):
    dispersion, step = np.array(0.25), 1e-3
    below, above = (family.moment_generating(np.array(t), MEANS, dispersion) for t in (-step, step))
    assert_allclose((above - below) / (2 * step), MEANS, rtol=1e-5)
    assert_allclose((above - 2 + below) / step**2 - MEANS**2, dispersion * family.variance(MEANS), rtol=1e-4)


@pytest.mark.parametrize(
    ("name", "frozen", "scale"),
    [
        ("gaussian", stats.norm(0.6, 0.2**0.5), 1),
        ("gamma", stats.gamma(5, scale=0.6 / 5), 1),
        ("inverse_gaussian", stats.invgauss(0.6 / 5, scale=5), 1),
        ("poisson", stats.poisson(3), 5),
        ("binomial", stats.binom(5, 0.6), 5),
        ("negative_binomial", stats.nbinom(12.5, 12.5 / 15.5), 5),
    ],
)
def test_densities_and_distribution_functions_match_scipy(name, frozen, scale):
    family, y = usual(name).family, np.array([0.2, 0.4, 0.8, 1.0])
    mean, dispersion = np.full(4, 0.6), np.full(4, 0.2)
    theirs = frozen.logpmf(np.rint(y * scale)) if family.discrete else frozen.logpdf(y)
    assert_allclose(family.log_density(y, mean, dispersion), theirs, rtol=1e-10)
    assert_allclose(family.cdf(y, mean, dispersion), frozen.cdf(np.round(y * scale, 9)), rtol=1e-9)


@pytest.mark.parametrize("dispersion", [2.0, 0.5, 0.035, 0.002])
@pytest.mark.parametrize("power", [1.2, 1.5])
def test_tweedies_density_integrates_to_its_distribution_function(power, dispersion):
    family, mean, dispersion = Tweedie(power=power), np.array([2.0]), np.array([dispersion])

    def density(y):
        return np.exp(family.log_density(np.array([y]), mean, dispersion))[0]

    below, above = (
        integrate.quad(density, *ends, points=points)[0] for ends, points in (((0, 2), [1.7]), ((2, 80), [2.3, 3]))
    )
    assert density(0) + below + above == pytest.approx(1, abs=1e-7)
    assert family.cdf(mean, mean, dispersion)[0] == pytest.approx(density(0) + below, abs=1e-7)


def test_tweedies_density_is_the_same_for_many_rows_as_for_few():
    y, family = np.random.default_rng(0).gamma(1, 3, 6000), Tweedie(power=1.6)
    few = np.concatenate([family.saturated_log_density(part, np.array(1.3)) for part in np.split(y, 3)])
    assert_allclose(family.saturated_log_density(y, np.array(1.3)), few, atol=1e-8)


def test_divergences_match_sums_over_scipys_densities():
    one, counts = np.ones(1), np.arange(2000)
    p, q = stats.gamma(4, scale=0.5), stats.gamma(2, scale=1.5)
    by_integral = integrate.quad(lambda y: p.pdf(y) * (p.logpdf(y) - q.logpdf(y)), 0, 60)[0]
    assert Gamma().divergence(2 * one, one / 4, Gamma(), 3 * one, one / 2)[0] == pytest.approx(by_integral)
    p, q = stats.nbinom(2, 2 / 7), stats.nbinom(6, 6 / 10)
    ours = NegativeBinomial(theta=2).divergence(5 * one, one, NegativeBinomial(theta=6), 4 * one, one)
    assert ours[0] == pytest.approx(p.pmf(counts) @ (p.logpmf(counts) - q.logpmf(counts)))
