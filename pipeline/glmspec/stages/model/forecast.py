"""Predictions on the response's own scale, for rows that may have gaps or levels that a group lacks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glmspec.rows.table import Array, Frame, is_missing
from glmspec.stages.model.job import Job
from glmspec.stages.model.rows import offset_of
from glmspec.stages.model.used import Span, Used, recoded
from glmspec.stats.inference.prediction import Forecaster, Interval
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.terms import Factor

FIELDS = ("mean", "ci_low", "ci_high", "pi_low", "pi_high")


def untransformed(response: Factor, values: Array) -> Array:
    with np.errstate(over="ignore"):
        if response.transform == "log":
            return np.exp(values)
        return np.maximum(values, 0) ** 2 if response.transform == "sqrt" else values


@dataclass(frozen=True)
class Forecast:
    """It holds no rows, so it can travel between processes."""

    forecaster: Forecaster
    response: Factor
    keyed: dict[str, str]
    recoding: dict[str, Array]
    spans: dict[str, Span]
    level: float
    seed: int

    @classmethod
    def of(cls, job: Job, used: Used, uncertainty: Uncertainty) -> Forecast:
        columns = uncertainty.fit.design.columns
        spans = {name: span for name, span in used.numbers.items() if name in columns}
        recoding = {
            name: np.array([*(levels.index(level) if level in levels else -1 for level in job.used.levels[name]), -1])
            for name, levels in used.levels.items()
            if levels != job.used.levels[name]
        }
        return cls(Forecaster.of(uncertainty), job.plan.response, job.plan.keyed, recoding, spans, job.level, job.seed)

    def on_link_scale(self, frame: Frame) -> tuple[Array, Array]:
        frame, offset = recoded(frame, self.recoding), offset_of(self.keyed, frame)
        complete = ~np.isnan(offset)
        for column in self.forecaster.limit.basis.design.columns:
            complete &= ~is_missing(frame[column])
        found = np.full((2, len(frame)), np.nan)
        found[:, complete] = self.forecaster.on_link_scale(frame.take(complete), offset[complete])
        return found[0], found[1]

    def prior(self, frame: Frame) -> Array:
        """A new observation's weight. Without its trials, a share has no interval."""
        prior = np.ones(len(frame))
        for key, absent in (("weights", 1.0), ("trials", np.nan)):
            if column := self.keyed.get(key):
                prior = prior * frame.values.get(column, absent)
        return np.where(prior > 0, prior, np.nan)

    def values(self, frame: Frame, interval: Interval | None = None) -> Array:
        """One row for each of `FIELDS`."""
        forecaster, (eta, std_error) = self.forecaster, self.on_link_scale(frame)
        if interval:
            spread = interval(eta, std_error, self.prior(frame))
        else:
            spread = forecaster.new_observation(eta, std_error, self.prior(frame), self.level, self.seed)
        values = [forecaster.likelihood.mean(eta)[None], forecaster.confidence(eta, std_error, self.level), spread]
        return untransformed(self.response, np.concatenate(values))

    def beyond(self, frame: Frame) -> Array:
        """For each number in the model and each row, whether it lies outside the fitted rows' range."""
        outside = [(frame[name] < span.low) | (frame[name] > span.high) for name, span in self.spans.items()]
        return np.array(outside, bool).reshape(len(outside), len(frame))
