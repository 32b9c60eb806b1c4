"""The command line: thin commands that import what they need when they run."""

from __future__ import annotations

import io
import os
import sys

import click

from glmspec import __version__
from glmspec.cli import comparing, running, starting, watching


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="glmspec")
def commands() -> None:
    """Generalised linear models from a short YAML file to a finished report.

    Start with `glmspec init DATAFILE`, then `glmspec run`.
    """


for command in (
    starting.init,
    starting.schema,
    running.validate,
    running.run,
    running.status,
    running.clean,
    comparing.check,
    comparing.diff,
    watching.watch,
):
    commands.add_command(command)


def main() -> None:
    # We never use BLAS's own threads, and starting them takes time.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    commands(prog_name="glmspec")
