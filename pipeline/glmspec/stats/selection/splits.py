"""Dividing the rows into those that train a model and those that are held back to test it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from glmspec.errors import Problem, SpecError
from glmspec.rows.table import Array
from glmspec.stats.sample import Rows, Sample
from glmspec.stats.selection.settings import Settings

# No column of the data can have this name.
FOLD = "\0fold"
# Up to this many observations in a block, repeated rows are dealt out one by one, just as separate rows would be.
MOST_DEALT = 2**20


@dataclass(frozen=True)
class Splits:
    count: int
    # From a split's number to its training rows and its held-back rows.
    make: Callable[[int], tuple[Sample, Sample]]


def _by_fold(sample: Sample, folds: Array, column: str = FOLD) -> Splits:
    def make(index: int) -> tuple[Sample, Sample]:
        fold = folds[index]
        return sample.where(lambda rows: rows.frame[column] != fold), sample.where(
            lambda rows: rows.frame[column] == fold
        )

    return Splits(len(folds), make)


def cross_validation_splits(sample: Sample, settings: Settings) -> Splits:
    folds = settings.folds
    if folds.kind == "loo":
        return _leave_one_out(sample, settings.resampled)
    if folds.kind == "column" and folds.column:
        splits = _by_fold(sample, sample.levels_present(folds.column), folds.column)
    else:
        dealt = _dealt(sample, lambda count: np.arange(count) % folds.count, folds.count, settings)
        splits = _by_fold(dealt, dealt.levels_present(FOLD))
    if splits.count < 2:
        cause = "Cross-validation needs at least two folds, and all rows fall into one."
        raise SpecError(Problem(cause, "Check the column that gives the folds, groups or clusters."))
    return splits


def holdout_split(sample: Sample, settings: Settings) -> Splits:
    share = settings.holdout
    if isinstance(share, Sample):
        return Splits(1, lambda _: (sample, share))
    # Fold 0 is held back, at evenly spaced turns.
    dealt = _dealt(sample, lambda count: (np.diff(np.floor(np.arange(count + 1) * share + 0.5)) == 0) * 1, 2, settings)
    if len(dealt.levels_present(FOLD)) < 2:
        raise SpecError(Problem(f"Holding back {share:g} of these rows leaves one side empty.", "Change `holdout`."))
    return _by_fold(dealt, np.zeros(1))


def _leave_one_out(sample: Sample, whole_rows: bool) -> Splits:
    """Every copy of a repeated row gives the same answer, so one split stands for all of them."""
    numbers = np.concatenate(list(sample.blocks.each(lambda rows: rows.frame.rows)))

    def make(index: int) -> tuple[Sample, Sample]:
        def training(rows: Rows) -> Rows:
            return rows.repeated(rows.frequency - (rows.frame.rows == number) * (rows.frequency if whole_rows else 1))

        number = numbers[index]
        return sample.changed(training), sample.where(lambda rows: rows.frame.rows == number)

    return Splits(len(numbers), make)


def _dealt(sample: Sample, turns: Callable[[int], Array], count: int, settings: Settings) -> Sample:
    """The rows with a fold each. Shuffled rows, or whole groups, take their folds in `turns`."""
    seed, whole_rows = settings.seed, settings.resampled
    if group := (settings.folds.column if settings.folds.kind == "group" else settings.errors.cluster):
        present = sample.levels_present(group)
        fold_of = np.random.default_rng(seed).permutation(turns(len(present)))
        return sample.changed(lambda rows: _with_folds(rows, fold_of[np.searchsorted(present, rows.frame[group])]))
    binary = sample.binary

    def deal(rows: Rows) -> Rows:
        random, total = rows.random(seed), int(rows.frequency.sum())
        if total > MOST_DEALT and not whole_rows:
            shares = np.bincount(turns(1000 * count), minlength=count) / (1000 * count)
            copies = random.multinomial(rows.frequency.astype(np.int64), shares)
            row, fold = np.nonzero(copies)
            return _with_folds(rows.take(row).repeated(copies[row, fold]), fold)
        units = np.arange(len(rows)) if whole_rows else np.repeat(np.arange(len(rows)), rows.frequency.astype(int))
        units = random.permutation(units)
        if binary:
            units = units[np.argsort(rows.y[units], kind="stable")]
        cells, copies = np.unique(units * count + turns(len(units)), return_counts=True)
        dealt = rows.take(cells // count)
        return _with_folds(dealt if whole_rows else dealt.repeated(copies), cells % count)

    return Sample(sample.blocks.map(deal).keep())


def _with_folds(rows: Rows, folds: Array) -> Rows:
    return replace(rows, frame=rows.frame.with_values({FOLD: folds}))
