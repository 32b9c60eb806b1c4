"""The small language of `derive`, `filter` and `offset`: text in, a tree out. Nothing is ever run as code."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from glmspec.errors import Problem, SpecError
from glmspec.names import suggestion
from glmspec.spec.expression_tokens import Token, tokens_of

DEEPEST = 100

# Function → the fewest and the most arguments, and an example.
FUNCTIONS: dict[str, tuple[int, float, str]] = {
    **{name: (1, 1, f"{name}(x)") for name in ("log", "log2", "log10", "exp", "sqrt", "abs", "is_missing")},
    "round": (1, 2, "round(x) or round(x, 2)"),
    "min": (2, math.inf, "min(a, b), the smaller of the two in each row"),
    "max": (2, math.inf, "max(a, b), the larger of the two in each row"),
    "if_else": (3, 3, 'if_else(age > 35, "older", "younger")'),
    "cut": (2, 2, "cut(x, [3, 6])"),
    "year": (1, 1, "year(date)"),
    "month": (1, 1, "month(date)"),
}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_BINDING = {"or": 1, "and": 2, **dict.fromkeys((*COMPARISONS, "in", "not"), 4), "+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
_NOT, _SIGN = 3, 7


@dataclass(frozen=True)
class Number:
    value: float
    text: str


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Name:
    text: str


@dataclass(frozen=True)
class Call:
    """An operator or function. `in` and `cut` hold their list's items after the first argument."""

    function: str
    arguments: tuple[Node, ...]
    depth: int = 1


Node = Number | Text | Name | Call


@dataclass(frozen=True)
class Expression:
    text: str
    root: Node
    columns: tuple[str, ...]


@lru_cache(maxsize=1024)
def parse_expression(text: str) -> Expression:
    parser = _Parser(unicodedata.normalize("NFC", text))
    root = parser.expression(0)
    parser.expect("end")
    return Expression(text, root, tuple(dict.fromkeys(names_in(root))))


def names_in(node: Node) -> Iterator[str]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Name):
            yield node.text
        elif isinstance(node, Call):
            waiting.extend(reversed(node.arguments))


def _too_deep() -> SpecError:
    return SpecError(
        Problem(f"This expression is over {DEEPEST} levels deep.", "Split it into several `derive` steps.")
    )


def _call(function: str, *arguments: Node) -> Call:
    depth = 1 + max(argument.depth if isinstance(argument, Call) else 0 for argument in arguments)
    if depth > DEEPEST:
        raise _too_deep()
    return Call(function, arguments, depth)


