"""Scores of selections against loops over glm() in R, and searches that meet awkward candidates."""

import numpy as np
import pandas as pd
import pytest
from stages.model.simulated import (
    AMOUNT,
    BINARY,
    COUNT,
    NEGATIVE_BINOMIAL,
    NORMAL,
    SPREAD,
    TRIALS,
    close,
    codes,
    fit,
    pick,
    sample,
    with_zeros,
)

from glmspec.errors import GlmspecError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def scores(rows, model, selection, new=None):
    """Of x + a, and of x + a + spline(z, 3) + x:a."""
    keys = {"candidates": ["spline(z, 3)", "x:a"], "selection": selection, "checks": False}
    ranking = fit(rows, model, "x", "a", new=new, **keys)["selection"]["ranking"]
    by_size = {len(entry["terms"]): entry["score"] for entry in ranking}
    return [by_size[2], by_size[4]]


@pytest.mark.parametrize(
    ("model", "by_fold", "held_out"),
    [
        (NORMAL | {"weights": "w"}, [1.78563364, 2.07476344], [1.59052662, 1.81308153]),
        (TRIALS | {"link": "cloglog"}, [1.47163453, 1.5961989], [1.7746877, 1.99764204]),
        (COUNT, [1.36038639, 1.4205368], [1.37608701, 1.41624618]),
        (AMOUNT | {"weights": "w"}, [0.397344952, 0.4314233], [0.279801107, 0.267173271]),
        (NEGATIVE_BINOMIAL, [4.43733762, 4.47209541], [4.55846306, 4.6893609]),
    ],
    ids=["normal", "trials", "poisson", "gamma", "negative binomial"],
)
def test_knots_and_theta_are_learnt_without_the_held_back_rows(model, by_fold, held_out):
    """dev.resids() of predict(glm(training), held_back); -2 dnbinom(log = TRUE) for glm.nb()"""
    rows = sample()
    assert scores(rows, model, {"criterion": "cv", "folds": {"column": "fold"}}) == close(by_fold)
    assert scores(rows[:80], model, {"criterion": "holdout", "holdout": {"data": "new"}}, rows[80:]) == close(held_out)


def test_weighted_leave_one_out():
    """120 times glm(normal ~ x + a, data = d[-k, ], weights = w)"""
    selection = {"criterion": "cv", "folds": "loo"}
    result = fit(sample(), NORMAL, "x", weights="w", candidates=["a"], selection=selection)
    assert result["selection"]["score"] == close(1.70277943)


@pytest.mark.parametrize(
    ("model", "criterion", "expected"),
    [
        (NORMAL | {"weights": "w"}, "cp", 1.000063),
        (SPREAD | {"family": "quasipoisson", "exposure": "time"}, "qaicc", 161.5332),
    ],
    ids=["cp", "qaicc"],
)
def test_criteria_that_take_their_scale_from_the_full_model(model, criterion, expected):
    """From deviance() or logLik() of ~ x, and the dispersion of ~ x + z"""
    result = fit(sample(), model, candidates=["x", "z"], selection=criterion)
    assert result["terms"] == ["x"]
    assert result["selection"]["score"] == close(expected)


def test_averaging_counts_a_term_left_out_as_zero():
    """The four lm() fits weighted by AIC, with equation 4 of Burnham and Anderson (2004)"""
    selection = fit(sample(), NORMAL, "a", candidates=["x", "z"], selection="aic")["selection"]
    assert pick(selection["averaged"]["z"], "estimate", "std_error") == close([-0.002915119, 0.0398237])
    assert selection["importance"]["z"] == close(0.2710041)


def test_a_separating_candidate_is_scored_at_its_limit():
    """The deviance of glm(binary ~ x + a, binomial, subset = a != "p"), and all four coefficients count"""
    result = fit(with_zeros(), BINARY, "x", candidates=["a"], selection="aic")
    assert result["selection"]["score"] == close(84.78348 + 2 * 4)
    assert "separation" in codes(result)


def test_a_candidate_that_adds_nothing_is_not_chosen():
    rows = sample().assign(constant=3, single="only").eval("twice = 2 * x")
    assert fit(rows, NORMAL, "x", candidates=["constant", "single", "twice", "a"], selection="aic")["terms"] == [
        "x",
        "a",
    ]


def wide_rows():
    random = np.random.RandomState(1)
    rows = pd.DataFrame(random.normal(size=(15, 25))).add_prefix("v")
    return rows.assign(normal=3 * rows.v3 + random.normal(size=15) / 2), list(rows)


def test_forward_search_with_more_candidates_than_rows():
    rows, names = wide_rows()
    result = fit(rows, NORMAL, candidates=names, selection={"criterion": "aicc", "search": "forward"})
    assert result["selection"]["steps"][0]["term"] == "v3"
    assert result["df_residual"] > 2


def test_backward_search_with_more_candidates_than_rows_is_refused():
    rows, names = wide_rows()
    with pytest.raises(GlmspecError, match="search: forward"):
        fit(rows, NORMAL, candidates=names, selection={"criterion": "aic", "search": "backward"})


def test_a_search_out_of_budget_says_so_and_is_no_worse_than_stepwise():
    rows, names = wide_rows()
    cut_short = fit(rows, NORMAL, candidates=names, selection={"criterion": "aicc", "max_fits": 300})
    stepwise = fit(rows, NORMAL, candidates=names, selection={"criterion": "aicc", "search": "stepwise"})
    assert cut_short["selection"]["exact"] is False
    assert "search_incomplete" in codes(cut_short)
    assert cut_short["selection"]["score"] <= stepwise["selection"]["score"] + 1e-9


def test_stability_tells_a_strong_term_from_noise():
    selection = {"criterion": "bic", "stability": 30}
    stability = fit(sample(), COUNT, "a", "b", candidates=["x", "z"], selection=selection)["selection"]["stability"]
    assert stability["inclusion"]["x"] == 1
    assert stability["inclusion"]["z"] < 0.5
    assert stability["fit"]["corrected"] < stability["fit"]["apparent"]
