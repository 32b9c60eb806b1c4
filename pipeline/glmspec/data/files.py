"""Which files a source means. No NumPy here: a run with nothing changed needs only this."""

from __future__ import annotations

import glob
import os
from pathlib import Path
from typing import TYPE_CHECKING

from glmspec.errors import Problem, SpecError
from glmspec.names import suggestion

if TYPE_CHECKING:
    from glmspec.spec import Source


def source_files(source: Source, folder: Path) -> list[Path]:
    return matching_files(source.path, folder) if source.path else []


def matching_files(pattern: str, folder: Path) -> list[Path]:
    """All files whose content decides what is read."""
    found = data_files(pattern, folder)
    return [*found, *(catalog for path in found for catalog in format_catalogs(path))]


def format_catalogs(path: Path) -> list[Path]:
    """SAS keeps value labels beside the data. Of two catalogues, the later counts."""
    is_sas = path.suffix.lower() == ".sas7bdat"
    beside = [path.with_name("formats.sas7bcat"), path.with_suffix(".sas7bcat")] if is_sas else []
    return [catalog for catalog in beside if catalog.is_file()]


def data_files(pattern: str, folder: Path) -> list[Path]:
    """In name order. A file that is called just like the pattern, brackets and all, is meant as it stands."""
    pattern = os.path.expanduser(pattern)  # noqa: PTH111 (Path's own raises for a file named ~x)
    path = (folder / pattern).absolute()
    if os.path.isfile(path):  # noqa: PTH113 (Path's own raises for a name that is too long)
        return [path]
    names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207 (Path's own takes no absolute pattern)
    matches = [(folder / name).absolute() for name in sorted(names)]
    # Office keeps a ~$ twin beside a file while it is open.
    found = [match for match in matches if match.is_file() and not match.name.startswith("~$")]
    if not found:
        raise SpecError(_not_found(pattern, path))
    return found


def _not_found(pattern: str, path: Path) -> Problem:
    if os.path.isdir(path):  # noqa: PTH112
        return Problem(f'"{pattern}" is a folder.', f'Name a file in it, or several: "{pattern.rstrip("/")}/*.csv".')
    try:
        beside = sorted(other.name for other in path.parent.iterdir() if other.is_file() and other.name[0] != ".")
    except OSError:
        beside = []
    fix = "A path starts from the folder that holds the spec."
    cause = f'No file matches "{pattern}".' if glob.has_magic(pattern) else f'There is no file "{pattern}".'
    return Problem(cause, f"{suggestion(path.name, beside)} {fix}" if beside else fix)


def shown_name(path: Path, folder: Path) -> str:
    """For messages and results, which must not give away how this computer's folders are laid out."""
    return path.relative_to(folder.absolute()).as_posix() if path.is_relative_to(folder.absolute()) else path.name
