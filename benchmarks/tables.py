"""Contingency tables beside R: counting raw rows, and backward selection of a log-linear model."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import agree, best_time, show, time_in_r

import glmspec

LEVELS = ["a", "b", "c", "d"]


def run_table(frame: pd.DataFrame, **entry: Any) -> dict[str, Any]:
    return glmspec.run({"data": "rows.csv", "tables": {"t": entry}}, data={"rows": frame}).to_dict()["tables"]["t"]


def counting(folder: Path) -> None:
    rng, factors = np.random.default_rng(1), list("ABCDEF")
    frame = pd.DataFrame({name: pd.Categorical.from_codes(rng.integers(0, 4, 5_000_000), LEVELS) for name in factors})
    frame.to_csv(folder / "rows.csv", index=False)
    read = f'd <- read.csv("{folder / "rows.csv"}", colClasses = "factor")'
    count = "x <- xtabs(~ ., d); s <- summary(x)"

    ours, table = best_time(lambda: run_table(frame, factors=factors))
    theirs, (counts, chi2) = time_in_r(read, count, "list(c(aperm(x)), s$statistic)")
    agree([cell["observed"] for cell in table["cells"]], counts)
    agree(table["independence"]["pearson_chi2"], chi2)
    show("table of 6 factors, 5M rows", ours, "R xtabs", theirs, target=2)

    (folder / "analysis.yaml").write_text(f"data: rows.csv\ntables: {{t: {{factors: {factors}}}}}\n")
    command = [Path(sys.executable).with_name("glmspec"), "run", folder, "--format", "json", "--no-cache"]
    ours, _ = best_time(lambda: subprocess.run(command, check=True, capture_output=True), repeats=2)
    theirs, _ = time_in_r("", f"{read}; {count}", "0")
    show("the same from a CSV file, command line", ours, "R read.csv, xtabs", theirs, target=2)


def selection(folder: Path) -> None:
    rng, factors = np.random.default_rng(2), list("ABCDE")
    log_mean = np.full((4,) * 5, 3.5)
    for term in ("AB", "BC", "AD", "CDE"):
        log_mean = log_mean + rng.normal(0, 0.25, [4 if name in term else 1 for name in factors])
    frame = pd.MultiIndex.from_product([LEVELS] * 5, names=factors).to_frame(index=False)
    frame["n"] = rng.poisson(np.exp(log_mean)).ravel()
    frame.to_csv(folder / "cells.csv", index=False)

    ours, table = best_time(lambda: run_table(frame, factors=factors, count="n", selection="aic"))
    theirs, answer = time_in_r(
        f'library(MASS); d <- read.csv("{folder / "cells.csv"}", stringsAsFactors = TRUE)',
        's <- step(loglm(n ~ A * B * C * D * E, d), direction = "backward", trace = 0)',
        "c(s$lrt, s$df)",
    )
    agree([table["selection"]["deviance"], table["selection"]["df"]], answer)
    show("backward selection by AIC, 5 factors of 4 levels", ours, "R step, MASS::loglm", theirs, target=2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        counting(Path(scratch))
        selection(Path(scratch))
