"""The rows in which journals set a model's effects: categories grouped under their name, numbers by their step."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from glmspec.report.document import Cell, Column, Row
from glmspec.report.sections.cells import interval_cell, interval_column
from glmspec.report.sections.context import Record, capitalised
from glmspec.report.sections.fitted import Effect, Fitted
from glmspec.report.sections.labels import TIMES

# A logarithm's effect is shown per doubling, or per this much more where the data span less than a doubling.
SMALL_RISE = 0.1
SPANS_FOR_UNIT_STEP = (0.5, 1000)
FEWEST_STEPS = 4
CURVES = ("poly", "spline", "power")


@dataclass(frozen=True)
class Line:
    """A `curve` stands for a term whose coefficients mean nothing one by one.

    `references` are the levels that the line is compared with. `alone` is whether it can be read by itself.
    """

    label: str
    term: str
    role: Literal["body", "group", "reference", "curve"] = "body"
    coefficient: str | None = None
    step: float = 1
    indent: int = 0
    level: tuple[str, str] | None = None
    references: tuple[tuple[str, str], ...] = ()
    alone: bool = False
    full_label: str = ""

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for the lines of two models that estimate the same comparison."""
        return self.term, self.role, self.coefficient, self.references

    def row(self, *cells: Cell | str) -> Row:
        return Row([self.label, *cells], "body" if self.role == "curve" else self.role, self.indent)


def lines_of(model: Fitted) -> list[Line]:
    curved = {f["column"] for term in model.terms for f in term["factors"] if f["transform"] in CURVES}
    return [line for term in model.terms if term["coefficients"] for line in _term_lines(model, term, curved)]


def merged(layouts: Iterable[list[Line]]) -> list[Line]:
    """The lines of several models, each once, with those of one term together."""
    by_term: dict[object, dict[object, Line]] = {}
    for line in (line for layout in layouts for line in layout):
        by_term.setdefault((line.term, line.references), {}).setdefault(line.key, line)
    return [line for lines in by_term.values() for line in lines.values()]


def _term_lines(model: Fitted, term: Record, curved: set[str]) -> Iterator[Line]:
    say, labels, name, factors = model.context.say, model.labels, term["name"], term["factors"]
    if any(factor["column"] in curved for factor in factors):
        yield Line(labels.term(term), name, "curve")
        return
    categories = [factor["column"] for factor in factors if factor["kind"] == "category"]
    references = tuple((c, model.reference(c)) for c in categories if model.has_reference(term, c))
    steps = [step_of(model, factor) for factor in factors if factor["kind"] != "category"]
    step = math.prod(size for size, _ in steps)
    label = TIMES.join(_label(model, factor) for factor in factors)
    alone = model.stands_alone(term) and len(references) == len(categories)
    if not categories:
        yield Line(label, name, "body", term["coefficients"][0]["name"], step, alone=alone, full_label=label)
        return
    yield Line(label, name, "group", references=references, alone=alone)
    column = categories[0] if len(factors) == 1 else None
    if column and references:
        yield Line(references[0][1], name, "reference", None, 1, 1, references[0], references, alone)
    for coefficient in term["coefficients"]:
        levels = TIMES.join(coefficient["levels"][category] for category in categories)
        versus = say("text.versus", first=levels, second=TIMES.join(r for _, r in references)) if references else levels
        level = (column, levels) if column else None
        yield Line(levels, name, "body", coefficient["name"], step, 1, level, references, alone, f"{label}: {versus}")


def _label(model: Fitted, factor: Record) -> str:
    if factor["kind"] == "category" or factor["transform"] == "sqrt":
        return model.labels.factor(factor)
    words = step_of(model, factor)[1]
    label = model.labels.column(factor["column"])
    return f"{label} ({words})" if words else label


def spans_doubling(model: Fitted, column: str) -> bool:
    extent = model.details["numbers"][column]
    return bool(extent["max"] >= 2 * extent["min"])


def per_of(model: Fitted, column: str) -> float:
    """The column's `per`. Without one, a ratio per 1 would be 1.0000 or huge unless the data span a like amount."""
    extent = model.details["numbers"][column]
    span = extent["max"] - extent["min"]
    if per := model.labels.about(column).get("per"):
        return float(per)
    if model.scale.kind != "ratio" or span == 0 or SPANS_FOR_UNIT_STEP[0] < span < SPANS_FOR_UNIT_STEP[1]:
        return 1
    return 10.0 ** math.floor(math.log10(span / FEWEST_STEPS))


def step_of(model: Fitted, factor: Record) -> tuple[float, str]:
    """The step of a number whose effect is shown, in units of the factor, and words for it."""
    say, numbers = model.context.say, model.context.numbers
    if factor["transform"] == "log" and spans_doubling(model, factor["column"]):
        return math.log(2), say("steps.per_doubling")
    if factor["transform"] == "log":
        return math.log1p(SMALL_RISE), say("steps.per_rise", percent=numbers.level(SMALL_RISE))
    if factor["transform"] != "none":
        return 1, ""
    per, unit = per_of(model, factor["column"]), model.labels.unit(factor["column"]) or ""
    return per, unit if per == 1 else say("steps.per", amount=amount(model, numbers.plain(per), unit))


def amount(model: Fitted, number: str, unit: str | None) -> str:
    """A difference in some unit. One of percentages is in points, not in percent."""
    if unit == "%":
        return model.context.say("steps.points", count=1 if number == "1" else 2, number=number)
    return f"{number}\u00a0{unit}" if unit else number


def effect_of(model: Fitted, line: Line, coefficients: Record | None = None) -> Effect | None:
    record = (model.coefficients if coefficients is None else coefficients).get(line.coefficient or "")
    return model.effect(record, line.step) if record else None


def effect_cell(model: Fitted, line: Line, coefficients: Record | None = None) -> Cell:
    say = model.context.say
    if line.role in ("reference", "curve"):
        return Cell(say(f"status.{line.role}"), muted=True)
    effect = effect_of(model, line, coefficients)
    if effect is None:
        return Cell()
    return interval_cell(model.write, effect.values) if effect.status == "ok" else status_cell(model, effect)


def status_cell(model: Fitted, effect: Effect, span: int = 1) -> Cell:
    return Cell(model.context.say(f"status.{effect.status}"), span=span, muted=True)


def p_cell(model: Fitted, line: Line, several: bool = True) -> Cell:
    """A coefficient's p-value or, on the first line of a term with `several` coefficients, the whole term's."""
    effect = effect_of(model, line)
    whole = line.role == "curve" or (line.role == "group" and several)
    p = effect.p_value if effect else model.term_p_value(line.term) if whole else None
    return Cell() if p is None else Cell(model.context.numbers.p_value(p), [p])


def measure_head(model: Fitted) -> str:
    head = capitalised(model.measure)
    return f"{head}, {model.unit}" if model.unit and model.unit != "%" else head


def effect_column(model: Fitted) -> Column:
    return interval_column(model.context, measure_head(model))
