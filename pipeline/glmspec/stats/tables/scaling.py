"""Proportional scaling: a log-linear fit is the table that has the observed margins and no other structure."""

from __future__ import annotations

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats.tables.counting import margin
from glmspec.stats.tables.hierarchy import Hierarchy, decomposition


def scale_to_margins(
    counts: Array, model: Hierarchy, start: Array, tolerance: float, most_sweeps: int
) -> tuple[Array, bool]:
    """The fitted counts, and whether they have settled. Cells that are 0 in `start` stay 0."""
    chain = decomposition(model)
    terms = model if chain is None else [term for term, _ in chain]
    targets = [(term, margin(counts, term, keepdims=True)) for term in terms]
    fitted = start.astype(float)
    for _ in range(most_sweeps):
        settled = True
        for term, target in targets:
            current = margin(fitted, term, keepdims=True)
            ratio = np.divide(target, current, out=np.ones(target.shape), where=current > 0)
            fitted *= ratio
            settled = settled and np.abs(ratio - 1).max() < tolerance
        # In the order of its chain, a decomposable model is exact after one sweep.
        if settled or (chain is not None and start.all()):
            return fitted, True
    return fitted, False
