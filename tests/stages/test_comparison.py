"""Comparisons of models against R."""

import pytest
from stages.model.simulated import (
    NEGATIVE_BINOMIAL,
    NORMAL,
    SPREAD,
    close,
    codes,
    fit,
    pick,
    sample,
)

import glmspec
from glmspec.errors import GlmspecError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SMALL, LARGE = {"covariates": ["x"]}, {"covariates": ["x", "a"]}


def compare(rows, **models):
    spec = {"data": {"rows": "rows.csv"}, "models": models, "comparisons": {"c": list(models)}}
    return glmspec.run(spec, data={"rows": rows}).to_dict()["comparisons"]["c"]


def test_transformed_responses_are_compared_on_one_scale():
    """AIC(lm(f(amount) ~ x + a)) - 2 * sum(log(f'(amount)))"""
    responses = {"plain": "amount", "log": "log(amount)", "root": "sqrt(amount)"}
    result = compare(sample(), **{name: NORMAL | LARGE | {"response": text} for name, text in responses.items()})
    assert [model["aic"] for model in result["models"].values()] == close([518.3405, 392.426, 421.9221])
    assert result["best"] == "log"
    assert [model["test"] for model in result["models"].values()] == [None] * 3


def test_poisson_within_the_negative_binomial_halves_p():
    """2 * (logLik(glm.nb(spread ~ x + a)) - logLik(glm(spread ~ x + a, poisson)))"""
    test = compare(sample(), poisson=SPREAD | LARGE, wider=NEGATIVE_BINOMIAL | LARGE)["models"]["wider"]["test"]
    assert [test["statistic"], test["p_value"] * 1e31] == close([135.0794, 1.586112])


def test_divergence_from_the_best_model():
    """sum(b * log(b / a) - b + a) over the fitted means of the two glm() fits"""
    models = compare(sample(), small=SPREAD | SMALL, large=SPREAD | LARGE)["models"]
    assert [model["kl"] for model in models.values()] == close([28.17447, 0])


def test_quasi_models_are_tested_but_not_ranked():
    """anova(small, large, test = "F")"""
    quasi = SPREAD | {"family": "quasipoisson"}
    result = compare(sample(), small=quasi | SMALL, large=quasi | LARGE)
    assert result["best"] is None
    assert pick(result["models"]["large"]["test"], "kind", "statistic", "p_value") == close(
        ["f", 7.919683, 0.0005969628]
    )


def test_robust_errors_give_a_wald_test():
    """car::linearHypothesis(large, c("aq", "ar"), vcov. = vcovHC(large, "HC0"))"""
    result = compare(sample(), small=SPREAD | SMALL, large=SPREAD | LARGE | {"standard_errors": "hc0"})
    assert pick(result["models"]["large"]["test"], "kind", "statistic") == close(["wald", 14.79247])


@pytest.mark.parametrize(("terms", "df"), [(["spline(x, 3)"], 2), (["z", "a"], None)])
def test_nesting_is_decided_on_the_columns(terms, df):
    test = compare(sample(), first=NORMAL | SMALL, second=NORMAL | {"covariates": terms})["models"]["second"]["test"]
    assert (test and test["df"]) == df


def test_models_are_refitted_on_their_common_rows():
    rows = sample()
    rows.loc[:9, "a"] = None
    result = compare(rows, small=NORMAL | SMALL, large=NORMAL | LARGE)
    assert result["n"] == 110
    assert result["models"]["small"]["aic"] == close(fit(rows[10:], NORMAL, "x")["aic"])
    assert codes(result) == ["rows_dropped"]


@pytest.mark.parametrize(
    "other", [SPREAD | {"family": "gaussian"}, SPREAD | {"frequency": "copies"}], ids=["continuous", "frequency"]
)
def test_likelihoods_of_different_things_are_not_compared(other):
    with pytest.raises(GlmspecError, match="compar"):
        compare(sample(), first=SPREAD, second=other)


def test_a_test_between_overdispersed_models_is_flagged_even_if_neither_is_best():
    result = compare(sample(), small=SPREAD | SMALL, large=SPREAD | LARGE, wider=NEGATIVE_BINOMIAL | LARGE)
    assert result["best"] == "wider"
    assert codes(result) == ["overdispersion"]


def test_overdispersed_models_are_also_ranked_by_qaic_and_tested_by_f():
    """-2 * logLik / c + 2 * (k + 1), with the larger glm's Pearson dispersion c; anova of the quasipoisson fits"""
    result = compare(sample(), small=SPREAD | LARGE, large=SPREAD | {"covariates": ["x", "a", "w"]})
    assert [result["best"], result["corrected"]] == ["large", close({"best": "small", "dispersion": 3.491707})]
    small, large = (model["corrected"] for model in result["models"].values())
    assert [small["qaic"], large["qaic"]] == close([198.879368, 199.213947])
    assert pick(large["test"], "kind", "statistic", "p_value") == close(["f", 1.66542, 0.19946], rel=1e-4)
