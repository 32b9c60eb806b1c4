"""The submodels of one model, each given as a row of booleans over its optional terms."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from glmspec.errors import FitError
from glmspec.rows.table import Array
from glmspec.stats.basis import centred
from glmspec.stats.batch import Batch
from glmspec.stats.fit import Fit, Model
from glmspec.stats.solver import start
from glmspec.stats.solver.deviance import Deviance
from glmspec.stats.solver.maximum import fit_model
from glmspec.terms import Term

MOST_BATCHED_COLUMNS = 1500


class Subsets:
    """Fits them in batches where the design allows it, and one by one with every safeguard where it doesn't."""

    def __init__(self, model: Model, optional: Sequence[Term], whole: Fit | None = None) -> None:
        self.model, self.optional, self._whole = model, tuple(optional), whole
        self.fixed = tuple(term for term in model.design.terms if term not in set(optional))
        self._owner = np.full(model.design.width, len(optional))
        position = {term: index for index, term in enumerate(optional)}
        for columns in model.design.layout:
            self._owner[columns.span] = position.get(columns.term, len(optional))
        self._solved: dict[bytes, Array] = {}

    def terms(self, subset: Array) -> list[Term]:
        return [*self.fixed, *compress(self.optional, subset)]

    def columns(self, subsets: Array) -> Array:
        return np.concatenate([subsets, np.ones((len(subsets), 1), bool)], axis=1)[:, self._owner]

    @cached_property
    def membership(self) -> Array:
        """1 where an optional term (row) owns a coefficient (column)."""
        return (self._owner == np.arange(len(self.optional))[:, None]).astype(float)

    def fit(self, subset: Array) -> Fit | None:
        """None if this submodel has no maximum."""
        if self._whole and subset.all():
            return self._whole
        try:
            return fit_model(self.model.only(self.terms(subset)))
        except FitError:
            return None

    @cached_property
    def regular(self) -> bool:
        """Whether each term has the same columns in every submodel that keeps the hierarchy."""
        design = self.model.design
        for columns in design.layout:
            if any(part.levels is not None for part in columns.parts):
                term = columns.term
                least = design.only([*self.fixed, term, *filter(term.contains, self.optional)])
                if next(own for own in least.layout if own.term == term).parts != columns.parts:
                    return False
        return True

    @cached_property
    def sizes(self) -> Array:
        """The most coefficients that each optional term can have."""
        if self.regular:
            return np.bincount(self._owner, minlength=len(self.optional) + 1)[:-1]
        most = {
            columns.term: math.prod(part.size + part.skipped for part in columns.parts)
            for columns in self.model.design.layout
        }
        return np.array([most[term] for term in self.optional])

    @cached_property
    def batch(self) -> Batch | None:
        model, whole = self.model, self._whole
        suits = model.likelihood.concave and not model.free_theta and not model.firth and self.regular
        if not (suits and 0 < model.design.width <= MOST_BATCHED_COLUMNS):
            return None
        if whole and whole.basis.plain and not (whole.separation or whole.on_boundary):
            anchor = whole.point if whole.point.information is not None else whole.objective.at(whole.point.beta)
            return Batch(whole.objective, anchor)
        # The whole model may be aliased or separated while most of its submodels are sound.
        basis, beta = centred(model.design, model.sample), np.zeros(model.design.width)
        objective = Deviance(basis.encoded(model.sample), basis, model.likelihood, model.sample.n)
        beta[: model.design.intercept] = model.likelihood.link.predictor(np.array(start.central_mean(model)))
        anchor = objective.at(beta)
        return Batch(objective, anchor) if math.isfinite(anchor.value) else None

    def focus(self, subset: Array) -> bool:
        """Prepare for models near this one. Says whether it is now the batch's anchor."""
        batch = self.batch
        if batch is None:
            return False
        beta = self._solved.get(subset.tobytes())
        if beta is None or np.isnan(beta).any():
            beta = batch.coefficients(self.columns(subset[None]))[0]
        if np.isnan(beta).any():
            fit = self.fit(subset)
            if fit is None or fit.aliased.any() or fit.on_boundary or fit.separation:
                return False
            known = fit.as_guess
            beta = batch.objective.basis.from_design(np.array([known.get(name, 0) for name in self.model.design.names]))
        anchor = batch.objective.at(beta)
        if math.isfinite(anchor.value):
            self.batch = Batch(batch.objective, anchor)
        return math.isfinite(anchor.value)

    def coefficients(self, subsets: Array) -> Array:
        """The batch's working coefficients, or NaN for a model that needs `fit`."""
        if self.batch is None:
            return np.full((len(subsets), 1), np.nan)
        if self.model.likelihood.bounded:
            deviances, beta = self.batch.deviances(self.columns(subsets))
            beta[np.isnan(deviances)] = np.nan
        else:
            beta = self.batch.coefficients(self.columns(subsets))
        self._remember(subsets, beta)
        return beta

    def misfits(self, subsets: Array) -> tuple[Array, Array]:
        """Each model's `Fit.misfit`, which is NaN without a maximum, and its rank."""
        columns = self.columns(subsets)
        misfits, ranks = np.full(len(subsets), np.nan), columns.sum(axis=1)
        if self.batch and len(subsets):
            misfits, beta = self.batch.deviances(columns)
            self._remember(subsets, beta)
        for index in np.flatnonzero(~np.isfinite(misfits)):
            fit = self.fit(subsets[index])
            misfits[index], ranks[index] = (fit.misfit, fit.rank) if fit else (np.nan, ranks[index])
        return misfits, ranks

    def _remember(self, subsets: Array, beta: Array) -> None:
        """A search moves on to one of the last few models that it tried."""
        if len(self._solved) > 4 * len(self.optional):
            self._solved.clear()
        self._solved.update(zip(map(np.ndarray.tobytes, subsets), beta, strict=True))
