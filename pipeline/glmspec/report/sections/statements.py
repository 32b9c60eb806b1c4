"""A model's effects in plain sentences. They claim no cause, and never take an unclear effect for none."""

from __future__ import annotations

from collections.abc import Iterator

from glmspec.report.number_format import ABSENT, exists
from glmspec.report.sections.context import Record, sentences
from glmspec.report.sections.fitted import Effect, Fitted
from glmspec.report.sections.lines import SMALL_RISE, amount, per_of, spans_doubling, step_of

# Ratios in this range are easier to grasp as "15% lower" than as "0.85 times as high".
AS_PERCENT = (0.1, 1.5)
MOST_LEVELS_SPELT_OUT = 2
MOST_SIMPLE_EFFECTS = 3


def statements(model: Fitted) -> Iterator[tuple[str, str]]:
    """A subject and what can be said of it, for each term that stands alone and each set of entangled ones."""
    for terms in _entangled([term for term in model.terms if term["coefficients"]]):
        term, factor = terms[0], terms[0]["factors"][0]
        if not model.stands_alone(term) or factor["transform"] in ("poly", "spline", "power"):
            yield _complex(model, terms)
        else:
            yield model.labels.column(factor["column"]), _straight(model, term, model.coefficients)


def _straight(model: Fitted, term: Record, coefficients: Record) -> str:
    return (_category if term["factors"][0]["kind"] == "category" else _number)(model, term, coefficients)


def _entangled(terms: list[Record]) -> list[list[Record]]:
    """The terms in sets that share no column, in the order of each set's first term."""
    sets: list[tuple[set[str], list[Record]]] = []
    for term in terms:
        own = {factor["column"] for factor in term["factors"]}
        touched = [entry for entry in sets if entry[0] & own]
        if not touched:
            sets.append((own, [term]))
            continue
        for other in touched[1:]:
            sets.remove(other)
            touched[0][0].update(other[0])
            touched[0][1].extend(other[1])
        touched[0][0].update(own)
        touched[0][1].append(term)
    return [members for _, members in sets]


def _complex(model: Fitted, terms: list[Record]) -> tuple[str, str]:
    say = model.context.say
    columns = dict.fromkeys(factor["column"] for term in terms for factor in term["factors"])
    subject = say.listing(map(model.labels.column, columns))
    if len(columns) == 1:
        return subject, sentences(say("effects.curve"), _whole_term(model, terms[0]) if len(terms) == 1 else "")
    parts = [{factor["name"] for factor in term["factors"]} for term in terms]
    highest = [t for t, own in zip(terms, parts, strict=True) if len(own) > 1 and not any(own < o for o in parts)]
    tests = [_whole_term(model, term) for term in highest[:3]]
    return subject, sentences(say("effects.interaction"), *tests, *_at_each_level(model, terms))


def _at_each_level(model: Fitted, terms: list[Record]) -> Iterator[str]:
    say, found = model.context.say, model.trusted("simple_effects").get(terms[-1]["name"])
    if found and sum(map(len, found["within"].values())) <= MOST_SIMPLE_EFFECTS:
        focal, by = next(term for term in terms if term["name"] == found["term"]), model.labels.column(found["by"])
        for level, records in found["within"].items():
            effect = _straight(model, focal, records)
            yield say("effects.within", term=model.labels.term(focal), by=by, level=say.quoted(level), effect=effect)


def _whole_term(model: Fitted, term: Record) -> str:
    p = model.term_p_value(term["name"])
    if p is None:
        return ""
    key = "effects.test_of_named" if len(term["factors"]) > 1 else "effects.test_of_term"
    return model.context.say(key, name=model.labels.term(term), p=model.context.numbers.p_clause(p))


