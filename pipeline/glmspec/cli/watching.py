"""The command watch."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from glmspec.cli import options
from glmspec.cli.messages import as_glmspec_error, explained
from glmspec.cli.progress_line import showing_progress
from glmspec.cli.running import tell
from glmspec.runner.build import refresh
from glmspec.runner.machine import computing_on
from glmspec.runner.project import Project

if TYPE_CHECKING:
    from glmspec.cli.preview import Preview


@click.command()
@options.spec
@options.out
@options.cache_dir
@options.jobs
@click.option("--port", default=0, type=click.IntRange(0, 65535), metavar="N", help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def watch(spec: Path, out: Path | None, cache_dir: Path | None, jobs: int | None, port: int, no_browser: bool) -> None:
    """Show the report in the browser, anew after every save."""
    import threading
    import webbrowser

    from glmspec.cli.preview import Preview
    from glmspec.runner.watching import saves

    with explained(spec), contextlib.suppress(KeyboardInterrupt), computing_on(jobs):
        project = Project.at(spec, out, cache_dir, formats=("html",))
        with Preview(port) as preview:
            click.echo(f"The report is at {preview.url} (stop with Ctrl-C)")
            if not no_browser:
                # Some browsers return only when they are closed.
                threading.Thread(target=webbrowser.open, args=(preview.url,), daemon=True).start()
            for _ in saves(project.folder / project.name):
                click.secho(f"\n== {time.strftime('%X')}", bold=True)
                _update(project, preview)


def _update(project: Project, preview: Preview) -> None:
    try:
        with showing_progress():
            outcome = refresh(project)
        tell(project, outcome)
        preview.show((project.out / "report.html").read_text(encoding="utf-8"))
    except Exception as raised:
        message = str(as_glmspec_error(raised))
        click.echo(message, err=True)
        preview.show(error=message)
