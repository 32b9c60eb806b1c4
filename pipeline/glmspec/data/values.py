"""What a part of an expression stands for, and how one kind of value serves as another.

A calculation without an answer, such as log(0), gives infinity (the code -2 in a category). That is an error only if
it reaches a result, so `if_else` and `filter` can guard against it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from glmspec.data.dates import plain_date
from glmspec.data.spelling import plain_number, quoted
from glmspec.errors import Problem, SpecError
from glmspec.names import listing
from glmspec.rows.table import Array, Frame

IMPOSSIBLE_CODE = -2
WORDS = ("category", "text")
TRUTH = {"true": 1.0, "yes": 1.0, "1": 1.0, "false": 0.0, "no": 0.0, "0": 0.0}


@dataclass(frozen=True)
class Value:
    # number, date, truth, category, or text for something quoted.
    kind: str
    # Gives an array, or one number for all rows.
    of: Callable[[Frame], Any]
    # How a message refers to it.
    name: str = "a part of the expression"
    levels: tuple[str, ...] = ()
    ordered: bool = False
    # A number or text as it was typed.
    typed: str | None = None


def mistake(cause: str, fix: str) -> SpecError:
    return SpecError(Problem(cause[0].upper() + cause[1:], fix))


def constant(value: float, kind: str = "number", typed: str | None = None) -> Value:
    return Value(kind, lambda frame: np.float64(value), typed or "a constant", typed=typed)


def text(word: str) -> Value:
    code = np.int32(0 if word else -1)
    return Value("text", lambda frame: code, quoted(word), (word,) if word else (), typed=word)


def is_impossible(values: Array) -> Array:
    return np.isinf(values) if values.dtype.kind == "f" else values == IMPOSSIBLE_CODE


def looked_up(value: Value, numbers: Sequence[float], kind: str) -> Value:
    """A category with a number in place of each level."""
    lookup = np.array([*numbers, np.inf, np.nan])
    return Value(kind, lambda frame: lookup[value.of(frame)], value.name)


def has_number(word: str) -> bool:
    return plain_number(word) is not None or word.lower() in TRUTH


def as_number(value: Value) -> Value:
    if value.kind in ("number", "truth"):
        return value
    if value.kind == "date":
        raise mistake(
            f"{value.name} is a date, where a number is needed.", "Take year() or month(), or subtract a date."
        )
    numbers = [plain_number(level) for level in value.levels]
    if None in numbers:
        numbers = [TRUTH.get(level.lower()) for level in value.levels]
    if None in numbers:
        fix = f"Compare it with one of its values, such as == {quoted(value.levels[0])}."
        raise mistake(f"{value.name} is text, where a number is needed.", fix if value.kind == "category" else "")
    return looked_up(value, [float(number or 0) for number in numbers], "number")


def as_truth(value: Value) -> Value:
    if value.kind == "truth":
        return value
    if value.kind == "number":
        # Only 1 and 0 say yes or no: `age > 3 or 5` must not pass for true.
        def checked(frame: Frame) -> Array:
            numbers = value.of(frame)
            return np.where((numbers == 0) | (numbers == 1) | np.isnan(numbers), numbers, np.inf)

        if value.typed is None or plain_number(value.typed) in (0, 1):
            return Value("truth", checked, value.name)
    if value.levels and all(level.lower() in TRUTH for level in value.levels):
        return looked_up(value, [TRUTH[level.lower()] for level in value.levels], "truth")
    fix = 'Write a whole comparison, such as age >= 18 or group == "control".'
    raise mistake(f"{value.name} is neither true nor false.", fix)


def as_date(value: Value) -> Value:
    if value.kind == "date":
        return value
    days = [plain_date(level) for level in value.levels]
    if value.kind in ("number", "truth") or None in days:
        found = f" ({listing(value.levels[:3])})" if value.kind == "category" else ""
        fix = (
            'Write a date in quotes with its year first: "2020-12-31". For a column, give its `format` under `columns`.'
        )
        raise mistake(f"{value.name}{found} is not a date.", fix)
    return looked_up(value, [float(day or 0) for day in days], "date")


def calculated(kind: str, work: Callable[..., Any], *arguments: Value) -> Value:
    """Missing where an argument is missing, and impossible where an argument or the answer is."""

    def of(frame: Frame) -> Array:
        inputs = [argument.of(frame) for argument in arguments]
        with np.errstate(all="ignore"):
            answer = np.asarray(work(*inputs), float)
        if np.isfinite(answer).all() and all(np.isfinite(one).all() for one in inputs):
            return answer
        answer = np.where(np.isfinite(answer), answer, np.inf)
        for test, value in ((np.isinf, np.inf), (np.isnan, np.nan)):
            for one in inputs:
                answer = np.where(test(one), value, answer)
        return answer

    return Value(kind, of)
