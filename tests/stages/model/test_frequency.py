"""A frequency gives every result that the repeated rows give."""

import pytest
from stages.model.simulated import (
    AMOUNT,
    BINARY,
    COST,
    COUNT,
    NEGATIVE_BINOMIAL,
    NORMAL,
    SPREAD,
    TRIALS,
    close,
    fit,
    flat,
    repeated,
    sample,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize(
    "model",
    [
        NORMAL | {"weights": "w", "standard_errors": "hc3"},
        BINARY | {"method": "firth"},
        BINARY | {"standard_errors": "hc1"},
        TRIALS | {"intervals": "profile"},
        SPREAD,
        NEGATIVE_BINOMIAL | {"standard_errors": {"cluster": "site"}},
        AMOUNT | {"by": "b"},
        COST | {"power": 1.5},
    ],
    ids=lambda model: "-".join(map(str, model.values())),
)
def test_fits_tests_checks_and_predictions(model):
    rows, terms = sample(60), ["x", "a", "spline(tied, 2)"]
    asked = {
        "tests": {"pairs": {"pairwise": "a"}, "drop": {"drop": "x"}},
        "predict": {"p": {"at": [{"x": 1, "a": "q", "tied": 2} | ({"b": "u"} if "by" in model else {})]}},
    }
    counted = fit(rows, model, *terms, frequency="copies", **asked)
    assert flat(counted) == close(flat(fit(repeated(rows), model, *terms, **asked)))


@pytest.mark.parametrize(
    "selection",
    [{"criterion": "aicc", "stability": 5}, {"criterion": "cv", "folds": 4}, "holdout", "lr"],
    ids=str,
)
def test_selections(selection):
    rows, model = sample(60), BINARY | {"candidates": ["x", "z", "a"], "selection": selection}
    assert flat(fit(rows, model, frequency="copies")) == close(flat(fit(repeated(rows), model)))


@pytest.mark.parametrize(
    "model",
    [BINARY | {"standard_errors": "hc3"}, COUNT | {"standard_errors": {"cluster": "site"}}],
    ids=["binary", "counts"],
)
def test_many_rows_and_many_levels(model):
    rows = sample(1500, seed=3).assign(copies=100, many=[f"level {row % 75}" for row in range(1500)])
    counted = fit(rows, model, "x", "a", "many", frequency="copies")
    assert flat(counted) == close(flat(fit(repeated(rows), model, "x", "a", "many")))
