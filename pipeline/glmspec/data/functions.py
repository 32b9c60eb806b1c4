"""The functions of expressions that are more than arithmetic."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from glmspec.data import values as v
from glmspec.data.levels import sorted_levels
from glmspec.data.spelling import number_text, plain_number
from glmspec.data.values import Value, as_date, as_number, as_truth, calculated
from glmspec.rows.table import Array, Frame, is_missing


def negation(value: Value) -> Value:
    return calculated("truth", lambda x: 1 - x, as_truth(value))


def _logical(decisive: int, *parts: Value) -> Value:
    """One false settles `and`, and one true settles `or`, even beside a missing value."""
    truths = [as_truth(part) for part in parts]

    def of(frame: Frame) -> Array:
        each = [truth.of(frame) for truth in truths]
        answer: Any = np.float64(1 - decisive)
        for test, value in ((np.isnan, np.nan), (np.isinf, np.inf), (partial(np.equal, decisive), decisive)):
            answer = np.where(reduce(np.logical_or, map(test, each)), value, answer)
        return answer

    return Value("truth", of)


def _extreme(pick: np.ufunc, *parts: Value) -> Value:
    kind, convert = ("date", as_date) if any(part.kind == "date" for part in parts) else ("number", as_number)
    return calculated(kind, lambda *each: reduce(pick, each), *map(convert, parts))


def _missing(value: Value) -> Value:
    def of(frame: Frame) -> Array:
        found = np.asarray(value.of(frame))
        return np.where(v.is_impossible(found), np.inf, is_missing(found))

    return Value("truth", of)


def _choice(test: Value, yes: Value, no: Value) -> Value:
    given = [one for one in (yes, no) if one.typed != ""]
    kind, special = "number", (np.inf, np.nan)
    levels: tuple[str, ...] = ()
    if any(one.kind == "date" for one in given):
        kind, branches = "date", [as_date(one).of for one in (yes, no)]
    elif all(one.kind in v.WORDS or one.typed for one in given) and any(one.kind in v.WORDS for one in given):
        words = [one if one.kind in v.WORDS else v.text(str(one.typed)) for one in (yes, no)]
        distinct = dict.fromkeys(
            level for one in sorted(words, key=lambda one: not one.ordered) for level in one.levels
        )
        levels = tuple(distinct if yes.ordered or no.ordered else sorted_levels(distinct))
        kind, special, branches = "category", (v.IMPOSSIBLE_CODE, -1), [_in_levels(one, levels) for one in words]
    else:
        kind = "truth" if all(one.kind == "truth" for one in given) else "number"
        branches = [as_number(one).of for one in (yes, no)]
    truth = as_truth(test)

    def of(frame: Frame) -> Array:
        found = truth.of(frame)
        chosen = np.where(found == 1, branches[0](frame), branches[1](frame))
        return np.where(np.isinf(found), special[0], np.where(np.isnan(found), special[1], chosen))

    return Value(kind, of, levels=levels, ordered=yes.ordered or no.ordered)


def _in_levels(value: Value, levels: tuple[str, ...]) -> Callable[[Frame], Array]:
    position = {level: code for code, level in enumerate(levels)}
    lookup = np.array([*(position[level] for level in value.levels), v.IMPOSSIBLE_CODE, -1], np.int32)
    return lambda frame: lookup[value.of(frame)]


def _bands(value: Value, *breaks: Value) -> Value:
    number, edges = as_number(value), [float(plain_number(str(edge.typed)) or 0) for edge in breaks]
    names = [number_text(edge) for edge in edges]
    levels = (f"<={names[0]}", *(f"{low}-{high}" for low, high in pairwise(names)), f">{names[-1]}")

    def of(frame: Frame) -> Array:
        found = number.of(frame)
        codes = np.where(np.isinf(found), v.IMPOSSIBLE_CODE, np.searchsorted(edges, found))
        return np.where(np.isnan(found), -1, codes).astype(np.int32)

    return Value("category", of, levels=levels, ordered=True)


def _months(days: Array) -> Array:
    whole = np.floor(np.where(np.isfinite(days), days, 0)).astype(np.int64)
    return whole.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "-": lambda value: calculated("number", np.negative, as_number(value)),
    "not": negation,
    "and": partial(_logical, 0),
    "or": partial(_logical, 1),
    "min": partial(_extreme, np.minimum),
    "max": partial(_extreme, np.maximum),
    "is_missing": _missing,
    "if_else": _choice,
    "cut": _bands,
    "year": lambda date: calculated("number", lambda days: _months(days) // 12 + 1970, as_date(date)),
    "month": lambda date: calculated("number", lambda days: _months(days) % 12 + 1, as_date(date)),
}
