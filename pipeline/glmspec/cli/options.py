"""Arguments and options that several commands share."""

from __future__ import annotations

from pathlib import Path

import click

from glmspec.formats import REPORT_FORMATS
from glmspec.names import suggestion
from glmspec.runner.project import OUT_NAME, SPEC_NAME

PATH = click.Path(path_type=Path)


def _formats(context: click.Context, option: click.Parameter, text: str | None) -> tuple[str, ...] | None:
    if text is None:
        return None
    names = [name.strip().lower() for name in text.split(",")]
    known = (*REPORT_FORMATS, "json")
    for name in names:
        if name not in known:
            raise click.BadParameter(f'There is no format "{name}". {suggestion(name, known)}')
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
markdown = click.option("--markdown", is_flag=True, help="Write the changes as Markdown, for a pull request.")
everything = click.option("--all", "everything", is_flag=True, help="List every change, however small.")


def out_folders(specs: tuple[Path, ...], out: Path | None) -> dict[Path, Path]:
    """Each spec's output folder. Several specs get a folder each inside `out`."""
    folders: dict[Path, Path] = {}
    owners: dict[Path, Path] = {}
    for given in specs:
        file = given / SPEC_NAME if given.is_dir() else given
        name = file.resolve().parent.name if file.name == SPEC_NAME else file.stem
        folder = file.parent / OUT_NAME if out is None else out / name if len(specs) > 1 else out
        first = owners.setdefault(folder.resolve(), file)
        if first.resolve() != file.resolve():
            fix = "Name a folder with --out, which gets one inside for each" if out is None else "Run them one by one"
            raise click.UsageError(f"{first} and {file} would share the folder {folder}. {fix}.")
        folders[given] = folder
    return folders
