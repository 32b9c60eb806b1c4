"""Axes: their range, round tick values, and the ticks' text."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TypeGuard

from glmspec.report.charts import Axis, Chart
from glmspec.report.figures.marks import SMALL_SIZE
from glmspec.report.typeface import text_width

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LARGEST = 1e300
Ticks = list[tuple[float, str]]


def drawable(value: float | None, axis: Axis) -> TypeGuard[float]:
    return value is not None and abs(value) < _LARGEST and (value > 1 / _LARGEST or not axis.log)


def limits(axis: Axis, values: Iterable[float | None], margin: float = 0.05) -> tuple[float, float]:
    """The axis's own ends where it has them, else a little beyond the values."""
    if axis.categories:
        return -0.5, len(axis.categories) - 0.5
    known = [value for value in (*values, axis.low, axis.high) if drawable(value, axis)] or [float(axis.log)]
    low = axis.low if drawable(axis.low, axis) else min(known)
    high = axis.high if drawable(axis.high, axis) else max(known)
    start, end = (math.log(low), math.log(high)) if axis.log else (low, high)
    flat = end - start <= 1e-9 * max(abs(start), abs(end), 1e-200)
    room = margin * (end - start) if not flat else 0.5 if axis.log else max(abs(start) / 10, axis.whole) or 1
    if low != axis.low or (flat and high == axis.high):
        low = math.exp(max(start - room, -700)) if axis.log else start - room
    if high != axis.high or flat:
        high = math.exp(min(end + room, 700)) if axis.log else end + room
    return low, high


class Scale:
    """Maps values to pixels from `start` to `end`, once those are known."""

    def __init__(self, axis: Axis, values: Iterable[float | None], chart: Chart) -> None:
        self.axis = axis
        self.low, self.high = limits(axis, values)
        self.start, self.end = 0.0, 1.0
        self._marks = str.maketrans({".": chart.decimal, ",": chart.thousands, "-": "−"})
        self._unit = chart.percent if axis.percent else ""
        self._origin = self._even(self.low)
        self._span = self._even(self.high) - self._origin

    def _even(self, value: float) -> float:
        return math.log(value) if self.axis.log else value

    def holds(self, value: float | None) -> TypeGuard[float]:
        return value is not None and self.low <= value <= self.high

    def __call__(self, value: float) -> float:
        """A value beyond the axis lands on its end."""
        inside = min(max(value, self.low), self.high)
        return self.start + (self._even(inside) - self._origin) / self._span * (self.end - self.start)

    def ticks(self, across: bool) -> Ticks:
        """The finest round values whose texts keep their distance, side by side (`across`) or stacked."""
        ticks: Ticks = []
        for values in self._tick_choices():
            finer, ticks = ticks, list(zip(values, self._texts(values), strict=True))
            if len(ticks) < 2 and finer:
                return [finer[0], finer[-1]] if across and self._spaced([finer[0], finer[-1]], across) else ticks
            if self._spaced(ticks, across):
                break
        return ticks

    def _spaced(self, ticks: Ticks, across: bool) -> bool:
        tight = 0.7 if self.axis.log or self.axis.whole else 1
        apart = tight * min(40, abs(self.end - self.start) / 5)
        for (one, one_text), (other, other_text) in pairwise(ticks):
            needed = max(text_width(one_text + other_text, SMALL_SIZE) / 2 + 14, apart) if across else 25 * tight
            if abs(self(other) - self(one)) < needed:
                return False
        return True

    def _tick_choices(self) -> Iterator[list[float]]:
        if self.axis.log and self._span > math.log(4):
            powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            ladders = [((1, 1.5, 2, 3, 5, 7), 1), ((1, 2, 5), 1), ((1, 3), 1)]
            for digits, stride in [*ladders, *(((1,), stride) for stride in (1, 2, 3, 5, 10, 20, 50, 100, 200))]:
                values = (float(f"{digit}e{power}") for power in powers if power % stride == 0 for digit in digits)
                yield [value for value in values if self.holds(value)]
            return
        finest = math.floor(math.log10((self.high - self.low) / 12))
        for step in (digit * 10.0**power for power in range(finest, finest + 3) for digit in (1, 2, 5)):
            if (self.high - self.low) / step <= (20 if self.axis.whole else 9) and (step >= 1 or not self.axis.whole):
                first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
                yield [float(f"{index * step:.13g}") for index in range(first, last + 1)]

    def _texts(self, values: list[float]) -> list[str]:
        shown = [float(f"{value * 100:.13g}") for value in values] if self.axis.percent else values
        largest = max(map(abs, shown), default=0)
        if largest >= 1e9 or any(0 < abs(value) < 1e-5 for value in shown):
            texts = [_scientific(value) for value in shown]
        else:
            decimals = [
                len(f"{value:.12g}".partition(".")[2]) if abs(value) >= 1e-4 else _tiny(value) for value in shown
            ]
            if not self.axis.log:
                decimals = [max(decimals, default=0)] * len(shown)
            # Years have no separator.
            grouping = "," if largest >= 10_000 else ""
            texts = [f"{value + 0:{grouping}.{count}f}" for value, count in zip(shown, decimals, strict=True)]
        return [text.translate(self._marks) + self._unit for text in texts]


def _tiny(value: float) -> int:
    return len(f"{value:.16f}".rstrip("0").partition(".")[2])


def _scientific(value: float) -> str:
    if value in (0, 1):
        return f"{value:.0f}"
    digits, power = f"{value:.11e}".split("e")
    digits = digits.rstrip("0").rstrip(".")
    return ("" if digits == "1" else f"{digits}×") + "10" + str(int(power)).translate(_SUPERSCRIPTS)
