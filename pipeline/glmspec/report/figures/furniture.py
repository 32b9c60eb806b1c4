"""What charts have in common: legends, the axis along the bottom, and rows that are cut into pages."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from glmspec.report.figures.marks import AXIS, GRID, LINE_HEIGHT, PART_HEIGHT, SMALL_SIZE, SOFT_INK, TEXT_SIZE, Drawing
from glmspec.report.figures.scale import Scale
from glmspec.report.typeface import text_width, wrap

GUIDE_DASH = (4, 3)
# Draws a legend's sample, centred on a point.
Sample = Callable[[float, float], None]


def legend(drawing: Drawing, entries: Sequence[tuple[str, Sample]], left: float, top: float) -> float:
    """Entries flow like words. Returns the height at which they end."""
    x, bottom = left, top
    for name, sample in entries:
        lines = wrap(name, drawing.width - left - 30, SMALL_SIZE, most=2)
        width = 26 + max(text_width(line, SMALL_SIZE) for line in lines)
        if x > left and x + width > drawing.width:
            x, top = left, bottom
        height = len(lines) * LINE_HEIGHT + 2
        sample(x + 11, top + height / 2)
        drawing.text(x + 26, top + height / 2, lines, size=SMALL_SIZE)
        x, bottom = x + width + 14, max(bottom, top + height)
    return bottom + 5 if entries else top


def bottom_axis(drawing: Drawing, scale: Scale, top: float, bottom: float) -> float:
    """Grid lines from `top`, ticks at `bottom`, and the label. Returns the height at which they end."""
    for value, text in scale.ticks(across=True):
        x = scale(value)
        drawing.line([(x, top), (x, bottom)], GRID, 0.8)
        drawing.line([(x, bottom), (x, bottom + 4)], AXIS, 0.8)
        drawing.text(within(drawing, x, [text], SMALL_SIZE), bottom + 13, text, "middle", SMALL_SIZE, SOFT_INK)
    drawing.line([(scale.start, bottom), (scale.end, bottom)], AXIS, 0.8)
    return bottom_label(drawing, scale, bottom + 22)


def bottom_label(drawing: Drawing, scale: Scale, top: float) -> float:
    if not scale.axis.label:
        return top + 2
    lines = wrap(scale.axis.label, max(scale.end - scale.start, min(260, drawing.width - 30)), TEXT_SIZE, most=3)
    height = len(lines) * LINE_HEIGHT
    drawing.text(
        within(drawing, (scale.start + scale.end) / 2, lines, TEXT_SIZE), top + height / 2 + 1, lines, "middle"
    )
    return top + height + 4


def within(drawing: Drawing, x: float, lines: Sequence[str], size: float) -> float:
    """The nearest centre at which these lines stay inside the drawing."""
    half = max(text_width(line, size) for line in lines) / 2 + 1
    return min(max(x, half), drawing.width - half)


def spread(centres: Sequence[float], sizes: Sequence[float], start: float, end: float) -> list[float]:
    """Move things, which are in order, just far enough that they neither overlap nor leave start to end."""
    placed, edge = [], start
    for centre, size in zip(centres, sizes, strict=True):
        placed.append(max(centre, edge + size / 2))
        edge = placed[-1] + size / 2
    edge = end
    for index in reversed(range(len(placed))):
        placed[index] = min(placed[index], edge - sizes[index] / 2)
        edge = placed[index] - sizes[index] / 2
    return placed


def page_cuts(heights: Sequence[float]) -> list[slice]:
    """Runs of rows of about equal height, each of which fits a page."""
    total = sum(heights)
    share = total / -(-total // PART_HEIGHT) if total else 0
    cuts: list[slice] = []
    start, used = 0, 0.0
    for index, height in enumerate(heights):
        if used >= share * (len(cuts) + 1):
            cuts.append(slice(start, index))
            start = index
        used += height
    return [*cuts, slice(start, len(heights))]
