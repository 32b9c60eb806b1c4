"""Unusual designs and likelihoods against R, and fits without a finite or unique maximum."""

import pytest
from stages.model.simulated import (
    AMOUNT,
    BINARY,
    COST,
    NEGATIVE_BINOMIAL,
    NORMAL,
    close,
    codes,
    fit,
    pick,
    sample,
    with_zeros,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize(
    ("terms", "intercept", "deviance", "df"),
    [
        (["x", "b", "a"], False, 214.5413, 115),
        (["b", "a:x"], True, 259.4004, 115),
        (["x", "a", "a:b"], True, 213.5012, 113),
        (["x", "a:b"], True, 213.5012, 113),
        (["x", "a:b"], False, 213.5012, 113),
        (["a", "spline(tied, 2)"], True, 383.3821, 115),
        (["a*spline(z, 3)"], True, 360.6918, 108),
        (["x*a*b"], True, 209.7255, 108),
    ],
    ids=str,
)
def test_terms_span_what_they_do_in_r(terms, intercept, deviance, df):
    """glm(count ~ TERMS, poisson), with ns() for spline()"""
    result = fit(sample(), {"response": "count", "family": "poisson"}, *terms, intercept=intercept, checks=False)
    assert pick(result, "deviance", "df_residual") == close([deviance, df])


def test_a_category_with_seventy_levels():
    """glm(amount ~ x + factor(0:119 %% 70), Gamma("log"))"""
    result = fit(sample().assign(many=[f"level {row % 70}" for row in range(120)]), AMOUNT, "x", "many")
    found = [*pick(result["coefficients"]["x"], "estimate", "std_error"), result["deviance"]]
    assert found == close([0.6179026, 0.07278718, 13.63394])


def test_tweedies_power_maximises_the_profile_likelihood():
    """optimize() over the power and the dispersion of mgcv::ldTweedie at the means of glm(cost ~ x + a)"""
    assert fit(sample(), COST, "x", "a", checks=False)["power"] == close(1.305738)


def test_a_negative_binomial_weight_makes_the_row_a_mean_of_that_many():
    """nlminb() on dnbinom(copies * spread, mu = copies * mu, size = copies * theta)"""
    result = fit(sample(), NEGATIVE_BINOMIAL, "x", weights="copies")
    found = [result["coefficients"]["x"]["estimate"], *pick(result, "theta", "log_likelihood")]
    assert found == close([0.6064851, 0.3868538, -340.7344])


@pytest.mark.parametrize(
    ("link", "expected"),
    [("probit", [-2.476971, 0.3426131, 2.77415, 2.150058]), ("cloglog", [-4.665051, 0.3821619, 4.614478, 3.956846])],
)
def test_firth_with_other_links(link, expected):
    """nlminb() on the log-likelihood plus half the log-determinant of the information"""
    result = fit(with_zeros(), BINARY, "x", "a", link=link, method="firth", checks=False)
    assert [record["estimate"] for record in result["coefficients"].values()] == close(expected)


def test_a_separated_reference_level_leaves_the_rest_estimable():
    """glm(binary ~ x + a, binomial, subset = a != "p")"""
    at = [{"x": 0, "a": "p"}, {"x": 0, "a": "q"}]
    result = fit(
        with_zeros(), BINARY, "x", "a", tests={"t": {"contrast": "a[r] - a[q] = 0"}}, predict={"p": {"at": at}}
    )
    assert [record["status"] for record in result["coefficients"].values()] == [
        "infinite",
        "ok",
        "infinite",
        "infinite",
    ]
    assert pick(result["coefficients"]["x"], "estimate", "std_error") == close([0.5987397, 0.2903065])
    assert pick(result["tests"]["t"], "estimate", "std_error") == close([-1.06486, 0.5653744])
    assert result["deviance"] == close(84.78348)
    assert [row["mean"] for row in result["predictions"]["p"]] == close([0, 0.6221251])


def test_a_cell_of_zeros_makes_only_its_interaction_infinite():
    rows = sample()
    rows.loc[(rows.a == "q") & (rows.b == "v"), "count"] = 0
    found = fit(rows, {"response": "count", "family": "poisson"}, "a*b")["coefficients"]
    means = rows.groupby(["a", "b"])["count"].mean()
    assert [name for name, record in found.items() if record["status"] != "ok"] == ["a[q]:b[v]"]
    assert found["b[v]"]["ratio"] == close(means["p", "v"] / means["p", "u"])


def test_an_empty_cell_costs_no_degree_of_freedom_and_has_no_prediction():
    rows = sample().query("a != 'r' or b != 'v'")
    result = fit(rows, NORMAL, "a*b", tests={"t": {"pairwise": "a"}}, predict={"p": {"at": [{"a": "r", "b": "v"}]}})
    assert result["term_tests"]["a:b"]["df"] == 1
    assert [name for name, pair in result["tests"]["t"]["pairs"].items() if pair["estimate"] is not None] == ["p - q"]
    assert result["predictions"]["p"][0]["mean"] is None


def test_a_term_that_others_can_stand_in_for_has_no_test():
    result = fit(sample().eval("sum = x + z"), NORMAL, "x", "z", "sum", "a")
    assert [name for name, test in result["term_tests"].items() if test["p_value"] is not None] == ["a"]


def test_one_row_has_an_estimate_and_nothing_else():
    rows = sample()[:1]
    result = fit(rows, NORMAL)
    assert pick(result["coefficients"]["(Intercept)"], "estimate", "std_error") == [rows.normal[0], None]
    assert pick(result, "dispersion", "aic") == [None, None]


@pytest.mark.parametrize("family", ["gaussian", "gamma", "quasipoisson"])
def test_a_constant_response_has_no_p_values(family):
    result = fit(sample().assign(same=3), {"response": "same", "family": family}, "x")
    assert codes(result) == ["perfect_fit"]
    assert result["coefficients"]["x"]["p_value"] is result["term_tests"]["x"]["p_value"] is None
