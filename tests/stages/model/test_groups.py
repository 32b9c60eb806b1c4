"""With `by`, each group is the analysis of its own rows."""

import numpy as np
import pytest
from stages.model.simulated import (
    BINARY,
    NEGATIVE_BINOMIAL,
    NORMAL,
    close,
    codes,
    fit,
    flat,
    run,
    sample,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize(
    "model",
    [
        NORMAL | {"covariates": ["spline(z, 3)", "a"], "tests": {"t": {"pairwise": "a"}}},
        NEGATIVE_BINOMIAL | {"covariates": ["x"], "standard_errors": {"cluster": "site"}},
        BINARY | {"candidates": ["x", "a"], "selection": "aic"},
    ],
    ids=["knots", "theta and clusters", "selection"],
)
def test_a_group_equals_its_rows_alone(model):
    rows = sample().query("a != 'r' or b != 'v'")
    alone = run(rows[rows.b == "v"], model)
    assert flat(run(rows, model | {"by": "b"})["groups"]["v"]) == close(flat(alone))


def test_a_failing_group_does_not_stop_the_others():
    rows = sample()
    rows.loc[:4, ["b", "x"]] = "gaps", np.nan
    rows.loc[5:6, "b"] = None
    result = fit(rows, NORMAL, "x", by="b")
    assert list(result["groups"]["gaps"]) == ["findings"]
    assert codes(result["groups"]["gaps"]) == ["group_failed"]
    assert result["groups"]["u"]["n"] + result["groups"]["v"]["n"] == result["n"] == 113
    assert result["n_dropped"] == 7
