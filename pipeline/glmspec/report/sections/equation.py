"""A model in words and as an equation, and as a power law where it is one."""

from __future__ import annotations

from collections.abc import Iterator

from glmspec.catalog import LINKS
from glmspec.report.document import Block, Equation, Facts, Paragraph
from glmspec.report.sections.context import Record, capitalised, sentences
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.labels import INTERCEPT, TIMES
from glmspec.report.text import Text, sup

MOST_WRITTEN_OUT = 24
DIGITS = 4


def model_in_words(model: Fitted) -> list[Block]:
    say, symbol = model.context.say, "p" if model.is_probability else "μ"
    written_out = len(model.coefficients) <= MOST_WRITTEN_OUT
    parts = [*(_fitted_parts(model) if written_out else _symbolic_parts(model)), *_fixed_parts(model)] or ["+ 0"]
    parts[0] = parts[0].removeprefix("+ ").replace("− ", "−", parts[0].startswith("− "))
    event = model.details.get("event")
    outcome = model.response if event is None else f"{model.response} = {say.quoted(event)}"
    legend = sentences(
        say("equation.probability" if model.is_probability else "equation.mean", name=outcome),
        say("equation.indicators") if written_out and model.details.get("categories") else "",
        say("equation.rounded" if written_out else "equation.symbols"),
    )
    equation = Equation(LINKS[model.result["link"]].formula.format(symbol), parts)
    return [Facts(list(model_facts(model))), equation, Paragraph(legend, "note"), *power_law_blocks(model)]


def model_facts(model: Fitted, for_groups: bool = False) -> Iterator[tuple[Text, Text]]:
    """Groups share their response and family, but not always their terms, levels or variance."""
    say, details, labels = model.context.say, model.details, model.labels
    unit = labels.unit(model.response_column)
    yield say("facts.response"), say("facts.measured_in", name=model.response, unit=unit) if unit else model.response
    if details.get("event") is not None:
        event, other = say.quoted(details["event"]), details.get("non_event")
        yield say("facts.event"), event if other is None else say("text.versus", first=event, second=say.quoted(other))
    yield say("facts.model"), say("facts.with_link", kind=capitalised(model.kind), link=model.link_name)
    if not for_groups:
        yield from _own_facts(model)
    for key in ("trials", "exposure", "offset", "weights", "frequency", "cluster"):
        if details.get(key):
            yield say(f"facts.{key}"), labels.with_unit(details[key])


def _own_facts(model: Fitted) -> Iterator[tuple[Text, Text]]:
    say, details, labels = model.context.say, model.details, model.labels
    yield say("facts.assumes"), sentences(_variance(model), _relaxed(model))
    yield say("facts.terms"), ", ".join(map(labels.term, model.terms)) or say("terms.none")
    references = [
        f"{labels.column(column)}: {say.quoted(model.reference(column))}" for column in details.get("categories", {})
    ]
    if references:
        yield say("facts.references"), "; ".join(references)


def _variance(model: Fitted) -> str:
    say, numbers, result = model.context.say, model.context.numbers, model.result
    theta = numbers.number(result["theta"]) if result.get("theta") is not None else "∞"
    values = {"theta": theta, "power": numbers.number(result.get("power")), "variance": model.details.get("variance")}
    return say(f"variances.{result['family']}", **{key: value or "" for key, value in values.items()})


def _relaxed(model: Fitted) -> str:
    errors = model.details["standard_errors"]
    return "" if errors == "model" else model.context.say("facts.clustered" if errors == "cluster" else "facts.robust")


def _fitted_parts(model: Fitted) -> Iterator[str]:
    for name, record in model.coefficients.items():
        if record["status"] == "aliased":
            continue
        factors = [] if name == INTERCEPT else model.labels.parts(name, "[{column} = {level}]")
        yield TIMES.join([_signed(model, record), *factors])


def _signed(model: Fitted, record: Record) -> str:
    if record["estimate"] is None:
        return {1: "+ ∞", -1: "− ∞"}.get(record.get("direction") or 0, "± ∞")
    return ("− " if record["estimate"] < 0 else "+ ") + model.context.numbers.number(abs(record["estimate"]), DIGITS)


def _symbolic_parts(model: Fitted) -> Iterator[str]:
    if INTERCEPT in model.coefficients:
        yield "+ β₀"
    yield from (f"+ β({model.labels.term(term)})" for term in model.terms[:MOST_WRITTEN_OUT])
    if len(model.terms) > MOST_WRITTEN_OUT:
        yield "+ …"


def _fixed_parts(model: Fitted) -> Iterator[str]:
    if exposure := model.details.get("exposure"):
        yield f"+ log({model.labels.column(exposure)})"
    if offset := model.details.get("offset"):
        yield f"+ {model.labels.column(offset)}"


def power_law(model: Fitted) -> Equation | None:
    law, say, numbers = model.result.get("power_law"), model.context.say, model.context.numbers
    if not law or law.get("factor") is None or None in law["exponents"].values():
        return None
    right: list[Text] = [numbers.number(law["factor"])]
    for column, exponent in law["exponents"].items():
        right.append([f"× {model.labels.column(column)}", sup(numbers.number(exponent))])
    if exposure := model.details.get("exposure"):
        right.append(f"× {model.labels.column(exposure)}")
    if law["others"] or model.details.get("offset"):
        right.append(say("power_law.others"))
    return Equation(say(f"power_law.{law['kind']}", name=model.outcome), right)


def power_law_blocks(model: Fitted) -> list[Block]:
    equation = power_law(model)
    return [Paragraph(model.context.say("power_law.intro")), equation] if equation else []
