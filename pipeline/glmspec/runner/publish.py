"""Putting a run's files into the output folder: each whole, and none before all are ready."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import signal
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from glmspec.errors import MachineError, Problem
from glmspec.formats import REPORT_FORMATS
from glmspec.runner import results
from glmspec.runner.digests import digest, file_digest
from glmspec.runner.store import Store

_SUBFOLDERS = ("predictions", "tables", "figures")
# Names also come out of the cache, which may have arrived with someone else's repository.
_OUTPUT_NAME = re.compile(
    rf"results\.json|report\.({'|'.join(REPORT_FORMATS)})|({'|'.join(_SUBFOLDERS)})/[^/\\]+\.(csv|svg|png)"
)
_STAGING = ".glmspec-unfinished"


def are_output_names(names: Iterable[str]) -> bool:
    return all(_OUTPUT_NAME.fullmatch(name) for name in names)


def publish(
    files: Mapping[str, Path], out: Path, inputs: Iterable[Path], edition: str, store: Store, failed: Iterable[str] = ()
) -> list[str]:
    """Returns notes on what earlier runs left behind.

    `edition` names all that the outputs were made from. `failed` are outputs that this run should have replaced.
    """
    failed = list(failed)
    protected: set[object] = {_identity(path) for path in inputs}
    for name in (*files, *failed):
        if not are_output_names([name]):
            raise MachineError(Problem(f"{name!r} can't be the name of an output.", "Run `glmspec clean`."))
        if (out / name).exists() and _identity(out / name) in protected:
            cause = f"{out / name} is an input of this analysis, and an output would overwrite it."
            raise MachineError(Problem(cause, "Rename or move that file, or choose another folder with --out."))
    try:
        out.mkdir(parents=True, exist_ok=True)
        with _locked(out):
            digests = {name: file_digest(path) for name, path in files.items()}
            changed = {name: path for name, path in files.items() if file_digest(out / name) != digests[name]}
            _replace(changed, out, failed)
            return _retire(out, digests, edition, store, protected, results.FILE_NAME in changed)
    except OSError as error:
        fix = "Close the file if another program has it open, make room on the disk, or choose a folder with --out."
        raise MachineError(Problem(f"Can't write to {out}: {error.strerror}.", fix)) from None


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of a file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _replace(files: Mapping[str, Path], out: Path, removed: Iterable[str]) -> None:
    staging = out / _STAGING
    shutil.rmtree(staging, ignore_errors=True)
    # results.json goes last: once it is new, everything is.
    names = sorted(files, key=lambda name: name == results.FILE_NAME)
    try:
        for number, name in enumerate(names):
            staging.mkdir(exist_ok=True)
            (out / name).parent.mkdir(exist_ok=True)
            if (out / name).is_dir():
                raise MachineError(Problem(f"{out / name} is a folder.", "Rename it, so that the file can be written."))
            with files[name].open("rb") as source, (staging / str(number)).open("xb") as copy:
                shutil.copyfileobj(source, copy)
                copy.flush()
                os.fsync(copy.fileno())
        with _uninterrupted():
            for name in removed:
                (out / name).unlink(missing_ok=True)
            for number, name in enumerate(names):
                (staging / str(number)).replace(out / name)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _retire(
    out: Path, digests: Mapping[str, str | None], edition: str, store: Store, protected: set[object], news: bool
) -> list[str]:
    """Removes outputs of other editions, but only those that still are exactly what we wrote."""
    key = digest(["written to", str(out.resolve())])
    before = store.get(key) or {}
    written = {name: [content, edition] for name, content in digests.items()}
    notes = []
    patterns = ["report.*", *(f"{folder}/*" for folder in _SUBFOLDERS)]
    for path in sorted(path for pattern in patterns for path in out.glob(pattern)):
        name = path.relative_to(out).as_posix()
        if name in digests or not are_output_names([name]) or _identity(path) in protected:
            continue
        if name not in before or before[name][0] != file_digest(path):
            notes += [f"{path} was not written by this run, and may be out of date."] if news else []
        elif before[name][1] == edition:
            written[name] = before[name]
        else:
            path.unlink()
            notes.append(f"Removed {path}, which was out of date.")
    if written != before:
        store.put(key, written)
    return notes


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Two runs at once publish one after the other."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        # Some network file systems have no locks; each file is still replaced whole.
        with contextlib.suppress(OSError):
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C and a polite kill wait until all files are in place."""
    arrived: list[int] = []
    handlers = {}
    # Only the main thread may set handlers, and only it is interrupted.
    with contextlib.suppress(ValueError):
        for number in (signal.SIGINT, signal.SIGTERM):
            handlers[number] = signal.signal(number, lambda number, _: arrived.append(number))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for late in arrived:
            signal.raise_signal(late)
