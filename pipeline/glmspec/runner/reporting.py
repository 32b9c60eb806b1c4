"""The last layers of the graph: figures, and a report in each format."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from glmspec.progress import advance
from glmspec.runner.results import Record

if TYPE_CHECKING:
    from glmspec.report.document import Document
    from glmspec.runner.analysis import Analysis


class Reporter:
    def __init__(self, analysis: Analysis, results: Record) -> None:
        self._analysis = analysis
        self._results = results
        self._workspace = analysis.workspace

    @cached_property
    def document(self) -> Document:
        from glmspec.report import build_document

        return build_document(self._analysis.spec, self._results, self._analysis.provenance())

    def render(self, format: str) -> bytes:
        from glmspec.report.figures import draw
        from glmspec.report.writers import write

        advance(f"Writing report.{format}", 0)
        loaded = self._analysis.loaded
        with loaded.locating():
            return write(format, self.document, draw, loaded.spec.report, loaded.folder)
