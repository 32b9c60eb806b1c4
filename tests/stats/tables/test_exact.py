import numpy as np
import pytest
from pytest import approx
from scipy.special import factorial

from glmspec.stats.tables.counting import margin
from glmspec.stats.tables.exact import fisher_exact, mantel_haenszel_exact
from glmspec.stats.tables.hierarchy import decomposition
from glmspec.stats.tables.loglinear import fit_loglinear
from glmspec.stats.tables.simulation import simulate_p_value, tables_with_margins

TRIANGLE = ((0, 1), (0, 2), (1, 2))


def simulated(counts, model, seed=1):
    return simulate_p_value(fit_loglinear(counts, model), model, seed).p_value


@pytest.mark.parametrize(
    ("table", "p_value"),
    [
        ([[3, 1], [1, 3]], 0.485714285714),
        ([[500, 400], [300, 350]], 0.000308998917258),
        ([[1, 2, 1], [3, 3, 6], [4, 1, 0]], 0.21118028858),
        ([[2, 0, 1], [3, 4, 0], [0, 5, 1], [1, 0, 2], [3, 3, 0]], 0.0285538760607),
    ],
)
def test_fisher_matches_r_fisher_test(table, p_value):
    assert fisher_exact(np.array(table, float)) == approx(p_value, rel=1e-9)


def test_too_many_tables_are_simulated_near_r_fisher_test():
    job_satisfaction = np.array([[1.0, 3, 10, 6], [2, 3, 10, 7], [1, 6, 14, 12], [0, 1, 9, 11]])
    assert fisher_exact(job_satisfaction) is None
    assert simulated(job_satisfaction, ((0,), (1,))) == approx(0.782684938966, abs=0.006)


def test_exact_up_to_two_million_tables():
    # A 2×2 table with all margins m shares them with m others.
    assert fisher_exact(np.array([[1e6, 1e6 - 1], [1e6 - 1, 1e6]])) == approx(1)
    assert fisher_exact(np.full((2, 2), 1e6)) is None


@pytest.mark.parametrize("seed", range(10))
def test_fisher_ignores_the_order_of_rows_columns_and_factors(seed):
    rng = np.random.default_rng(seed)
    table = rng.poisson(1.2, (3, 4)) + np.eye(3, 4)
    assert fisher_exact(rng.permutation(rng.permutation(table).T)) == approx(fisher_exact(table))


@pytest.mark.parametrize("seed", range(10))
def test_the_exact_test_of_one_stratum_is_fishers(seed):
    table = np.random.default_rng(seed).poisson(4 ** (seed % 5 + 1), (2, 2)) + 1.0
    assert mantel_haenszel_exact(table[..., None]) == approx(fisher_exact(table))


@pytest.mark.parametrize(
    "model", [((0,), (1,), (2,), (3,)), ((0, 2), (1, 2), (1, 3)), ((0, 1, 3), (0, 2, 3)), ((1,), (0, 3)), ((2,),)]
)
def test_drawn_tables_keep_the_margins_and_average_to_the_fit(model):
    rng = np.random.default_rng(3)
    counts = rng.poisson(2, (2, 3, 5, 2)).astype(float)
    tables = tables_with_margins(counts, decomposition(model), 2000, rng)
    assert all((margin(table, term) == margin(counts, term)).all() for table in tables[:20] for term in model)
    assert tables.mean(axis=0) == approx(fit_loglinear(counts, model).fitted, abs=0.15)


@pytest.mark.parametrize("model", [((0, 2), (1, 2)), TRIANGLE])
def test_with_large_counts_simulation_agrees_with_chi_squared(model):
    counts = np.random.default_rng(5).poisson(300, (3, 3, 4)).astype(float)
    assert simulated(counts, model) == approx(fit_loglinear(counts, model).p_value, abs=0.04)


def test_walks_agree_with_listing_all_tables():
    # In a 2×2×2 table, all tables with the two-way margins lie along one chequerboard.
    counts = np.array([4.0, 1, 2, 3, 1, 4, 3, 2]).reshape(2, 2, 2)
    board = (-1) ** np.indices(counts.shape).sum(axis=0)
    tables = [counts + step * board for step in range(-9, 9) if (counts + step * board).min() >= 0]
    chances = np.array([1 / factorial(table).prod() for table in tables])
    p_value = chances[chances <= 1.000001 / factorial(counts).prod()].sum() / chances.sum()
    assert np.mean([simulated(counts, TRIANGLE, seed) for seed in range(5)]) == approx(p_value, abs=0.015)


def test_walks_raise_few_false_alarms_in_sparse_tables():
    rng = np.random.default_rng(1)
    fits = [fit_loglinear(rng.poisson(1, (3, 3, 3)).astype(float), TRIANGLE) for _ in range(40)]
    tests = [simulate_p_value(fit, TRIANGLE, seed) for seed, fit in enumerate(fits) if fit.df]
    p_values = [test.p_value for test in tests if test]
    assert len(p_values) > 25 and np.mean(np.array(p_values) <= 0.05) < 0.12
