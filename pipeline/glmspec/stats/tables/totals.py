"""Finding the totals that were typed among the counts, as if they were one more level.

The sums decide. A name such as "Total" only lowers the evidence needed: small counts add up by chance, and so do the
arms of a 2:1:1 trial.
"""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from glmspec.rows.table import Array

# Axis → the positions of its totals.
Totals = dict[int, list[int]]

_PLAIN_NAME = re.compile(r"\W*((grand|row|column)\W*)?(totals?|sums?|\w*summen?|(ins)?gesamt|overall|[σ∑])\W*")
_LIKELY_NAME = re.compile(r"total|summe|gesamt|∑|\b(sums?|alle?|overall|both|beide|zusammen|margin|combined|σ)\b")
# Sums that would agree by chance more often than this prove nothing. A file with other totals needs less proof.
_CHANCE, _CHANCE_BESIDE_OTHERS = 1e-4, 1e-2
_MOST_GUESSES = 256


def sounds_like_total(level: str) -> bool:
    return bool(_LIKELY_NAME.search(level.casefold()))


def find_totals(counts: Array, levels: Sequence[Sequence[str]]) -> Totals:
    """The levels that hold the sums of the others. `levels` has the names along each axis."""
    named = {
        axis: [at for at, level in enumerate(names) if sounds_like_total(level)]
        for axis, names in enumerate(levels)
        if len(names) > 2
    }
    found = {axis: [at] for axis, at in _named_totals(counts, named).items()}
    rest = without(counts, found)
    unnamed = {}
    for axis, candidates in named.items():
        if axis in found:
            continue
        slices = _slices(rest, axis)
        if _are_subtotals(slices, candidates):
            found[axis] = candidates
        elif (at := _sum_of_others(slices)) is not None:
            unnamed[axis] = at
    chance = _CHANCE_BESIDE_OTHERS if found or len(unnamed) > 1 else _CHANCE
    for axis, at in unnamed.items():
        if _beyond_chance(_slices(rest, axis), at, chance):
            found[axis] = [at]
    return dict(sorted(found.items()))


def doubtful_total(counts: Array, levels: Sequence[Sequence[str]]) -> tuple[int, int] | None:
    """The axis and position of a level that is called a total and nearly is one, as after a typing slip or a filter."""
    for axis, names in enumerate(levels):
        for at, level in enumerate(names):
            if len(names) > 2 and _PLAIN_NAME.fullmatch(level.casefold()):
                slices = _slices(counts, axis)
                claimed, actual = slices[at], slices.sum(axis=0) - slices[at]
                filled = actual > 0
                if filled.any() and np.mean((claimed == actual)[filled]) >= 0.5:
                    return axis, at
                if filled.any() and np.all(claimed >= 0.95 * actual):
                    return axis, at
    return None


def without(counts: Array, totals: Mapping[int, Sequence[int]]) -> Array:
    for axis, positions in totals.items():
        counts = np.delete(counts, positions, axis)
    return counts


def _slices(counts: Array, axis: int) -> Array:
    return np.moveaxis(counts, axis, 0).reshape(counts.shape[axis], -1)


def _named_totals(counts: Array, named: Mapping[int, list[int]]) -> dict[int, int]:
    """The largest set of likely names that adds up. They are tried together, since a grand total spans several axes."""
    choices = itertools.product(*([*positions, None] for positions in named.values()))
    guesses = [
        {axis: at for axis, at in zip(named, choice, strict=True) if at is not None}
        for choice in itertools.islice(choices, _MOST_GUESSES)
    ]
    return next((guess for guess in sorted(guesses, key=len, reverse=True) if guess and _adds_up(counts, guess)), {})


def _adds_up(counts: Array, guess: Mapping[int, int]) -> bool:
    """Whether every total that was given is right. People often give only some, such as the grand total."""
    completed = without(counts, {axis: [at] for axis, at in guess.items()})
    n = completed.sum()
    for axis, at in guess.items():
        completed = np.insert(completed, [at], completed.sum(axis=axis, keepdims=True), axis)
    each_covers_all = all(counts.take(at, axis).sum() >= n > 0 for axis, at in guess.items())
    return each_covers_all and bool(np.all((counts == completed) | (counts == 0)))


def _are_subtotals(slices: Array, positions: list[int]) -> bool:
    """Subtotals count everything once, and a grand total beside them once more."""
    if not 1 < len(positions) < len(slices) - 1:
        return False
    claimed = slices[positions].sum(axis=0)
    actual = slices.sum(axis=0) - claimed
    return bool(actual.any()) and any(np.array_equal(claimed, times * actual) for times in (1, 2))


def _sum_of_others(slices: Array) -> int | None:
    sums = slices.sum(axis=1)
    at = int(sums.argmax())
    return at if np.count_nonzero(sums) > 2 and np.array_equal(2 * slices[at], slices.sum(axis=0)) else None


def _beyond_chance(slices: Array, at: int, chance: float) -> bool:
    planned = np.allclose(slices * slices.sum(), np.outer(slices.sum(axis=1), slices.sum(axis=0)), rtol=1e-12)
    # Two Poisson counts of mean m are equal with probability near 1 / √(4πm).
    log_chance = -0.5 * np.log(4 * np.pi * slices[at][slices[at] > 0]).sum()
    return not planned and bool(log_chance < math.log(chance))
