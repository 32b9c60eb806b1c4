"""What readers know columns, terms and coefficients by: their labels and units, not the data's names."""

from __future__ import annotations

import re
from collections.abc import Iterable

from glmspec.report.number_format import superscript
from glmspec.report.sections.context import Context, Record

INTERCEPT = "(Intercept)"
TIMES = " × "


class Labels:
    """`terms` are those of a model's `details`. Calling gives the label of any name, or the name if it has none."""

    def __init__(self, context: Context, source: str, terms: Iterable[Record] = ()) -> None:
        self._say = context.say
        self._columns = context.entries("data").get(source, {}).get("details", {}).get("columns", {})
        self._terms = {term["name"]: term for term in terms}
        self._coefficients = {c["name"]: (term, c) for term in self._terms.values() for c in term["coefficients"]}

    def __call__(self, name: str) -> str:
        if name in self._terms:
            return self.term(self._terms[name])
        return self.coefficient(name) if name in self._coefficients or name == INTERCEPT else self._unknown(name)

    def about(self, column: str) -> Record:
        return self._columns.get(column, {})

    def column(self, name: str) -> str:
        return self.about(name).get("label") or name

    def unit(self, name: str) -> str | None:
        return self.about(name).get("unit")

    def with_unit(self, name: str) -> str:
        return f"{self.column(name)} ({self.unit(name)})" if self.unit(name) else self.column(name)

    def factor(self, factor: Record) -> str:
        label, transform = self.column(factor["column"]), factor["transform"]
        if transform == "power":
            return _raised(label, factor["degree"])
        if transform in ("poly", "spline"):
            return self._say(f"terms.{transform}", name=label, degree=factor["degree"])
        return {"log": f"log({label})", "sqrt": f"√({label})"}.get(transform, label)

    def term(self, term: Record) -> str:
        return TIMES.join(map(self.factor, term["factors"]))

    def coefficient(self, name: str) -> str:
        """As in "Race: black × Age"."""
        if name == INTERCEPT:
            return self._say("terms.intercept")
        return TIMES.join(self.parts(name, "{column}: {level}")) if name in self._coefficients else name

    def parts(self, name: str, level_form: str) -> list[str]:
        """A label for each factor of a coefficient, with levels written in `level_form`."""
        term, coefficient = self._coefficients[name]
        return [
            level_form.format(column=self.column(factor["column"]), level=coefficient["levels"][factor["column"]])
            if factor["column"] in coefficient["levels"]
            else self._piece(factor, name)
            for factor in term["factors"]
        ]

    def _piece(self, factor: Record, coefficient: str) -> str:
        label = self.column(factor["column"])
        if factor["transform"] == "poly":
            power = re.search(rf"(?:^|:){re.escape(factor['column'])}\^(\d+)", coefficient)
            return _raised(label, int(power[1])) if power else label
        if factor["transform"] == "spline":
            basis = re.search(rf"{re.escape(factor['name'])}\D?(\d+)", coefficient)
            return self._say("terms.basis", name=label, number=basis[1]) if basis else coefficient
        return self.factor(factor)

    def _unknown(self, name: str) -> str:
        """A column, a list of terms, or a term that no fitted model describes."""
        if name in self._columns:
            return self.column(name)
        parts = name.split(", ")
        if len(parts) > 1 and all(part in self._terms for part in parts):
            return ", ".join(map(self, parts))
        return TIMES.join(map(self.column, name.split(":")))


def _raised(label: str, power: int) -> str:
    return (f"({label})" if " " in label else label) + superscript(power)
