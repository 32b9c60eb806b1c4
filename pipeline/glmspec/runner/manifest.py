"""What the cache knows of whole runs: the outputs of the raw files, and what each stage last ran with."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

from glmspec.runner.digests import digest
from glmspec.runner.inputs import Inputs, Named
from glmspec.runner.project import Project
from glmspec.runner.stage import Product, Workspace
from glmspec.runner.store import Store
from glmspec.runner.versions import code_digest

Recipes = dict[str, dict[str, Any]]


class Manifest(TypedDict):
    named: Named
    summary: str
    failures: list[str]
    # Names all that the reports were made from.
    edition: str
    recipes: Recipes


class Manifests:
    """Made before the spec is parsed, so that a spec saved in between is noticed."""

    def __init__(self, project: Project, workspace: Workspace, inputs: Inputs) -> None:
        self._workspace = workspace
        self._inputs = inputs
        self._key = None
        if workspace.store.enabled and project.name:
            spec = inputs.digests([project.folder / project.name])
            self._key = digest(["manifest", code_digest(), spec, project.formats])

    def recall(self) -> tuple[Manifest, Mapping[str, Path]] | None:
        named = self._workspace.store.get(self._key) if self._key else None
        product = self._workspace.recall_key(self._key_with(named)) if named else None
        return (product.result, product.files) if product else None

    def remember(self, manifest: Manifest, files: Mapping[str, Path]) -> None:
        if self._key and not self._inputs.changed():
            self._workspace.remember(self._key_with(manifest["named"]), Product(manifest, files))
            self._workspace.store.put(self._key, manifest["named"])

    def _key_with(self, named: Named) -> str:
        return digest([self._key, self._inputs.digests(self._inputs.files(named))])


def last_recipes(project: Project, store: Store) -> Recipes:
    return store.get(_recipes_key(project)) or {}


def remember_recipes(project: Project, store: Store, recipes: Recipes) -> None:
    last = last_recipes(project, store)
    # A run with fewer formats says nothing about the others.
    recipes = {title: recipe for title, recipe in last.items() if title.startswith("report ")} | recipes
    if recipes != last:
        store.put(_recipes_key(project), recipes)


def _recipes_key(project: Project) -> str:
    # Several specs may share a cache, and a project may move with its own.
    own_cache = project.cache is not None and project.cache.absolute().parent == project.folder
    return digest(["recipes", project.name, None if own_cache else os.fspath(project.folder.resolve())])
