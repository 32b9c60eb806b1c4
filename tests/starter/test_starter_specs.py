"""Every starter spec runs, on simulated data that have its columns."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import glmspec

STARTERS = sorted((Path(__file__).parents[2] / "specs").glob("*.yaml"))


def study(rows=200):
    rng = np.random.default_rng(5)
    age, baseline, dose = rng.integers(20, 80, rows), rng.normal(10, 2, rows), rng.choice([1, 2, 4, 8], rows)
    years = rng.uniform(0.5, 3, rows)
    columns = {
        "age": age,
        "baseline": baseline,
        "dose": dose,
        "years": years,
        "sex": rng.choice(["female", "male"], rows),
        "smoking": rng.choice(["never", "former", "current"], rows),
        "treatment": rng.choice(["control", "low", "high"], rows),
        "block": rng.integers(1, 5, rows),
        "clinic": rng.integers(0, 50, rows),
        "disease": np.where(rng.random(rows) < age / 120, "yes", "no"),
        "growth": rng.normal(baseline),
        "visits": rng.negative_binomial(2, 0.4, rows),
        "infections": rng.poisson(years),
        "exposed": 20,
        "dead": rng.binomial(20, dose / 10),
        "cost": rng.gamma(2, age),
    }
    return pd.DataFrame(columns)


@pytest.mark.parametrize("starter", STARTERS, ids=lambda file: file.stem)
def test_it_runs(starter, tmp_path):
    study().to_csv(tmp_path / "study.csv", index=False)
    study(5).drop(columns="disease").to_csv(tmp_path / "new_cases.csv", index=False)
    results = glmspec.run(shutil.copy(starter, tmp_path / "analysis.yaml")).to_dict()
    entries = [*results.get("models", {}).values(), *results.get("tables", {}).values()]
    assert {entry["n"] for entry in entries} == {200}
