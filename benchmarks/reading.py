"""Each reader on a large file beside pandas, and a fit from CSV through the command line beside pandas and glum.

python benchmarks/reading.py [ROWS]
"""

from __future__ import annotations

import json
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyreadstat
from harness import agree, best_time, show

from glmspec.data import load_source
from glmspec.spec import load_spec

PEER_SCRIPT = """
import json, sys, pandas, glum
data = pandas.read_csv(sys.argv[1])
y = data.pop("y")
model = glum.GeneralizedLinearRegressor(family="binomial", alpha=0).fit(data, y)
model.std_errors(data, y, robust=False)
print(json.dumps(model.coef_.tolist()))
"""


def fit_from_csv(folder: Path, rows: int) -> None:
    rng = np.random.default_rng(1)
    data = pd.DataFrame(rng.normal(size=(rows, 50)).round(4)).add_prefix("x")
    terms = list(data)
    data["y"] = rng.binomial(1, 1 / (1 + np.exp(-data.to_numpy() @ rng.normal(0, 0.1, 50))))
    pyarrow.csv.write_csv(pa.Table.from_pandas(data), folder / "fit.csv")
    model = {"response": "y", "family": "binomial", "covariates": terms, "checks": False}
    (folder / "analysis.yaml").write_text(json.dumps({"data": "fit.csv", "models": {"m": model}}))
    compare(folder, "CSV, numbers", data, {"path": "fit.csv"}, lambda: pd.read_csv(folder / "fit.csv"), target=1)

    def run(*arguments: Any) -> str:
        return subprocess.run(
            [sys.executable, *map(str, arguments)], check=True, stdout=subprocess.PIPE
        ).stdout.decode()

    def ours() -> str:
        # A new cache each time: a first run pays for hashing too.
        return run("-m", "glmspec", "run", folder, "--format", "json", "--cache-dir", tempfile.mkdtemp(dir=folder))

    our_time, _ = best_time(ours)
    their_time, printed = best_time(lambda: run("-c", PEER_SCRIPT, folder / "fit.csv"))
    found = json.loads((folder / "output/results.json").read_text())["models"]["m"]["coefficients"]
    agree([found[term]["estimate"] for term in terms], json.loads(printed), 1e-3)
    show(f"logistic from CSV, {rows:,} × 50, command line", our_time, "read_csv + glum", their_time, 1.5)


def mixed(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(2)
    numbers = {f"x{index}": rng.normal(50, 10, rows).round(2) for index in range(7)}
    words = {f"g{index}": rng.choice([f"site {level}" for level in range(12)], rows) for index in range(3)}
    return pd.DataFrame(numbers | words)


def compare(
    folder: Path,
    title: str,
    data: pd.DataFrame,
    source: dict[str, str],
    peer: Callable[[], pd.DataFrame],
    target: float | None = None,
) -> None:
    spec = load_spec({"data": {"d": source}, "summaries": {"s": {"columns": list(data)}}}).spec
    ours, loaded = best_time(lambda: load_source(spec, "d", folder), 2)
    theirs, read = best_time(peer, 2)
    agree(loaded.table.blocks.reduce(lambda frame: (frame["x0"].sum(), len(frame))), (read["x0"].sum(), len(read)))
    show(f"read {title}, {len(data):,} × {data.shape[1]}", ours, "pandas", theirs, target)


def each_reader(folder: Path, rows: int) -> None:
    data, german = mixed(rows), {"sep": ";", "decimal": ","}
    some = data[: rows // 10]
    formats: list[tuple[str, str, pd.DataFrame, Callable[[Path], Any], Callable[[Path], pd.DataFrame]]] = [
        ("CSV, mixed", "d.csv", data, lambda to: data.to_csv(to, index=False), pd.read_csv),
        ("CSV, German", "de.csv", data, lambda to: data.to_csv(to, **german), lambda at: pd.read_csv(at, **german)),
        ("CSV, gzip", "d.csv.gz", some, lambda to: some.to_csv(to, index=False), pd.read_csv),
        ("Parquet", "d.parquet", data, data.to_parquet, pd.read_parquet),
        ("Excel", "d.xlsx", some, some.to_excel, lambda at: pd.read_excel(at, engine="calamine")),
        ("SPSS", "d.sav", some, lambda to: pyreadstat.write_sav(some, to), pd.read_spss),
        ("Stata", "d.dta", some, some.to_stata, pd.read_stata),
        (
            "SAS",
            "d.xpt",
            some,
            lambda to: pyreadstat.write_xport(some, to, file_format_version=5),
            partial(pd.read_sas, encoding="utf-8"),
        ),
    ]
    for title, name, frame, write, read in formats:
        write(folder / name)
        compare(folder, title, frame, {"path": name}, lambda read=read, name=name: read(folder / name))
    with closing(sqlite3.connect(folder / "d.db")) as connection:
        some.to_sql("t", connection, index=False)
        source = {"database": "sqlite:///d.db", "query": "SELECT * FROM t"}
        compare(folder, "SQLite", some, source, lambda: pd.read_sql(source["query"], connection))


if __name__ == "__main__":
    size = int(float(sys.argv[1])) if len(sys.argv) > 1 else 1_000_000
    with tempfile.TemporaryDirectory() as scratch:
        each_reader(Path(scratch), size)
        fit_from_csv(Path(scratch), size)
