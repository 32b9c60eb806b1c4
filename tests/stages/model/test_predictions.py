"""Predictions at given rows and for whole files."""

import numpy as np
import pandas as pd
import pytest
from stages.model.simulated import (
    COUNT,
    NORMAL,
    close,
    fit,
    pick,
    run,
    sample,
)

from glmspec.errors import GlmspecError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

NEW = pd.DataFrame({"x": [0, np.nan, 9, 1], "a": ["p", "q", "r", None], "b": ["u", "v", "u", "v"]})


def predicted(folder, rows, model, new=NEW):
    result = run(rows, model | {"predict": {"p": {"data": "new"}}, "checks": False}, new, out=folder)
    return result, pd.read_csv(folder / "predictions" / "m-p.csv")


def test_a_logged_response_is_mapped_back():
    """exp(predict(lm(log(amount) ~ x + a), interval = "prediction"))"""
    model = {"response": "log(amount)", "family": "gaussian"}
    [row] = fit(sample(), model, "x", "a", predict={"p": {"at": [{"x": 0, "a": "q"}]}})["predictions"]["p"]
    assert pick(row, "mean", "pi_low", "pi_high") == close([3.44352, 1.379869, 8.593449])


def test_a_file_keeps_its_rows_with_gaps_and_flags_extrapolation(tmp_path):
    """predict(lm(normal ~ x + a), interval = "prediction")"""
    result, file = predicted(tmp_path, sample(), NORMAL | {"covariates": ["x", "a"]})
    assert pick(file.iloc[0], "mean", "pi_low", "pi_high") == close([4.761782, 2.870445, 6.65312])
    assert file["mean"].isna().tolist() == [False, True, False, True]
    assert file.extrapolated.tolist() == [False, False, True, False]
    assert pick(result["prediction_files"]["p"], "rows", "extrapolated", "incomplete") == [4, 1, 2]


def test_each_row_is_predicted_by_its_own_group(tmp_path):
    rows = sample().query("a != 'r' or b != 'u'")
    _, file = predicted(tmp_path, rows, NORMAL | {"covariates": ["a"], "by": "b"})
    means = rows.groupby(["a", "b"]).normal.mean()
    assert file["mean"][:2].tolist() == close([means["p", "u"], means["q", "v"]])
    assert file["mean"][2:].isna().all()


def test_a_level_like_a_formula_stays_text(tmp_path):
    rows, new = (table.replace({"a": {"p": "=1+1"}}) for table in (sample(), NEW))
    assert predicted(tmp_path, rows, NORMAL | {"covariates": ["a"]}, new)[1].a[0] == "'=1+1"


def test_an_unknown_level_is_an_error(tmp_path):
    with pytest.raises(GlmspecError, match='no level "other"'):
        predicted(tmp_path, sample(), NORMAL | {"covariates": ["a"]}, NEW.assign(a="other"))


def test_a_well_known_mean_gives_the_familys_own_quantiles():
    """qpois(c(0.025, 0.975), 10)"""
    rows = pd.DataFrame({"count": [4, 6], "time": 1, "copies": 10**6})
    [row] = fit(rows, COUNT, frequency="copies", predict={"p": {"at": [{"time": 2}]}})["predictions"]["p"]
    assert pick(row, "mean", "pi_low", "pi_high") == close([10, 4, 17])
