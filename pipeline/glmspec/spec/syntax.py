"""Reads YAML, and says in plain words what is wrong with a text that is none.

A repair is offered only if the parser gets past the line with it, and the search for more mistakes goes on from there.
"""

from __future__ import annotations

import re

import yaml

from glmspec.errors import Problem, SpecError
from glmspec.names import listing
from glmspec.spec.compose import Composer
from glmspec.spec.repairs import repairs
from glmspec.spec.text import LINE_END, LONGEST_LINE, SpecText
from glmspec.spec.tree import TOO_DEEP, Node

# Trying repairs may parse this many characters in all, so that a large spec is refused as promptly as a small one.
REPAIR_BUDGET = 200_000
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
# Text that is copied from a web page or a PDF has other spaces where YAML wants plain ones.
# Tabs do no harm before a comment or on an empty line.
_ODD_SPACES = re.compile("^[ \t]+(?=#|$)|^[ \xa0\u2002-\u200a\u202f]+|(?<=[:,-])\xa0", re.MULTILINE)

Parsed = tuple[Node, list[Problem]]


def parse(source: SpecText) -> Parsed:
    """The spec's nodes and its mistakes so far. Raises where there is nothing more to learn."""
    _refuse_other_files(source)
    lines = _ODD_SPACES.sub(lambda found: " " * len(found[0]), "\n".join(source.lines)).split("\n")
    problems: list[Problem] = []
    attempts = REPAIR_BUDGET // (len(source.text) + 100)
    outcome = _attempt(source, lines)
    while isinstance(outcome, yaml.MarkedYAMLError):
        error = outcome
        _refuse_tabs(source, lines, error, problems)
        for index, repair in ((at, each) for at in _suspects(lines, error) for each in repairs(lines[at])):
            repaired = [*lines[:index], repair.line, *lines[index + 1 :]]
            attempts -= 1
            outcome = _attempt(source, repaired) if attempts >= 0 else error
            if not isinstance(outcome, yaml.MarkedYAMLError) or index < _line(outcome) != _line(error):
                at = source.place(index + 1, _first_difference(lines[index], repair.line) + 1)
                problems.append(Problem(repair.cause, f"{repair.fix}:  {repair.line.strip()}", at))
                lines = repaired
                break
        else:
            raise SpecError(*problems, _unexplained(source, lines, error))
    if isinstance(outcome, SpecError):
        raise SpecError(*problems, *outcome.problems)
    return outcome[0], problems + outcome[1]


def _attempt(source: SpecText, lines: list[str]) -> Parsed | SpecError | yaml.MarkedYAMLError:
    composer = Composer(source, "\n".join(lines))
    try:
        return composer.document(), composer.problems
    except (SpecError, yaml.MarkedYAMLError) as error:
        return error


def _first_difference(line: str, repaired: str) -> int:
    return next((at for at, letter in enumerate(line) if letter != repaired[at : at + 1]), len(line))


def _line(error: yaml.MarkedYAMLError) -> int:
    return error.problem_mark.line if error.problem_mark else 0


def _suspects(lines: list[str], error: yaml.MarkedYAMLError) -> list[int]:
    """The parser often notices a mistake only on a later line."""
    noticed = min(_line(error), len(lines) - 1)
    before = [index for index in range(max(noticed - 30, 0), noticed) if lines[index].strip()[:1] not in ("", "#")]
    indices = [noticed, *before[::-1]]
    if error.context_mark:
        indices.insert(1, min(error.context_mark.line, noticed))
    return [index for index in dict.fromkeys(indices) if len(lines[index]) <= LONGEST_LINE]


def _refuse_other_files(source: SpecText) -> None:
    if source.text.startswith("{\\rtf"):
        fix = "Save it as plain text. In TextEdit, choose Format > Make Plain Text first."
        raise SpecError(Problem("The spec was saved as formatted text (RTF).", fix, source.place(1, 1)))
    if found := _UNPRINTABLE.search(source.text):
        before = LINE_END.split(source.text[: found.start()])
        cause = f"There is an invisible character here (U+{ord(found[0]):04X})."
        at = source.place(len(before), len(before[-1]) + 1)
        raise SpecError(Problem(cause, "Type the line again, and save the spec as plain UTF-8 text.", at))
    if found := re.search(r"^<{7} ", source.text, re.MULTILINE):
        at = source.place(len(LINE_END.split(source.text[: found.start()])), 1)
        fix = "Keep one version, and delete the lines of <<<<<<<, ======= and >>>>>>>."
        raise SpecError(Problem("Git left two versions of this part in the spec.", fix, at))


def _refuse_tabs(source: SpecText, lines: list[str], error: yaml.MarkedYAMLError, problems: list[Problem]) -> None:
    first = _line(error)
    tabbed = [index for index in range(first, len(lines)) if re.match(r" *\t", lines[index])]
    if tabbed[:1] == [first]:
        others = f" The same goes for line {listing(str(index + 1) for index in tabbed[1:])}." if tabbed[1:] else ""
        fix = f"Replace it by spaces, two for each level.{others}"
        at = source.place(first + 1, lines[first].index("\t") + 1)
        raise SpecError(*problems, Problem("This line is indented with a tab, which YAML doesn't allow.", fix, at))


def _unexplained(source: SpecText, lines: list[str], error: yaml.MarkedYAMLError) -> Problem:
    context, mark = error.context or "", error.context_mark
    if "nesting" in (error.problem or ""):
        return Problem(TOO_DEEP, "Look for brackets that are opened and not closed.", source.place(_line(error) + 1, 1))
    if mark and ("quoted scalar" in context or "flow" in context):
        what = "quoted text" if "quoted" in context else "bracket"
        fix = "Check that it is closed, with commas between items, and quotes around any that holds special signs."
        cause = f"The {what} that starts here can't be read to its end."
        return Problem(cause, fix, source.place(mark.line + 1, mark.column + 1))
    index = mark.line if mark and "simple key" in context else min(_line(error), len(lines) - 1)
    indent = len(lines[index]) - len(lines[index].lstrip(" "))
    at = source.place(index + 1, indent + 1)
    if re.match(r"\s*(- |[^:]+:(\s|$))", lines[index]) and "simple key" not in context and "token" not in context:
        fix = (
            f"It starts after {indent} spaces. Keys that belong together start in the same column, "
            "and a line is indented further only below one that ends with a colon."
        )
        return Problem("The indentation of this line doesn't fit the lines above.", fix, at)
    fix = "Write `key: value`, with quotes around a value that holds special signs. A comment starts with #."
    return Problem("This line can't be read.", fix, at)
