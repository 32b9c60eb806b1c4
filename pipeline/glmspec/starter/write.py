"""Looks at a data file, and writes a spec for it into the current folder."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from glmspec.data import ColumnSurvey, survey_file
from glmspec.errors import DataError, MachineError, Problem, SpecError
from glmspec.names import find_name, require_name, suggestion
from glmspec.spec.loading import SPEC_FILE
from glmspec.spec.schema import SCHEMA_FILE, schema_text
from glmspec.starter.columns import described
from glmspec.starter.plan import Plan, make_plan
from glmspec.starter.text import spec_text


@dataclass(frozen=True)
class Starter:
    spec: Path
    # What was written, and what to do next.
    message: str


def write_starter(datafile: Path, response: str | None = None, ask: Callable[[str], str] | None = None) -> Starter:
    """`ask` puts a question to the user. Without it and without a response, the spec only describes the data."""
    target = Path(SPEC_FILE)
    if os.path.lexists(target):
        raise _exists()
    survey = survey_file(datafile)
    columns = {column.name: column for column in survey.columns}
    if not survey.rows:
        raise DataError(Problem(f'"{datafile}" has no rows below its column names.', "Choose a file with data."))
    if response is not None:
        response = require_name(response, columns, "column")
    elif ask:
        response = _asked(columns, ask)
    plan = make_plan(datafile, survey, response)
    _create(target, spec_text(plan))
    # Only editors read this file, so the spec is of use without it.
    with suppress(OSError), Path(SCHEMA_FILE).open("x", encoding="utf-8") as stream:
        stream.write(schema_text())
    return Starter(target, _message(plan))


def _exists() -> SpecError:
    fix = "Rename or delete it first, or run `glmspec init` in another folder."
    return SpecError(Problem(f"There is already an {SPEC_FILE} here, and it was left as it is.", fix))


def _create(target: Path, text: str) -> None:
    try:
        with target.open("x", encoding="utf-8") as stream:
            stream.write(text)
    except FileExistsError:
        raise _exists() from None
    except OSError as error:
        fix = "Run `glmspec init` in a folder that you may write to."
        raise MachineError(Problem(f"{target} can't be written: {error.strerror}.", fix)) from None


def _asked(columns: dict[str, ColumnSurvey], ask: Callable[[str], str]) -> str | None:
    numbered = {str(number): name for number, name in enumerate(columns, 1)}
    question = "".join(f"{number:>4}  {name}: {described(columns[name])}\n" for number, name in numbered.items())
    question += "Which column do you want to explain? "
    while True:
        try:
            answer = ask(question + "Type its name or number, or only Enter to describe the data: ").strip()
        except EOFError:
            return None
        if not answer:
            return None
        if name := find_name(answer, columns) or numbered.get(answer):
            return name
        question = f'There is no column "{answer}". {suggestion(answer, columns)}\n'


def _message(plan: Plan) -> str:
    lines = [f"Wrote {SPEC_FILE} for the {plan.rows:,} rows of {plan.path}."]
    if plan.response is None:
        lines.append("It describes the data. For a model too, add one at its end, or start again with --response.")
    elif plan.family is None:
        lines.append(f"{plan.response.name} has more than two levels, so it gets cross-tables instead of a model.")
    else:
        event = f' The event is "{plan.family.event}".' if plan.family.event else ""
        lines.append(f"It explains {plan.response.name} with the family {plan.family.name}: {plan.family.why}.{event}")
    lines += [f"Left out {name}: {why}." for name, why in list(plan.left_out.items())[:10]]
    if len(plan.left_out) > 10:
        lines.append(f"Left out {len(plan.left_out) - 10} more, which the spec lists.")
    if plan.missing_codes:
        lines.append(f"Took {', '.join(plan.missing_codes)} for missing, being far from all other values. Check that.")
    return "\n".join([*lines, "Read it and change what doesn't fit, then run:  glmspec run"])
