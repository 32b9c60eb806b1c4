"""Loading a spec, and pointing into it when something is wrong."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from glmspec.errors import GlmspecError, Place, Problem, SpecError, SpecPath
from glmspec.spec.analysis import Spec
from glmspec.spec.mistakes import MOST_MISTAKES
from glmspec.spec.syntax import parse
from glmspec.spec.text import SpecText, masked, read_text
from glmspec.spec.tree import Node, python_values
from glmspec.spec.validation import validate

SPEC_FILE = "analysis.yaml"


@dataclass(frozen=True)
class Positions:
    source: SpecText
    root: Node

    def placed(self, problem: Problem, path: SpecPath, of_key: bool = False) -> Problem:
        node = self.root.find(path, of_key)
        cause = self.source.discreet(problem.cause, node.line)
        return Problem(cause, problem.fix, self.source.place(node.line, node.column))


@dataclass(frozen=True, repr=False)
class LoadedSpec:
    spec: Spec
    # What the spec's paths are relative to.
    folder: Path
    # None for a spec given from Python.
    positions: Positions | None = None

    @property
    def text(self) -> str:
        """The spec as it was written, without passwords."""
        if self.positions:
            return masked("\n".join(self.positions.source.lines))
        given = json.loads(self.spec.model_dump_json(exclude_defaults=True))
        return masked(yaml.safe_dump(given, sort_keys=False, allow_unicode=True, width=100_000))

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Turn the spec path of each problem raised inside into a line of the file."""
        try:
            yield
        except GlmspecError as error:
            error.args = tuple(_shown(problem, self.positions) for problem in error.problems)
            raise


def load_spec(spec: str | os.PathLike[str] | Mapping[str, Any], supplied: Collection[str] = ()) -> LoadedSpec:
    """Read and check a file, a folder's analysis.yaml or a dict. `supplied` names the sources given as DataFrames."""
    if isinstance(spec, Mapping):
        return _checked(python_values(spec), Path.cwd(), None, [], supplied)
    if not isinstance(spec, str | os.PathLike):
        raise SpecError(Problem(f"A {type(spec).__name__} is not a spec.", "Give the path of a YAML file, or a dict."))
    file = Path(spec) / SPEC_FILE if os.path.isdir(spec) else Path(spec)  # noqa: PTH112 (never raises)
    source = read_text(file)
    try:
        root, problems = parse(source)
    except SpecError as error:
        raise _error(list(error.problems)) from None
    return _checked(root.plain(), file.absolute().parent, Positions(source, root), problems, supplied)


def _checked(
    values: Any, folder: Path, positions: Positions | None, problems: list[Problem], supplied: Collection[str]
) -> LoadedSpec:
    spec, mistakes = validate(values, supplied)
    for mistake in mistakes[: MOST_MISTAKES + 1]:
        problem = Problem(mistake.cause, mistake.fix, mistake.at)
        problems.append(positions.placed(problem, mistake.at, mistake.of_key) if positions else problem)
    if problems:
        raise _error(problems)
    return LoadedSpec(spec, folder, positions)


def _error(problems: list[Problem]) -> SpecError:
    def position(problem: Problem) -> tuple[int, int]:
        return (problem.at.line or 0, problem.at.column or 0) if isinstance(problem.at, Place) else (0, 0)

    # An anchor that is used twice would have its mistakes told twice.
    listed = [_shown(problem, None) for problem in sorted(dict.fromkeys(problems), key=position)[:MOST_MISTAKES]]
    if len(problems) > MOST_MISTAKES:
        listed.append(Problem("There are more mistakes.", "Fix these first."))
    return SpecError(*listed)


def _shown(problem: Problem, positions: Positions | None) -> Problem:
    if positions and isinstance(problem.at, tuple):
        problem = positions.placed(problem, problem.at)
    return Problem(masked(problem.cause), masked(problem.fix), problem.at)
