"""The short cut for a large category, against NumPy's dense algebra and a closed form."""

import numpy as np
import pytest
from invented_models import model_of, table_of, usual
from numpy.testing import assert_allclose

from glmspec.stats import fit_model
from glmspec.stats.bordered import Bordered
from glmspec.stats.inference.uncertainty import Uncertainty

LEVELS = 320
NAMES = {"g": tuple(map(str, range(LEVELS)))}
CODES = np.arange(5 * LEVELS) % LEVELS


def gram_of(before, after):
    random = np.random.default_rng([before, after])
    numbers = random.normal(size=(len(CODES), before + after))
    design = np.column_stack([numbers[:, :before], np.eye(LEVELS)[CODES], numbers[:, before:]])
    return (design.T * random.uniform(0.1, 5, len(CODES))) @ design


@pytest.mark.parametrize(("before", "after"), [(0, 0), (3, 0), (0, 2), (4, 30)])
def test_it_solves_and_inverts_wherever_the_category_stands(before, after):
    gram = gram_of(before, after)
    bordered, inverse, right = Bordered.of(gram), np.linalg.inv(gram), np.cos(np.arange(len(gram)))
    assert_allclose(bordered.solve(right), inverse @ right, atol=1e-12)
    assert_allclose(bordered.inverse(), inverse, atol=1e-12)
    assert_allclose(bordered.inverse_diagonal(), np.diagonal(inverse))


@pytest.mark.parametrize(("row", "column", "value"), [(10, 200, 0.5), (50, 50, 0.0), (0, 0, 1e-3)])
def test_it_declines_a_block_that_is_not_diagonal_or_a_matrix_that_is_not_positive(row, column, value):
    gram = gram_of(3, 0)
    gram[row, column] = gram[column, row] = value
    assert Bordered.of(gram) is None


def test_each_level_of_a_poisson_model_gets_its_own_mean():
    y = np.random.default_rng(1).poisson(6, len(CODES))
    fit = fit_model(model_of(table_of(y, g=CODES), usual("poisson"), ["g"], NAMES))
    totals = np.bincount(CODES, y)
    assert Bordered.of(fit.working_information)
    assert_allclose(fit.coefficients[1:], np.log(totals[1:] / totals[0]), atol=1e-10)
    assert_allclose(Uncertainty.of(fit).std_errors[1:], np.sqrt(1 / totals[1:] + 1 / totals[0]))
    assert_allclose(next(iter(fit.fitted.each(fit.leverage()))), 1 / 5)


def test_a_number_that_is_constant_within_the_levels_is_aliased():
    y = np.random.default_rng(2).poisson(6, len(CODES))
    fit = fit_model(model_of(table_of(y, g=CODES, x=np.sqrt(CODES)), usual("poisson"), ["g", "x"], NAMES))
    assert np.flatnonzero(fit.aliased).tolist() == [LEVELS]
