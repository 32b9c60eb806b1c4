"""What every benchmark shares: timing, running R, checking that answers agree, and printing one row."""

from __future__ import annotations

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

Answer = TypeVar("Answer")


def best_time(work: Callable[[], Answer], repeats: int = 3) -> tuple[float, Answer]:
    """The shortest of several runs in seconds, and the answer."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), answer


def in_turns(*works: Callable[[], Any], repeats: int = 5) -> list[tuple[float, Any]]:
    """As `best_time` for each. Taking turns spreads a busy spell of the machine over both sides."""
    rounds = [[best_time(work, 1) for work in works] for _ in range(repeats)]
    return [min(runs, key=lambda run: run[0]) for runs in zip(*rounds, strict=True)]


def time_in_r(setup: str, timed: str, answer: str) -> tuple[float, Any]:
    """Run three pieces of R code. Only the second is timed; the value of the third comes back."""
    script = f"""
        suppressMessages({{ {setup} }})
        seconds <- system.time({{ {timed} }})[["elapsed"]]
        cat("\\n", jsonlite::toJSON(list(seconds, {answer}), digits = NA, auto_unbox = TRUE), sep = "")
    """
    run = subprocess.run(["Rscript", "-"], input=script, stdout=subprocess.PIPE, text=True, check=True)
    seconds, value = json.loads(run.stdout.splitlines()[-1])
    return seconds, value


def agree(ours: ArrayLike, theirs: ArrayLike, tolerance: float = 1e-5) -> None:
    """A ratio means nothing unless both sides computed the same thing."""
    np.testing.assert_allclose(np.asarray(ours, float), np.asarray(theirs, float), rtol=tolerance, atol=tolerance)


def peak_megabytes(of_children: bool = False) -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN if of_children else resource.RUSAGE_SELF)
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def show(workload: str, ours: float, peer: str, theirs: float, target: float | None = None, note: str = "") -> None:
    ratio = theirs / ours
    verdict = "" if target is None else f"target {target:g}×: {'met' if ratio >= target else 'MISSED'}"
    print(f"{workload:<58} {ours:8.3f} s | {peer:<24} {theirs:8.3f} s | {ratio:7.1f}×  {verdict} {note}", flush=True)
