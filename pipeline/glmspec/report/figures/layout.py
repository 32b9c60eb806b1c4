"""Which function lays out which chart, and how a chart is cut into parts that each fit a page."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from glmspec.report.charts import Bars, Chart, Forest, Mosaic, Panels, Plot
from glmspec.report.figures.bars import bars_parts, draw_bars
from glmspec.report.figures.forest import draw_forest, forest_parts
from glmspec.report.figures.marks import Drawing
from glmspec.report.figures.mosaic import draw_mosaic
from glmspec.report.figures.panels import draw_panels, panel_plots, panel_rows
from glmspec.report.figures.plot import draw_plot

LAYOUTS: dict[type[Chart], Callable[[Any], Drawing]] = {
    Plot: draw_plot,
    Panels: draw_panels,
    Forest: draw_forest,
    Bars: draw_bars,
    Mosaic: draw_mosaic,
}
_CUTS: dict[type[Chart], Callable[[Any], list[Any]]] = {Forest: forest_parts, Bars: bars_parts, Panels: panel_rows}


def lay_out(chart: Chart) -> Drawing:
    return LAYOUTS[type(chart)](chart)


def page_parts(chart: Chart) -> list[Chart]:
    cut = _CUTS.get(type(chart))
    return cut(chart) if cut else [chart]


def screen_parts(chart: Chart) -> tuple[list[Chart], list[Chart]]:
    """What a wide screen shows, and what a phone shows instead if that would be too small to read."""
    if isinstance(chart, Panels):
        return list(panel_plots(chart)), []
    return [chart], [] if isinstance(chart, Plot) else [replace(chart, narrow=True)]
