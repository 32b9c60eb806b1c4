"""Small plots, two or three abreast."""

from __future__ import annotations

from dataclasses import replace

from glmspec.report.charts import Panels, Plot
from glmspec.report.figures.marks import PAGE_WIDTH, PART_HEIGHT, Drawing
from glmspec.report.figures.plot import draw_plot, fits_slim, y_values
from glmspec.report.figures.scale import limits


def panel_plots(panels: Panels) -> list[Plot]:
    """Each panel as a chart that can be drawn by itself."""
    alone = len(panels.plots) == 1 and not panels.narrow
    plots = [
        replace(plot, narrow=not alone, decimal=panels.decimal, thousands=panels.thousands, percent=panels.percent)
        for plot in panels.plots
    ]
    if panels.share_y and plots:
        low, high = limits(plots[0].y, [value for plot in plots for value in y_values(plot)])
        plots = [replace(plot, y=replace(plot.y, low=low, high=high)) for plot in plots]
    return plots


def panel_rows(panels: Panels) -> list[Panels]:
    if draw_panels(panels).height <= PART_HEIGHT:
        return [panels]
    plots = panel_plots(panels)
    rows = [plots[start : start + 2] for start in range(0, len(plots), 2)]
    return [replace(panels, plots=row, share_y=False, narrow=len(plots) > 1) for row in rows]


def draw_panels(panels: Panels) -> Drawing:
    abreast = 3 if len(panels.plots) in (3, 5, 6) and all(map(fits_slim, panels.plots)) else 2
    plots = [draw_plot(plot, slim=abreast == 3) for plot in panel_plots(panels)]
    if len(plots) == 1 and not panels.narrow:
        return plots[0]
    drawing = Drawing(PAGE_WIDTH)
    for start in range(0, len(plots), abreast):
        row = plots[start : start + abreast]
        for column, plot in enumerate(row):
            drawing.place(plot, column * plot.width, drawing.height)
        drawing.height += max(plot.height for plot in row)
    return drawing
