"""A plan as commented YAML."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator

import yaml

from glmspec.data import ColumnSurvey
from glmspec.spec.schema import SCHEMA_FILE
from glmspec.spec.source import source_name
from glmspec.starter.columns import described
from glmspec.starter.family import Family
from glmspec.starter.plan import Plan

WIDTH = 110
COMMENT_COLUMN = 36
# Beyond this, trying every subset may keep a newcomer waiting.
MOST_FOR_EXHAUSTIVE = 12
MOST_TABLES = 10
MOST_SUMMARISED = 50

MODEL_TO_FILL_IN = """\
# To explain one column by others, delete the # at the start of these lines and put in your columns.
# models:
#   main:
#     response: COLUMN
#     family: gaussian              # binomial for yes or no, negative_binomial for counts
#     covariates: [FIRST, SECOND]"""


def spec_text(plan: Plan) -> str:
    title = f"What goes with {plan.response.label or plan.response.name}?" if plan.response else source_name(plan.path)
    opening = [
        f"# yaml-language-server: $schema={SCHEMA_FILE}",
        "# Everything after a # is a comment. Indent with spaces. Run this file with:  glmspec run",
        "",
        f"title: {_scalar(title)}",
    ]
    report = ["report:", _line(1, "formats: [html]", "also: pdf, docx, xlsx")]
    if plan.response is None:
        parts = [opening, _source(plan), _summary(plan), report, [MODEL_TO_FILL_IN]]
    elif plan.family is None:
        parts = [opening, _source(plan), _summary(plan), _tables(plan, plan.response), report]
    else:
        parts = [opening, _source(plan), _summary(plan), _model(plan, plan.response, plan.family), report]
    return "\n\n".join(filter(None, ("\n".join(part) for part in parts))) + "\n"


def _scalar(text: str) -> str:
    """Bare where that is safe, in a list too."""
    if re.fullmatch(r"\w(?:[\w ./-]*\w)?", text) and text.casefold() != "null":
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=10**9).strip()


def _line(level: int, text: str, comment: str = "") -> str:
    line = "  " * level + text
    comment = "".join(letter if letter.isprintable() else " " for letter in comment)
    return f"{line:<{COMMENT_COLUMN - 2}}  # {comment}" if comment else line


def _note(level: int, text: str) -> Iterator[str]:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return ("  " * level + f"# {line}" for line in textwrap.wrap(printable, WIDTH))


def _list(level: int, key: str, items: Iterable[str], comment: str = "") -> Iterator[str]:
    scalars = [_scalar(item) for item in items]
    if len(line := f"{key}: [{', '.join(scalars)}]") <= WIDTH - COMMENT_COLUMN:
        yield _line(level, line, comment)
    else:
        yield _line(level, f"{key}:", comment)
        yield from (_line(level + 1, f"- {scalar}") for scalar in scalars)


def _columns(plan: Plan) -> list[ColumnSurvey]:
    return [plan.response, *plan.others] if plan.response else plan.others


def _source(plan: Plan) -> Iterator[str]:
    yield from ["data:", _line(1, f"{_scalar(source_name(plan.path))}:"), _line(2, f"path: {_scalar(plan.path)}")]
    if plan.sheet:
        yield _line(2, f"sheet: {_scalar(plan.sheet)}")
    if plan.missing_codes:
        yield from _list(2, "missing", ["NA", *plan.missing_codes], "check that these mean “not known”")
    yield from _note(2, "Under a column you can add `label:` and `unit:` for the report.")
    yield _line(2, "columns:")
    for column in _columns(plan):
        yield from _column(column, column is plan.response)
    for name, why in plan.left_out.items():
        yield from _note(2, f"Left out {name}: {why}.")


def _column(column: ColumnSurvey, is_response: bool) -> Iterator[str]:
    name = _scalar(column.name)
    if column.kind == "category":
        yield _line(3, f"{name}:", f"{column.missing:,} missing" if column.missing else "")
        yield from _list(4, "levels", column.levels, "" if is_response else "compared with the first")
        return
    yield _line(3, f"{name}:", described(column))
    if column.whole and column.low == 1 and column.high == column.distinct and 3 <= column.distinct <= 9:
        # Left undeclared, so that the report asks again.
        yield _line(4, "# type: category", "if these are codes for groups, delete the first #")
    else:
        yield _line(4, "type: number")


def _summary(plan: Plan) -> Iterator[str]:
    by = plan.response if plan.others and (plan.family is None or plan.family.name == "binomial") else None
    yield from [_line(0, "summaries:", "a table that describes the sample"), _line(1, "sample:")]
    yield from _list(2, "columns", [column.name for column in _columns(plan) if column is not by][:MOST_SUMMARISED])
    if by:
        yield _line(2, f"by: {_scalar(by.name)}")


def _tables(plan: Plan, response: ColumnSurvey) -> Iterator[str]:
    factors = [column for column in plan.others if column.kind == "category" or column.distinct == 2]
    if factors:
        yield _line(0, "tables:", "if a column counts the cases of each row, add `count:` with its name")
    for column in factors[:MOST_TABLES]:
        yield _line(1, f"{_scalar(column.name)}:")
        yield from _list(2, "factors", [column.name, response.name])


def _model(plan: Plan, response: ColumnSurvey, family: Family) -> Iterator[str]:
    yield from ["models:", _line(1, "main:"), _line(2, f"response: {_scalar(response.name)}")]
    yield _line(2, f"family: {family.name}", family.why)
    if family.link:
        yield _line(2, f"link: {family.link}", "effects multiply the mean")
    if family.event:
        yield _line(2, f"event: {_scalar(family.event)}", "the rarer value; change it if you study the other")
    if family.name == "negative_binomial":
        yield _line(2, "# exposure: COLUMN", "if the rows were counted over different times, areas or populations")
    if not plan.others:
        return
    yield _line(2, "covariates: []", "always in the model: move here what your question is about")
    yield from _list(2, "candidates", [column.name for column in plan.others], "in the model if they improve it")
    coefficients = 1 + sum(column.distinct - 1 if column.kind == "category" else 1 for column in plan.others)
    if plan.complete_rows < 3 * coefficients:
        yield _line(2, "selection: {criterion: aicc, search: forward}", "there are few rows for so many columns")
    elif len(plan.others) > MOST_FOR_EXHAUSTIVE:
        yield _line(2, "selection: {criterion: aic, search: stepwise}", "adds and drops one term at a time")
    else:
        yield _line(2, "selection: aic", "finds the best combination of candidates")