def _is_whole(node: Node) -> bool:
    return isinstance(node, Number) and node.value.is_integer() and abs(node.value) <= 15


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = tokens_of(text)
        self._next = next(self._tokens)
        self._last = self._next
        self._depth = 0

    def _take(self) -> Token:
        self._last, self._next = self._next, next(self._tokens, self._next)
        return self._last

    def _accept(self, kind: str) -> bool:
        found = self._next.kind == kind
        if found:
            self._take()
        return found

    def expect(self, kind: str) -> None:
        if not self._accept(kind):
            raise self._unexpected(f'A "{kind}" is missing.' if kind != "end" else "Check the brackets and operators.")

    def _unexpected(self, fix: str) -> SpecError:
        found = self._next
        if found.kind == "end":
            return SpecError(Problem("The expression ends too early.", fix))
        if self._last is not found and {found.kind, self._last.kind} <= {"name", "number"}:
            fix = "Put a column's name in backticks if it holds spaces or signs (`body mass`), and text in quotes."
        elif found.kind == "," and self._last.kind == "number":
            fix = "In an expression the decimal mark is a point: 2.5."
        return SpecError(Problem(f'The expression can\'t be read from "{found.text[:40]}" on.', fix))

    def expression(self, weakest: int) -> Node:
        self._depth += 1
        if self._depth > DEEPEST + 1:
            raise _too_deep()
        left = self._operand()
        while (binding := _BINDING.get(self._next.kind, 0)) > weakest:
            left = self._operation(left, binding)
        self._depth -= 1
        return left

    def _operation(self, left: Node, binding: int) -> Node:
        kind = self._next.kind
        if kind in ("in", "not"):
            self._accept("not")
            self.expect("in")
            member = _call("in", left, *self._list())
            return member if kind == "in" else _call("not", member)
        if kind in ("^", "*", "/"):
            self._take()
            return _call(kind, left, self.expression(_SIGN - 1 if kind == "^" else binding))
        # A run of equals in rank is one node, so the sum of a long questionnaire isn't deep.
        signs, parts = [], [left]
        while _BINDING.get(self._next.kind) == binding and self._next.kind not in ("in", "not"):
            signs.append(self._take().kind)
            parts.append(self.expression(binding))
        if kind in COMPARISONS:
            links = [_call(sign, *pair) for sign, pair in zip(signs, pairwise(parts), strict=True)]
            return links[0] if len(links) == 1 else _call("and", *links)
        rest = [_call("-", part) if sign == "-" else part for sign, part in zip(signs, parts[1:], strict=True)]
        return _call("+" if kind == "-" else kind, left, *rest)

    def _operand(self) -> Node:
        if self._accept("number"):
            if math.isinf(value := float(self._last.text)):
                raise SpecError(Problem(f"The number {self._last.text[:40]} is too large.", "Use a smaller unit."))
            return Number(value, self._last.text)
        if self._accept("text"):
            return Text(self._last.text.strip())
        if self._accept("name"):
            name = self._last.text.strip()
            return self._function(name) if self._accept("(") else Name(name)
        if self._accept("not"):
            return _call("not", self.expression(_NOT))
        if self._accept("+"):
            return self.expression(_SIGN)
        if self._accept("-"):
            inner = self.expression(_SIGN)
            if isinstance(inner, Number):
                return Number(-inner.value, re.sub("^--", "", "-" + inner.text))
            return _call("-", inner)
        if self._accept("("):
            inner = self.expression(0)
            self.expect(")")
            return inner
        raise self._unexpected("A column, a number or quoted text belongs here.")

    def _list(self) -> list[Node]:
        if not self._accept("["):
            raise self._unexpected('A list in square brackets belongs here, such as [3, 6] or ["a", "b"].')
        items = [self.expression(0)]
        while self._accept(",") and self._next.kind != "]":
            items.append(self.expression(0))
        self.expect("]")
        if not all(isinstance(item, Number | Text) for item in items):
            raise SpecError(Problem("A list holds only numbers and quoted text.", 'Quote each word: ["a", "b"].'))
        return items

    def _function(self, typed: str) -> Node:
        name = typed.lower()
        if name not in FUNCTIONS:
            fix = suggestion(typed, FUNCTIONS) + " If it is part of a column's name, put the whole name in backticks."
            raise SpecError(Problem(f'There is no function "{typed[:40]}".', fix))
        fewest, most, example = FUNCTIONS[name]
        misused = SpecError(Problem(f"{name}() can't take these arguments.", f"Write it as {example}."))
        arguments = [self.expression(0)]
        if name == "cut":
            if not self._accept(","):
                raise misused
            arguments += self._breaks()
        else:
            while self._accept(","):
                arguments.append(self.expression(0))
            if not fewest <= len(arguments) <= most or (name == "round" and not all(map(_is_whole, arguments[1:]))):
                raise misused
        self.expect(")")
        return _call(name, *arguments)

    def _breaks(self) -> list[Node]:
        items = self._list()
        values = [item.value for item in items if isinstance(item, Number)]
        if len(values) < len(items) or any(low >= high for low, high in pairwise(values)):
            raise SpecError(Problem("The breaks of cut() must be rising numbers.", "Write it as cut(x, [3, 6])."))
        return items
