"""A Poisson model of 20 terms from Parquet, by blocks: its peak memory, and its time per row beside a fit in memory.

python benchmarks/larger_than_memory.py [ROWS]

50 million rows, the default, need about 20 GB of free disk.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import agree, peak_megabytes, show

TERMS = [f"x{index}" for index in range(20)]
ROW_GROUP = 500_000
MOST_IN_MEMORY = 5_000_000
MOST_MEGABYTES = 1500


def write(path: str, rows: str) -> None:
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    rng = np.random.default_rng(1)
    slopes = rng.normal(0, 0.1, len(TERMS))
    with pq.ParquetWriter(path, pa.schema([*((term, pa.float64()) for term in TERMS), ("y", pa.int64())])) as file:
        for start in range(0, int(rows), ROW_GROUP):
            x = rng.normal(size=(len(TERMS), min(ROW_GROUP, int(rows) - start))).round(3)
            file.write_table(pa.table([*x, rng.poisson(np.exp(slopes @ x))], names=[*TERMS, "y"]))


def fit(path: str, where: str) -> dict[str, Any]:
    import glmspec
    from glmspec.rows.disk import streaming_bytes
    from glmspec.stats.solver.deviance import Deviance

    if where != "default":
        streaming_bytes.set(0 if where == "disk" else 2**60)
    model = {"response": "y", "family": "poisson", "covariates": TERMS, "checks": False}
    passes, one_pass = [], Deviance.at

    def timed_pass(objective: Deviance, *arguments: Any, **keywords: Any) -> Any:
        start = time.perf_counter()
        point = one_pass(objective, *arguments, **keywords)
        passes.append((objective.n, time.perf_counter() - start))
        return point

    Deviance.at = timed_pass
    start = time.perf_counter()
    found = glmspec.run({"data": path, "models": {"m": model}}).to_dict()["models"]["m"]["coefficients"]
    numbers = [one[key] for one in found.values() for key in ("estimate", "std_error")]
    seconds, whole = time.perf_counter() - start, [seconds for rows, seconds in passes if rows == max(passes)[0]]
    return {"seconds": seconds, "passes": whole, "megabytes": peak_megabytes(), "numbers": numbers}


def apart(*arguments: object) -> Any:
    """In a process of its own, so that its peak memory is its own."""
    run = subprocess.run([sys.executable, __file__, *map(str, arguments)], check=True, stdout=subprocess.PIPE)
    return json.loads(run.stdout)


def main(rows: int) -> None:
    few = min(rows, MOST_IN_MEMORY)
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, f"{few}.parquet"), Path(folder, f"{rows}.parquet")
        for path in {small, large}:
            apart("write", path, path.stem)
        held = apart("fit", small, "memory")
        agree(apart("fit", small, "disk")["numbers"], held["numbers"], 1e-10)
        streamed = apart("fit", large, "default")
    per_row, peak = streamed["seconds"] / rows, streamed["megabytes"]
    verdict = "met" if peak < MOST_MEGABYTES else "MISSED"
    note = f"| {per_row * 1e9:.0f} ns a row | peak {peak:.0f} MB, target {MOST_MEGABYTES}: {verdict}"
    title = f"Poisson by blocks from Parquet, {rows:,} × 20"
    show(title, streamed["seconds"], "in memory, scaled up", held["seconds"] / few * rows, 1 / 3, note)
    each = ", ".join(f"{seconds / rows * 1e9:.0f}" for seconds in streamed["passes"])
    print(f"    the solver's passes over all rows took {each} ns a row")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        print(json.dumps({"write": write, "fit": fit}[sys.argv[1]](*sys.argv[2:])))
    else:
        main(int(float(sys.argv[1])) if len(sys.argv) > 1 else 50_000_000)
