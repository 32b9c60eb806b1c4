"""The last layers of the graph: figures, and a report in each format."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from glmspec.progress import advance
from glmspec.runner.digests import digest
from glmspec.runner.inputs import named_in
from glmspec.runner.results import Record
from glmspec.runner.stage import Product, Stage

if TYPE_CHECKING:
    from glmspec.report.charts import Chart
    from glmspec.report.document import Document
    from glmspec.runner.analysis import Analysis

# Stands beside the report's formats for the figures that are saved as files.
FIGURES = "figures"
# An SVG is drawn in less time than it is looked up.
_CACHED_DRAWINGS = ("png",)
_DRAWINGS_IN = {"docx": ("png",)}


class Reporter:
    def __init__(self, analysis: Analysis, results: Record) -> None:
        self.results = results
        self.analysis = analysis
        self._report = analysis.spec.report
        self._workspace = analysis.workspace
        self._drawings: dict[tuple[Chart, str], bytes] = {}

    @cached_property
    def document(self) -> Document:
        from glmspec.report import build_document

        return build_document(self.analysis.spec, self.results, self.analysis.provenance())

    def parts(self, formats: Sequence[str] | None) -> list[str]:
        """What to write: these formats or else the spec's, and the figures if it asks for them."""
        chosen = list(self._report.formats if formats is None else formats)
        return [*chosen, FIGURES] if chosen and self._report.figures else chosen

    def stage(self, part: str) -> Stage:
        return Stage("report", part, *self._ingredients)

    def product(self, part: str) -> Product:
        if not self._workspace.store.enabled:
            return self._made(part)
        stage = self.stage(part)
        product = self._workspace.recall(stage)
        if product is None:
            product = self._made(part)
            self.analysis.inputs.require_unchanged()
            self._workspace.remember(stage.key, product)
        return product

    def render(self, format: str) -> bytes:
        from glmspec.report.writers import write

        advance(f"Writing report.{format}", 0)
        with self.analysis.loaded.locating():
            drawn = self._drawer(_DRAWINGS_IN.get(format, ()))
            return write(format, self.document, drawn, self._report, self.analysis.loaded.folder)

    @cached_property
    def _ingredients(self) -> tuple[Record, dict[str, str | None]]:
        spec, inputs = self.analysis.spec, self.analysis.inputs
        provenance = self.analysis.provenance()
        settings = spec.model_dump(mode="json", include={"title", "author", "description"})
        settings |= {f"{key} of the report": value for key, value in self._report.model_dump(mode="json").items()}
        return settings, {
            **inputs.digests(inputs.look_files(named_in(spec)["look"])),
            "a result": digest(self.results),
            "the data": digest(provenance["fingerprints"]),
            "the spec": digest([provenance["spec_text"], spec.model_dump_json()]),
        }

    def _made(self, part: str) -> Product:
        if part != FIGURES:
            return Product(None, self._workspace.made({f"report.{part}": self.render(part)}))
        from glmspec.report.writers import figure_files

        contents = figure_files(self.document, self._report.figures, self._drawer(self._report.figures))
        named = {f"{FIGURES}/{name}": content for name, content in contents.items()}
        return Product(None, self._workspace.made(named))

    def _drawer(self, expected: Sequence[str]) -> Callable[[Chart, str], bytes]:
        """Has the slow drawings ready in the formats that are expected, and makes others when asked."""
        from glmspec.report.figures import draw

        for format in set(expected) & set(_CACHED_DRAWINGS):
            self._draw_all(format)
        return lambda chart, format: self._drawings.get((chart, format)) or draw(chart, format)

    def _draw_all(self, format: str) -> None:
        from glmspec.report.figures import draw
        from glmspec.report.figures.layout import page_parts
        from glmspec.rows.workers import as_finished

        missing = []
        for chart in dict.fromkeys(part for whole in self.document.charts() for part in page_parts(whole)):
            key = Stage("figure", format, {}, {"chart": chart.key}).key
            if product := self._workspace.recall_key(key):
                self._drawings[chart, format] = product.files[format].read_bytes()
            elif (chart, format) not in self._drawings:
                missing.append((chart, key))
        for index, drawing in as_finished(lambda item: draw(item[0], format), missing, "Drawing figures"):
            chart, key = missing[index]
            self._drawings[chart, format] = drawing
            self._workspace.remember(key, Product(None, self._workspace.made({format: drawing})))
