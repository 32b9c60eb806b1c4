"""Errors on the terminal, and as annotations on GitHub."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from glmspec.errors import GlmspecError, Place, Problem

DONE, DIFFERS, NEEDS_FIXING, INTERRUPTED = 0, 1, 2, 130


def for_each(specs: Iterable[Path], work: Callable[[Path], int]) -> None:
    """Goes on after an error, and exits with the worst status."""
    specs = list(specs)
    worst = DONE
    for spec in specs:
        if len(specs) > 1:
            click.secho(f"== {spec}", bold=True)
        try:
            with explained(spec):
                worst = max(worst, work(spec))
        except click.exceptions.Exit as stop:
            worst = max(worst, stop.exit_code)
    sys.exit(worst)


@contextmanager
def explained(spec: Path | None = None) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        click.echo("\nStopped. The next run goes on from the stages that were finished.", err=True)
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        raise
    except Exception as raised:
        if os.environ.get("GLMSPEC_DEBUG") and not isinstance(raised, GlmspecError):
            raise
        error = as_glmspec_error(raised)
        click.echo(str(error), err=True)
        for problem in error.problems:
            annotate(problem, spec)
        raise click.exceptions.Exit(NEEDS_FIXING) from None


def as_glmspec_error(error: Exception) -> GlmspecError:
    if isinstance(error, GlmspecError):
        return error
    if isinstance(error, MemoryError):
        return GlmspecError(Problem("The computer ran out of memory.", "Close other programs, or use --jobs 1."))
    if isinstance(error, OSError):
        return GlmspecError(Problem(f"{error}.", "Check that the file exists and that you may read and write there."))
    return GlmspecError(
        Problem(
            f"glmspec failed, through no fault of yours: {type(error).__name__}: {error}",
            "Please report this. Setting the environment variable GLMSPEC_DEBUG=1 shows the details.",
        )
    )


def tell_failures(failures: Iterable[str]) -> None:
    for line in failures:
        click.echo(f"fail_on: {line}", err=True)
        annotate(Problem(line), None)


def annotate(problem: Problem, spec: Path | None) -> None:
    """GitHub shows such a line beside the file in a pull request."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return
    properties: dict[str, object] = {"title": "glmspec"}
    if isinstance(problem.at, Place):
        folder = Path() if spec is None else spec if spec.is_dir() else spec.parent
        file = folder / problem.at.file if (folder / problem.at.file).exists() else Path(problem.at.file)
        name = Path(os.path.relpath(file, os.environ.get("GITHUB_WORKSPACE", "."))).as_posix()
        properties |= {"file": name, "line": problem.at.line, "col": problem.at.column}
    listed = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items() if value)
    message = f"{problem.cause}\n{problem.fix}".strip()
    click.echo(f"::error {listed}::{_escaped(message)}")


def _escaped(text: str, also: str = "") -> str:
    return text.translate({ord(sign): f"%{ord(sign):02X}" for sign in "%\r\n" + also})
