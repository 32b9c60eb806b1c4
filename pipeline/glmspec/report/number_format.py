"""Numbers as journals print them. A number that doesn't exist is a dash."""

from __future__ import annotations

import math
import re
from typing import TypeGuard

ABSENT = "–"
NO_BREAK = "\u00a0"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# Outside these sizes a number is written with a power of ten.
_SMALLEST, _LARGEST = 1e-5, 1e12
_MOST_DIGITS = 7

Maybe = float | None


def exists(value: Maybe) -> TypeGuard[float]:
    return value is not None and math.isfinite(value)


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


class NumberFormat:
    def __init__(self, decimal: str, thousands: str, percent: str, range_: str) -> None:
        self._marks = str.maketrans({".": decimal, ",": thousands, "-": "−"})
        self._percent = percent
        self._range = range_

    def fixed(self, value: Maybe, decimals: int) -> str:
        return f"{value:z,.{decimals}f}".translate(self._marks) if exists(value) else ABSENT

    def count(self, value: Maybe) -> str:
        return self.fixed(value, 0)

    def plain_count(self, value: Maybe) -> str:
        """A count that weights may have made fractional."""
        return self.fixed(value, 1 if exists(value) and value % 1 else 0)

    def number(self, value: Maybe, digits: int = 3) -> str:
        """To `digits` significant digits, but with all of those before the decimal mark."""
        if not exists(value):
            return ABSENT
        if value == 0:
            return "0"
        if _SMALLEST <= abs(value) < _LARGEST:
            return self.fixed(value, max(_decimals(value, digits), 0))
        return self.fixed(float(f"{value:.{digits - 1}e}".partition("e")[0]), digits - 1) + _power(value, digits)

    def plain(self, value: Maybe, digits: int = 6) -> str:
        """A setting or a data value, without trailing zeros. Years stay 2020, not 2,020."""
        if not exists(value) or not (_SMALLEST <= abs(value) < _LARGEST):
            return self.number(value)
        text = f"{value:{',' if abs(value) >= 10_000 else ''}.{max(_decimals(value, digits), 0)}f}"
        return (text.rstrip("0").rstrip(".") if "." in text else text).translate(self._marks)

    def typed(self, text: str) -> str:
        """A number as its user typed it, with this language's decimal mark."""
        return text.translate(self._marks) if re.fullmatch(r"-?\d*\.?\d+", text) else text

    def statistic(self, value: Maybe) -> str:
        return self.fixed(value, 2) if exists(value) and abs(value) < 1e7 else self.number(value)

    def percent(self, share: Maybe, decimals: int = 0) -> str:
        """Only none and all are 0% and 100%."""
        if not exists(share):
            return ABSENT
        step = 10.0**-decimals
        text = self.fixed(100 * share, decimals)
        if 0 < 100 * share <= step / 2:
            text = f"<{NO_BREAK}{self.fixed(step, decimals)}"
        elif 0 < 100 - 100 * share <= step / 2:
            text = f">{NO_BREAK}{self.fixed(100 - step, decimals)}"
        return self._percent.format(number=text)

    def level(self, share: float) -> str:
        return self._percent.format(number=self.plain(100 * share))

    def p_value(self, p: Maybe) -> str:
        if not exists(p):
            return ABSENT
        if p < 0.001:
            return f"<{NO_BREAK}{self.fixed(0.001, 3)}"
        if p > 0.99:
            return f">{NO_BREAK}{self.fixed(0.99, 2)}"
        # Readers compare with 0.05, so rounding must not carry a value up to it.
        if 0.0495 <= p < 0.05:
            return self.fixed(min(p, 0.0499), 4)
        return self.fixed(p, 3 if p < 0.0995 else 2)

    def p_clause(self, p: Maybe) -> str:
        text = self.p_value(p)
        return f"p{NO_BREAK}{text}" if text[0] in "<>" else f"p{NO_BREAK}={NO_BREAK}{text}"

    def between(self, low: str, high: str) -> str:
        return ABSENT if low == high == ABSENT else self._range.format(low=low, high=high)

    def estimate(self, value: Maybe, low: Maybe, high: Maybe, digits: int = 2) -> tuple[str, str]:
        """An estimate and its interval, all to the decimal place that gives half its width `digits` digits."""
        if not (exists(value) and exists(low) and exists(high) and high > low):
            return self.number(value), self.between(self.number(low), self.number(high))
        size = max(abs(low), abs(high))
        decimals = min(max(_decimals((high - low) / 2, digits), _decimals(size, 3)), _decimals(size, _MOST_DIGITS))
        if not _SMALLEST <= size < _LARGEST:
            shown = decimals - _decimals(size, 3) + 3
            return self.number(value, shown), self.between(self.number(low, shown), self.number(high, shown))
        texts = [self._beside(number, 0, max(decimals, 0)) for number in (value, low, high)]
        return texts[0], self.between(*texts[1:])

    def share(self, value: Maybe, low: Maybe, high: Maybe) -> tuple[str, str]:
        """A probability and its interval in percent, with more decimals for rare events."""
        decimals = min(max(_decimals(100 * value, 2), 1), _MOST_DIGITS) if exists(value) and value > 0 else 1
        texts = [self.percent(number, decimals) for number in (value, low, high)]
        return texts[0], self.between(*texts[1:])

    def ratio(self, value: Maybe, low: Maybe, high: Maybe) -> tuple[str, str]:
        """A ratio and its interval: two decimals, and more where it lies very close to 1 or 0."""
        decimals = 2
        if exists(low) and exists(high) and 0 < high - low < 0.05:
            decimals = min(_decimals(high - low, 2), _MOST_DIGITS)
        texts = [self._one_ratio(number, decimals) for number in (value, low, high)]
        return texts[0], self.between(*texts[1:])

    def _one_ratio(self, value: Maybe, decimals: int) -> str:
        if exists(value) and 0.05 <= value < 10:
            return self._beside(value, 1, decimals)
        if exists(value) and value >= 1e6:
            return self.fixed(float(f"{value:.2e}".partition("e")[0]), 2) + _power(value, 3)
        return self.number(value, 2 if exists(value) and value < 1 else 3)

    def _beside(self, value: float, no_effect: float, decimals: int) -> str:
        """With up to two more decimals where rounding would hide on which side of no effect a value lies."""
        shown = next((d for d in range(decimals, decimals + 3) if round(value, d) != no_effect), decimals)
        return self.fixed(value, shown)


def _exponent(value: float, digits: int) -> int:
    return int(f"{value:.{max(digits - 1, 0)}e}".partition("e")[2])


def _decimals(value: float, digits: int) -> int:
    """The decimal place of the last of `digits` significant digits."""
    return digits - 1 - _exponent(value, digits)


def _power(value: float, digits: int) -> str:
    return f"{NO_BREAK}×{NO_BREAK}10{superscript(_exponent(value, digits))}"
