"""Simulated p-values for log-linear models, where too few counts are expected to trust the χ² distribution."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats.tables.counting import margin
from glmspec.stats.tables.exact import log_factorial, rarity_threshold
from glmspec.stats.tables.hierarchy import Axes, Hierarchy, decomposition
from glmspec.stats.tables.loglinear import LogLinearFit
from glmspec.stats.tables.walk import walked_tables

FEWEST, MOST = 999, 99_999
# How many cells are drawn in all, unless that leaves fewer than the fewest tables; and how many at a time.
_BUDGET, _BATCH = 1_600_000, 400_000
# The most cells for which the fewest tables take seconds.
_MOST_CELLS = 100_000
# Walks get longer until their tables vary nearly as much as they should, or the moves run out.
_MOVES_PER_CELL, _MOST_MOVES, _ENOUGH_SPREAD = 16, 70_000, 0.9
# NumPy's hypergeometric sampler stops here.
_MOST_OBSERVATIONS = 10**9


@dataclass(frozen=True)
class Simulated:
    p_value: float
    simulations: int


def simulate_p_value(fit: LogLinearFit, model: Hierarchy, seed: int) -> Simulated | None:
    """Fisher's test on random tables with the model's margins. None if there is no drawing them in good time."""
    counts, rng = fit.counts, np.random.default_rng(seed)
    if counts.size > _MOST_CELLS or counts.sum() >= _MOST_OBSERVATIONS:
        return None
    chain = decomposition(model)
    rarities = _drawn_rarities(counts, chain, rng) if chain else _walked_rarities(fit, model, rng)
    if rarities is None:
        return None
    return Simulated((int(np.sum(rarities >= rarity_threshold(counts))) + 1) / (len(rarities) + 1), len(rarities))


def _drawn_rarities(counts: Array, chain: list[tuple[Axes, Axes]], rng: np.random.Generator) -> Array:
    simulations = min(max(_BUDGET // counts.size // 1000 * 1000 - 1, FEWEST), MOST)
    batch = max(_BATCH // counts.size, 1)
    sizes = [min(batch, simulations - done) for done in range(0, simulations, batch)]
    batches = (tables_with_margins(counts, chain, size, rng).reshape(size, -1) for size in sizes)
    return np.concatenate([log_factorial(tables).sum(axis=1) for tables in batches])


def _walked_rarities(fit: LogLinearFit, model: Hierarchy, rng: np.random.Generator) -> Array | None:
    """A walk that stays near the observed table would find every model plausible."""
    tries, support = _MOVES_PER_CELL * fit.counts.size, fit.fitted.ravel() > 0
    while tries <= _MOST_MOVES:
        tables = walked_tables(fit.counts, model, fit.fitted, FEWEST, tries, rng)
        # Among all tables with these margins, Pearson's χ² averages about its degrees of freedom.
        if (tables[support].var(axis=1) / fit.positive).sum() >= _ENOUGH_SPREAD * fit.df:
            return log_factorial(tables).sum(axis=0)
        tries *= 4
    return None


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
