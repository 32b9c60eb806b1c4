"""The first layer of the graph. A source is read only when a stage that must run needs its rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from glmspec.data.needs import needs_of
from glmspec.errors import Mistakes, Problem, SpecError
from glmspec.names import suggestion
from glmspec.progress import advance
from glmspec.runner.inputs import Inputs
from glmspec.runner.results import Record, finished
from glmspec.runner.stage import Product, Stage, Workspace

if TYPE_CHECKING:
    from glmspec.data import LoadedSource
    from glmspec.rows.table import Table
    from glmspec.spec import LoadedSpec


class Sources:
    def __init__(self, loaded: LoadedSpec, supplied: Mapping[str, Any], inputs: Inputs, workspace: Workspace) -> None:
        self._spec = loaded.spec
        self._folder = loaded.folder
        self._supplied = supplied
        self._inputs = inputs
        self._workspace = workspace
        self._loaded: dict[str, LoadedSource] = {}
        self._results: dict[str, Record] = {}
        self._fingerprints: dict[str, dict[str, str]] = {}
        for name in supplied:
            if name not in self._spec.data:
                raise SpecError(Problem(f'The spec has no source "{name}".', suggestion(name, self._spec.data)))

    def results(self) -> dict[str, Record]:
        """Each source's part of the results, from the cache where possible."""
        mistakes = Mistakes()
        for name in self._spec.data:
            if name not in self._results:
                with mistakes.at("data", name):
                    self._results[name] = self._result(name)
        mistakes.raise_any()
        return self._results

    def table(self, name: str) -> Table:
        return self._load(name).table

    def fingerprints(self, name: str) -> dict[str, str]:
        """A digest for each column that the spec uses."""
        if name not in self._fingerprints:
            from glmspec.data import fingerprints

            self._fingerprints[name] = dict(sorted(fingerprints(self._load(name)).items()))
        return self._fingerprints[name]

    def is_in_files(self, name: str) -> bool:
        """A query or a DataFrame is known only by its rows, so it is read on every run."""
        return all(self._spec.data[part].path and part not in self._supplied for part in self._with_joined(name))

    def stage(self, name: str) -> Stage:
        sources = {part: self._spec.data[part] for part in self._with_joined(name)}
        settings = {
            f"{key} of {part}": value
            for part, source in sources.items()
            for key, value in source.model_dump(mode="json").items()
        }
        settings["the choice of columns"] = needs_of(self._spec, name).key
        files = self._inputs.data_files(str(source.path) for source in sources.values())
        return Stage("data", name, settings, self._inputs.digests(files))

    def _result(self, name: str) -> Record:
        if not (self._workspace.store.enabled and self.is_in_files(name)):
            return finished(self._load(name).result)
        stage = self.stage(name)
        product = self._workspace.recall(stage)
        if product is None:
            product = Product({"record": finished(self._load(name).result), "columns": self.fingerprints(name)})
            self._inputs.require_unchanged()
            self._workspace.remember(stage.key, product)
        self._fingerprints[name] = product.result["columns"]
        return product.result["record"]

    def _load(self, name: str) -> LoadedSource:
        if name not in self._loaded:
            advance(f"Reading {name}", 0)
            from glmspec.data import load_source

            self._loaded[name] = load_source(self._spec, name, self._folder, self._supplied)
        return self._loaded[name]

    def _with_joined(self, name: str) -> list[str]:
        chain = [name]
        while (join := self._spec.data[chain[-1]].join) and join.data not in chain:
            chain.append(join.data)
        return chain
