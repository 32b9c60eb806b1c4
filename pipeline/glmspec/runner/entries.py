"""The second layer of the graph: models, comparisons, tables and summaries. They depend only on sources."""

from __future__ import annotations

import importlib
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import TYPE_CHECKING

from glmspec.runner.stage import Stage
from glmspec.spec.usage import reads
from glmspec.stages.task import Task

if TYPE_CHECKING:
    from glmspec.runner.sources import Sources
    from glmspec.spec import Spec
    from glmspec.spec.usage import Reads

# A section of the spec → its module in `glmspec.stages`.
KINDS = {"models": "model", "comparisons": "comparison", "tables": "table", "summaries": "summary"}


@dataclass(frozen=True)
class Entry:
    spec: Spec
    section: str
    name: str

    @property
    def module(self) -> ModuleType:
        return importlib.import_module(f"glmspec.stages.{KINDS[self.section]}")

    @cached_property
    def _reads(self) -> Reads:
        return reads(self.spec, self.section, self.name)

    def stage(self, sources: Sources) -> Stage:
        # A table of counts looks for totals in columns that it doesn't name.
        reads_all = self.section == "tables" and bool(self.spec.tables[self.name].count)
        inputs = {}
        for source, typed in self._reads.columns.items():
            wanted = set(map(_folded, typed))
            origin = f"{source} in {path}" if (path := self.spec.data[source].path) else source
            for column, fingerprint in sources.fingerprints(source).items():
                if reads_all or _folded(column) in wanted:
                    inputs[f'column "{column}" of {origin}'] = fingerprint
        settings = dict(self._reads.settings)
        for name, keys in settings.pop("entries"):
            settings |= {f"{key} of {name}": value for key, value in keys}
        return Stage(KINDS[self.section], self.name, settings, dict(sorted(inputs.items())))

    @property
    def title(self) -> str:
        return f"{KINDS[self.section]} {self.name}"

    def task(self, sources: Sources) -> Task:
        return Task(self.spec, self.name, {source: sources.table(source) for source in self._reads.columns})


def entries_of(spec: Spec) -> list[Entry]:
    return [Entry(spec, section, name) for section in KINDS for name in getattr(spec, section)]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()
