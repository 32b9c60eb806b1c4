"""What to say of a term that can't be read. Most such terms are habits from R, SPSS or Stata."""

from __future__ import annotations

import re
from collections.abc import Collection

from glmspec.errors import Problem
from glmspec.names import find_name, suggestion
from glmspec.spec.brackets import as_call, split_outside, without_backticks
from glmspec.spec.scalars import shown

DERIVE = "Make a new column under the source's `derive`, and use its name here."
CATEGORY = "Use the column's name alone. If it holds numbers, give it `type: category` under the source's `columns`."
SPLINE = "For a smooth curve, write spline(COLUMN, 4)."
BY_FUNCTION = {
    **dict.fromkeys(("factor", "as.factor", "c"), CATEGORY),
    **dict.fromkeys(("ns", "bs", "s", "rcs", "cr", "splines"), SPLINE),
    "offset": "Give it to the model's key `offset`, or to `exposure` without the log.",
    "cbind": "Name the column of events as `response`, and the column of all tries as `trials`.",
    "relevel": "Use the column's name alone, and give it a `reference` under the source's `columns`.",
}


def unknown_response(text: str, columns: Collection[str]) -> Problem:
    if "~" in text:
        return _formula(text)
    if len(split_outside(text, ",")) > 1:
        return Problem(f"There is no column {shown(text)}.", "A model has one response. Write a model for each.")
    call = as_call(text)
    if call and call[0] in BY_FUNCTION:
        return Problem(f"{shown(text)} can't be a response.", BY_FUNCTION[call[0]])
    if _is_calculation(text, columns):
        return Problem(f"The response is a column, its log or its sqrt, and {shown(text)} is none of these.", DERIVE)
    return _no_column(text, columns)


def unknown_term(text: str, columns: Collection[str], is_argument: bool = False) -> Problem:
    call = as_call(text)
    if "~" in text:
        return _formula(text)
    if len(bars := split_outside(text, "|")) > 1:
        fix = f"To allow for rows that belong together, write `standard_errors: {{cluster: {bars[-1][:80]}}}`."
        return Problem(f"Random effects such as {shown(f'({text})')} are not supported.", fix)
    if not is_argument and re.fullmatch(r"[01]|.*-\s*1", text, re.DOTALL):
        fix = "Delete it. A model has an intercept unless it says `intercept: false`."
        return Problem(f"In {shown(text)}, the number is not a term.", fix)
    if text in (".", "*", "all"):
        return Problem(f"{shown(text)} is not a term.", "List the columns by name. `glmspec init` writes such a list.")
    if call and call[0] in BY_FUNCTION:
        return Problem(f"{shown(text)} is not a term.", BY_FUNCTION[call[0]])
    if text.count("(") != text.count(")"):
        return Problem(f"The brackets in {shown(text)} don't match.", "Close each one that you open.")
    if (level := re.fullmatch(r"([^\[]+)\[.*\]", text)) and (name := find_name(level[1], columns)):
        return Problem(f"{shown(text)} is one level, and a category is a term only as a whole.", f'Write "{name}".')
    if re.match(r"[-–•]", text):
        return Problem(f"There is no column {shown(text)}.", "An item of a list starts with a plain dash and a space.")
    if text[:1] in tuple("+*:,^") or text[-1:] in tuple("+*:,^"):
        return Problem(f"{shown(text)} is incomplete.", "Each +, * and : needs a column on both sides.")
    if len(words := text.split()) > 1 and all(find_name(word, columns) for word in words[:20]):
        return Problem(f"There is no column {shown(text)}.", "Put commas between the terms: [first, second].")
    if _is_calculation(text, columns):
        forms = "x, log(x), sqrt(x), x^2, poly(x, 3), spline(x, 4), a:b and a*b"
        return Problem(f"A term can't calculate {shown(text)}. The forms are {forms}.", DERIVE)
    return _no_column(text, columns)


def _is_calculation(text: str, columns: Collection[str]) -> bool:
    call = as_call(text)
    parts = split_outside(call[1] if call else text, "+-*/^,")[:20]
    known = [bool(find_name(without_backticks(part), columns) or as_call(part)) for part in parts]
    readable = all(is_known or re.fullmatch(r"[0-9.]*", part) for is_known, part in zip(known, parts, strict=True))
    return any(known) and readable and (call is not None or len(parts) > 1)


def _formula(text: str) -> Problem:
    left, _, right = text[:400].partition("~")
    fix = f"Write `response: {left.strip() or 'COLUMN'}` and `covariates: [{', '.join(split_outside(right, '+'))}]`."
    return Problem(f"{shown(text)} is a formula, and a spec gives its two sides separately.", fix)


def _no_column(text: str, columns: Collection[str]) -> Problem:
    name = without_backticks(text)
    return Problem(f"There is no column {shown(name)}.", suggestion(name, columns))
