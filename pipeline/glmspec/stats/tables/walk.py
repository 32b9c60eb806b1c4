"""Tables with a model's margins where they can't be drawn directly: random walks by moves that keep every margin.

The walk goes from the observed table to a hub, and from there many times back by the same moves in reverse order. If
the model holds, the observed table is then like any of the others, however short the walk (Besag and Clifford 1989).
"""

from __future__ import annotations

import itertools

import numpy as np
from scipy.special import gammaln

from glmspec.rows.table import Array
from glmspec.stats.tables.hierarchy import Hierarchy, lowest_absent

# A move's cells, of which the first half gain what the second half lose, and the longest step to try.
Move = tuple[Array, int]


def walked_tables(
    counts: Array, model: Hierarchy, fitted: Array, size: int, tries: int, rng: np.random.Generator
) -> Array:
    """`size` tables, one in each column, after about `tries` moves."""
    moves = _moves(model, fitted, tries, rng)
    hub = _walk(counts.reshape(-1, 1).astype(np.int64), moves, rng)
    return _walk(np.repeat(hub, size, axis=1), moves[::-1], rng)


def _moves(model: Hierarchy, fitted: Array, tries: int, rng: np.random.Generator) -> list[Move]:
    """A chequerboard of + and − over two levels of each factor of a term cancels in every margin without that term."""
    terms = [term for term in lowest_absent(model, fitted.ndim) if all(fitted.shape[axis] > 1 for axis in term)]
    moves: list[Move] = []
    for term in terms:
        corners = np.array(sorted(itertools.product((0, 1), repeat=len(term)), key=lambda corner: sum(corner) % 2))
        first = [rng.integers(size, size=(tries // len(terms) + 1, 1)) for size in fitted.shape]
        for axis, is_second in zip(term, corners.T, strict=True):
            size = fitted.shape[axis]
            first[axis] = (first[axis] + is_second * rng.integers(1, size, first[axis].shape)) % size
        cells = np.ravel_multi_index(first, fitted.shape)
        cells = cells[fitted.ravel()[cells].all(axis=1)]
        spread = (1 / fitted.ravel()[cells]).sum(axis=1) ** -0.5
        moves += zip(cells, np.ceil(2 * spread).astype(int).tolist(), strict=True)
    return [moves[at] for at in rng.permutation(len(moves))]


def _walk(tables: Array, moves: list[Move], rng: np.random.Generator) -> Array:
    """Metropolis steps towards probabilities in proportion to 1 / ∏ count!."""
    rarity = gammaln(tables + 1.0)
    for cells, longest in moves:
        step = rng.integers(-longest, longest, tables.shape[1])
        step += step >= 0
        moved, half = tables[cells], len(cells) // 2
        moved[:half] += step
        moved[half:] -= step
        able = np.flatnonzero(moved.min(axis=0) >= 0)
        if len(able):
            moved, where = moved[:, able], cells[:, None]
            new = gammaln(moved + 1.0)
            taken = (new - rarity[where, able]).sum(axis=0) < rng.exponential(size=len(able))
            tables[where, able[taken]], rarity[where, able[taken]] = moved[:, taken], new[:, taken]
    return tables
