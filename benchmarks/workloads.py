"""Invented data for the benchmarks of models, and the shortest way to run glmspec on it."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import glmspec


def numbers(rows: int, columns: int, active: int, strength: float, seed: int = 1) -> tuple[pd.DataFrame, np.ndarray]:
    """Normal columns x0, x1 ... whose neighbours correlate at 0.3, and a predictor from `active` of them."""
    random = np.random.default_rng(seed)
    x = np.empty((columns, rows))
    for index in range(columns):
        x[index] = random.standard_normal(rows)
        if index:
            x[index] = 0.3 * x[index - 1] + np.sqrt(0.91) * x[index]
    slopes = np.zeros(columns)
    slopes[random.permutation(columns)[:active]] = (
        strength * np.linspace(1, 0.1, active) * random.choice([-1, 1], active)
    )
    return pd.DataFrame(x.T, columns=[f"x{index}" for index in range(columns)], copy=False), slopes @ x


def logistic(rows: int, columns: int, active: int, strength: float = 0.5, seed: int = 1) -> pd.DataFrame:
    table, eta = numbers(rows, columns, active, strength, seed)
    table["y"] = (np.random.default_rng(seed + 1).logistic(size=rows) < eta - 0.5).astype(float)
    return table


def linear(rows: int, columns: int, active: int, strength: float = 0.3, seed: int = 1) -> pd.DataFrame:
    table, eta = numbers(rows, columns, active, strength, seed)
    table["y"] = eta + np.random.default_rng(seed + 1).standard_normal(rows)
    return table


def claims(rows: int, columns: int, levels: list[int], seed: int = 1) -> pd.DataFrame:
    """Counts with an exposure t, from numbers and from categories c0, c1 ... of these sizes."""
    table, eta = numbers(rows, columns, columns, 0.2, seed)
    random = np.random.default_rng(seed + 1)
    for index, size in enumerate(levels):
        codes = random.integers(size, size=rows)
        table[f"c{index}"] = pd.Categorical.from_codes(codes, [f"l{level:05}" for level in range(size)])
        eta += random.normal(0, 0.15, size)[codes]
    table["t"] = random.uniform(0.5, 2, rows)
    table["y"] = random.poisson(table["t"] * np.exp(eta)).astype(float)
    return table


def terms_of(table: pd.DataFrame) -> list[str]:
    return [name for name in table.columns if name[0] in "xc"]


def term_lists(models: int) -> list[list[str]]:
    """One to five of x0 ... x19 for each model."""
    return [[f"x{(number + step * step) % 20}" for step in range(1 + number % 5)] for number in range(models)]


def fitted(table: pd.DataFrame, **model: Any) -> dict[str, Any]:
    spec = {"data": {"d": "d.csv"}, "models": {"m": {"response": "y", **model}}}
    return glmspec.run(spec, data={"d": table}).to_dict()["models"]["m"]


def field(result: dict[str, Any], name: str) -> list[float]:
    return [coefficient[name] for coefficient in result["coefficients"].values()]


@contextmanager
def read_in_r(table: pd.DataFrame) -> Iterator[str]:
    """R code that reads the table into `d`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "d.csv")
        table.to_csv(path, index=False)
        yield f'd <- read.csv("{path.as_posix()}", stringsAsFactors = TRUE)'
