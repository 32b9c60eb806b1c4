"""Criteria that score a model by its loss on rows that it wasn't fitted to: cross-validation and hold-out."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from glmspec import progress
from glmspec.errors import Problem, SpecError
from glmspec.rows.table import Array, Frame
from glmspec.rows.workers import in_threads
from glmspec.stats.design import Design
from glmspec.stats.fit import FittedRows, Model
from glmspec.stats.likelihood import Likelihood
from glmspec.stats.sample import Rows, Sample
from glmspec.stats.selection.criterion import Scored
from glmspec.stats.selection.information import default_budget
from glmspec.stats.selection.settings import Settings
from glmspec.stats.selection.splits import Splits, cross_validation_splits, holdout_split
from glmspec.stats.subsets import Subsets

# Folds are prepared once while they hold at most this many numbers in all, and anew for each use beyond it.
MOST_STORED = 2**25
# Beyond this η a training fold may be separated, which only a safeguarded fit can decide.
FAR_OUT = 15.0


@dataclass(frozen=True)
class Fold:
    """Gives, per model, the sum of the held-back rows' losses and of their squares."""

    subsets: Subsets
    held_back: Sample
    unseen: int
    loss: str

    @classmethod
    def of(cls, model: Model, settings: Settings, training: Sample, held_back: Sample) -> Fold:
        known = held_back.where(_seen_in(training, model.design)) if model.design.has_categories else held_back
        return cls(Subsets(model.on(training), settings.candidates), known, held_back.n - known.n, settings.loss)

    def losses(self, subsets: Array) -> Array:
        sums = np.full((len(subsets), 2), np.nan)
        if not self.held_back.n:
            return np.zeros_like(sums)
        beta, loss, by_density = self.subsets.coefficients(subsets), self.loss, self.subsets.model.free_theta
        if batch := self.subsets.batch:
            basis, likelihood = batch.objective.basis, batch.objective.likelihood

            def batched(rows: Rows) -> Array:
                eta = basis.encode(rows.frame).times(beta) + rows.offset
                if likelihood.can_separate:
                    eta[(np.abs(eta) * likelihood.runs_off(eta) > FAR_OUT).any(axis=1)] = np.nan
                return _loss_sums(rows, eta, likelihood, loss, by_density)

            sums = self.held_back.blocks.reduce(batched)
        for index in np.flatnonzero(np.isnan(sums[:, 0])):
            if fit := self.subsets.fit(subsets[index]):
                sums[index] = self.held_back.blocks.reduce(
                    partial(_predicted_loss, fit.predictor(), fit.likelihood, loss, by_density)
                )
        return sums


def _predicted_loss(
    predictor: Callable[[Frame, Array], Array], likelihood: Likelihood, loss: str, by_density: bool, rows: Rows
) -> Array:
    return _loss_sums(rows, predictor(rows.frame, rows.offset)[None], likelihood, loss, by_density)[0]


@np.errstate(all="ignore")
def _loss_sums(rows: Rows, eta: Array, likelihood: Likelihood, loss: str, by_density: bool) -> Array:
    mean, family = likelihood.mean(eta), likelihood.family
    if loss == "squared_error":
        losses = rows.prior * (rows.y - mean) ** 2
    else:
        inside = (eta > likelihood.eta_range[0]) & (eta < likelihood.eta_range[1])
        losses = rows.prior * np.where(inside, likelihood.deviance(rows.y, eta), np.where(rows.y == mean, 0, np.inf))
        if by_density:
            losses -= 2 * family.saturated_log_density(rows.y, 1 / rows.prior)
    losses[np.isnan(eta)] = np.nan
    return np.stack([losses @ rows.frequency, losses**2 @ rows.frequency], axis=1)


def _seen_in(training: Sample, design: Design) -> Callable[[Rows], Array]:
    """Which rows have only levels, and cells of interactions, that occur in training."""
    groups = sorted({tuple(sorted(set(term.columns) & set(design.levels))) for term in design.terms} - {()})

    def cells(rows: Rows) -> list[Array]:
        sizes = [[len(design.levels[column]) + 1 for column in group] for group in groups]
        return [
            np.ravel_multi_index([rows.frame[column] + 1 for column in group], size)
            for group, size in zip(groups, sizes, strict=True)
        ]

    seen = training.blocks.reduce(
        lambda rows: list(map(np.unique, cells(rows))), lambda left, right: list(map(np.union1d, left, right))
    )
    return lambda rows: np.logical_and.reduce(list(map(np.isin, cells(rows), seen)))