def _category(model: Fitted, term: Record, coefficients: Record) -> str:
    say, column = model.context.say, term["factors"][0]["column"]
    if not model.has_reference(term, column):
        return say("effects.own_values")
    reference = say.quoted(model.reference(column))
    effects = {
        say.quoted(coefficient["levels"][column]): model.effect(coefficients[coefficient["name"]])
        for coefficient in term["coefficients"]
    }
    if len(effects) <= MOST_LEVELS_SPELT_OUT:
        return sentences(*(_sentence(model, "level", e, level=k, reference=reference) for k, e in effects.items()))
    # The most distant of many levels is partly so by chance, so the test of them all stands beside it.
    finite = {level: effect.values[0] for level, effect in effects.items() if exists(effect.values[0])}
    others = [level for level in effects if level not in finite]
    if len(finite) < 2:
        return say("effects.few_estimates")
    ends = {}
    for end, level in (("low", min(finite, key=finite.__getitem__)), ("high", max(finite, key=finite.__getitem__))):
        estimate, interval = model.write(*effects[level].values)
        ends[end] = say("effects.range_end", estimate=estimate, level=level, interval=_interval(model, interval))
    return sentences(
        say("effects.range", reference=reference, measure=_measure(model), **ends),
        say("effects.without_estimate", count=len(others), names=say.listing(others, 3)) if others else "",
        _whole_term(model, term),
    )


def _number(model: Fitted, term: Record, coefficients: Record) -> str:
    say, numbers, factor = model.context.say, model.context.numbers, term["factors"][0]
    extent = model.details["numbers"][factor["column"]]
    per, unit = per_of(model, factor["column"]), model.labels.unit(factor["column"])
    if factor["transform"] == "log":
        doubling = spans_doubling(model, factor["column"])
        step = say("steps.doubling") if doubling else say("steps.rise", percent=numbers.level(SMALL_RISE))
    elif factor["transform"] == "sqrt":
        step = say("steps.root")
    elif unit and (per != 1 or unit == "%"):
        step = say("steps.amount", amount=amount(model, numbers.plain(per), unit))
    elif (extent["min"], extent["max"], per) == (0, 1, 1):
        step = say("steps.indicator")
    else:
        step = say("steps.named_unit", unit=unit) if unit else say("steps.number", amount=numbers.plain(per))
    effect = model.effect(coefficients[term["coefficients"][0]["name"]], step_of(model, factor)[0])
    return _sentence(model, "step", effect, step=step)


def _sentence(model: Fitted, form: str, effect: Effect, **comparison: str) -> str:
    say, (estimate, low, high) = model.context.say, effect.values
    subject = say(f"subjects.{model.scale.quantity}", name=model.outcome)
    if effect.status == "infinite" and effect.direction:
        change = _direction(model, effect.direction > 0)
        return say(f"effects.{form}", subject=subject, change=change, detail=say("effects.infinite"), **comparison)
    if not exists(estimate):
        return say(f"effects.{form}_unknown", **comparison)
    change, states_estimate = _change(model, effect)
    text, interval = model.write(*effect.values)
    detail = [] if states_estimate else [f"{_measure(model)} {text}"]
    open_ended = exists(low) and exists(high) and low <= model.scale.no_effect <= high
    detail.append(_interval(model, interval) + (say("effects.either_direction") if open_ended else ""))
    return say(
        f"effects.{form}", subject=subject, change=change, detail=say("text.separator").join(detail), **comparison
    )


def _change(model: Fitted, effect: Effect) -> tuple[str, bool]:
    """As in "15% lower", and whether that already shows the estimate itself."""
    say, numbers, estimate = model.context.say, model.context.numbers, effect.values[0] or 0
    text, rises = model.write(*effect.values)[0], estimate >= model.scale.no_effect
    if model.scale.kind == "link":
        return _direction(model, rises), False
    if model.scale.kind == "ratio" and not AS_PERCENT[0] <= estimate < AS_PERCENT[1]:
        return say("changes.times", ratio=text), True
    if model.scale.kind == "ratio":
        size = say("numbers.percent", number=numbers.plain(100 * abs(estimate - 1), 2))
    else:
        size = amount(model, text.removeprefix("−"), "%" if model.is_probability else model.unit)
    return say("changes.higher_by" if rises else "changes.lower_by", size=size), rises and model.scale.kind != "ratio"


def _direction(model: Fitted, positive: bool) -> str:
    return model.context.say("changes.higher" if positive != model.scale.falling else "changes.lower")


def _measure(model: Fitted) -> str:
    if model.scale.kind == "link":
        return model.context.say("effects.on_link", link=model.link_name)
    return model.measure


def _interval(model: Fitted, interval: str) -> str:
    return model.context.say("effects.no_interval") if interval == ABSENT else f"{model.context.ci} {interval}"
