import itertools

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog

from glmspec.stats.tables.counting import margin
from glmspec.stats.tables.hierarchy import Independence, decomposition, highest, homogeneous, independences
from glmspec.stats.tables.loglinear import fit_loglinear, saturated_log_likelihood

TRIANGLE = ((0, 1), (0, 2), (1, 2))
SQUARE = ((0, 1), (0, 3), (1, 2), (2, 3))


def margin_matrix(shape, model):
    cells = np.eye(np.prod(shape)).reshape(-1, *shape)
    return np.array([np.concatenate([margin(cell, term).ravel() for term in model]) for cell in cells])


def random_case(seed, mean):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(mean * rng.gamma(2, 0.5, rng.integers(2, 4, 4))).astype(float)
    terms = [term for size in (2, 3) for term in itertools.combinations(range(4), size) if rng.random() < 0.55]
    return counts, highest([(0,), *terms])


def test_likelihoods_match_r_dmultinom_and_dpois():
    counts = np.array([[14.0, 29], [28, 13]])
    assert saturated_log_likelihood(counts, "multinomial") == approx(-6.51037853265)
    assert saturated_log_likelihood(counts, "poisson") == approx(-9.64571752408)


def test_opposite_empty_corners_are_fitted_as_zero_although_no_margin_is():
    # Haberman's (1974) example of a table without a finite estimate.
    counts = np.array([0.0, 4, 7, 2, 5, 3, 9, 0]).reshape(2, 2, 2)
    fit = fit_loglinear(counts, TRIANGLE)
    assert fit.fitted == approx(counts, abs=1e-7)
    assert (fit.df, fit.positive.size) == (0, 6)


@pytest.mark.parametrize("seed", range(30))
def test_fits_meet_the_definition_of_the_maximum(seed):
    counts, model = random_case(seed, mean=[0.7, 1.5, 20][seed % 3])
    fit, design = fit_loglinear(counts, model), margin_matrix(counts.shape, model)
    support = fit.fitted.ravel() > 0
    assert fit.fitted.ravel() @ design == approx(counts.ravel() @ design, abs=1e-6)
    coefficients, _, rank, _ = np.linalg.lstsq(design[support], np.log(fit.positive), rcond=1e-9)
    assert design[support] @ coefficients == approx(np.log(fit.positive), abs=1e-6)
    assert fit.df == support.sum() - rank
    # No table with these margins has anything in the cells fitted as zero.
    assert linprog(-1.0 * ~support, A_eq=design.T, b_eq=counts.ravel() @ design).fun == approx(0, abs=1e-7)
    assert fit.positive.min() > 1e-6


def test_a_strong_association_converges():
    counts = np.array([1e6, 1, 2, 3, 1, 2, 1, 1e6]).reshape(2, 2, 2)
    fit = fit_loglinear(counts, TRIANGLE)
    assert fit.df == 1
    assert all(margin(fit.fitted, term) == approx(margin(counts, term), rel=1e-8) for term in TRIANGLE)


@pytest.mark.parametrize(
    ("model", "statements"),
    [
        (((0,), (1,), (2,)), [(((0,), (1,), (2,)), ())]),
        (((0,), (1, 2)), [(((0,), (1, 2)), ())]),
        (((0, 2), (1, 2)), [(((0,), (1,)), (2,))]),
        (((0, 1), (1, 2), (2, 3)), [(((0,), (2, 3)), (1,)), (((0, 1), (3,)), (2,))]),
        (SQUARE, [(((0,), (2,)), (1, 3)), (((1,), (3,)), (0, 2))]),
        (TRIANGLE, []),
    ],
)
def test_independences_are_read_off_the_graph(model, statements):
    assert independences(model) == [Independence(*statement) for statement in statements]


def test_cycles_are_not_decomposable_and_only_the_triangle_is_homogeneous():
    assert decomposition(TRIANGLE) is None and decomposition(SQUARE) is None
    assert (homogeneous(TRIANGLE), homogeneous(SQUARE)) == ([(0, 1, 2)], [])


@pytest.mark.parametrize("seed", range(10))
def test_each_stated_independence_holds_in_the_fitted_table(seed):
    rng = np.random.default_rng(seed)
    pairs = list(itertools.combinations(range(5), 2))
    model = highest([*((axis,) for axis in range(5)), *(pairs[at] for at in rng.permutation(10)[:5])])
    fitted = fit_loglinear(rng.integers(1, 50, (2,) * 5).astype(float), model).fitted
    assert independences(model)
    for statement in independences(model):
        parts = [margin(fitted, tuple(sorted((*part, *statement.given))), True) for part in statement.sets]
        joint = margin(fitted, tuple(sorted(sum(statement.sets, statement.given))), True)
        product = np.prod(np.broadcast_arrays(*parts), axis=0)
        assert joint * margin(fitted, statement.given, True) ** (len(parts) - 1) == approx(product)
