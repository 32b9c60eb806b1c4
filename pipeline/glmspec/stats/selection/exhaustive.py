"""The true best subsets, by branch and bound.

A node is a model with some of its candidates still free to go. Its branches each drop one free candidate and fix the
more important ones, so every model appears exactly once. A branch is cut when the criterion proves that nothing below
it can enter the ranking.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from glmspec import progress
from glmspec.rows.table import Array
from glmspec.stats.selection.criterion import Path, Scored, tie
from glmspec.stats.selection.greedy import stepwise
from glmspec.stats.selection.space import Space

NODES_AT_ONCE = 128


class Nodes(NamedTuple):
    subsets: Array
    free: Array
    floors: Array

    def take(self, chosen: Array | slice) -> Nodes:
        return Nodes(*(part[chosen] for part in self))


def exhaustive(space: Space, criterion: Scored, keep: int | None = 1, budget: int | None = None) -> Path:
    """`keep=None` ranks every model. `budget` counts fits; the stepwise start is always completed."""
    stepwise(space, criterion)
    criterion.facts["max_fits"] = budget = budget or criterion.default_budget()
    leaders = _Leaders(keep, np.array([entry.score for entry in criterion.entries.values()]))
    waiting = Nodes(space.largest[None], ~space.smallest[None], np.array([-np.inf]))
    while len((waiting := waiting.take(waiting.floors <= leaders.cutoff)).floors):
        progress.advance("Searching subsets", criterion.fits, budget)
        count = min(NODES_AT_ONCE, (budget - criterion.fits) // criterion.fits_per_model)
        if count < 1:
            break
        nodes, waiting = waiting.take(slice(-count, None)), waiting.take(slice(None, -count))
        new = np.array([subset.tobytes() not in criterion.entries for subset in nodes.subsets])
        leaders.add(criterion.scores(nodes.subsets)[new])
        branches = _branches(space, criterion, nodes.take(nodes.free.sum(axis=1) > 0))
        branches = branches.take(branches.floors <= leaders.cutoff)
        # The most promising come last, and so are taken first.
        branches = branches.take(np.argsort(-branches.floors, kind="stable"))
        waiting = Nodes(*map(np.concatenate, zip(waiting, branches, strict=True)))
    best = criterion.ranked(criterion.entries, 1)
    return Path(best[0] if best else space.smallest, exact=not len(waiting.floors))


class _Leaders:
    """The scores of the best models so far."""

    def __init__(self, keep: int | None, scores: Array) -> None:
        self._keep, self._scores, self.cutoff = keep, np.zeros(0), math.inf
        self.add(scores)

    def add(self, scores: Array) -> None:
        if self._keep is not None:
            self._scores = np.sort(np.concatenate([self._scores, scores]))[: self._keep]
            if len(self._scores) == self._keep:
                self.cutoff = self._scores[-1] + tie(self._scores[-1])


def _branches(space: Space, criterion: Scored, nodes: Nodes) -> Nodes:
    if not len(nodes.floors):
        return nodes
    outlook = criterion.outlook(nodes.subsets, nodes.free)
    importance = outlook.importance
    if space.needs.any():
        # A term matters at least as much as those that need it, and so is decided before them.
        inherited = np.where(space.needs & nodes.free[:, :, None], importance[:, :, None], -np.inf).max(axis=1)
        importance = np.maximum(importance, inherited)
    depth = np.broadcast_to(space.needs.sum(axis=1), importance.shape)
    order = np.lexsort((depth, -importance, ~nodes.free))[:, : nodes.free.sum(axis=1).max()]
    floors = np.broadcast_to(nodes.floors[:, None], order.shape)
    if outlook.floors:
        floors = np.fmax(floors, outlook.floors(order))
    node, turn = np.nonzero(np.take_along_axis(nodes.free, order, axis=1))
    dropped = order[node, turn]
    turns = np.zeros(nodes.free.shape, int)
    np.put_along_axis(turns, order, np.arange(order.shape[1]), axis=1)
    subsets = nodes.subsets[node] & ~space.needs.T[dropped]
    subsets[np.arange(len(node)), dropped] = False
    return Nodes(subsets, nodes.free[node] & subsets & (turns[node] > turn[:, None]), floors[node, turn])
