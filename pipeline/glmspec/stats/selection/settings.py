"""What a selection is asked to do."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from glmspec.stats.fit import Model
from glmspec.stats.inference.uncertainty import Errors
from glmspec.stats.sample import Sample
from glmspec.terms import Term


@dataclass(frozen=True)
class Folds:
    kind: Literal["random", "loo", "column", "group"] = "random"
    count: int = 10
    # The category that gives the folds, or whose levels stay whole.
    column: str | None = None


@dataclass(frozen=True)
class Settings:
    candidates: tuple[Term, ...]
    criterion: str = "aic"
    search: str = "exhaustive"
    ordered: bool = False
    # None ranks every model.
    keep: int | None = 10
    max_fits: int | None = None
    alpha: float = 0.05
    folds: Folds = Folds()
    holdout: float | Sample = 0.5
    loss: str = "deviance"
    errors: Errors = Errors()  # noqa: RUF009
    seed: int = 1
    # In a bootstrap sample, copies of one row must not fall on both sides of a split.
    resampled: bool = False

    def covariates(self, model: Model) -> list[Term]:
        return [term for term in model.design.terms if term not in set(self.candidates)]
