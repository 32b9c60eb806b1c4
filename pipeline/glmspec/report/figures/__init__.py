"""A chart is laid out once into simple marks, which are then written as SVG or painted as PNG."""

from __future__ import annotations

from glmspec.report.charts import Chart


def draw(chart: Chart, format: str) -> bytes:
    # Imported here, so that a run whose figures are all cached loads none of it.
    from glmspec.report.figures.layout import lay_out

    if format == "png":
        from glmspec.report.figures.png import to_png

        return to_png(lay_out(chart))
    from glmspec.report.figures.svg import to_svg

    return to_svg(lay_out(chart)).encode()
