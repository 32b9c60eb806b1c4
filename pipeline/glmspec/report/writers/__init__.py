"""One writer for each format. A writer's libraries are imported only when it is used."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from glmspec.report.charts import Chart
    from glmspec.report.document import Document
    from glmspec.spec import Report

Drawn = Callable[["Chart", str], bytes]

# Each of these modules has `write(document, drawn, look) -> bytes`.
WRITERS = {"html": "web", "pdf": "pdf", "docx": "word", "xlsx": "excel"}


def write(format: str, document: Document, drawn: Drawn, report: Report, folder: Path) -> bytes:
    from glmspec.report.writers.look import load_look
    from glmspec.report.writers.outline import outlined

    writer = import_module(f"{__name__}.{WRITERS[format]}")
    return writer.write(outlined(document, for_sheets=format == "xlsx"), drawn, load_look(report, folder))


def figure_files(document: Document, formats: Iterable[str], drawn: Drawn) -> dict[str, bytes]:
    """Every figure by file name, which starts with its number. One that fills several pages is several files."""
    from glmspec.report.charts import Panels
    from glmspec.report.figures.layout import page_parts
    from glmspec.report.typeface import with_fonts
    from glmspec.report.writers.outline import outlined

    files = {}
    for format in formats:
        for figure in outlined(document).figures():
            parts = [figure.chart] if isinstance(figure.chart, Panels) else page_parts(figure.chart)
            for index, part in enumerate(parts, 1):
                name = f"{figure.number:0>2}-{figure.id}" + f"-part-{index}" * (len(parts) > 1)
                picture = drawn(part, format)
                files[f"{name}.{format}"] = with_fonts(picture) if format == "svg" else picture
    return files
