"""One fitted model, as the sections look at it."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from glmspec.catalog import CRITERIA, CriterionEntry
from glmspec.report.number_format import Maybe
from glmspec.report.sections.cells import Triple, Writer, triple
from glmspec.report.sections.context import Context, Record
from glmspec.report.sections.labels import Labels
from glmspec.report.sections.scale import is_probability, scale_of

# With these events, the response's own label names the event.
PLAIN_EVENTS = ("1", "yes", "true")


class Effect(NamedTuple):
    """A coefficient on the scale that the report shows. `direction` is the sign of an infinite one."""

    values: Triple
    p_value: Maybe
    status: str
    direction: int | None


class Fitted:
    """`result` is the model `name` itself, its full model, or one of its groups."""

    def __init__(self, context: Context, name: str, result: Record, id: str = "") -> None:
        self.context = context
        self.name = name
        self.result = result
        self.id = id or context.slug("model", name)
        self.spec = context.spec.models[name]
        self.details: Record = result["details"]
        self.terms: list[Record] = self.details.get("terms", [])
        self.scale = scale_of(result)
        self.is_probability = is_probability(result)
        self.corrected: Record = result.get("corrected") or {}
        self.write: Writer = context.numbers.ratio if self.scale.kind == "ratio" else context.numbers.estimate

    @cached_property
    def labels(self) -> Labels:
        of_full = (self.result.get("full") or {}).get("details", {}).get("terms", [])
        return Labels(self.context, self.details["source"], [*of_full, *self.terms])

    @cached_property
    def full(self) -> Fitted | None:
        full = self.result.get("full")
        return Fitted(self.context, self.name, full, f"{self.id}-full") if full else None

    @property
    def criterion(self) -> CriterionEntry:
        return CRITERIA[self.result["selection"]["criterion"]]

    def trusted(self, key: str) -> Record:
        """A part of the result, corrected for overdispersion where that was found."""
        return (self.result.get(key) or {}) | (self.corrected.get(key) or {})

    @cached_property
    def coefficients(self) -> Record:
        return self.trusted("coefficients")

    def term_p_value(self, term: str) -> Maybe:
        return ((self.corrected or self.result).get("term_tests") or {}).get(term, {}).get("p_value")

    def has_finding(self, code: str) -> bool:
        return any(finding["code"] == code for finding in self.result.get("findings", ()))

    def effect(self, record: Record, step: float = 1) -> Effect:
        estimate, low, high = (self.scale.shown(value, step) for value in triple(record))
        return Effect((estimate, low, high), record.get("p_value"), record.get("status", "ok"), record.get("direction"))

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(factor["column"] for term in self.terms for factor in term["factors"])

    @property
    def has_interaction(self) -> bool:
        return any(len(term["factors"]) > 1 for term in self.terms)

    def stands_alone(self, term: Record) -> bool:
        """Whether the term is one column that no other term uses, so that it can change while the rest stay fixed."""
        return len(term["factors"]) == 1 and self._uses[term["factors"][0]["column"]] == 1

    def reference(self, column: str) -> str:
        return self.details["categories"][column]["reference"]

    def has_reference(self, term: Record, column: str) -> bool:
        """False where every level has a coefficient, as without an intercept: those are not comparisons."""
        return all(c["levels"][column] != self.reference(column) for c in term["coefficients"])

    @property
    def response_column(self) -> str:
        return self.details["response"]["column"]

    @cached_property
    def response(self) -> str:
        """The response as the model sees it, with its transformation."""
        return self.labels.factor(self.details["response"])

    @cached_property
    def outcome(self) -> str:
        """What the effects are about: an event, or the response on the scale on which they are shown."""
        label, event = self.labels.column(self.response_column), self.details.get("event")
        if event is not None and event.casefold() not in PLAIN_EVENTS:
            return f"{label} = {self.context.say.quoted(event)}"
        return label if self.scale.quantity == "median" else self.response

    @property
    def modelled(self) -> str:
        return self.outcome if self.details.get("event") is not None else self.response

    @property
    def kind(self) -> str:
        """As in "logistic regression"."""
        say, special = self.context.say, f"kinds.{self.result['family']}_{self.result['link']}"
        return say(special if special in say else f"kinds.{self.result['family']}")

    @property
    def link_name(self) -> str:
        return self.context.say(f"links.{self.result['link']}")

    @property
    def measure(self) -> str:
        """As in "odds ratio"."""
        return self.context.say(f"measures.{self.scale.name}")

    @property
    def unit(self) -> str | None:
        """The unit of the effects, if they are differences in the response's own unit."""
        plain = self.scale.name == "mean_difference" and self.details["response"]["transform"] == "none"
        return self.labels.unit(self.response_column) if plain else None

    @property
    def prediction_head(self) -> str:
        """What a fitted value is: a probability, a mean or, mapped back from a transformed response, a median."""
        if self.is_probability:
            return self.context.say("predicted.probability", name=self.outcome)
        key = "predicted.mean" if self.details["response"]["transform"] == "none" else "predicted.median"
        return self.context.say(key, name=self.labels.with_unit(self.response_column))

    @property
    def write_prediction(self) -> Writer:
        return self.context.numbers.share if self.is_probability else self.context.numbers.estimate
