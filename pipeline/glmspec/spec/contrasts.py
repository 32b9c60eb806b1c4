"""Reading an equation in a model's coefficients, such as `race[black] - race[other] = 0`."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import NoReturn

from glmspec.errors import Problem, SpecError
from glmspec.spec.contrast_tokens import Token, tokens_of
from glmspec.spec.limits import MOST_BRACKET_LEVELS
from glmspec.spec.scalars import shown

EXAMPLE = 'Write sums and multiples of coefficients, such as "2 * age - sex[male] = 0".'
# Coefficient → its weight. The constant is the weight of None.
Sum = dict[str | None, float]


@dataclass(frozen=True)
class Contrast:
    """The sum of weights × coefficients equals `value`."""

    weights: dict[str, float]
    value: float


def parse_contrast(text: str, coefficients: Collection[str]) -> Contrast:
    """Without an equals sign, the right side is 0."""
    reader = _Reader(text, tokens_of(text, coefficients))
    left = reader.sum(0)
    right = reader.sum(0) if reader.takes("=") else {}
    if reader.takes("="):
        reader.fail("has more than one equals sign", 'List one equation for each: ["a = b", "b = 0"].')
    reader.end()
    if _is_constant(left):
        left, right = right, left
    _add(left, right, -1)
    if not all(map(math.isfinite, left.values())):
        reader.fail("holds a number that is too large")
    weights = {name: weight for name, weight in left.items() if name is not None and weight}
    if not weights:
        reader.fail("says nothing about any coefficient")
    return Contrast(weights, 0.0 - left.get(None, 0.0))


def _is_constant(part: Sum) -> bool:
    return part.keys() <= {None}


def _add(total: Sum, part: Sum, factor: float) -> Sum:
    for name, weight in part.items():
        total[name] = total.get(name, 0.0) + factor * weight
    return total


class _Reader:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self._text = text
        self._waiting = tokens[::-1]

    def fail(self, cause: str, fix: str = EXAMPLE) -> NoReturn:
        raise SpecError(Problem(f"The contrast {shown(self._text)} {cause}.", fix))

    def takes(self, *signs: str) -> str | None:
        if self._waiting and self._waiting[-1].kind in signs:
            return self._waiting.pop().kind
        return None

    def end(self) -> None:
        if self._waiting:
            self.fail(f"can't be read from {shown(self._waiting[-1].text)} on")

    def sum(self, depth: int) -> Sum:
        if depth > MOST_BRACKET_LEVELS:
            self.fail(f"is more than {MOST_BRACKET_LEVELS} levels deep, which is the limit")
        total = self._product(depth)
        while sign := self.takes("+", "-"):
            _add(total, self._product(depth), 1 if sign == "+" else -1)
        return total

    def _product(self, depth: int) -> Sum:
        result = self._signed(depth)
        while sign := self.takes("*", "/") or self._implied_times(result):
            other = self._signed(depth)
            if sign == "*" and _is_constant(result):
                result, other = other, result
            if not _is_constant(other):
                self.fail("multiplies or divides by a coefficient", f"An interaction is spelt a:b. {EXAMPLE}")
            if sign == "/" and not other[None]:
                self.fail("divides by zero")
            result = _add({}, result, other[None] if sign == "*" else 1 / other[None])
        return result

    def _implied_times(self, before: Sum) -> str | None:
        """`2 age` is `2 * age`."""
        return "*" if _is_constant(before) and self._waiting and self._waiting[-1].kind in ("name", "(") else None

    def _signed(self, depth: int) -> Sum:
        factor = 1
        while sign := self.takes("+", "-"):
            factor *= 1 if sign == "+" else -1
        if self.takes("("):
            inner = self.sum(depth + 1)
            if not self.takes(")"):
                self.fail("has a bracket that is not closed")
            return _add({}, inner, factor)
        if not self._waiting or self._waiting[-1].kind not in ("name", "number"):
            self.end()
            self.fail("is incomplete")
        token = self._waiting.pop()
        return {token.text: float(factor)} if token.kind == "name" else {None: factor * float(token.text)}
