"""Splitting text at the signs that stand outside brackets and backticks."""

from __future__ import annotations

import re

from glmspec.errors import Problem, SpecError
from glmspec.spec.limits import MOST_BRACKET_LEVELS

_SIGNS = re.compile(r"`[^`]*`|\*\*|[()\[\]+,*:^|~/=-]")


def split_outside(text: str, signs: str) -> list[str]:
    parts, start, depth = [], 0, 0
    for found in _SIGNS.finditer(text):
        sign = "^" if found[0] == "**" else found[0]
        if sign in "([":
            depth += 1
        elif sign in ")]":
            depth = max(depth - 1, 0)
        elif depth == 0 and len(sign) == 1 and sign in signs:
            parts.append(text[start : found.start()].strip())
            start = found.end()
    return [*parts, text[start:].strip()]


def as_call(text: str) -> tuple[str, str] | None:
    """`log(x)` as ("log", "x"), and `(a + b)` as ("", "a + b"). `log(a):log(b)` is no single call."""
    found = re.fullmatch(r"([\w.]*)\s*\((.*)\)", text, re.DOTALL)
    if found is None or min(_depths(found[2]), default=0) < 0:
        return None
    return found[1].casefold(), found[2].strip()


def _depths(text: str) -> list[int]:
    depths, depth = [], 0
    for sign in re.findall(r"`[^`]*`|[()]", text):
        depth += (sign == "(") - (sign == ")")
        depths.append(depth)
    return depths


def check_depth(text: str) -> None:
    if max(_depths(text), default=0) > MOST_BRACKET_LEVELS:
        cause = f"The brackets are more than {MOST_BRACKET_LEVELS} levels deep, which is the limit."
        raise SpecError(Problem(cause, "Write it with fewer brackets."))


def without_backticks(text: str) -> str:
    return text[1:-1] if re.fullmatch(r"`[^`]*`", text) else text
