"""A value that a model can't use is an error at its line; gaps and weights of 0 only leave rows out."""

import numpy as np
import pytest
from stages.model.simulated import (
    AMOUNT,
    NORMAL,
    close,
    fit,
    flat,
    pick,
    sample,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize(
    ("keys", "row", "words"),
    [
        ("family: poisson", "-1,1,4", "y is -1"),
        ("family: poisson", "1.5,1,4", "whole numbers"),
        ("family: poisson, weights: t", "1,1,0.5", "quasipoisson"),
        ("family: poisson, exposure: t", "1,1,0", "exposure must be above 0"),
        ("family: gamma", "0,1,4", "tweedie"),
        ("family: binomial, trials: t", "5,1,4", "outnumber"),
        ("family: binomial, trials: t", "1,1,4.5", "whole number"),
        ("family: gaussian, weights: t", "1,1,-2", "negative"),
        ("family: gaussian, frequency: t", "1,1,2.5", "whole number"),
        ("family: gaussian, covariates: log(x)", "1,0,4", "log(x) needs a number above 0"),
        ("family: gaussian, covariates: sqrt(x)", "1,-1,4", "at least 0"),
    ],
)
def test_the_error_names_the_line(cli, write, keys, row, words):
    write("rows.csv", f"y,x,t\n1,2,3\n2,3,5\n{row}\n3,1,6\n")
    write("analysis.yaml", f"data: rows.csv\nmodels:\n  m: {{response: y, {keys}}}\n")
    outcome = cli("validate", "analysis.yaml")
    assert outcome.exit_code == 2
    assert "rows.csv:4" in outcome.stderr
    assert words in outcome.stderr


def test_a_gap_in_a_candidate_drops_the_row_even_if_it_is_not_chosen():
    rows = sample()
    rows.loc[:4, "z"] = np.nan
    result = fit(rows, NORMAL, "x", candidates=["z"], selection="bic")
    assert pick(result, "terms", "n", "n_dropped") == [["x"], 115, 5]


def test_rows_of_weight_zero_are_as_if_absent():
    rows = sample()
    rows.loc[:9, "w"] = 0
    assert flat(fit(rows, AMOUNT, "x", weights="w")) == close(flat(fit(rows[10:], AMOUNT, "x", weights="w")))
