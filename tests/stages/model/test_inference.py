"""Errors, tests, intervals and diagnostics against R, crossed with weights, trials and offsets."""

import pytest
from stages.model.simulated import (
    AMOUNT,
    BINARY,
    COST,
    COUNT,
    NORMAL,
    TRIALS,
    close,
    codes,
    fit,
    pick,
    sample,
    with_zeros,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

# In R, m is glm(RESPONSE ~ x + a * b, ...) with the same family, weights and offset; Tweedie's is statmod's.
MODELS = {
    "weighted normal": NORMAL | {"weights": "w"},
    "probit with trials": TRIALS | {"link": "probit"},
    "poisson with exposure": COUNT,
    "weighted gamma": AMOUNT | {"weights": "w"},
    "weighted tweedie with exposure": COST | {"power": 1.4, "weights": "w", "exposure": "time"},
}


def for_each_model(*expected):
    return pytest.mark.parametrize(
        ("model", "expected"), list(zip(MODELS.values(), expected, strict=True)), ids=list(MODELS)
    )


@for_each_model(
    [0.09993543, 0.09657927, 0.09952572, 0.1062275, 0.09455213],
    [0.05742801, 0.0675584, 0.06961948, 0.07479407, 0.04510996],
    [0.04867389, 0.04502044, 0.04639392, 0.04882876, 0.04312817],
    [0.04533498, 0.06253404, 0.06444183, 0.06882706, 0.07721946],
    [0.1062171, 0.0973478, 0.1003177, 0.1051818, 0.09121101],
)
def test_every_kind_of_standard_error(model, expected):
    """vcov(m), vcovHC(m, "HC0"), "HC1", "HC3", vcovCL(m, d$site, type = "HC0")"""
    kinds = ["model", "hc0", "hc1", "hc3", {"cluster": "site"}]
    results = [fit(sample(), model, "x", "a*b", standard_errors=kind, checks=False) for kind in kinds]
    assert [result["coefficients"]["x"]["std_error"] for result in results] == close(expected)


@for_each_model(
    [16.18446, 8.967884, 1.377665, 0.4208321],
    [19.93711, 14.59638, 2.566588, 1.721219],
    [113.3437, 43.34229, 14.52625, 1.419031],
    [137.9691, 19.75002, 17.52937, 0.9760679],
    [32.14816, 1.706155, 4.809814, 0.9708543],
)
def test_type_two_tests(model, expected):
    """car::Anova(m), with test = "F" where the dispersion is free"""
    assert [test["statistic"] for test in fit(sample(), model, "x", "a*b")["term_tests"].values()] == close(expected)


@for_each_model(0.4208321, 1.714716, 1.404315, 0.9679397, 0.8859235)
def test_score_test(model, expected):
    """anova(update(m, . ~ . - a:b), m, test = "Rao"); with a free dispersion, divided by it and by the 2 df"""
    result = fit(sample(), model, "x", "a*b", tests={"t": {"drop": "a:b", "method": "score"}}, checks=False)
    assert result["tests"]["t"]["statistic"] == close(expected)


@for_each_model(
    [0.2061695, 0.5979092],
    [0.1415988, 0.3667533],
    [0.4178427, 0.6086928],
    [0.4399154, 0.6119722],
    [0.3973446, 0.821455],
)
def test_profile_interval(model, expected):
    """uniroot() on the deviance of glm.fit() with x in the offset"""
    result = fit(sample(), model, "x", "a*b", intervals="profile", checks=False)
    assert pick(result["coefficients"]["x"], "ci_low", "ci_high") == close(expected)


@for_each_model(
    [0.2435576, 0.09012263, 3.307943],
    [0.246204, 0.1053453, 2.908666],
    [0.3632089, 0.09362005, 2.291177],
    [0.2435576, 0.3217999, 3.307943],
    [0.3254342, 0.1581272, 2.476561],
)
def test_leverage_influence_and_inflation(model, expected):
    """hatvalues(m), cooks.distance(m), car::vif(m)"""
    found = fit(sample(), model, "x", "a*b")["diagnostics"]
    assert [*pick(found, "max_leverage", "max_cooks_distance"), found["gvif"]["a"]] == close(expected)


@for_each_model(
    [-0.6346033, 0.2847113, -1.310791, 0.04158405, 0.0706661],
    [0.1114189, 0.1349409, -0.2048421, 0.4276799, 0.6870581],
    [-0.07046112, 0.1402334, -0.3991262, 0.258204, 0.8701274],
    [0.14182, 0.1487614, -0.2114874, 0.4951273, 0.6077952],
    [0.5105318, 0.3702704, -0.3688578, 1.389921, 0.355403],
)
def test_robust_tukey_comparison_across_an_interaction(model, expected):
    """summary(pairs(emmeans(m, "a", vcov. = vcovHC(m, "HC3"))), infer = TRUE)"""
    result = fit(sample(), model, "x", "a*b", standard_errors="hc3", tests={"t": {"pairwise": "a"}}, checks=False)
    pair = result["tests"]["t"]["pairs"]["p - r"]
    assert pick(pair, "estimate", "std_error", "ci_low", "ci_high", "p_value") == close(expected, 1e-4)


def test_weighted_auc_brier_and_standardised_risks():
    """glm(binary ~ x + a, binomial, weights = copies): all weighted pairs, and the delta method on predict()"""
    result = fit(sample(), BINARY, "x", "a", weights="copies")
    assert pick(result["diagnostics"], "auc", "brier") == close([0.6786938, 0.2267092])
    risk = pick(result["risks"]["a"]["q"], "risk", "difference_low", "difference_high")
    assert risk == close([0.6040831, -0.01293844, 0.2573788])


def test_without_checks_the_estimates_stay_and_separation_is_still_found():
    checked, plain = (fit(with_zeros(), BINARY, "x", "a", checks=checks) for checks in (True, False))
    assert set(checked) - set(plain) == {"term_tests", "diagnostics", "risks"}
    assert plain["coefficients"] == checked["coefficients"]
    assert codes(plain) == ["separation"]
