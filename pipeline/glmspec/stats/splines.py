"""Natural cubic splines with knots at quantiles, spanning what R's `ns` does."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glmspec.rows.table import Array


def quantiles(values: Array, frequency: Array, shares: Array) -> Array:
    """R's default quantiles of the values, each repeated by its frequency."""
    if (frequency == 1).all():
        return np.quantile(values, shares)
    order = np.argsort(values)
    ends = np.cumsum(frequency[order])
    position = shares * (ends[-1] - 1)
    below, above = (values[order[np.searchsorted(ends, side(position), side="right")]] for side in (np.floor, np.ceil))
    return below + (above - below) * (position - np.floor(position))


@dataclass(frozen=True)
class Spline:
    low: float
    span: float
    # Inner knots, as shares of the span.
    knots: tuple[float, ...]

    @classmethod
    def learn(cls, values: Array, frequency: Array, df: int) -> Spline:
        low, *inner, high = quantiles(values, frequency, np.linspace(0, 1, df + 1))
        span = high - low or 1.0
        knots = (np.array(inner) - low) / span
        # As in R, a knot on the boundary moves an eighth of the way to its neighbour.
        inside = knots[(knots > 0) & (knots < 1)]
        knots[knots <= 0] = inside.min(initial=1) / 8
        knots[knots >= 1] = 1 - (1 - inside.max(initial=0)) / 8
        return cls(low, span, tuple(knots))

    def columns(self, values: Array) -> Array:
        return self._to_heights @ self._powers((values - self.low) / self.span)

    @cached_property
    def _to_heights(self) -> Array:
        """Makes each coefficient the curve's height at a knot, which is well conditioned and easy to read."""
        points = np.array([*self.knots, 1.0])
        return np.linalg.inv(self._powers(points)) if (np.diff(points) > 1e-6).all() else np.eye(len(points))

    def _powers(self, shares: Array) -> Array:
        """Truncated powers, each with a cubic that straightens it at the upper boundary."""
        inside, beyond = np.clip(shares, 0, 1), np.maximum(shares - 1, 0)
        cubic = inside * inside * inside + 3 * beyond
        columns = [shares]
        for index, knot in enumerate(self.knots):
            # Each repeat of a knot gives up one derivative there.
            degree = max(3 - self.knots[:index].count(knot), 1)
            power = np.maximum(inside - knot, 0) ** degree + degree * (1 - knot) ** (degree - 1) * beyond
            columns.append(power - degree * (degree - 1) * (1 - knot) ** (degree - 2) / 6 * cubic)
        return np.array(columns)