@dataclass(eq=False)
class Validation(Scored):
    whole: Subsets
    settings: Settings
    splits: Splits
    _stored: dict[int, Fold] = field(default_factory=dict, init=False)
    _focus: Array | None = field(default=None, init=False)

    @property
    def fits_per_model(self) -> int:  # type: ignore[override]
        return self.splits.count

    def default_budget(self) -> int:
        return max(default_budget(self.whole), 64 * self.splits.count)

    def focus(self, subset: Array, neighbours: Array) -> Array:
        self._focus = subset.copy()
        return super().focus(subset, neighbours)

    def evaluate(self, subsets: Array) -> tuple[Array, Array, Array]:
        focus, self._focus = self._focus, None
        sums, counts, unseen = self._per_fold(subsets, focus)
        self.facts |= {"held_back": int(counts.sum()), "unseen": unseen, "loss": self.settings.loss}
        if not counts.sum():
            cause = "No held-back row can be predicted: each has a level that its training rows lack."
            raise SpecError(Problem(cause, "Merge rare levels with `recode`, or leave that category out."))
        sizes = self.whole.columns(subsets).sum(axis=1)
        with np.errstate(all="ignore"):
            scores = sums[:, :, 0].sum(axis=0) / counts.sum()
            return scores, sizes, self._standard_errors(scores, sums[counts > 0], counts[counts > 0])

    def _standard_errors(self, scores: Array, sums: Array, counts: Array) -> Array:
        """From the spread between folds, or between rows where those are the units."""
        if len(counts) == 1 or self.settings.folds.kind == "loo":
            return np.sqrt(np.maximum(sums[:, :, 1].sum(axis=0) / counts.sum() - scores**2, 0) / (counts.sum() - 1))
        return np.sqrt(counts @ (sums[:, :, 0] / counts[:, None] - scores) ** 2 / counts.sum() / (len(counts) - 1))

    def _per_fold(self, subsets: Array, focus: Array | None) -> tuple[Array, Array, int]:
        def one(index: int) -> tuple[Array, int, int]:
            fold = self._fold(index)
            if focus is not None:
                fold.subsets.focus(focus)
            return fold.losses(subsets), fold.held_back.n, fold.unseen

        numbers, answers = range(self.splits.count), []
        # Threads pay only once NumPy's share of the work is large.
        threaded = 4000 < self.whole.model.sample.stored_rows < 500_000
        for answer in in_threads(one, numbers) if threaded else map(one, numbers):
            answers.append(answer)
            progress.advance("Cross-validating", len(answers), self.splits.count)
        sums, counts, unseen = map(np.array, zip(*answers, strict=True))
        return sums, counts, int(unseen.sum())

    def _fold(self, index: int) -> Fold:
        model = self.whole.model
        fold = self._stored.get(index) or Fold.of(model, self.settings, *self.splits.make(index))
        size = self.splits.count * min(model.sample.stored_rows, 2**20) * (len(model.design.dense_positions) + 4)
        if size <= MOST_STORED:
            self._stored[index] = fold
        return fold


class LinearLeaveOneOut(Validation):
    """Leaving a row out of a linear model divides its residual by 1 − leverage, so one fit serves for all rows."""

    fits_per_model = 1

    def default_budget(self) -> int:
        return max(1000, int(float(f"{6e7 / (1000 + self.whole.model.sample.stored_rows):.1g}")))

    @cached_property
    def _unseen(self) -> Array:
        """The rows whose level or cell occurs only once."""
        model, numbers = self.whole.model, []
        full = self.whole.fit(np.ones(len(self.whole.optional), bool))
        if full and model.design.has_categories:
            leverage = full.leverage()
            alone = np.concatenate(
                list(full.fitted.each(lambda block: block.rows.frame.rows[leverage(block) > 0.9999]))
            )
            for number in alone:
                row = model.sample.where(lambda rows, number=number: rows.frame.rows == number)  # type: ignore[misc]
                rest = model.sample.where(lambda rows, number=number: rows.frame.rows != number)  # type: ignore[misc]
                if not row.where(_seen_in(rest, model.design)).n:
                    numbers.append(number)
        return np.array(numbers, int)

    def _per_fold(self, subsets: Array, focus: Array | None) -> tuple[Array, Array, int]:
        sums = np.array([self._losses(subset) for subset in subsets])
        return sums[None], np.array([self.whole.model.sample.n - len(self._unseen)]), len(self._unseen)

    def _losses(self, subset: Array) -> Array:
        fit = self.whole.fit(subset)
        if fit is None:
            return np.full(2, math.inf)
        leverage, unseen, whole_rows = fit.leverage(), self._unseen, self.settings.resampled

        @np.errstate(all="ignore")
        def sums(block: FittedRows) -> Array:
            left = 1 - leverage(block) * (block.rows.frequency if whole_rows else 1)
            losses = np.where(left > 1e-9, block.squared_pearson / left**2, np.inf)
            losses[np.isin(block.rows.frame.rows, unseen)] = 0
            return np.array([losses, losses**2]) @ block.rows.frequency

        return fit.fitted.reduce(sums)


def cross_validation(subsets: Subsets, settings: Settings) -> Validation:
    model, kind = subsets.model, settings.folds.kind
    # Knots would have to be learnt anew without each row.
    shortcut = kind == "loo" and model.likelihood.linear and not model.design.splines
    splits = cross_validation_splits(model.sample, settings)
    criterion = (LinearLeaveOneOut if shortcut else Validation)(subsets, settings, splits)
    criterion.facts |= {"folds": model.sample.n if kind == "loo" else splits.count, "folds_kind": kind}
    return criterion


def holdout(subsets: Subsets, settings: Settings) -> Validation:
    return Validation(subsets, settings, holdout_split(subsets.model.sample, settings))
