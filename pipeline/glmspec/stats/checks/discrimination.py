"""How well predicted risks tell events from non-events, and how well they match the observed shares."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats.distributions import critical_value
from glmspec.stats.fit import Fit
from glmspec.stats.sample import Rows, Sample

CURVE_POINTS = 200
CALIBRATION_GROUPS = 10


@dataclass(frozen=True)
class Ranking:
    """The distinct predicted risks in rising order, with the events and non-events at each."""

    risks: Array
    events: Array
    others: Array

    @classmethod
    def of(cls, fit: Fit, sample: Sample) -> Ranking:
        predictor, likelihood = fit.predictor(), fit.likelihood

        def columns(rows: Rows) -> Array:
            return np.array([likelihood.mean(predictor(rows.frame, rows.offset)), rows.weight * rows.y, rows.weight])

        whole = np.concatenate(list(sample.blocks.each(columns)), axis=1)
        risks, events, total = whole.take(np.argsort(whole[0]), axis=1)
        # Equal rows can differ in the last digit, and must still tie.
        starts = np.flatnonzero(np.diff(risks, prepend=-1) > 1e-13 * risks)
        return cls(risks[starts], np.add.reduceat(events, starts), np.add.reduceat(total - events, starts))

    @property
    def auc(self) -> float:
        pairs = self.events.sum() * self.others.sum()
        return float(self.events @ (self.others.cumsum() - self.others / 2) / pairs) if pairs else math.nan

    @property
    def brier(self) -> float:
        squares = self.events @ (1 - self.risks) ** 2 + self.others @ self.risks**2
        return float(squares / (self.events.sum() + self.others.sum()))

    def roc(self) -> tuple[Array, Array]:
        """The shares of non-events and of events above each threshold."""
        shares = [np.concatenate([[0], counts[::-1].cumsum() / counts.sum()]) for counts in (self.others, self.events)]
        kept = np.unique(np.linspace(0, len(self.risks), CURVE_POINTS).round().astype(int))
        return shares[0][kept], shares[1][kept]

    def calibration(self, level: float) -> dict[str, Array]:
        """Groups of about equal size, with Wilson's interval for the observed share."""
        total = self.events + self.others
        group = ((total.cumsum() - total / 2) / total.sum() * CALIBRATION_GROUPS).astype(int)
        sums = np.array([np.bincount(group, values) for values in (total, total * self.risks, self.events)])
        n, predicted, events = sums[:, sums[0] > 0]
        square = critical_value(level) ** 2
        middle, margin = events + square / 2, np.sqrt(square * (events * (n - events) / n + square / 4))
        low, high = (middle - margin) / (n + square), (middle + margin) / (n + square)
        return {"predicted": predicted / n, "observed": events / n, "low": low, "high": high, "n": n}
