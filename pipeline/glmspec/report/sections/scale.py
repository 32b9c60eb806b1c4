"""What a model's coefficients mean: ratios, differences, or only a direction."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Literal

from glmspec.catalog import FAMILIES, LINKS
from glmspec.report.number_format import Maybe, exists
from glmspec.report.sections.context import Record

# Under these links a larger linear predictor means a smaller mean.
FALLING_LINKS = ("inverse", "inverse_squared")
_LARGEST_EXPONENT = 700

Quantity = Literal["odds", "probability", "rate", "mean", "median"]


@dataclass(frozen=True)
class Scale:
    kind: Literal["ratio", "difference", "link"]
    quantity: Quantity
    falling: bool = False

    @property
    def name(self) -> str:
        """The key of its phrases."""
        return "link" if self.kind == "link" else f"{self.quantity}_{self.kind}"

    @property
    def no_effect(self) -> float:
        return 1 if self.kind == "ratio" else 0

    def shown(self, coefficient: Maybe, step: float = 1) -> Maybe:
        """The effect of a step, as the report shows it. Differences of probabilities are percentage points."""
        if not exists(coefficient):
            return None
        if self.kind == "ratio":
            return math.exp(coefficient * step) if abs(coefficient * step) < _LARGEST_EXPONENT else None
        return coefficient * step * (100 if self.name == "probability_difference" else 1)


def is_probability(model: Record) -> bool:
    return (
        FAMILIES[model["family"]].for_probabilities
        or LINKS[model["link"]].for_probabilities
        or model["details"].get("variance") == "mu(1-mu)"
    )


def exposure_of(details: Record) -> str | None:
    """The exposure, also where it was written as `offset: log(t)`."""
    logged = re.fullmatch(r"log\(\s*([\w.]+)\s*\)", details.get("offset") or "")
    return details.get("exposure") or (logged[1] if logged else None)


def scale_of(model: Record) -> Scale:
    link, details = model["link"], model["details"]
    quantity: Quantity = "probability" if is_probability(model) else "mean"
    if link == "logit":
        return Scale("ratio", "odds")
    if link == "log":
        return Scale("ratio", "rate" if exposure_of(details) and quantity == "mean" else quantity)
    if link == "identity" and details["response"]["transform"] == "log":
        return Scale("ratio", "median")
    if link == "identity":
        return Scale("difference", quantity)
    return Scale("link", quantity, falling=link in FALLING_LINKS)
