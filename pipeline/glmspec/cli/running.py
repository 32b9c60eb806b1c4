"""The commands that work on an analysis: run, validate, status and clean."""

from __future__ import annotations

from pathlib import Path

import click

from glmspec.cli import options
from glmspec.cli.messages import DIFFERS, DONE, explained, for_each, tell_failures
from glmspec.cli.progress_line import showing_progress
from glmspec.errors import MachineError
from glmspec.names import listing
from glmspec.runner.build import Outcome, refresh
from glmspec.runner.machine import computing_on
from glmspec.runner.project import Project, spec_file
from glmspec.runner.store import Store


@click.command()
@options.specs
@options.out
@options.formats
@options.cache_dir
@options.no_cache
@options.jobs
@options.scheduler
def run(
    specs: tuple[Path, ...],
    out: Path | None,
    formats: tuple[str, ...] | None,
    cache_dir: Path | None,
    no_cache: bool,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Run an analysis, and write its results and report.

    SPEC is a YAML file, or a folder that holds analysis.yaml. Without it, the current folder.
    """
    folders = options.out_folders(specs, out)

    def run_one(spec: Path) -> int:
        project = Project.at(spec, folders[spec], cache_dir, no_cache, formats)
        with showing_progress(), computing_on(jobs, scheduler):
            outcome = refresh(project)
        return tell(project, outcome)

    for_each(folders, run_one)


def tell(project: Project, outcome: Outcome) -> int:
    click.echo(outcome.summary.rstrip() + "\n")
    if project.cache:
        click.echo(f"Ran: {listing(outcome.ran)}." if outcome.ran else "Nothing to compute: all was in the cache.")
    subfolders = {name.partition("/")[0] + "/" for name in outcome.files if "/" in name}
    for name in [*(name for name in outcome.files if "/" not in name), *sorted(subfolders)]:
        click.echo(f"Wrote {project.out / name}")
    for note in outcome.notes:
        click.echo(note, err=True)
    tell_failures(outcome.failures)
    if outcome.problems:
        raise MachineError(*outcome.problems)
    return DIFFERS if outcome.failures else DONE


@click.command()
@options.specs
def validate(specs: tuple[Path, ...]) -> None:
    """Check a spec against its data, and fit nothing."""
    from glmspec.runner.analysis import Analysis

    def validate_one(spec: Path) -> int:
        file = spec_file(spec)
        with showing_progress():
            read = Analysis(file).validate()
        rows = ", ".join(f"{name}: {result['rows']:,} rows" for name, result in read.items())
        click.echo(f"{file} is valid ({rows}).")
        return DONE

    for_each(specs, validate_one)


@click.command()
@options.spec
@options.out
@options.formats
@options.cache_dir
def status(spec: Path, out: Path | None, formats: tuple[str, ...] | None, cache_dir: Path | None) -> None:
    """Say which stages would run, and why."""
    from glmspec.runner.status import status_of

    with explained(spec), showing_progress():
        project = Project.at(spec, out, cache_dir, formats=formats)
        found = status_of(project)
    width = max(map(len, found.stages), default=0)
    if found.stages:
        click.echo("Would run:")
    for title, reason in found.stages.items():
        click.echo(f"  {title:<{width}}  {reason}")
    if found.outputs:
        click.echo("Missing or different, and would be written from the cache:")
    for name in found.outputs:
        click.echo(f"  {project.out / name}")
    if not found.stages and not found.outputs:
        click.echo("Everything is up to date.")


@click.command()
@options.spec
@options.cache_dir
def clean(spec: Path, cache_dir: Path | None) -> None:
    """Remove the cache. Results and reports stay."""
    with explained(spec):
        project = Project.at(spec, cache=cache_dir)
        freed = Store(project.cache).clear()
    click.echo(f"Removed the cache in {project.cache} ({freed / 1000:,.0f} kB)." if freed else "There is no cache.")
