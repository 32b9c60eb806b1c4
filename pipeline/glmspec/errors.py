"""Everything that a user can fix is raised as one of these errors, and never shown as a traceback."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

# The keys and list positions that lead to a value in the spec: ("models", "risk", "covariates", 0).
SpecPath = tuple[str | int, ...]


@dataclass(frozen=True)
class Place:
    """A spot in a file, counted from 1 as an editor does."""

    file: str
    line: int | None = None
    column: int | None = None
    text: str | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)


@dataclass(frozen=True)
class Problem:
    """One mistake. A spec path in `at` becomes a `Place` before the user sees it."""

    cause: str
    fix: str = ""
    at: Place | SpecPath | None = None

    def __str__(self) -> str:
        where = ".".join(map(str, self.at)) if isinstance(self.at, tuple) else str(self.at or "")
        lines = [f"{where}: {self.cause}" if where else self.cause]
        if isinstance(self.at, Place) and self.at.text:
            lines.append(f"    {self.at.text}")
            if self.at.column:
                lines.append("    " + " " * (self.at.column - 1) + "^")
        if self.fix:
            lines.append(f"  {self.fix}")
        return "\n".join(lines)


class GlmspecError(Exception):
    """One or more problems."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)

    @property
    def problems(self) -> tuple[Problem, ...]:
        return self.args

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.problems))


class SpecError(GlmspecError):
    """The spec is wrong, or doesn't match the data."""


class DataError(GlmspecError):
    """The data can't be read, or hold a value that the analysis can't use."""


class FitError(GlmspecError):
    """A model has no estimate."""


class MachineError(GlmspecError):
    """Something is missing on this computer, or can't be written."""


@contextmanager
def located(at: Place | SpecPath) -> Iterator[None]:
    """Give a place to the problems raised inside that have none."""
    try:
        yield
    except GlmspecError as error:
        error.args = tuple(replace(problem, at=at) if problem.at is None else problem for problem in error.problems)
        raise


class Mistakes:
    """Gathers the errors of independent checks, so that the user hears of all of them in one go."""

    def __init__(self) -> None:
        self._errors: list[GlmspecError] = []

    @contextmanager
    def at(self, *path: str | int) -> Iterator[None]:
        try:
            with located(path):
                yield
        except GlmspecError as error:
            self._errors.append(error)

    def raise_any(self) -> None:
        if self._errors:
            problems = dict.fromkeys(problem for error in self._errors for problem in error.problems)
            raise type(self._errors[0])(*problems)
