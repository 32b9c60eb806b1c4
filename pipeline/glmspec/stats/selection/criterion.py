"""What a search may ask of a criterion."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats.distributions import Test
from glmspec.stats.selection.space import toggled


@dataclass(frozen=True)
class Step:
    candidate: int
    added: bool
    score: float | None = None
    test: Test | None = None


@dataclass(frozen=True)
class Path:
    """What a search found, and how."""

    subset: Array
    steps: tuple[Step, ...] = ()
    start: Array | None = None
    # Whether the subset is proven to be the best of all.
    exact: bool = False


class Entry(NamedTuple):
    score: float
    size: int
    # What else the criterion keeps of a model: its misfit, or the standard error of its score.
    extra: float


@dataclass(frozen=True)
class Outlook:
    """Per model and candidate: how much dropping it would matter. The search uses it to branch."""

    importance: Array
    # Given the candidates in the order of branching, the lowest score possible below each branch.
    floors: Any = None


class Criterion(ABC):
    # Values for the report, such as ĉ or the number of folds.
    facts: dict[str, Any]
    fits = 0

    @abstractmethod
    def best_step(self, subset: Array, candidates: Array) -> Step | None:
        """The best of the moves that add or drop one of these candidates, if any is an improvement."""

    def can_judge(self, subset: Array) -> bool:
        return True


@dataclass(eq=False)
class Scored(Criterion):
    """A criterion that gives each model a score. Lower is better, and a model that can't be scored gets infinity."""

    entries: dict[bytes, Entry] = field(default_factory=dict, init=False)
    facts: dict[str, Any] = field(default_factory=dict, init=False)

    # Whether differences in score turn into Akaike weights.
    gives_weights = False
    fits_per_model = 1

    @abstractmethod
    def evaluate(self, subsets: Array) -> tuple[Array, Array, Array]:
        """The fields of each model's `Entry`."""

    def focus(self, subset: Array, neighbours: Array) -> Array:
        """The neighbours of this model come next. Returns proven lower bounds on their scores."""
        return np.full(len(neighbours), -np.inf)

    def outlook(self, subsets: Array, free: Array) -> Outlook:
        return Outlook(np.zeros(free.shape))

    def default_budget(self) -> int:
        return 100_000

    def scores(self, subsets: Array) -> Array:
        keys = [subset.tobytes() for subset in subsets]
        new = [index for index, key in enumerate(keys) if key not in self.entries]
        if new:
            scores, sizes, extras = self.evaluate(subsets[new])
            fields = zip(
                np.where(np.isnan(scores), np.inf, scores).tolist(), sizes.tolist(), extras.tolist(), strict=True
            )
            self.entries.update(zip((keys[index] for index in new), map(Entry._make, fields), strict=True))
            self.fits += len(new) * self.fits_per_model
        return np.array([self.entries[key].score for key in keys])

    def score(self, subset: Array) -> float:
        return float(self.scores(subset[None])[0])

    def can_judge(self, subset: Array) -> bool:
        return math.isfinite(self.score(subset))

    def best_step(self, subset: Array, candidates: Array) -> Step | None:
        neighbours = toggled(subset, candidates)
        best, tried = self.score(subset), [subset.tobytes()]
        floors = self.focus(subset, neighbours)
        waiting = np.argsort(floors, kind="stable")
        while len(waiting := waiting[floors[waiting] <= best]):
            count = max(1, int(np.isneginf(floors[waiting]).sum()))
            best = min(best, self.scores(neighbours[waiting[:count]]).min())
            tried += [neighbour.tobytes() for neighbour in neighbours[waiting[:count]]]
            waiting = waiting[count:]
        winner = self.ranked(tried, 1)
        if not winner or (winner[0] == subset).all():
            return None
        candidate = int(np.argmax(winner[0] != subset))
        return Step(candidate, not subset[candidate], self.score(winner[0]))

    def ranked(self, keys: Any, count: int | None) -> list[Array]:
        """The best of these models. Ties go to the smaller model, then to the order written."""
        by_score = sorted((key for key in keys if self.entries[key].score < math.inf), key=self.entries.__getitem__)
        order: list[tuple[float, int, int, bytes, bytes]] = []
        leader = -math.inf
        for key in by_score:
            score, size, _ = self.entries[key]
            if score > leader + tie(score):
                if count is not None and len(order) >= count:
                    break
                leader = score
            subset = np.frombuffer(key, bool)
            order.append((leader, size, int(subset.sum()), (~subset).tobytes(), key))
        return [np.frombuffer(key, bool) for *_, key in sorted(order)[:count]]


def tie(score: float) -> float:
    """Scores closer than this differ by rounding alone."""
    return 1e-10 * abs(score)
