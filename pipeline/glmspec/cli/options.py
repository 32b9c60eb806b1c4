"""Arguments and options that several commands share."""

from __future__ import annotations

from pathlib import Path

import click

PATH = click.Path(path_type=Path)


def _formats(context: click.Context, option: click.Parameter, text: str | None) -> tuple[str, ...] | None:
    if text is None:
        return None
    names = [name.strip().lower() for name in text.split(",")]
    return tuple(dict.fromkeys(name for name in names if name != "json"))


specs = click.argument(
    "specs", metavar="[SPEC]...", nargs=-1, type=PATH, callback=lambda _, __, paths: paths or (Path(),)
)
spec = click.argument("spec", default=".", type=PATH)
out = click.option("--out", type=PATH, metavar="DIR", help="The output folder.  [default: output/ beside the spec]")
formats = click.option(
    "--format",
    "formats",
    metavar="LIST",
    callback=_formats,
    help="Such as html,pdf, instead of the spec's formats. json alone writes no report.",
)
cache_dir = click.option(
    "--cache-dir", type=PATH, metavar="DIR", help="The cache.  [default: .glmspec-cache/ beside the spec]"
)
no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
jobs = click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="How many cores to use.  [default: all]")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Compute on this Dask cluster.")
