"""The tables of families, links, criteria and searches.

The schema, the error messages and the reference page follow from these. Each entry names its definition, which is
imported on first use, so that checking a spec needs no NumPy.
"""

from __future__ import annotations

import pkgutil
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Entry:
    definition: str
    summary: str

    def load(self) -> Any:
        return pkgutil.resolve_name(f"glmspec.stats.{self.definition}")


@dataclass(frozen=True)
class LinkEntry(Entry):
    # The left side of the model's equation, with {0} for the mean.
    formula: str
    for_probabilities: bool = False
    takes_exposure: bool = False
    gives_ratios: bool = False


@dataclass(frozen=True)
class FamilyEntry(Entry):
    default_link: str | None
    # Keys of a model that only this family understands.
    keys: tuple[str, ...] = ()
    for_probabilities: bool = False
    discrete: bool = False
    has_likelihood: bool = True


@dataclass(frozen=True)
class CriterionEntry(Entry):
    # What its score is, and the key of the work that the methods paragraph cites for it.
    kind: Literal["information", "cp", "error", "test"]
    reference: str | None = None
    # The first search is the default.
    searches: tuple[str, ...] = ("exhaustive", "forward", "backward", "stepwise")
    # Keys of `selection` that only this criterion understands.
    keys: tuple[str, ...] = ()
    # None stands for every family.
    families: tuple[str, ...] | None = None
    needs_likelihood: bool = False
    needs_identity_link: bool = False


LINKS = {
    "identity": LinkEntry("links:Identity", "effects add to the mean", "{0}"),
    "log": LinkEntry("links:Log", "effects multiply the mean", "log({0})", takes_exposure=True, gives_ratios=True),
    "logit": LinkEntry(
        "links:Logit", "effects multiply the odds", "log({0} / (1 − {0}))", for_probabilities=True, gives_ratios=True
    ),
    "probit": LinkEntry("links:Probit", "a threshold on a normal scale", "Φ⁻¹({0})", for_probabilities=True),
    "cloglog": LinkEntry(
        "links:Cloglog", "effects multiply a hazard", "log(−log(1 − {0}))", for_probabilities=True, takes_exposure=True
    ),
    "cauchit": LinkEntry(
        "links:Cauchit", "a threshold on a heavy-tailed scale", "tan(π ({0} − ½))", for_probabilities=True
    ),
    "inverse": LinkEntry("links:Inverse", "effects add to 1 / mean", "1 / {0}"),
    "inverse_squared": LinkEntry("links:InverseSquared", "effects add to 1 / mean²", "1 / {0}²"),
    "sqrt": LinkEntry("links:Sqrt", "effects add to the square root of the mean", "√{0}"),
}

FAMILIES = {
    "gaussian": FamilyEntry("families:Gaussian", "measurements with a constant spread", "identity"),
    "binomial": FamilyEntry(
        "families:Binomial",
        "yes or no, or events out of trials",
        "logit",
        keys=("event", "trials", "method"),
        for_probabilities=True,
        discrete=True,
    ),
    "poisson": FamilyEntry("families:Poisson", "counts", "log", discrete=True),
    "gamma": FamilyEntry("families:Gamma", "positive amounts whose spread grows with their size", "inverse"),
    "inverse_gaussian": FamilyEntry("families:InverseGaussian", "very skewed positive amounts", "inverse_squared"),
    "negative_binomial": FamilyEntry(
        "families:NegativeBinomial", "counts that vary more than Poisson ones", "log", keys=("theta",), discrete=True
    ),
    "tweedie": FamilyEntry("tweedie:Tweedie", "positive amounts with exact zeros", "log", keys=("power",)),
    "quasibinomial": FamilyEntry(
        "families:quasibinomial",
        "shares, with the spread estimated",
        "logit",
        keys=("event", "trials"),
        for_probabilities=True,
        discrete=True,
        has_likelihood=False,
    ),
    "quasipoisson": FamilyEntry(
        "families:quasipoisson", "counts, with the spread estimated", "log", discrete=True, has_likelihood=False
    ),
    "quasi": FamilyEntry(
        "families:quasi", "only a link and a variance function", None, keys=("variance",), has_likelihood=False
    ),
}
FAMILY_ALIASES = {"normal": "gaussian"}

# The variance functions of `quasi`, and the family that each is borrowed from.
VARIANCES = {
    "constant": "gaussian",
    "mu": "poisson",
    "mu^2": "gamma",
    "mu^3": "inverse_gaussian",
    "mu(1-mu)": "binomial",
}

_COUNTS = ("poisson", "binomial", "quasipoisson", "quasibinomial")
CRITERIA = {
    "cp": CriterionEntry(
        "selection.information:cp",
        "Mallows' Cp",
        "cp",
        "Mallows, 1973",
        families=("gaussian",),
        needs_identity_link=True,
    ),
    "aic": CriterionEntry(
        "selection.information:aic",
        "Akaike's information criterion",
        "information",
        "Akaike, 1974",
        needs_likelihood=True,
    ),
    "aicc": CriterionEntry(
        "selection.information:aicc",
        "AIC corrected for small samples",
        "information",
        "Hurvich & Tsai, 1989",
        needs_likelihood=True,
    ),
    "bic": CriterionEntry(
        "selection.information:bic",
        "the Bayesian information criterion",
        "information",
        "Schwarz, 1978",
        needs_likelihood=True,
    ),
    "qaic": CriterionEntry(
        "selection.information:qaic",
        "AIC for overdispersed counts",
        "information",
        "Burnham & Anderson, 2002",
        families=_COUNTS,
    ),
    "qaicc": CriterionEntry(
        "selection.information:qaicc",
        "QAIC corrected for small samples",
        "information",
        "Burnham & Anderson, 2002",
        families=_COUNTS,
    ),
    "cv": CriterionEntry(
        "selection.validation:cross_validation", "cross-validation", "error", "Stone, 1974", keys=("folds", "loss")
    ),
    "holdout": CriterionEntry(
        "selection.validation:holdout", "the error on held-back rows", "error", keys=("holdout", "loss")
    ),
    "lr": CriterionEntry(
        "selection.testing:likelihood_ratio",
        "likelihood-ratio or F tests",
        "test",
        searches=("backward", "forward", "stepwise"),
        keys=("alpha",),
    ),
}

SEARCHES = {
    "exhaustive": Entry("selection.exhaustive:exhaustive", "finds the best of all subsets"),
    "forward": Entry("selection.greedy:forward", "adds one term at a time"),
    "backward": Entry("selection.greedy:backward", "drops one term at a time"),
    "stepwise": Entry("selection.greedy:stepwise", "adds or drops one term at a time"),
}
