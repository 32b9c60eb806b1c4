"""The readers. Each is a module with `open_file(path, name, request) -> Opened`, imported when its kind is met."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from glmspec.data.cells import Opened, Request
from glmspec.data.files import data_files, shown_name
from glmspec.errors import DataError, GlmspecError, MachineError, Place, Problem, SpecError, located

# Any other ending is text. The workbook reader refuses .xlsb by name, where the text reader would see an archive.
READERS = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "workbook"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt"), "statistical"),
}


def open_source(name: str, request: Request, folder: Path, supplied: Mapping[str, Any]) -> list[Opened]:
    source = request.source
    if name in supplied:
        return [_reader("dataframe").open_frame(supplied[name], name, request)]
    if source.database:
        return [_reader("database").open_query(name, request, folder)]
    with located(("data", name, "path")):
        paths = data_files(source.path, folder) if source.path else []
        if not paths:
            raise SpecError(Problem(f'The source "{name}" names no data.', "Add `path` with the data file's name."))
    with located(("data", name)):
        return [open_file(path, shown_name(path, folder), request) for path in paths]


def open_file(path: Path, name: str, request: Request) -> Opened:
    try:
        if not path.stat().st_size:
            raise DataError(Problem("The file is empty.", "Save or copy the data again.", Place(name)))
        with path.open("rb"):
            pass
    except OSError as error:
        fix = "Check that you may read it, and close any program that holds it open."
        raise DataError(Problem(f"The file can't be opened: {error.strerror}.", fix, Place(name))) from None
    return _reader(READERS.get(path.suffix.lower(), "delimited")).open_file(path, name, request)


def _reader(module: str) -> ModuleType:
    return import_module(f"{__name__}.{module}")


def optional(package: str, to_install: str, purpose: str) -> ModuleType:
    try:
        return import_module(package)
    except ImportError:
        cause = f"{purpose} needs the package {package}, which is not installed."
        raise MachineError(Problem(cause, f"Run: pip install {to_install}")) from None


@contextmanager
def reading(name: str, kind: str) -> Iterator[None]:
    """Around a library's work on a file: whatever it raises, the file is damaged or of another kind."""
    try:
        yield
    except (GlmspecError, MemoryError):
        raise
    except Exception as error:
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0][:200]
        fix = "Check that it is complete, has no password, and has the ending that belongs to its format."
        fix = "Check the source's `encoding`." if isinstance(error, UnicodeError) else fix
        raise DataError(Problem(f"The file can't be read as {kind} ({reason}).", fix, Place(name))) from None
