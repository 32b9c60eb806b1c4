"""The commands that help to write a spec: init and schema."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from glmspec.cli import options
from glmspec.cli.messages import explained


@click.command()
@click.argument("datafile", required=False, type=options.PATH)
@click.option("--response", metavar="COLUMN", help="The column to explain.")
@click.option("--ci", type=click.Choice(["github", "gitlab"], False), help="Write a workflow that checks every push.")
@click.option("--install-from", metavar="SOURCE", help="With --ci: the git URL or wheel that it gets glmspec from.")
def init(datafile: Path | None, response: str | None, ci: str | None, install_from: str | None) -> None:
    """Write a first analysis.yaml for a data file, or a CI workflow."""
    if datafile is None and (ci is None or response):
        raise click.UsageError("Name your data file: glmspec init DATAFILE")
    if install_from and not ci:
        raise click.UsageError("--install-from goes with --ci.")
    with explained():
        if datafile is not None:
            from glmspec.starter import write_starter

            click.echo(write_starter(datafile, response, input if sys.stdin.isatty() else None).message)
        if ci:
            from glmspec.cli.workflows import write_workflow

            click.echo(write_workflow(ci, install_from))


@click.command()
def schema() -> None:
    """Print the JSON Schema of a spec, for editors."""
    from glmspec.spec.schema import schema_text

    click.echo(schema_text().encode(), nl=False)
