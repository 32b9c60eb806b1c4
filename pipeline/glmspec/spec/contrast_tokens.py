"""Cuts a contrast into coefficients, numbers and signs.

A coefficient's name may hold any sign itself (`age[18-25]`), so at each spot the longest known name wins.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from glmspec.errors import Problem, SpecError
from glmspec.names import listing, suggestion
from glmspec.spec.brackets import split_outside
from glmspec.spec.scalars import NUMBER, shown

SIGNS = {"+": "+", "-": "-", "−": "-", "–": "-", "*": "*", "×": "*", "/": "/", "=": "=", "(": "(", ")": ")"}
_NAME_END = re.compile(r"[-+−–*×/=)<>!,]|\Z")


@dataclass(frozen=True)
class Token:
    # "name", "number" or the sign itself.
    kind: str
    text: str


def _loose(name: str) -> tuple[str, ...]:
    """Without what people vary: spaces, quotes, letter case and the order of an interaction's parts."""
    return tuple(sorted(re.sub(r"""[\s`"']""", "", part).casefold() for part in split_outside(name, ":")))


class _Names:
    def __init__(self, coefficients: Collection[str]) -> None:
        self.exact = dict.fromkeys(coefficients)
        self._by_loose = defaultdict(list)
        for name in coefficients:
            self._by_loose[_loose(name)].append(name)
        if "(Intercept)" in self.exact:
            self._by_loose.setdefault(("intercept",), ["(Intercept)"])
        self._most_ends = max((len(_NAME_END.findall(name)) for name in coefficients), default=0)

    def longest_at(self, text: str, start: int) -> tuple[str, int] | None:
        ends = zip(range(self._most_ends), _NAME_END.finditer(text, start), strict=False)
        for end in reversed([found.start() for _, found in ends]):
            typed = text[start:end].strip()
            alike = [typed] if typed in self.exact else self._by_loose.get(_loose(typed), [])
            if typed and len(alike) == 1:
                return alike[0], end
        return None


def tokens_of(typed: str, coefficients: Collection[str]) -> list[Token]:
    text, names = unicodedata.normalize("NFC", typed), _Names(coefficients)
    tokens, at = [], 0
    while at < len(text):
        if text[at].isspace():
            at += 1
        elif found := names.longest_at(text, at):
            if NUMBER.fullmatch(text[at : found[1]].strip()):
                fix = f"Write `{found[0]}` with the backticks for the coefficient, or add decimals for the number."
                raise SpecError(Problem(f"{shown(found[0])} is both a number and a coefficient.", fix))
            tokens.append(Token("name", found[0]))
            at = found[1]
        elif text[at] in SIGNS:
            tokens.append(Token(SIGNS[text[at]], text[at]))
            at += 2 if text.startswith("==", at) else 1
        elif number := NUMBER.match(text, at):
            tokens.append(Token("number", number[0]))
            at = number.end()
        else:
            raise SpecError(_unknown(text[at:], names.exact))
    return tokens


def _unknown(rest: str, coefficients: Collection[str]) -> Problem:
    if rest[0] in "<>!":
        return Problem("A contrast is an equation, and its test is two-sided.", "Write = between the two sides.")
    if rest[0] == ",":
        fix = 'Write decimals with a point, and several equations as a list: ["a = 0", "b = 0"].'
        return Problem("A contrast can't hold a comma here.", fix)
    name = split_outside(rest, "+-*/=")[0]
    if name.count(")") > name.count("("):
        name = name.rstrip(") ")
    cause = f"The model has no coefficient {shown(name)}."
    column, has_level, _ = name.partition("[")
    levels = [other for other in coefficients if other.casefold().startswith(f"{column.casefold()}[")]
    if levels and not has_level:
        return Problem(cause, f"A category has one for each level: {listing(levels)}. To test them all, use `drop`.")
    if levels:
        fix = f"Those of {column} are: {listing(levels)}. The reference level has none: write 0 in its place."
        return Problem(cause, fix)
    return Problem(cause, suggestion(name, coefficients))
