"""The frame of a plot: its title, legend and axes, with the layers inside."""

from __future__ import annotations

import math
from collections.abc import Iterator

from glmspec.report.charts import Guide, Plot
from glmspec.report.figures.furniture import bottom_axis, bottom_label, legend
from glmspec.report.figures.layers import Frame, draw_layers, legend_entries
from glmspec.report.figures.marks import (
    AXIS,
    GRID,
    LINE_HEIGHT,
    NARROW_WIDTH,
    PAGE_WIDTH,
    SMALL_SIZE,
    SOFT_INK,
    TEXT_SIZE,
    Drawing,
)
from glmspec.report.figures.scale import Scale
from glmspec.report.typeface import longest_word, text_width, wrap

_WIDTH = 430
_SLIM_WIDTH = PAGE_WIDTH // 3
_MOST_NAMED = 36


def x_values(plot: Plot) -> Iterator[float | None]:
    for layer in plot.layers:
        yield from [layer.x] if isinstance(layer, Guide) else layer.x


def y_values(plot: Plot) -> Iterator[float | None]:
    for layer in plot.layers:
        if not isinstance(layer, Guide):
            yield from (*layer.y, *layer.low, *layer.high)
        elif layer.x is None and not layer.slope:
            yield layer.y


def draw_plot(plot: Plot, slim: bool = False) -> Drawing:
    drawing = Drawing(_SLIM_WIDTH if slim else NARROW_WIDTH if plot.narrow else _WIDTH)
    x, y = Scale(plot.x, x_values(plot), plot), Scale(plot.y, y_values(plot), plot)
    # Names that don't fit side by side are listed down the side instead.
    flipped = bool(plot.x.categories) and not _names_fit(plot, drawing.width - 70)
    across, up = (y, x) if flipped else (x, y)
    height: float = 140 if slim else (156, 200)[plot.square] if plot.narrow else (200, 280)[plot.square]
    names = _side_names(up, drawing.width * 0.42)
    if names:
        row = max(map(len, names.values())) * 13.8 + 4
        height = max(height, len(names) * row)

    top = _title(drawing, plot.title) + 7
    up.start, up.end = (top, top + height) if names else (top + height, top)
    across.start = _side_axis(drawing, up, names)
    across.end = drawing.width - (16 if plot.narrow else 10)
    if plot.square and not plot.narrow:
        across.end = min(across.end, across.start + height)
        drawing.width = across.end + 16
    for value, _ in [] if names else up.ticks(across=False):
        drawing.line([(across.start, up(value)), (across.end, up(value))], GRID, 0.8)
    draw_bottom = _bottom_names if across.axis.categories else bottom_axis
    bottom = draw_bottom(drawing, across, top, top + height)
    drawing.height = legend(drawing, legend_entries(drawing, plot), min(across.start, 50), bottom) + 8 * plot.narrow
    draw_layers(drawing, plot, Frame(x, y, flipped))
    return drawing


def fits_slim(plot: Plot) -> bool:
    """Whether it can still be read at a third of the page's width."""
    room = _SLIM_WIDTH - 70
    names = [layer.name for layer in plot.layers if not isinstance(layer, Guide)]
    short = all(text_width(text, TEXT_SIZE) <= 1.7 * room for text in (plot.x.label, plot.y.label, *names))
    return short and (not plot.x.categories or _names_fit(plot, room))


def _title(drawing: Drawing, title: str) -> float:
    if not title:
        return 0
    lines = wrap(title, drawing.width - 12, 13, most=3, bold=True)
    drawing.text(0, len(lines) * 8 + 1, lines, size=13, bold=True)
    return len(lines) * 16 + 4


def _names_fit(plot: Plot, width: float) -> bool:
    slot = width / len(plot.x.categories) - 6
    return all(
        longest_word(name, SMALL_SIZE) <= slot and len(wrap(name, slot, SMALL_SIZE)) <= 2 for name in plot.x.categories
    )


def _side_names(scale: Scale, width: float) -> dict[int, list[str]]:
    """The lines of each category's name; of very many, only some are named."""
    names = scale.axis.categories
    stride = math.ceil(len(names) / _MOST_NAMED) or 1
    most = 3 if len(names) <= 10 else 2 if len(names) <= 18 else 1
    return {index: wrap(names[index], width, SMALL_SIZE, most) for index in range(0, len(names), stride)}


def _side_axis(drawing: Drawing, scale: Scale, names: dict[int, list[str]]) -> float:
    """Returns where the plotting area begins."""
    label = wrap(scale.axis.label, abs(scale.end - scale.start) + 12, TEXT_SIZE, most=3) if scale.axis.label else []
    drawing.text(len(label) * LINE_HEIGHT / 2 + 1, (scale.start + scale.end) / 2, label, "middle", upright=True)
    ticks = names.items() if names else [(value, [text]) for value, text in scale.ticks(across=False)]
    widest = max([22.0, *(text_width(line, SMALL_SIZE) for _, lines in ticks for line in lines)])
    left = len(label) * LINE_HEIGHT + widest + 13
    for value, lines in ticks:
        drawing.text(left - 6, scale(value), lines, "end", SMALL_SIZE, SOFT_INK)
    return left


def _bottom_names(drawing: Drawing, scale: Scale, top: float, bottom: float) -> float:
    slot = (scale.end - scale.start) / len(scale.axis.categories)
    names = [wrap(name, slot - 2, SMALL_SIZE, most=3) for name in scale.axis.categories]
    for index, lines in enumerate(names):
        drawing.line([(scale(index), bottom), (scale(index), bottom + 4)], AXIS, 0.8)
        drawing.text(scale(index), bottom + 6 + 7 * len(lines), lines, "middle", SMALL_SIZE, SOFT_INK)
    drawing.line([(scale.start, bottom), (scale.end, bottom)], AXIS, 0.8)
    return bottom_label(drawing, scale, bottom + 8 + 14 * max(map(len, names)))
