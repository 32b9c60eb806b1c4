"""Simulated p-values for log-linear models, where too few counts are expected to trust the χ² distribution."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from glmspec.rows.table import Array
from glmspec.stats.tables.counting import margin
from glmspec.stats.tables.exact import log_factorial, rarity_threshold
from glmspec.stats.tables.hierarchy import Axes, Hierarchy, decomposition
from glmspec.stats.tables.scaling import scale_to_margins

FEWEST, MOST = 999, 99_999
# How many cells are drawn in all, unless that leaves fewer than the fewest tables; and how many at a time.
_BUDGET, _BATCH = 1_600_000, 400_000
# The most cells for which the fewest tables take seconds, when drawn and when also refitted.
_MOST_CELLS, _MOST_REFITTED_CELLS = 100_000, 5_000
# NumPy's hypergeometric sampler stops here.
_MOST_OBSERVATIONS = 10**9


@dataclass(frozen=True)
class Simulated:
    p_value: float
    simulations: int


def simulate_p_value(counts: Array, model: Hierarchy, fitted: Array, seed: int) -> Simulated | None:
    """None if the table is too large.

    A decomposable model gets Fisher's test, on tables drawn with the observed margins. No direct way to draw those
    exists for other models, which get a parametric bootstrap of G².
    """
    chain = decomposition(model)
    if counts.size > (_MOST_CELLS if chain else _MOST_REFITTED_CELLS) or counts.sum() >= _MOST_OBSERVATIONS:
        return None
    rng = np.random.default_rng(seed)
    affordable = _BUDGET // counts.size // (1 if chain else 8)
    simulations = min(max(affordable // 1000 * 1000 - 1, FEWEST), MOST)
    batch, extreme = max(_BATCH // counts.size, 1), 0
    for done in range(0, simulations, batch):
        size = min(batch, simulations - done)
        if chain:
            rarity = log_factorial(tables_with_margins(counts, chain, size, rng)).reshape(size, -1).sum(axis=1)
            extreme += int((rarity >= rarity_threshold(counts)).sum())
        else:
            extreme += int(
                (_refitted_deviances(fitted, model, size, rng) >= _deviances(counts, fitted, 1) - 1e-3).sum()
            )
    return Simulated((extreme + 1) / (simulations + 1), simulations)


def tables_with_margins(counts: Array, chain: list[tuple[Axes, Axes]], size: int, rng: np.random.Generator) -> Array:
    """`size` random tables with the model's margins. Each term's new factors are dealt out within what it shares."""
    counts = counts.astype(np.int64)
    tables = np.full((size, *[1] * counts.ndim), counts.sum())
    placed: set[int] = set()
    for term, shared in chain:
        old, new = sorted(placed - set(shared)), sorted(set(term) - placed)
        absent = [axis for axis in range(counts.ndim) if axis not in placed and axis not in term]
        order = [0, *(1 + axis for axis in (*absent, *shared, *old, *new))]
        wanted = margin(counts, term, keepdims=True)[None]
        n_strata = math.prod(counts.shape[axis] for axis in shared)
        rows = tables.transpose(order).reshape(size, n_strata, -1)
        columns = np.broadcast_to(
            wanted.transpose(order).reshape(1, n_strata, -1), (size, n_strata, wanted.size // n_strata)
        )
        shape = np.broadcast_shapes(tables.shape, wanted.shape)
        tables = _two_way(rows, columns, rng).reshape([shape[axis] for axis in order]).transpose(np.argsort(order))
        placed.update(term)
    if len(placed) < counts.ndim:
        # Factors in no term have equally likely levels.
        free = [1 + axis for axis in range(counts.ndim) if axis not in placed]
        n_free = counts.size * size // tables.size
        drawn = rng.multinomial(tables.squeeze(tuple(free)), np.full(n_free, 1 / n_free))
        drawn = drawn.reshape(*drawn.shape[:-1], *(counts.shape[axis - 1] for axis in free))
        tables = np.moveaxis(drawn, range(-len(free), 0), free)
    return tables


def _two_way(rows: Array, columns: Array, rng: np.random.Generator) -> Array:
    """Random tables under independence, for margins along the last axis."""
    if rows.shape[-1] > columns.shape[-1]:
        return _two_way(columns, rows, rng).swapaxes(-1, -2)
    lines = []
    for row in range(rows.shape[-1] - 1):
        lines.append(_without_replacement(columns, rows[..., row], rng))
        columns = columns - lines[-1]
    return np.stack([*lines, columns], axis=-2)


def _without_replacement(pools: Array, size: Array, rng: np.random.Generator) -> Array:
    """How many of `size` draws come from each pool. Pairing pools off makes the steps few and wide."""
    if pools.shape[-1] == 1:
        return size[..., None]
    half = pools.shape[-1] // 2
    first, second, odd = pools[..., :half], pools[..., half : 2 * half], pools[..., 2 * half :]
    from_pairs = _without_replacement(np.concatenate([first + second, odd], axis=-1), size, rng)
    from_first = rng.hypergeometric(first, second, from_pairs[..., :half])
    return np.concatenate([from_first, from_pairs[..., :half] - from_first, from_pairs[..., half:]], axis=-1)


def _refitted_deviances(fitted: Array, model: Hierarchy, size: int, rng: np.random.Generator) -> Array:
    drawn = rng.multinomial(round(fitted.sum()), fitted.ravel() / fitted.sum(), size)
    # As one more factor in every term, all the tables are fitted at once.
    tables = drawn.T.reshape(*fitted.shape, size).astype(float, order="C")
    each_apart = tuple((*term, fitted.ndim) for term in model)
    refitted, _ = scale_to_margins(tables, each_apart, np.broadcast_to(fitted[..., None], tables.shape), 1e-4, 40)
    return _deviances(tables, refitted, size)


def _deviances(tables: Array, fitted: Array, size: int) -> Array:
    return 2 * (xlogy(tables, tables) - xlogy(tables, fitted)).reshape(-1, size).sum(axis=0)
