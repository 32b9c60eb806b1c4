"""How long each report format takes, and whether a report grows with the rows."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import best_time
from workloads import claims, linear, term_lists

from glmspec.formats import REPORT_FORMATS

SPEC = """
title: Risk of an event
data: rows.csv
models:
  risk: {response: event, family: binomial, covariates: [age, dose, weight, smoker, site]}
"""
ROWS = (1_000, 1_000_000)


def write_project(folder: Path, rows: int) -> None:
    random = np.random.default_rng(1)
    table = pd.DataFrame(
        {
            "age": random.integers(18, 90, rows),
            "dose": random.gamma(2, 5, rows).round(1),
            "weight": random.normal(75, 12, rows).round(1),
            "smoker": random.choice(["no", "yes"], rows),
            "site": random.choice(["north", "east", "south", "west"], rows),
        }
    )
    log_odds = -3 + 0.03 * table["age"] + 0.05 * table["dose"] + 0.6 * (table["smoker"] == "yes")
    table["event"] = random.binomial(1, 1 / (1 + np.exp(-log_odds)))
    table.to_csv(folder / "rows.csv", index=False)


def run(folder: Path, format: str) -> None:
    """Under a new title each time, so that the model comes from the cache and the report doesn't."""
    (folder / "analysis.yaml").write_text(SPEC.replace("an event", f"an event {time.time_ns()}"))
    command(folder, format)


def command(folder: Path, format: str) -> None:
    words = [sys.executable, "-m", "glmspec", "run", str(folder), "--format", format]
    subprocess.run(words, check=True, capture_output=True)


def measure(rows: int) -> dict[str, tuple[float, float, int]]:
    """For each format: seconds the first time, seconds with its pictures cached, and bytes."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_project(folder, rows)
        run(folder, "json")
        measured = {}
        for format in REPORT_FORMATS:
            first, _ = best_time(partial(run, folder, format), repeats=1)
            again, _ = best_time(partial(run, folder, format), repeats=2)
            measured[format] = first, again, (folder / "output" / f"report.{format}").stat().st_size
        return measured


def long_reports() -> None:
    """Each format after the one before it, so that only `json` pays for the fits."""
    counts = {"response": "y", "family": "poisson", "covariates": ["x0", "x1", "c0"]}
    lines = {"response": "y", "family": "gaussian"}
    many = {f"m{number}": lines | {"covariates": terms} for number, terms in enumerate(term_lists(200))}
    for title, table, models in (
        ("5,000 levels", claims(100_000, 2, [5_000]), {"m": counts}),
        ("200 models", linear(2_000, 20, 5), many),
    ):
        with tempfile.TemporaryDirectory() as name:
            table.to_csv(Path(name, "rows.csv"), index=False)
            Path(name, "analysis.yaml").write_text(json.dumps({"data": "rows.csv", "models": models}))
            seconds = {one: best_time(partial(command, Path(name), one), 1)[0] for one in ("json", *REPORT_FORMATS)}
        print(f"{title}:", ", ".join(f"{format} {value:.1f} s" for format, value in seconds.items()))


def main() -> None:
    small, large = map(measure, ROWS)
    print("The whole command, with the model already fitted: first time, after an edit, size.")
    print(f"{'':<6}{ROWS[0]:>24,} rows{ROWS[1]:>24,} rows   growth in size (at most 2×)")
    for format in REPORT_FORMATS:
        cells = (f"{a:8.2f} s {b:6.2f} s {size / 1000:6.0f} kB" for a, b, size in (small[format], large[format]))
        growth = large[format][2] / small[format][2]
        print(f"{format:<6}{''.join(cells)}   {growth:.2f}×: {'met' if growth <= 2 else 'MISSED'}")


if __name__ == "__main__":
    main()
    long_reports()
