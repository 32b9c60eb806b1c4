"""The files that a spec names, known by their content."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from glmspec.errors import DataError, GlmspecError, Problem
from glmspec.runner.digests import file_digest

if TYPE_CHECKING:
    from glmspec.spec import Spec


class Named(TypedDict):
    """Paths as the spec has them: patterns for data, and files or folders for the report's look."""

    data: list[str]
    look: list[str]


def named_in(spec: Spec) -> Named:
    look = (spec.report.logo, spec.report.stylesheet, spec.report.templates)
    databases = [source.database for source in spec.data.values() if source.database]
    return Named(
        data=[source.path for source in spec.data.values() if source.path]
        + [url.partition(":///")[2] for url in databases if url.startswith("sqlite")],
        look=[path for path in look if path],
    )


def signature(path: Path) -> tuple[int, ...] | None:
    """Differs after any write, even one that restores the file's size and time."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


class Inputs:
    """Reads each file once per run, and can tell whether it has changed since."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._seen: dict[Path, tuple[tuple[int, ...] | None, str | None]] = {}
        self._matches: dict[str, list[Path]] = {}

    def data_files(self, patterns: Iterable[str]) -> list[Path]:
        files = []
        for pattern in patterns:
            if pattern not in self._matches:
                self._matches[pattern] = self._match(pattern)
            files += self._matches[pattern]
        return files

    def look_files(self, names: Iterable[str]) -> list[Path]:
        paths = [self._folder / name for name in names]
        return [file for path in paths for file in (_templates_in(path) if path.is_dir() else [path])]

    def files(self, named: Named) -> list[Path]:
        return self.data_files(named["data"]) + self.look_files(named["look"])

    def digests(self, files: Iterable[Path]) -> dict[str, str | None]:
        return {self._name(path): self._digest(path) for path in files}

    def changed(self) -> list[str]:
        """The files that were written to, or that a pattern gained or lost, since this run looked at them."""
        paths = [path for path, (before, _) in self._seen.items() if signature(path) != before]
        patterns = [pattern for pattern, files in self._matches.items() if self._match(pattern) != files]
        return [*map(self._name, paths), *patterns]

    def require_unchanged(self) -> None:
        """Otherwise a result could be stored under the digest of other content."""
        for name in self.changed():
            raise DataError(Problem(f"{name} changed during the run.", "Run glmspec again."))

    def _match(self, pattern: str) -> list[Path]:
        from glmspec.data.files import matching_files

        try:
            return matching_files(pattern, self._folder)
        except GlmspecError:
            # Whoever reads the file says what is wrong with it.
            return [self._folder / pattern]

    def _digest(self, path: Path) -> str | None:
        if path not in self._seen:
            self._seen[path] = signature(path), file_digest(path)
        return self._seen[path][1]

    def _name(self, path: Path) -> str:
        same_drive = path.anchor == self._folder.anchor
        return Path(os.path.relpath(path, self._folder) if same_drive else path).as_posix()


def _templates_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix in (".html", ".css"))
