"""A node of the stage graph, and how its result is kept."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from glmspec.runner.digests import digest
from glmspec.runner.store import Store
from glmspec.runner.versions import code_digest


@dataclass(frozen=True)
class Stage:
    kind: str
    name: str
    # The part of the spec that it reads, in words ("link of risk") → the value.
    settings: Mapping[str, Any]
    # Everything else that it reads, in words ("births.csv") → a digest of the content.
    inputs: Mapping[str, str | None]

    @property
    def title(self) -> str:
        return f"{self.kind} {self.name}"

    @property
    def recipe(self) -> dict[str, Any]:
        return {"code": code_digest(), "settings": self.settings, "inputs": dict(self.inputs)}

    @cached_property
    def key(self) -> str:
        return digest([self.title, self.recipe])


@dataclass(frozen=True)
class Product:
    result: Any
    # Name in the output folder → where the file is for now.
    files: Mapping[str, Path] = field(default_factory=dict)


@dataclass
class Workspace:
    """The cache, and a temporary folder for the files of one run. Without that folder no files are made."""

    store: Store
    scratch: Path | None = None
    # Every stage that was looked up.
    stages: dict[str, Stage] = field(default_factory=dict)
    # The titles of those that were not found.
    missed: list[str] = field(default_factory=list)

    def recall(self, stage: Stage) -> Product | None:
        self.stages[stage.title] = stage
        product = self.recall_key(stage.key)
        if product is None:
            self.missed.append(stage.title)
        return product

    def recall_key(self, key: str) -> Product | None:
        record = self.store.get(key)
        if record is None or self.scratch is None:
            return None
        files = self.store.get_files(record["files"], self.scratch)
        return None if files is None else Product(record["result"], files)

    def remember(self, key: str, product: Product) -> None:
        if self.store.enabled:
            self.store.put(key, {"result": product.result, "files": self.store.put_files(product.files)})

    def made(self, writers: Mapping[str, Callable[[Path], object] | bytes]) -> dict[str, Path]:
        if self.scratch is None:
            return {}
        files = {name: self.scratch / (os.urandom(8).hex() + Path(name).suffix) for name in writers}
        for name, writer in writers.items():
            if isinstance(writer, bytes):
                files[name].write_bytes(writer)
            else:
                writer(files[name])
        return files
