"""A family that suits a response, judged by its values."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glmspec.data import ColumnSurvey
from glmspec.rows.table import Array
from glmspec.starter.columns import words_of

SELF_EXPLAINING = ({"0", "1"}, {"false", "true"}, {"no", "yes"})
COUNT_WORDS = {"n", "count", "counts", "number", "num", "cases", "claims", "events", "visits", "freq", "anzahl"}
# Whole numbers that never come near zero are more often rounded measurements than counts.
HIGHEST_SMALLEST_COUNT = 3
CLEAR_SKEW = 1.0


@dataclass(frozen=True)
class Family:
    name: str
    why: str
    link: str | None = None
    event: str | None = None


def suitable_family(response: ColumnSurvey, values: Array) -> Family | None:
    """None for a category of more than two levels. `values` are numbers or level codes, none of them missing."""
    if response.kind == "category":
        return _binomial(list(response.levels), values) if response.distinct == 2 else None
    low, high = response.low or 0, response.high or 0
    if response.distinct == 2 and response.whole:
        return _binomial([f"{low:.0f}", f"{high:.0f}"], values == high)
    is_count = values.min() <= HIGHEST_SMALLEST_COUNT or COUNT_WORDS.intersection(words_of(response.name))
    if response.whole and values.min() >= 0 and is_count:
        return Family("negative_binomial", "it looks like counts, which usually vary more than poisson allows")
    deviations = values - values.mean()
    if values.min() >= 0 and np.mean(deviations**3) > CLEAR_SKEW * np.mean(deviations**2) ** 1.5:
        if values.min() > 0:
            return Family("gamma", "it holds positive amounts, a few of them much larger than the rest", link="log")
        return Family("tweedie", "it holds zeros and positive amounts, a few of them much larger than the rest")
    return Family("gaussian", "it looks like a measurement")


def _binomial(levels: list[str], codes: Array) -> Family:
    if {level.casefold() for level in levels} in SELF_EXPLAINING:
        return Family("binomial", "it has two values")
    rarer = levels[0] if np.mean(codes) > 0.5 else levels[1]
    return Family("binomial", "it has two values", event=rarer)
