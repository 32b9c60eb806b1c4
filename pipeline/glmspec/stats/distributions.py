"""The reference distributions of tests and intervals. Infinite degrees of freedom mean a known dispersion."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from glmspec.rows.table import Array
from glmspec.stats.special import stirling_error


@dataclass(frozen=True)
class Test:
    statistic: float
    df: int
    p_value: float

    @classmethod
    def of(cls, chi_squared: float, df: int, df_residual: float = math.inf) -> Test:
        """χ², or F where the dispersion was estimated. Nothing to test gives no p-value."""
        if df <= 0:
            return cls(math.nan, 0, math.nan)
        chi_squared = float(np.maximum(chi_squared, 0))
        if math.isinf(df_residual):
            return cls(chi_squared, df, float(special.chdtrc(df, chi_squared)))
        return cls(chi_squared / df, df, float(special.fdtrc(df, df_residual, chi_squared / df)))


def ratio_to_error(estimate: Array, std_error: Array) -> Array:
    """z or t. A perfect fit has neither."""
    return estimate / np.where(std_error > 0, std_error, np.nan)


def two_sided(statistic: Any, df: float) -> Any:
    return 2 * (special.ndtr(-np.abs(statistic)) if math.isinf(df) else special.stdtr(df, -np.abs(statistic)))


def critical_value(level: float, df: float = math.inf) -> float:
    return float(-(special.ndtri((1 - level) / 2) if math.isinf(df) else special.stdtrit(df, (1 - level) / 2)))


def range_tail(q: float, means: int, df: float) -> float:
    """P(Q > q) for Tukey's studentised range, by the trapezoid rule, which is exact to rounding for bell shapes.

    SciPy's takes 50 times as long and has no relative accuracy in the tail.
    """
    if not (q > 0 and df > 0):
        return 1.0 if q == 0 else math.nan
    if math.isinf(df):
        return float(_known_range_tail(np.array([q]), means)[0])
    # The integrand over the log of the estimated standard deviation peaks here, or up to 0.
    peak, width = -math.log1p(q * q / (2 * df)) / 2, 1 / math.sqrt(2 * df)
    step = min(width / 2, 0.08)
    start = peak - 9 * width - 30 / df
    log_s = np.arange(start, min(peak + 2, 0) + 9 * width, step)[:4000]
    log_density = df * (log_s - np.expm1(2 * log_s) / 2) + math.log(df / math.pi) / 2
    density = np.exp(log_density - stirling_error(np.array(df / 2)))
    return min(1.0, float(step * density @ _known_range_tail(q * np.exp(log_s), means)))


def _known_range_tail(widths: Array, means: int) -> Array:
    largest = widths[:, None] / 2 + np.arange(-9, 9, 0.15)
    below = special.ndtr(largest)
    with np.errstate(divide="ignore"):
        some_far = -np.expm1((means - 1) * np.log1p(-np.minimum(special.ndtr(largest - widths[:, None]) / below, 1)))
    density = means * np.exp(-largest * largest / 2) * below ** (means - 1) / math.sqrt(2 * math.pi)
    return 0.15 * (density * some_far).sum(axis=1)


def range_quantile(level: float, means: int, df: float) -> float:
    """By the secant method on the log of the tail, which is nearly straight."""
    if not df > 0:
        return math.nan
    pairs = means * (means - 1) / 2
    points = [math.sqrt(2) * critical_value(1 - (1 - level) / count, df) for count in (1, pairs + 1)]
    misses = [math.log(range_tail(q, means, df) / (1 - level)) for q in points]
    while abs(misses[-1]) > 1e-11 and len(points) < 40:
        slope = (misses[-1] - misses[-2]) / math.log(points[-1] / points[-2])
        points.append(points[-1] * math.exp(-misses[-1] / slope))
        misses.append(math.log(range_tail(points[-1], means, df) / (1 - level)))
    return points[-1]
