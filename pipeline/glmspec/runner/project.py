"""Where a spec's files are, and the options of one run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glmspec.errors import Problem, SpecError
from glmspec.runner.store import DEFAULT_FOLDER

SPEC_NAME = "analysis.yaml"
OUT_NAME = "output"


@dataclass(frozen=True)
class Project:
    spec: Path | Mapping[str, Any]
    out: Path
    # None for no cache.
    cache: Path | None
    # None for the spec's own.
    formats: tuple[str, ...] | None = None

    @classmethod
    def at(
        cls,
        spec: Path | Mapping[str, Any],
        out: Path | None = None,
        cache: Path | None = None,
        no_cache: bool = False,
        formats: tuple[str, ...] | None = None,
    ) -> Project:
        spec = spec_file(spec) if isinstance(spec, Path) else spec
        folder = spec.parent if isinstance(spec, Path) else Path()
        return cls(spec, out or folder / OUT_NAME, None if no_cache else cache or folder / DEFAULT_FOLDER, formats)

    @property
    def folder(self) -> Path:
        return (self.spec.parent if isinstance(self.spec, Path) else Path()).absolute()

    @property
    def name(self) -> str:
        return self.spec.name if isinstance(self.spec, Path) else ""


def spec_file(path: Path) -> Path:
    file = path / SPEC_NAME if path.is_dir() else path
    if not file.is_file():
        fix = f"Name a spec, or a folder that holds {SPEC_NAME}. `glmspec init DATAFILE` writes one."
        raise SpecError(Problem(f"There is no file {file}.", fix))
    return file
