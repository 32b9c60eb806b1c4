"""A log-linear model as what it is: a Poisson regression with one row for each cell."""

from __future__ import annotations

import numpy as np

from glmspec.rows.table import Array, Frame
from glmspec.stats.basis import find_basis
from glmspec.stats.design import Design
from glmspec.stats.fit import Model
from glmspec.stats.likelihood import likelihood_of
from glmspec.stats.sample import Rows, Sample
from glmspec.stats.solver.maximum import fit_model
from glmspec.stats.tables.hierarchy import Hierarchy, all_terms
from glmspec.terms import Term


def solve(counts: Array, model: Hierarchy, cells: Array) -> tuple[Array, int]:
    """The fitted counts and the model's rank on those that aren't 0. Only the true `cells` take part."""
    fit = fit_model(_regression(counts, model, cells))
    fitted = np.zeros(counts.size)
    # Cells that the solver found separated are in no block, and stay 0.
    for where, means in fit.fitted.each(lambda block: (block.rows.frame.rows, block.mean)):
        fitted[where] = means
    return fitted.reshape(counts.shape), fit.basis.rank


def rank_on(model: Hierarchy, cells: Array) -> int:
    regression = _regression(cells, model, cells)
    return find_basis(regression.design, regression.sample)[0].rank


def _regression(counts: Array, model: Hierarchy, cells: Array) -> Model:
    names = [f"factor {axis + 1}" for axis in range(counts.ndim)]
    levels = {name: tuple(map(str, range(size))) for name, size in zip(names, counts.shape, strict=True)}
    varying = (term for term in all_terms(model) if all(counts.shape[axis] > 1 for axis in term))
    design = Design.of([Term.of(*(names[axis] for axis in term)) for term in varying], levels)
    frame = Frame(dict(zip(names, np.nonzero(cells), strict=True)), np.flatnonzero(cells))
    return Model(Sample.of(Rows.of(frame, counts[cells].astype(float))), design, likelihood_of("poisson"))
