"""Seeded rows with a response for every family, and short ways to fit them.

R's numbers in these tests come from the same rows: `d <- read.csv(file, stringsAsFactors = TRUE)`.
"""

import numpy as np
import pandas as pd
import pytest

import glmspec

NORMAL = {"response": "normal", "family": "gaussian"}
BINARY = {"response": "binary", "family": "binomial"}
TRIALS = {"response": "events", "family": "binomial", "trials": "trials"}
COUNT = {"response": "count", "family": "poisson", "exposure": "time"}
SPREAD = {"response": "spread", "family": "poisson"}
NEGATIVE_BINOMIAL = {"response": "spread", "family": "negative_binomial"}
AMOUNT = {"response": "amount", "family": "gamma", "link": "log"}
COST = {"response": "cost", "family": "tweedie"}


def sample(n=120, seed=1):
    # Unlike default_rng, RandomState gives the same numbers in every release of NumPy.
    random = np.random.RandomState(seed)
    rows = pd.DataFrame({"x": random.normal(size=n).round(2), "z": random.uniform(1, 5, n).round(2)})
    rows["tied"] = random.choice([0, 0, 0, 1, 2, 3, 5, 8], n)
    rows["a"] = random.choice(["p", "q", "r"], n, p=[0.45, 0.35, 0.2])
    rows["b"] = random.choice(["u", "v"], n)
    rows["site"] = random.randint(20, size=n)
    rows["fold"] = np.arange(n) % 4
    rows["w"] = random.uniform(0.5, 3, n).round(1)
    rows["copies"] = random.randint(1, 4, n)
    rows["time"] = random.uniform(0.5, 2, n).round(2)
    rows["trials"] = random.randint(2, 12, n)
    eta = 0.5 * rows.x + 0.6 * (rows.a == "q") - 0.4 * (rows.b == "v")
    mean, risk = np.exp(1 + eta), 1 / (1 + np.exp(-eta))
    rows["normal"] = (5 + eta + random.normal(size=n)).round(3)
    rows["binary"] = random.binomial(1, risk)
    rows["events"] = random.binomial(rows.trials, risk)
    rows["count"] = random.poisson(mean * rows.time)
    rows["spread"] = random.poisson(mean * random.gamma(2, 0.5, n))
    rows["amount"] = (mean * random.gamma(5, 0.2, n)).round(3)
    rows["cost"] = random.gamma(2 * random.poisson(mean / 2), 1).round(3)
    return rows


def with_zeros(level="p"):
    """No events and no counts in one level of `a`."""
    rows = sample()
    rows.loc[rows.a == level, ["binary", "count"]] = 0
    return rows


def repeated(rows, column="copies"):
    return rows.loc[rows.index.repeat(rows[column])].reset_index(drop=True)


def run(rows, model, new=None, out=None):
    data = {"rows": rows} | ({} if new is None else {"new": new})
    spec = {"data": {name: f"{name}.csv" for name in data}, "models": {"m": {"data": "rows", **model}}}
    return glmspec.run(spec, data=data, out=out).to_dict()["models"]["m"]


def fit(rows, model, *covariates, new=None, **keys):
    return run(rows, {**model, "covariates": list(covariates), **keys}, new)


def codes(result):
    return [finding["code"] for finding in result["findings"]]


def pick(record, *keys):
    return [record[key] for key in keys]


def close(expected, rel=2e-5):
    if isinstance(expected, dict):
        return {key: close(value, rel) for key, value in expected.items()}
    if isinstance(expected, list):
        return [close(value, rel) for value in expected]
    return pytest.approx(expected, rel=rel, abs=1e-8) if isinstance(expected, float | int) else expected


def flat(value, path=""):
    """Every value of a result under its path, without the wording."""
    if not isinstance(value, dict | list):
        return {} if path.endswith("/message") else {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: leaf for name, item in items for key, leaf in flat(item, f"{path}/{name}").items()}
