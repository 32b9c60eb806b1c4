import numpy as np
import pandas as pd
import pytest
from pytest import approx

import glmspec
from glmspec.errors import SpecError

NUMBERS = ("mean", "sd", "min", "q1", "median", "q3", "max")
SAMPLE = pd.DataFrame(
    {
        "x": [2.5, 7, 1, 9.25, 4, 3, None],
        "arm": ["a", "b", "a", None, "a", "b", "c"],
        "smokes": [0, 1, 1, 1, None, 0, 0],
        "seen": pd.date_range("2020-02-27", periods=7),
    }
)


def summary_of(frame, **entry):
    spec = {"data": "rows.csv", "summaries": {"s": entry}}
    return glmspec.run(spec, data={"rows": frame}).to_dict()["summaries"]["s"]


def test_numbers_match_r_mean_sd_and_quantile():
    summary = summary_of(SAMPLE, columns=["x"], by="arm")
    overall, first = summary["columns"]["x"], summary["groups"]["a"]["columns"]["x"]
    assert [overall[key] for key in NUMBERS] == approx([4.45833333333, 3.08389634499, 1, 2.625, 3.5, 6.25, 9.25])
    assert [first[key] for key in NUMBERS] == approx([2.5, 1.5, 1, 1.75, 2.5, 3.25, 4])


def test_missing_values_and_groups_are_accounted_for():
    summary = summary_of(SAMPLE, columns=["x"], by="arm")
    assert (summary["n"], summary["n_ungrouped"], summary["columns"]["x"]["missing"]) == (7, 1, 1)
    assert summary["groups"]["c"]["columns"]["x"] == {"kind": "number", "n": 0, "missing": 1} | dict.fromkeys(NUMBERS)


def test_zeros_and_ones_are_counted_as_shares_of_the_known_values():
    smokes = summary_of(SAMPLE, columns=["smokes"], by="arm")["groups"]["a"]["columns"]["smokes"]
    assert (smokes["missing"], smokes["levels"]) == (1, {"0": {"n": 1, "share": 0.5}, "1": {"n": 1, "share": 0.5}})


def test_dates_stay_dates():
    seen = summary_of(SAMPLE, columns=["seen"])["columns"]["seen"]
    assert (seen["min"], seen["median"], seen["max"]) == ("2020-02-27", "2020-03-01", "2020-03-04")


def test_an_identifier_is_refused():
    with pytest.raises(SpecError, match="1,001 different values"):
        summary_of(pd.DataFrame({"id": [f"P{at}" for at in range(1001)]}), columns=["id"])


@pytest.mark.parametrize("seed", range(3))
def test_groups_over_many_blocks_match_pandas_describe(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": 1e6 + rng.gamma(2, size=40_000), "group": rng.integers(0, 5, 40_000)})
    frame = frame.mask(rng.random(frame.shape) < 0.1)
    groups = summary_of(frame, columns=["x"], by="group")["groups"]
    ours = [[group["columns"]["x"][key] for key in ("n", *NUMBERS)] for group in groups.values()]
    assert np.array(ours) == approx(frame.groupby("group").x.describe().to_numpy(), rel=1e-9)
