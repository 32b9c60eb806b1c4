"""Horizontal bars."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from glmspec.report.charts import Bars, Tone
from glmspec.report.figures.furniture import GUIDE_DASH, bottom_axis, legend, page_cuts
from glmspec.report.figures.marks import (
    LINE_HEIGHT,
    NARROW_WIDTH,
    PAGE_WIDTH,
    SMALL_SIZE,
    SOFT_INK,
    TEXT_SIZE,
    Drawing,
    colour_of,
)
from glmspec.report.figures.scale import Scale, limits
from glmspec.report.typeface import text_width, wrap


def bars_parts(chart: Bars) -> list[Bars]:
    axis = _fixed(chart).axis
    cuts = page_cuts([_height(lines) for lines in _labels(chart)])
    return [replace(chart, bars=chart.bars[cut], axis=axis) for cut in cuts]


def _fixed(chart: Bars) -> Bars:
    values = [bar.value for bar in chart.bars]
    from_zero = chart.axis.low is None and min(values, default=0) >= 0
    low, high = limits(replace(chart.axis, low=0) if from_zero else chart.axis, [0, chart.guide, *values])
    return replace(chart, axis=replace(chart.axis, low=low, high=high))


def _labels(chart: Bars) -> list[list[str]]:
    return [wrap(bar.label, 125 if chart.narrow else 270, TEXT_SIZE, 6) for bar in chart.bars]


def _height(lines: list[str]) -> float:
    return len(lines) * LINE_HEIGHT + 7


def _swatch(drawing: Drawing, tone: Tone, x: float, y: float) -> None:
    drawing.box(x - 8, y - 5, x + 10, y + 5, colour_of(tone))


def draw_bars(chart: Bars) -> Drawing:
    labels = _labels(chart)
    left = max([0.0, *(text_width(line, TEXT_SIZE) for lines in labels for line in lines)]) + 10
    text_room = min(max([0.0, *(text_width(bar.text, SMALL_SIZE) for bar in chart.bars)]), 90)
    drawing = Drawing(NARROW_WIDTH if chart.narrow else min(PAGE_WIDTH, left + text_room + 380))
    scale = Scale(_fixed(chart).axis, [], chart)
    scale.start, scale.end = left, drawing.width - text_room - 14
    entries = [(name, partial(_swatch, drawing, tone)) for tone, name in chart.legend]
    top = legend(drawing, entries, 0 if chart.narrow else left, 0) + 2
    bottom = top + sum(map(_height, labels)) + 2
    drawing.height = bottom_axis(drawing, scale, top, bottom)
    edge = top
    for bar, lines in zip(chart.bars, labels, strict=True):
        y = edge + _height(lines) / 2
        edge += _height(lines)
        drawing.text(left - 8, y, lines, "end")
        drawing.box(scale(0), y - 6.5, scale(bar.value), y + 6.5, colour_of(bar.tone))
        drawing.text(drawing.width - 2, y, wrap(bar.text, 90, SMALL_SIZE, 1), "end", SMALL_SIZE)
    if scale.holds(chart.guide):
        drawing.line([(scale(chart.guide), top), (scale(chart.guide), bottom)], SOFT_INK, 1, GUIDE_DASH)
    return drawing
