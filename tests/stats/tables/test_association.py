import math
from dataclasses import astuple

import numpy as np
import pytest
from pytest import approx

from glmspec.stats.tables import association as measures
from glmspec.stats.tables.exact import mantel_haenszel_exact
from glmspec.stats.tables.reversals import find_reversals

# Placebo and treated patients who got better or didn't (Koch and Edwards 1988).
ARTHRITIS = np.array([[14.0, 29], [28, 13]])
# The example of R's mantelhaen.test; its first and last stratum have an empty margin.
RABBITS = np.array([0.0, 0, 6, 5, 3, 0, 3, 6, 6, 2, 0, 4, 5, 6, 1, 0, 2, 5, 0, 0]).reshape((2, 2, 5), order="F")
# Open or percutaneous surgery × success or failure × small or large stone (Charig and others 1986).
KIDNEY_STONES = np.array([[[81.0, 192], [6, 71]], [[234, 55], [36, 25]]])


def test_risk_ratio_matches_r_glm_with_log_link():
    assert astuple(measures.risk_ratio(ARTHRITIS, 0.95)) == approx((0.470142977292, 0.286612823567, 0.771195148724))


@pytest.mark.parametrize(
    ("table", "interval"),
    [([[32, 48], [14, 56]], (0.0524, 0.3339)), ([[20, 0], [10, 0]], (-0.1611, 0.2775))],
)
def test_risk_difference_matches_newcombe_1998_table_2(table, interval):
    assert astuple(measures.risk_difference(np.array(table, float), 0.95))[1:] == approx(interval, abs=5e-5)


def test_cell_intervals_match_r_prop_test_and_poisson_test():
    assert np.ravel(measures.wilson(np.array([14.0]), 84, 0.95)) == approx([0.101957421490, 0.260530397453])
    low, high = measures.garwood(np.array([14.0, 0]), 0.95)
    assert (*low, *high) == approx((7.653930276301, 0, 23.489621121836, 3.688879454114))


def test_cramers_v_interval_matches_roots_of_r_pchisq():
    v = measures.cramers_v(10.7203630176, ARTHRITIS, 0.95)
    assert astuple(v) == approx((0.357244131172, 0.143390358782, 0.571093733995))


@pytest.mark.parametrize("chi2", [1e4, 9e5, 2e6, 1e12])
def test_cramers_v_interval_of_a_large_2x2_table_is_that_of_a_normal_root(chi2):
    v = measures.cramers_v(chi2, np.full((2, 2), chi2), 0.95)
    assert np.array([v.ci_low, v.ci_high]) * math.sqrt(4 * chi2) - math.sqrt(chi2) == approx([-1.96, 1.96], abs=1e-3)


def test_mantel_haenszel_matches_r_mantelhaen_test():
    assert astuple(measures.common_odds_ratio(RABBITS, 0.95)) == approx((7, 1.0267126884617, 47.7251333802226))
    assert measures.mantel_haenszel_statistic(RABBITS) == approx(5.6571428571429)
    assert mantel_haenszel_exact(RABBITS) == approx(0.0399449035813)


def test_a_stratum_of_one_changes_nothing():
    more = np.dstack([RABBITS, [[1, 0], [0, 0]]])
    assert measures.mantel_haenszel_statistic(more) == approx(5.6571428571429)


def test_a_zero_cell_leaves_the_odds_ratio_without_an_interval():
    ratio = measures.odds_ratio(np.array([[5.0, 0], [2, 7]]), 0.95)
    assert ratio.estimate == math.inf and math.isnan(ratio.ci_low)


@pytest.mark.parametrize("seed", range(10))
def test_one_stratum_gives_the_sample_odds_ratio(seed):
    table = np.random.default_rng(seed).integers(1, 60, (2, 2)).astype(float)
    assert astuple(measures.common_odds_ratio(table[..., None], 0.9)) == approx(
        astuple(measures.odds_ratio(table, 0.9))
    )


def test_the_kidney_stones_reverse_in_both_strata():
    (found,) = find_reversals(KIDNEY_STONES, 0.95)
    assert (found.axes, found.strata, found.reversed) == ((0, 1, 2), 2, 2)
    assert found.pooled.estimate < 1 < found.adjusted.estimate


def test_a_reversal_is_found_among_more_levels_and_in_any_order_of_factors():
    three_treatments = np.concatenate([KIDNEY_STONES[:1], KIDNEY_STONES.sum(axis=0, keepdims=True), KIDNEY_STONES[1:]])
    (found,) = find_reversals(10 * three_treatments.transpose(2, 0, 1), 0.95)
    assert (found.axes, found.rows, found.columns) == ((1, 2, 0), (0, 2), (0, 1))


def test_an_association_that_holds_in_all_strata_is_no_reversal():
    assert find_reversals(np.dstack([ARTHRITIS, 3 * ARTHRITIS + 2]), 0.95) == []
