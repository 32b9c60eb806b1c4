"""Values that a model can't use. They are errors at their row, and never dropped silently."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from glmspec.errors import DataError, Problem
from glmspec.rows.blocks import Blocks
from glmspec.rows.table import Array, Frame, Table
from glmspec.stages.model.plan import Plan
from glmspec.stats.design import transformed
from glmspec.terms import Factor

CORRECT = "Correct the row, or leave it out with `filter`."


@dataclass(frozen=True)
class Rule:
    broken: Callable[[Frame], Array]
    # The columns whose values the message shows, each under the name that the user knows.
    shown: dict[str, str]
    demand: str
    fix: str = CORRECT


def enforce(rules: Sequence[Rule], frames: Blocks[Frame], table: Table) -> None:
    """Names the first row that breaks each rule."""

    @np.errstate(all="ignore")
    def breaches(frame: Frame) -> dict[int, tuple[Frame, int]]:
        rows = {index: np.flatnonzero(rule.broken(frame)) for index, rule in enumerate(rules)}
        return {index: (frame.take(found[:1]), len(found)) for index, found in rows.items() if len(found)}

    first: dict[int, tuple[Frame, int]] = {}
    for found in frames.each(breaches) if rules else ():
        for index, (row, count) in found.items():
            earliest, before = first.get(index, (row, 0))
            first[index] = earliest, before + count
    # One message for each cell, however many rules it breaks.
    problems: dict[tuple[int, str], Problem] = {}
    for index, (row, count) in sorted(first.items()):
        rule = rules[index]
        values = " and ".join(f"{name} is {row[column][0]:.15g}" for name, column in rule.shown.items())
        others = f" {count - 1:,} more {'row does' if count == 2 else 'rows do'} the same." if count > 1 else ""
        problem = Problem(f"Here {values}, but {rule.demand}.{others}", rule.fix, table.locate([int(row.rows[0])])[0])
        problems.setdefault((row.rows[0], next(iter(rule.shown))), problem)
    if problems:
        raise DataError(*problems.values())


def _fractional(values: Array) -> Array:
    return np.abs(values - np.rint(values)) > 1e-9 * np.maximum(np.abs(values), 1)


def _about(column: str, broken: Callable[[Array], Array], demand: str, fix: str = CORRECT) -> Rule:
    return Rule(lambda frame: broken(frame[column]), {column: column}, demand, fix)


def _domain(factor: Factor) -> Iterator[Rule]:
    if factor.transform == "log":
        yield _about(factor.column, lambda x: x <= 0, f"{factor.name} needs a number above 0")
    if factor.transform == "sqrt":
        yield _about(factor.column, lambda x: x < 0, f"{factor.name} needs a number of at least 0")


def predictor_rules(plan: Plan) -> Iterator[Rule]:
    """What rows to predict must obey too."""
    for factor in dict.fromkeys(factor for term in plan.terms for factor in term.factors):
        yield from _domain(factor)
    if (exposure := plan.keyed.get("exposure")) and plan.spec.exposure:
        yield Rule(lambda frame: frame[exposure] <= 0, {plan.spec.exposure: exposure}, "an exposure must be above 0")


def row_rules(plan: Plan) -> list[Rule]:
    rules = [*predictor_rules(plan), *_domain(plan.response)]
    if weights := plan.keyed.get("weights"):
        rules.append(_about(weights, lambda w: w < 0, "a weight can't be negative"))
    for key in ("frequency", "trials"):
        if column := plan.keyed.get(key):
            whole = key == "frequency" or not plan.likelihood.family.quasi
            demand = f"`{key}` must be a {'whole ' * whole}number of at least 0"
            rules.append(_about(column, lambda x, whole=whole: (x < 0) | (whole & _fractional(x)), demand))  # type: ignore[misc]
    if plan.table.columns[plan.response.column].kind != "category":
        rules += _response_rules(plan)
    elif weights and not plan.likelihood.family.quasi:
        rules.append(_about(weights, _fractional, "a binomial weight counts trials, so it must be whole", _QUASI))
    return rules


_QUASI = "If the numbers are right, use the family quasibinomial, which needs no whole numbers."


def _response_rules(plan: Plan) -> Iterator[Rule]:
    response, family, name = plan.response, plan.likelihood.family, plan.spec.family
    trials, weights = plan.keyed.get("trials"), plan.keyed.get("weights")
    shown = {response.column: response.column}

    def y(frame: Frame) -> Array:
        return transformed(response, frame[response.column])

    subject = f"the family {name} needs {'a response' if response.transform == 'none' else response.name}"
    if trials:
        yield Rule(lambda frame: y(frame) < 0, shown, "the number of events can't be negative")
        yield Rule(lambda frame: y(frame) > frame[trials], shown | {trials: trials}, "events can't outnumber trials")
    elif plan.of_probabilities:
        fix = "For two codes, name one with `event`. For counts of events, name the column of `trials`."
        yield Rule(lambda frame: (y(frame) < 0) | (y(frame) > 1), shown, f"{subject} from 0 to 1", fix)
    elif not family.allows_zero:
        fix = f"{CORRECT} For amounts with true zeros, use the family tweedie."
        yield Rule(lambda frame: y(frame) <= 0, shown, f"{subject} above 0", fix)
    elif family.mean_range[0] == 0:
        yield Rule(lambda frame: y(frame) < 0, shown, f"{subject} of at least 0")
    if family.discrete and not family.quasi:
        fix = _QUASI if plan.of_probabilities else _QUASI.replace("binomial", "poisson")
        if weights and name != "negative_binomial":
            demand = f"for the family {name} their product must be a whole number"
            both = shown | {weights: weights}
            yield Rule(lambda frame: _fractional(y(frame) * frame[weights]), both, demand, fix)
        else:
            yield Rule(lambda frame: _fractional(y(frame)), shown, f"the family {name} needs whole numbers", fix)
