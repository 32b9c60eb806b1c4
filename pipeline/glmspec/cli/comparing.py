"""The commands that compare results: check and diff."""

from __future__ import annotations

from pathlib import Path

import click

from glmspec.cli import options
from glmspec.cli.messages import DIFFERS, DONE, annotate, explained, for_each, tell_failures
from glmspec.cli.progress_line import showing_progress
from glmspec.errors import Place, Problem
from glmspec.runner import results as results_file
from glmspec.runner.machine import computing_on
from glmspec.runner.project import spec_file


@click.command()
@options.specs
@options.out
@options.jobs
@options.scheduler
@options.markdown
@options.everything
def check(
    specs: tuple[Path, ...], out: Path | None, jobs: int | None, scheduler: str | None, markdown: bool, everything: bool
) -> None:
    """Compute anew, and compare with the stored results.

    Uses no cache and changes no file. Exits with status 1 if the results differ.
    """
    from glmspec.runner.analysis import Analysis
    from glmspec.runner.diff import as_markdown, as_text, changes_between, read_results

    folders = options.out_folders(specs, out)

    def check_one(spec: Path) -> int:
        analysis = Analysis(spec_file(spec))
        file = folders[spec] / results_file.FILE_NAME
        stored = read_results(file)
        with showing_progress(), computing_on(jobs, scheduler):
            results = analysis.compute().result
        changes = changes_between(stored, results_file.public(results))
        if changes:
            cause = f"{file} is not what the spec and the data give now."
            fix = "If these changes are meant, run `glmspec run` and commit the new results."
            click.echo(f"{cause}\n\n{(as_markdown if markdown else as_text)(changes, everything)}\n\n{fix}")
            annotate(Problem(f"{cause} {changes[0].subject}: {changes[0].text}", fix, Place(str(file))), None)
        else:
            click.echo(f"{file} is up to date.")
        failures = results_file.failures(results, analysis.spec.fail_on)
        tell_failures(failures)
        return DIFFERS if changes or failures else DONE

    for_each(folders, check_one)


@click.command()
@click.argument("old", default="HEAD")
@click.argument("new", required=False)
@click.option(
    "--spec", default=".", type=options.PATH, help="Whose results a revision means.  [default: this folder's]"
)
@options.markdown
@options.everything
def diff(old: str, new: str | None, spec: Path, markdown: bool, everything: bool) -> None:
    """Say what changed between two results.

    OLD and NEW are each a results.json, a folder, a git revision (main, HEAD~2) or REVISION:PATH. Without them,
    compares the last commit with output/results.json.
    """
    from glmspec.runner.diff import as_markdown, as_text, changes_between, read_pair

    with explained():
        changes = changes_between(*read_pair(old, new, spec))
    click.echo((as_markdown if markdown else as_text)(changes, everything))
