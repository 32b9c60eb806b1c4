"""The commands that read the data: run and validate."""

from __future__ import annotations

from pathlib import Path

import click

from glmspec.cli import options
from glmspec.cli.messages import DIFFERS, DONE, for_each
from glmspec.runner.project import Project, spec_file


@click.command()
@options.specs
@options.out
@options.formats
@options.cache_dir
@options.no_cache
@options.jobs
def run(specs, out, formats, cache_dir, no_cache, jobs) -> None:
    """Run an analysis, and write its results and report."""
    from glmspec.runner.build import build, opened
    from glmspec.runner.machine import using_cores

    def run_one(spec: Path) -> int:
        project = Project.at(spec, out, cache_dir, no_cache, formats)
        with using_cores(jobs), opened(project) as workspace:
            outcome, _ = build(project, workspace)
        for line in outcome.failures:
            click.echo(line, err=True)
        return DIFFERS if outcome.failures else DONE

    for_each(specs, run_one)


@click.command()
@options.specs
def validate(specs: tuple[Path, ...]) -> None:
    """Check a spec against its data, and fit nothing."""
    from glmspec.runner.analysis import Analysis

    def validate_one(spec: Path) -> int:
        file = spec_file(spec)
        read = Analysis(file).validate()
        rows = ", ".join(f"{name}: {result['rows']:,} rows" for name, result in read.items())
        click.echo(f"{file} is valid ({rows}).")
        return DONE

    for_each(specs, validate_one)
