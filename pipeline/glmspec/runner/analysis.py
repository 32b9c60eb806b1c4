"""From a spec to its results."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from glmspec.errors import Mistakes
from glmspec.progress import advance
from glmspec.runner.digests import digest
from glmspec.runner.entries import KINDS, Entry, entries_of
from glmspec.runner.inputs import Inputs
from glmspec.runner.machine import one_blas_thread
from glmspec.runner.results import FORMAT, SECTIONS, Record, finished
from glmspec.runner.sources import Sources
from glmspec.runner.stage import Product, Workspace
from glmspec.runner.store import Store
from glmspec.runner.versions import reported_versions
from glmspec.spec import load_spec


class Analysis:
    def __init__(
        self, spec: Path | dict[str, Any], supplied: Mapping[str, Any] | None = None, workspace: Workspace | None = None
    ) -> None:
        self.loaded = load_spec(spec, tuple(supplied or ()))
        self.spec = self.loaded.spec
        self.workspace = workspace or Workspace(Store(None))
        self.inputs = Inputs(self.loaded.folder)
        self.sources = Sources(self.loaded, supplied or {}, self.inputs, self.workspace)
        self.entries = entries_of(self.spec)

    def validate(self) -> dict[str, Record]:
        """Checks the spec against the data. Returns what was read."""
        with self.loaded.locating():
            read = self.sources.results()
            self._validate(self.entries)
        return read

    def compute(self) -> Product:
        """All results, with their details, and the files that the stages wrote."""
        results: Record = {"format": FORMAT} | {section: {} for section in SECTIONS}
        with self.loaded.locating():
            results["data"] = self.sources.results()
            recalled = [self._recall(entry) for entry in self.entries]
            pending = [entry for entry, product in zip(self.entries, recalled, strict=True) if product is None]
            computed = iter(self._run_all(pending) if pending else ())
        files: dict[str, Path] = {}
        for entry, product in zip(self.entries, recalled, strict=True):
            product = product or next(computed)
            results[entry.section][entry.name] = product.result
            files |= product.files
        return Product(results, files)

    def provenance(self) -> Record:
        return {
            "versions": reported_versions(),
            "fingerprints": {name: digest(self.sources.fingerprints(name)) for name in self.spec.data},
            "seed": self.spec.seed,
            "spec_text": self.loaded.text,
        }

    def _recall(self, entry: Entry) -> Product | None:
        return self.workspace.recall(entry.stage(self.sources)) if self.workspace.store.enabled else None

    def _validate(self, entries: Sequence[Entry]) -> None:
        mistakes = Mistakes()
        for entry in entries:
            with mistakes.at(entry.section, entry.name):
                entry.validate(entry.task(self.sources))
        mistakes.raise_any()

    def _run_all(self, entries: Sequence[Entry]) -> list[Product]:
        if len(entries) > 1:
            # A typing mistake in the last entry should not wait for the fits before it.
            self._validate(entries)
        with one_blas_thread():
            return [self._run(entry) for entry in entries]

    def _run(self, entry: Entry) -> Product:
        task = entry.task(self.sources)
        advance(f"Computing {KINDS[entry.section]} {entry.name}", 0)
        output = entry.run(task)
        product = Product(finished(output.result), self.workspace.made(output.files))
        if self.workspace.store.enabled:
            self.inputs.require_unchanged()
            self.workspace.remember(entry.stage(self.sources).key, product)
        return product
