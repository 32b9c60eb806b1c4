"""From a spec to its results."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from glmspec.errors import Mistakes
from glmspec.rows.blas import one_blas_thread
from glmspec.runner.digests import digest
from glmspec.runner.entries import Entry, entries_of
from glmspec.runner.inputs import Inputs
from glmspec.runner.results import FORMAT, SECTIONS, Record
from glmspec.runner.sources import Sources
from glmspec.runner.stage import Product, Workspace
from glmspec.runner.store import Store
from glmspec.runner.versions import reported_versions
from glmspec.spec import load_spec


class Analysis:
    def __init__(
        self,
        spec: Path | Mapping[str, Any],
        supplied: Mapping[str, Any] | None = None,
        workspace: Workspace | None = None,
        inputs: Inputs | None = None,
    ) -> None:
        self.loaded = load_spec(spec, tuple(supplied or ()))
        self.spec = self.loaded.spec
        self.workspace = workspace or Workspace(Store(None))
        self.inputs = inputs or Inputs(self.loaded.folder)
        self.sources = Sources(self.loaded, supplied or {}, self.inputs, self.workspace)
        self.entries = entries_of(self.spec)

    def validate(self) -> dict[str, Record]:
        """Checks the spec against the data. Returns what was read."""
        from glmspec.report.writers.look import load_look

        read = {}
        mistakes = Mistakes()
        with self.loaded.locating():
            with mistakes.at():
                read = self.sources.results()
                self._validate(self.entries)
            with mistakes.at("report"):
                load_look(self.spec.report, self.loaded.folder)
            mistakes.raise_any()
        return read

    def compute(self) -> Product:
        """All results, with their details, and the files that the stages wrote."""
        results: Record = {"format": FORMAT} | {section: {} for section in SECTIONS}
        with self.loaded.locating():
            results["data"] = self.sources.results()
            products = self.recall()
            if pending := [entry for entry in self.entries if entry.title not in products]:
                products |= self._run_all(pending)
        files: dict[str, Path] = {}
        for entry in self.entries:
            product = products[entry.title]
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

    def recall(self) -> dict[str, Product]:
        """What the cache has, by the entries' titles."""
        if not self.workspace.store.enabled:
            return {}
        found = {entry.title: self.workspace.recall(entry.stage(self.sources)) for entry in self.entries}
        return {title: product for title, product in found.items() if product}

    def _validate(self, entries: Sequence[Entry]) -> None:
        mistakes = Mistakes()
        for entry in entries:
            with mistakes.at(entry.section, entry.name), one_blas_thread():
                entry.module.validate(entry.task(self.sources))
        mistakes.raise_any()

    def _run_all(self, entries: Sequence[Entry]) -> dict[str, Product]:
        from glmspec.runner.execution import execute

        # A typing mistake in the last entry should not wait for the fits before it.
        if len(entries) > 1:
            self._validate(entries)
        products = {}
        tasks = [(entry, entry.task(self.sources)) for entry in entries]
        for entry, product in execute(tasks, self.workspace):
            products[entry.title] = product
            if self.workspace.store.enabled:
                self.inputs.require_unchanged()
                self.workspace.remember(self.workspace.stages[entry.title].key, product)
        return products
