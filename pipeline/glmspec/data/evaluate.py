"""Giving an expression its meaning against a table's columns."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from glmspec.columns import Column
from glmspec.data import values as v
from glmspec.data.functions import FUNCTIONS, negation
from glmspec.data.levels import matches
from glmspec.data.spelling import clean, quoted
from glmspec.data.values import Value, as_date, as_number, calculated, mistake
from glmspec.names import find_name, listing, suggestion
from glmspec.rows.table import Array, Frame
from glmspec.spec.expressions import Call, Name, Node, Number, Text

_ARITHMETIC: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ("log", "log2", "log10", "exp", "sqrt", "abs")},
    **{"*": np.multiply, "/": np.divide, "^": np.power},
    "round": lambda x, digits=0: np.round(x, int(digits)),
}
_COMPARE = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Scope:
    columns: Mapping[str, Column]
    available: Collection[str]
    # Categories whose levels have an order of their own.
    ordered: Collection[str] = ()
    # Whether a comparison may name a level that the column lacks.
    lenient: bool = False

    def value(self, node: Node) -> Value:
        if isinstance(node, Number):
            return v.constant(node.value, typed=node.text)
        if isinstance(node, Text):
            return v.text(clean(node.text))
        if isinstance(node, Name):
            return self._column(node.text)
        return self._sum(node) if node.function == "+" else self._call(node.function, *map(self.value, node.arguments))

    def _column(self, typed: str) -> Value:
        name = find_name(typed, self.available)
        if name and name in self.columns:
            column = self.columns[name]
            return Value(column.kind, lambda frame: frame[name], f'"{name}"', column.levels, name in self.ordered)
        if typed.lower() in ("true", "false"):
            return v.text(typed)
        if typed == "NA":
            return v.text("")
        is_level = any(find_name(typed, column.levels) for column in self.columns.values())
        fix = f'Text needs quotes: "{typed}".' if is_level else suggestion(typed, self.available)
        raise mistake(f"There is no column {quoted(typed)}.", fix)

    def _call(self, function: str, first: Value, *rest: Value) -> Value:
        if function in _ARITHMETIC:
            return calculated("number", _ARITHMETIC[function], *map(as_number, (first, *rest)))
        if function in _COMPARE:
            return self._compared(function, first, rest[0])
        if function == "in":
            return self._member(first, rest)
        return FUNCTIONS[function](first, *rest)

    def _sum(self, node: Call) -> Value:
        """A date and days make a date, and a date less a date makes days."""
        signs, parts = [], []
        for part in node.arguments:
            negated = isinstance(part, Call) and part.function == "-"
            signs.append(-1 if negated else 1)
            parts.append(self.value(part.arguments[0] if isinstance(part, Call) and negated else part))
        if any(part.kind == "date" for part in parts):
            parts = [as_date(part) if part.kind == "text" else part for part in parts]
        dates = sum(sign for sign, part in zip(signs, parts, strict=True) if part.kind == "date")
        if dates not in (0, 1):
            raise mistake("Dates can't be added up.", "Subtract one date from another, or add a number of days.")
        parts = [part if part.kind == "date" else as_number(part) for part in parts]
        return calculated("date" if dates else "number", lambda *each: sum(map(operator.mul, signs, each)), *parts)

    def _compared(self, sign: str, left: Value, right: Value) -> Value:
        if "date" in (left.kind, right.kind):
            return calculated("truth", _COMPARE[sign], as_date(left), as_date(right))
        for category, other in ((left, right), (right, left)):
            if category.kind == "category" and other.typed is not None and sign in ("==", "!="):
                found = self._member(category, (other,))
                return found if sign == "==" else negation(found)
            if category.ordered and other.kind == "text":
                ranks = v.looked_up(category, range(len(category.levels)), "number")
                rank = v.constant(category.levels.index(self._levels_meant(category, (other,), strict=True)[0]))
                return calculated("truth", _COMPARE[sign], *((ranks, rank) if category is left else (rank, ranks)))
        if left.kind in v.WORDS and right.kind in v.WORDS and sign in ("==", "!="):
            same = matches(left.levels, right.levels)
            position = {level: code for code, level in enumerate(left.levels)}
            right = v.looked_up(right, [position.get(same.get(level, ""), -1) for level in right.levels], "number")
            return calculated("truth", _COMPARE[sign], v.looked_up(left, range(len(left.levels)), "number"), right)
        if "" in (left.typed, right.typed):
            raise _compared_with_nothing()
        for number, word in ((left, right), (right, left)):
            if number.kind == "number" and word.kind == "text" and not v.has_number(str(word.typed)):
                raise mistake(
                    f"{number.name} holds numbers or nothing, so it is never {word.name}.", "Check the column."
                )
        return calculated("truth", _COMPARE[sign], as_number(left), as_number(right))

    def _member(self, value: Value, items: tuple[Value, ...]) -> Value:
        if any(item.typed == "" for item in items):
            raise _compared_with_nothing()
        if value.kind == "category":
            meant = set(self._levels_meant(value, items, strict=not self.lenient))
            return v.looked_up(value, [level in meant for level in value.levels], "truth")
        convert = as_date if value.kind == "date" else as_number
        return calculated("truth", lambda x, *listed: np.isin(x, listed), *map(convert, (value, *items)))

    def _levels_meant(self, category: Value, items: tuple[Value, ...], strict: bool) -> list[str]:
        """A misspelt level would silently match no row, so it is an error."""
        meant = []
        for word in (str(item.typed) for item in items):
            found = list(matches([word], category.levels))
            if not found and word.lower() in v.TRUTH and all(level.lower() in v.TRUTH for level in category.levels):
                found = [level for level in category.levels if v.TRUTH[level.lower()] == v.TRUTH[word.lower()]]
            elif not found and strict:
                hint = suggestion(word, category.levels)
                hint += "" if hint.startswith("Choose") else f" Its values are: {listing(category.levels)}."
                fix = f"{hint} If it is right, but absent from these data, list it in the column's `levels`."
                raise mistake(f"The column {category.name} has no value {quoted(word)}.", fix)
            meant += found
        if not meant and strict and category.ordered:
            raise mistake(f"The column {category.name} has no such value.", f"Choose from: {listing(category.levels)}.")
        return meant


def _compared_with_nothing() -> Exception:
    return mistake("A missing value equals nothing, not even NA or an empty text.", "Write is_missing(column).")


def stored_form(name: str, value: Value) -> tuple[Column, Callable[[Frame], Array]]:
    """The column that holds this value, and its array in each frame."""
    is_words = value.kind in v.WORDS
    column = Column(name, "category" if is_words else "date" if value.kind == "date" else "number", value.levels)

    def of(frame: Frame) -> Array:
        found = np.asarray(value.of(frame), np.int32 if is_words else float)
        return found if found.ndim else np.full(len(frame), found)

    return column, of
