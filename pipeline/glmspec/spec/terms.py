"""Reading terms. A column's name may hold any sign, so each piece is first looked up whole, and only then split."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from glmspec.errors import Problem, SpecError
from glmspec.names import find_name
from glmspec.spec.brackets import as_call, check_depth, split_outside, without_backticks
from glmspec.spec.limits import MOST_COEFFICIENTS
from glmspec.spec.scalars import shown
from glmspec.spec.term_advice import unknown_response, unknown_term
from glmspec.terms import Factor, Term, Transform

SIMPLE: dict[str, Transform] = {"log": "log", "ln": "log", "sqrt": "sqrt"}
CURVES: dict[str, Transform] = {"poly": "poly", "spline": "spline"}
# From the loosest to the tightest. A comma stands for +, as in a list without its brackets.
OPERATORS = ("+,", "*", ":")
TOO_MANY = Problem(
    f"This would give the model more than {MOST_COEFFICIENTS:,} coefficients, which is the limit.",
    "Use fewer interactions or a lower degree.",
)


def parse_terms(text: str, columns: Collection[str]) -> list[Term]:
    """The terms that one text stands for, the lower interactions first."""
    check_depth(text)
    return sorted(_terms(text.strip(), columns), key=lambda term: len(term.factors))


def parse_response(text: str, columns: Collection[str]) -> Factor:
    text = text.strip()
    if name := _column(text, columns):
        return Factor(name)
    call = as_call(text)
    if call and call[0] in SIMPLE and (name := _column(call[1], columns)):
        return Factor(name, SIMPLE[call[0]])
    raise SpecError(unknown_response(call[1] if call and call[0] in SIMPLE else text, columns))


def response_column(text: str) -> str:
    """The column that a response seems to name, without asking the data."""
    call = as_call(text)
    return without_backticks(call[1] if call and call[0] in SIMPLE else text)


def possible_columns(text: str) -> set[str]:
    """Every piece of a term that may turn out to be a column's name."""
    try:
        check_depth(text)
    except SpecError:
        return {text}
    names, waiting = set(), [text.strip()]
    while waiting:
        piece = waiting.pop()
        names |= {piece, without_backticks(piece)}
        call = as_call(piece)
        if call and call[0] in ("", "i", *SIMPLE, *CURVES):
            waiting.append(call[1])
        else:
            splits = (split_outside(piece, signs) for signs in (*OPERATORS, "^"))
            waiting += next((parts for parts in splits if len(parts) > 1), [])
    return names - {""}


def _column(text: str, columns: Collection[str]) -> str | None:
    return find_name(text, columns) or find_name(without_backticks(text), columns)


def _terms(text: str, columns: Collection[str]) -> list[Term]:
    if name := _column(text, columns):
        return [Term.of(name)]
    if any(len(split_outside(part, "~|")) > 1 and not _column(part, columns) for part in split_outside(text, "+,*:^")):
        raise SpecError(unknown_term(text, columns))
    for signs in OPERATORS:
        parts = split_outside(text, signs)
        if len(parts) > 1 and all(parts):
            return _combined(signs, [_terms(part, columns) for part in parts])
    base, *exponents = split_outside(text, "^")
    if len(exponents) == 1 and base:
        return _power(base, _degree(exponents[0], text), columns)
    call = as_call(text)
    if call and call[0] == "" and call[1]:
        return _terms(call[1], columns)
    return [Term((_transformed(text, call, columns),))]


def _combined(signs: str, operands: list[list[Term]]) -> list[Term]:
    if "+" in signs:
        return _distinct(term for terms in operands for term in terms)
    result = operands[0]
    for terms in operands[1:]:
        if len(result) * len(terms) > MOST_COEFFICIENTS:
            raise SpecError(TOO_MANY)
        products = [Term(tuple(dict.fromkeys(left.factors + right.factors))) for left in result for right in terms]
        result = _distinct([*result, *terms, *products] if signs == "*" else products)
    return result


def _distinct(terms: Iterable[Term]) -> list[Term]:
    by_parts: dict[frozenset[Factor], Term] = {}
    for term in terms:
        by_parts.setdefault(term.parts, term)
    if len(by_parts) > MOST_COEFFICIENTS:
        raise SpecError(TOO_MANY)
    return list(by_parts.values())


def _power(base: str, degree: int, columns: Collection[str]) -> list[Term]:
    if name := _column(base, columns):
        return [Term((Factor(name, "power", degree) if degree > 1 else Factor(name),))]
    if as_call(base) is None:
        raise SpecError(unknown_term(base, columns))
    # R reads (a + b)^2 as all interactions of two, and arithmetic as a square: neither is safe to assume.
    fix = "Write interactions as a*b or a:b. For any other power, make a new column under the source's `derive`."
    raise SpecError(Problem(f"Only a column can be raised to a power, and {shown(base)} is not one.", fix))


def _transformed(text: str, call: tuple[str, str] | None, columns: Collection[str]) -> Factor:
    function, inside = call or ("", "")
    if function in SIMPLE and inside:
        return Factor(_argument(inside, columns), SIMPLE[function])
    if function in CURVES:
        *names, degree = split_outside(inside, ",")
        if len(names) != 1:
            fix = f"Write {function}(COLUMN, 3), where a larger number allows a more wiggly curve."
            raise SpecError(Problem(f"{shown(text)} needs a column and a number.", fix))
        degree = re.sub(r"^(df|degree)\s*=\s*", "", degree)
        return Factor(_argument(names[0], columns), CURVES[function], _degree(degree, text))
    if function == "i" and len(power := split_outside(inside, "^")) == 2 and _column(power[0], columns):
        return _power(power[0], _degree(power[1], text), columns)[0].factors[0]
    raise SpecError(unknown_term(text, columns))


def _argument(text: str, columns: Collection[str]) -> str:
    if name := _column(text, columns):
        return name
    raise SpecError(unknown_term(text, columns, is_argument=True))


def _degree(typed: str, text: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]*", typed):
        fix = "For any other curve, make a new column under the source's `derive`."
        raise SpecError(Problem(f"In {shown(text)}, {shown(typed)} must be a whole number of 1 or more.", fix))
    if len(typed) > 10 or int(typed) > MOST_COEFFICIENTS:
        raise SpecError(TOO_MANY)
    return int(typed)
