"""Where two results differ by more than another computer's arithmetic can explain."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from glmspec.runner.results import Record

RELATIVE = 1e-6
# However large an estimate is, a move by this share of its standard error is real.
SHARE_OF_SPREAD = 1e-3
# What is left of the twelve stored digits after a badly conditioned fit.
ROUNDING = 1e-9

# Values on the scale of a standard error, a standard deviation or an interval that stands beside them.
_LOCATIONS = {"estimate", "ci_low", "ci_high", "mean", "median", "pi_low", "pi_high"}
# Values without a unit. Where they are zero in theory, their digits are noise.
_MAY_BE_ZERO = {
    *("statistic", "residual", "adjusted_residual", "deviance", "null_deviance", "pearson_chi2", "delta_aic", "delta"),
    *("kl", "r_squared", "adjusted_r_squared", "cramers_v", "brier", "max_cooks_distance", "log_likelihood"),
    "delta_qaic",
}
# All of these are made of rounding errors when the residuals vanish.
_NOISE_IN_A_PERFECT_FIT = {
    *("std_error", "statistic", "p_value", "deviance", "pearson_chi2", "dispersion", "rss", "sigma2_ml"),
    *("log_likelihood", "aic", "aicc", "bic", "max_cooks_distance", "score", "delta", "weight"),
}

Path = tuple[str | int, ...]


class _Absent:
    def __repr__(self) -> str:
        return "absent"


ABSENT = _Absent()


@dataclass(frozen=True)
class Difference:
    path: Path
    old: Any
    new: Any


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def codes(record: Record) -> list[str]:
    return [finding["code"] for finding in record.get("findings", ())]


def differences(old: Record, new: Record, path: Path = (), exact_to: float | None = None) -> Iterator[Difference]:
    """`exact_to` is set inside a perfect fit: the size below which its estimates are noise."""
    if _fits_perfectly(old) and _fits_perfectly(new):
        estimates = [abs(item.get("estimate") or 0) for item in old.get("coefficients", {}).values()]
        exact_to = ROUNDING * max(estimates, default=0)
    for key in old | new:
        before, after = old.get(key, ABSENT), new.get(key, ABSENT)
        if key == "findings" and isinstance(before, list) and isinstance(after, list):
            # Messages repeat numbers, and their wording may improve.
            if sorted(codes(old)) != sorted(codes(new)):
                yield Difference((*path, key), codes(old), codes(new))
        elif exact_to is not None and key in _NOISE_IN_A_PERFECT_FIT and not isinstance(before, dict):
            continue
        elif is_number(before) and is_number(after):
            if not _close(key, before, after, old, exact_to):
                yield Difference((*path, key), before, after)
        else:
            yield from _within(before, after, (*path, key), exact_to)


def _fits_perfectly(record: Record) -> bool:
    return isinstance(record.get("findings"), list) and "perfect_fit" in codes(record)


def _within(old: Any, new: Any, path: Path, exact_to: float | None) -> Iterator[Difference]:
    if isinstance(old, dict) and isinstance(new, dict):
        yield from differences(old, new, path, exact_to)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new) and path[-1] != "terms":
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            yield from _within(before, after, (*path, index), exact_to)
    elif not (_close("", old, new, {}, exact_to) if is_number(old) and is_number(new) else old == new):
        yield Difference(path, old, new)


def _close(key: str, old: float, new: float, beside: Record, exact_to: float | None) -> bool:
    if old == new or (isinstance(old, int) and isinstance(new, int)):
        return old == new
    if (key.endswith("p_value") or key == "weight") and min(old, new) >= 0:
        # A tail probability magnifies the error of its statistic.
        old, new = (math.log(max(p, 1e-300)) for p in (old, new))
        return abs(old - new) <= 10 * RELATIVE * max(1, -old)
    size = max(abs(old), abs(new))
    allowed = RELATIVE * size
    if key in _LOCATIONS and exact_to is not None:
        allowed = max(allowed, exact_to)
    elif key in _LOCATIONS and (spread := _spread(beside)):
        allowed = min(RELATIVE * max(size, spread), max(SHARE_OF_SPREAD * spread, ROUNDING * size))
    elif key in _MAY_BE_ZERO:
        allowed = max(allowed, RELATIVE)
    return abs(old - new) <= allowed


def _spread(record: Record) -> float | None:
    for key in ("std_error", "sd"):
        if is_number(record.get(key)):
            return record[key]
    low, high = record.get("ci_low"), record.get("ci_high")
    return (high - low) / 4 if low is not None and high is not None else None
