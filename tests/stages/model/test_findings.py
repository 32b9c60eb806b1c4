"""Each finding is raised where it should be, and a sound model gets none."""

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
    codes,
    fit,
    flat,
    pick,
    sample,
    with_zeros,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SOUND = ["x", "a", "b"]


@pytest.mark.parametrize(
    "model",
    [NORMAL, BINARY, TRIALS, COUNT, NEGATIVE_BINOMIAL, AMOUNT, COST | {"power": 1.3}],
    ids=lambda model: model["response"],
)
def test_a_sound_model_has_no_findings(model):
    assert codes(fit(sample(), model, *SOUND)) == []


CASES = {
    "separation": (lambda rows: rows.assign(binary=(rows.x > 0) * 1), BINARY, ["x"]),
    "aliased": (lambda rows: rows.assign(z=3), NORMAL, ["x", "z"]),
    "boundary": (lambda rows: with_zeros(), {"response": "count", "family": "poisson", "link": "identity"}, ["a"]),
    "perfect_fit": (lambda rows: rows.assign(normal=2 * rows.x), NORMAL, ["x"]),
    "overdispersion": (lambda rows: rows, SPREAD, SOUND),
    "no_overdispersion": (lambda rows: rows.assign(spread=rows.copies), NEGATIVE_BINOMIAL, ["x"]),
    "excess_zeros": (lambda rows: rows.assign(count=rows["count"] * (rows.fold > 0)), COUNT, SOUND),
    "maybe_codes": (lambda rows: rows, NORMAL, ["copies"]),
    "rows_dropped": (lambda rows: rows.assign(x=rows.x.where(rows.index > 2)), NORMAL, ["x"]),
    "few_events": (lambda rows: rows.assign(binary=(rows.index % 15 == 0) * 1), BINARY, ["x", "z"]),
    "influential_rows": (lambda rows: rows.assign(x=rows.x.where(rows.index > 0, 40)), NORMAL, ["x"]),
    "collinearity": (lambda rows: rows.assign(z=rows.x + rows.z / 50), NORMAL, ["x", "z"]),
    "extrapolation": (lambda rows: rows, NORMAL | {"predict": {"p": {"at": [{"x": 9}]}}}, ["x"]),
    "post_selection": (lambda rows: rows, NORMAL | {"candidates": ["x", "z"], "selection": "aic"}, []),
    "unseen_level": (
        lambda rows: rows.assign(a=rows.a.where(rows.index > 0, "rare")),
        NORMAL | {"candidates": ["a"], "selection": "cv"},
        [],
    ),
}


@pytest.mark.parametrize("code", CASES)
def test_finding_is_raised(code):
    change, model, terms = CASES[code]
    assert code in codes(fit(change(sample()), model, *terms))


def test_powers_of_one_column_are_not_collinearity():
    assert codes(fit(sample(), NORMAL, "z", "z^2", "z^3")) == []


def test_overdispersion_is_corrected_as_the_quasi_family_would():
    asked = {"tests": {"t": {"drop": "a"}}}
    corrected = fit(sample(), SPREAD, *SOUND, **asked)["corrected"]
    quasi = fit(sample(), SPREAD | {"family": "quasipoisson"}, *SOUND, **asked)
    keys = "dispersion", "coefficients", "term_tests", "tests"
    assert flat(pick(corrected, *keys)) == close(flat(pick(quasi, *keys)))
