"""Which subsets of the candidates are models. A subset is a row of booleans."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glmspec.rows.table import Array
from glmspec.terms import Term


@dataclass(frozen=True)
class Space:
    # needs[i, j]: candidate i can only be in a model together with candidate j.
    needs: Array
    # The candidates that the covariates need, which every model has.
    smallest: Array
    ordered: bool = False

    @classmethod
    def of(cls, candidates: Sequence[Term], covariates: Sequence[Term] = (), ordered: bool = False) -> Space:
        count = len(candidates)
        needs = np.tri(count, k=-1, dtype=bool) if ordered else np.zeros((count, count), bool)
        for row, term in zip(needs, candidates, strict=True):
            if len(term.factors) > 1 or term.factors[0].transform == "power":
                row |= np.array([term.needs(other) for other in candidates])
        # An interaction's part may itself need lower powers.
        needs |= needs.astype(np.float32) @ needs.astype(np.float32) > 0
        smallest = np.array([any(term.needs(other) for term in covariates) for other in candidates], bool)
        return cls(needs, smallest | needs[smallest].any(axis=0), ordered)

    @property
    def largest(self) -> Array:
        return np.ones(len(self.needs), bool)

    def additions(self, subset: Array) -> Array:
        return np.flatnonzero(~subset & ~self.needs[:, ~subset].any(axis=1))

    def removals(self, subset: Array) -> Array:
        return np.flatnonzero(subset & ~self.smallest & ~self.needs[subset].any(axis=0))


def toggled(subset: Array, candidates: Array) -> Array:
    """One neighbour for each of these candidates, with it added or dropped."""
    return subset ^ (candidates[:, None] == np.arange(len(subset)))
