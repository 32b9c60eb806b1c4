import math

import numpy as np
import pytest
from pytest import approx

from glmspec.stats.tables.loglinear import fit_loglinear
from glmspec.stats.tables.selection import select_loglinear

# MASS::housing (Madsen 1976): satisfaction × influence × type of dwelling × contact.
HOUSING = (
    np.array(
        [
            [21, 21, 28, 34, 22, 36, 10, 11, 36, 61, 23, 17, 43, 35, 40, 26, 18, 54],
            [13, 9, 10, 8, 8, 12, 6, 7, 9, 18, 6, 7, 15, 13, 13, 7, 5, 11],
            [14, 19, 37, 17, 23, 40, 3, 5, 23, 78, 46, 43, 48, 45, 86, 15, 25, 62],
            [20, 23, 20, 10, 22, 24, 7, 10, 21, 57, 23, 13, 31, 21, 13, 5, 6, 13],
        ],
        float,
    )
    .reshape(2, 4, 3, 3)
    .T
)


def test_bic_takes_the_path_of_r_step_on_loglm():
    _, drops = select_loglinear(HOUSING, lambda deviance, df: deviance - math.log(1681) * df)
    assert [drop.term for drop in drops] == [(0, 1, 2, 3), (0, 1, 2), (1, 2, 3), (0, 2, 3), (1, 2), (0, 1, 3)]
    assert [drop.test.df for drop in drops] == [12, 12, 6, 6, 6, 4]
    # R stops scaling early, which shows in the fourth digit.
    statistics = [5.9443, 21.0581, 3.3206, 11.9629, 13.5592, 1.7954]
    assert [drop.test.statistic for drop in drops] == approx(statistics, abs=2e-3)


def test_tests_choose_the_model_of_r_drop1():
    model, drops = select_loglinear(HOUSING, None)
    assert model == ((0, 3), (1, 3), (2, 3), (0, 1, 2))
    assert all(drop.test.p_value >= 0.05 for drop in drops)


@pytest.mark.parametrize("rule", [None, lambda deviance, df: deviance - 2 * df])
def test_a_term_that_only_fits_empty_cells_is_dropped(rule):
    counts = np.array([0.0, 40, 70, 20, 50, 30, 90, 0]).reshape(2, 2, 2)
    model, drops = select_loglinear(counts, rule)
    assert model == ((0, 1), (0, 2), (1, 2))
    assert drops[0].test.df == 0


@pytest.mark.parametrize("seed", range(6))
def test_the_steps_add_up_to_the_solvers_fit_of_the_chosen_model(seed):
    rng = np.random.default_rng(seed)
    counts = rng.poisson([2, 30][seed % 2] * rng.gamma(8, 1 / 8, (2, 3, 2, 3))).astype(float)
    model, drops = select_loglinear(counts, lambda deviance, df: deviance - 2 * df)
    fit = fit_loglinear(counts, model)
    assert sum(drop.test.df for drop in drops) == fit.df
    assert np.nansum([drop.test.statistic for drop in drops]) == approx(fit.deviance, abs=1e-6)
