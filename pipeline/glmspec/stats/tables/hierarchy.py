"""A hierarchical log-linear model as a set of margins, and what it says about independence."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

# The axes of one term, rising.
Axes = tuple[int, ...]
# A model is its highest terms.
Hierarchy = tuple[Axes, ...]


def highest(terms: Iterable[Iterable[int]]) -> Hierarchy:
    """The terms that no other contains, by degree and then in the order of the factors."""
    kept: list[frozenset[int]] = []
    for term in sorted(set(map(frozenset, terms)), key=len, reverse=True):
        if not any(term < other for other in kept):
            kept.append(term)
    return tuple(sorted((tuple(sorted(term)) for term in kept), key=_by_degree))


def main_effects(n_factors: int) -> Hierarchy:
    return tuple((axis,) for axis in range(n_factors))


def all_terms(model: Hierarchy) -> list[Axes]:
    """The highest terms with all their parts, without the intercept."""
    parts = {part for term in model for size in range(len(term)) for part in itertools.combinations(term, size + 1)}
    return sorted(parts, key=_by_degree)


def n_coefficients(model: Hierarchy, shape: Sequence[int]) -> int:
    return 1 + sum(math.prod(shape[axis] - 1 for axis in term) for term in all_terms(model))


def decomposition(model: Hierarchy) -> list[tuple[Axes, Axes]] | None:
    """The terms, each with what it shares with all before it, if that always lies within a single one of them.

    A model with such an order is decomposable: it is a chain of two-way independences, and its fit has a closed form.
    """
    remaining, chain = list(model), []
    while remaining:
        for term in reversed(remaining):
            others = [set(other) for other in remaining if other != term]
            shared = set(term) & set().union(*others)
            if not others or any(shared <= other for other in others):
                chain.append((term, tuple(sorted(shared))))
                remaining.remove(term)
                break
        else:
            return None
    return chain[::-1]


@dataclass(frozen=True)
class Independence:
    """The sets of factors are independent of each other, given some others."""

    sets: tuple[Axes, ...]
    given: Axes


def independences(model: Hierarchy) -> list[Independence]:
    """Statements that between them cover every pair of factors that shares no term."""
    factors = {axis for term in model for axis in term}
    islands = _connected(model, factors)
    statements = [Independence(islands, ())] if len(islands) > 1 else []
    for island in islands:
        for first, second in itertools.combinations(island, 2):
            beside_first = _neighbours(model, {first})
            if second in beside_first:
                continue
            far_side = next(part for part in _connected(model, {*island} - beside_first - {first}) if second in part)
            given = _neighbours(model, set(far_side))
            statements.append(Independence(_connected(model, {*island} - given), tuple(sorted(given))))
    return list(dict.fromkeys(statements))


def lowest_absent(model: Hierarchy, n_factors: int) -> list[Axes]:
    """The terms that the model lacks although it has all their parts."""
    present = {(), *all_terms(model)}
    wider = {tuple(sorted({*term, axis})) for term in present for axis in range(n_factors)} - present
    complete = (term for term in wider if present.issuperset(itertools.combinations(term, len(term) - 1)))
    return sorted(complete, key=_by_degree)


def homogeneous(model: Hierarchy) -> list[Axes]:
    """The sets of three or more factors that have every interaction but their joint one."""
    return [term for term in lowest_absent(model, 1 + max(map(max, model))) if len(term) > 2]


def _neighbours(model: Hierarchy, axes: set[int]) -> set[int]:
    return {axis for term in model if axes.intersection(term) for axis in term} - axes


def _connected(model: Hierarchy, axes: set[int]) -> tuple[Axes, ...]:
    """`axes`, split into the groups that terms link without passing through any other factor."""
    groups, remaining = [], set(axes)
    while remaining:
        group = {min(remaining)}
        while reached := _neighbours(model, group) & remaining:
            group |= reached
        groups.append(tuple(sorted(group)))
        remaining -= group
    return tuple(groups)


def _by_degree(term: Axes) -> tuple[int, Axes]:
    return len(term), term
