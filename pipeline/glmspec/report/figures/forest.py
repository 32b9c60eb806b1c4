"""Forest plots: one estimate and its interval a row."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial
from itertools import groupby

from glmspec.report.charts import Estimate, Forest, Tone
from glmspec.report.figures.furniture import GUIDE_DASH, bottom_axis, legend, page_cuts, spread
from glmspec.report.figures.marks import (
    AXIS,
    INK,
    LINE_HEIGHT,
    NARROW_WIDTH,
    PAGE_WIDTH,
    SMALL_SIZE,
    SOFT_INK,
    STRIPE,
    TEXT_SIZE,
    WHITE,
    Dots,
    Drawing,
    colour_of,
)
from glmspec.report.figures.scale import Scale, drawable, limits
from glmspec.report.typeface import text_width, wrap

_INDENT = 12
_EXTREMES_NAMED = 5


def forest_parts(forest: Forest) -> list[Forest]:
    """Parts on one common axis. A heading is repeated above those of its rows that go on in the next part."""
    cuts = page_cuts([_height(row, lines) for row, lines in zip(forest.rows, _labels(forest), strict=True)])
    if forest.ranked or len(cuts) == 1:
        return [forest]
    low, high = limits(forest.axis, _shown_values(forest))
    parts = []
    for cut in cuts:
        rows = list(forest.rows[cut])
        if rows[0].indent:
            rows[:0] = [row for row in forest.rows[: cut.start] if row.role == "group"][-1:]
        if rows[-1].role == "group" and cut is not cuts[-1] and forest.rows[cut.stop].indent:
            rows.pop()
        parts.append(replace(forest, rows=rows, axis=replace(forest.axis, low=low, high=high)))
    return parts


def draw_forest(forest: Forest) -> Drawing:
    drawing = Drawing(NARROW_WIDTH if forest.narrow else PAGE_WIDTH)
    scale = Scale(forest.axis, _shown_values(forest), forest)
    (_draw_ranked if forest.ranked else _draw_rows)(drawing, forest, scale)
    return drawing


def _shown_values(forest: Forest) -> list[float]:
    """All estimates, and the ends of all intervals but those so wide that they would squash the rest."""
    triples = [(row.value, row.low, row.high) for row in forest.rows] + [tuple(row.second) for row in forest.rows]
    even = math.log if forest.axis.log else float
    values = [value for value in (forest.null, *(t[0] for t in triples if t)) if drawable(value, forest.axis)]
    ends = [
        (abs(even(end) - even(triple[0])), end)
        for triple in triples
        for end in triple[1:]
        if drawable(end, forest.axis) and drawable(triple[0], forest.axis)
    ]
    if not ends:
        return values
    usual = sorted(ends)[len(ends) // 2][0]
    reach = max(4 * usual, even(max(values)) - even(min(values)))
    return values + [end for distance, end in ends if distance <= reach]


def _outer_is_bold(forest: Forest) -> bool:
    """Among groups, a row by itself is set like their headings, or it would seem to belong to the group above."""
    return any(row.role == "group" for row in forest.rows)


def _labels(forest: Forest) -> list[list[str]]:
    room = 132 if forest.narrow else 250
    bold = _outer_is_bold(forest)
    return [wrap(row.label, room - row.indent * _INDENT, TEXT_SIZE, 6, bold and not row.indent) for row in forest.rows]


def _height(row: Estimate, lines: list[str]) -> float:
    return max(len(lines) * LINE_HEIGHT + 7, 26 if row.second else 0)


def _draw_rows(drawing: Drawing, forest: Forest, scale: Scale) -> None:
    labels, bold = _labels(forest), _outer_is_bold(forest)
    rows = list(zip(forest.rows, labels, strict=True))
    # A phone has no room for the numbers, which are in the table too.
    texts = [wrap("" if forest.narrow else row.text, 190, TEXT_SIZE, 1) for row in forest.rows]
    text_room = max([0.0, *(text_width(text[0], TEXT_SIZE) for text in texts)])
    head = (
        wrap(forest.text_head, max(text_room, 175 if not forest.names else 140), TEXT_SIZE, 3, True)
        if text_room and forest.text_head
        else []
    )
    text_room = max([text_room, *(text_width(line, TEXT_SIZE, True) for line in head)])
    ends = [
        row.indent * _INDENT + text_width(line, TEXT_SIZE, bold and not row.indent) for row, ls in rows for line in ls
    ]
    scale.start, scale.end = max([40.0, *ends]) + 20, drawing.width - text_room - (24 if text_room else 8)

    tones: tuple[Tone, Tone] = (0, "muted")
    entries = [(name, partial(_sample, drawing, tone)) for name, tone in zip(forest.names, tones, strict=False)]
    room_for_legend = Drawing(scale.end if head else drawing.width)
    top = max(legend(room_for_legend, entries, 6 if forest.narrow else scale.start, 0), len(head) * LINE_HEIGHT + 6)
    drawing.marks += room_for_legend.marks
    drawing.text(drawing.width - 6, top - 4 - len(head) * LINE_HEIGHT / 2, head, "end", bold=True)

    # Stripes lead the eye from a label to its interval: one for each group, unless groups are long.
    by_group = all(len(list(alike)) <= 6 for indent, alike in groupby(row.indent for row in forest.rows) if indent)
    middles, bottom, striped = [], top, False
    for row, lines in rows:
        height = _height(row, lines)
        continues = by_group and row.indent > 0
        striped = striped if continues else not striped
        if striped:
            # The overlap hides the seam between the rows of one stripe.
            drawing.box(0, bottom - 0.5 * continues, drawing.width, bottom + height, STRIPE)
        middles.append(bottom + height / 2)
        bottom += height
    drawing.height = _axis(drawing, forest, scale, top, bottom)
    for (row, lines), text, y in zip(rows, texts, middles, strict=True):
        drawing.text(6 + row.indent * _INDENT, y, lines, bold=bold and not row.indent)
        drawing.text(drawing.width - 6, y, text, "end", colour=SOFT_INK if row.role == "reference" else INK)
        if row.role == "reference" and forest.null is not None:
            _sample(drawing, None, scale(forest.null), y)
        if row.second:
            _interval(drawing, scale, y + 5, "muted", *row.second)
        _interval(drawing, scale, y - 4 * bool(row.second), 0, row.value, row.low, row.high)


def _axis(drawing: Drawing, forest: Forest, scale: Scale, top: float, bottom: float) -> float:
    end = bottom_axis(drawing, scale, top, bottom)
    if scale.holds(forest.null):
        drawing.line([(scale(forest.null), top), (scale(forest.null), bottom)], SOFT_INK, 1, GUIDE_DASH)
    return end


def _sample(drawing: Drawing, tone: Tone | None, x: float, y: float) -> None:
    """The first estimate is a dot, the second a diamond, and a reference a ring."""
    if tone is None:
        drawing.marks += [Dots([(x, y)], 3.6, SOFT_INK), Dots([(x, y)], 2.4, WHITE)]
    elif tone == "muted":
        drawing.area([(x, y - 4), (x + 4, y), (x, y + 4), (x - 4, y)], colour_of(tone))
    else:
        drawing.markers([(x, y)], tone, 3.8)


def _interval(drawing: Drawing, scale: Scale, y: float, tone: Tone, *estimate: float | None) -> None:
    value, low, high = estimate
    if value is None:
        return
    if low is not None or high is not None:
        left, right = scale.start if low is None else scale(low), scale.end if high is None else scale(high)
        drawing.line([(left, y), (right, y)], colour_of(tone), 1.6)
        for end, tip, back in ((low, left - 2, 7), (high, right + 2, -7)):
            if not scale.holds(end):
                drawing.area([(tip, y), (tip + back, y - 3.5), (tip + back, y + 3.5)], colour_of(tone))
    if scale.holds(value):
        _sample(drawing, tone, scale(value), y)


def _draw_ranked(drawing: Drawing, forest: Forest, scale: Scale) -> None:
    ranked = sorted(((row.value, row) for row in forest.rows if row.value is not None), key=lambda pair: -pair[0])
    top, height = 8, 340
    step = height / max(len(ranked), 1)
    places = [top + (rank + 0.5) * step for rank in range(len(ranked))]
    named = [rank for rank in range(len(ranked)) if min(rank, len(ranked) - 1 - rank) < _EXTREMES_NAMED]
    names = [wrap(ranked[rank][1].label, drawing.width * 0.3, SMALL_SIZE, 1)[0] for rank in named]
    left = max([0.0, *(text_width(name, SMALL_SIZE) for name in names)]) + 2
    scale.start, scale.end = left + 30, drawing.width - 12
    drawing.height = _axis(drawing, forest, scale, top, top + height + 4)
    # One outline around all the intervals is a single mark, however many groups there are.
    lows = [scale.start if row.low is None else scale(row.low) for _, row in ranked]
    highs = [scale.end if row.high is None else scale(row.high) for _, row in ranked]
    half = min(step / 2, 1)
    outline = []
    for ends, order in ((lows, 1), (highs, -1)):
        side = []
        for (value, _), end, y in zip(ranked, ends, places, strict=True):
            bar = [(end, y - half), (end, y + half)]
            side += bar if step <= 2 else [(scale(value), y - half), *bar, (scale(value), y + half)]
        outline += side[::order]
    if ranked:
        drawing.area(outline, colour_of(0), 0.3)
        drawing.markers([(scale(v), y) for (v, _), y in zip(ranked, places, strict=True)], 0, min(max(step / 2, 1), 3))
    heights = spread([places[rank] for rank in named], [14] * len(named), 0, top + height + 6)
    for rank, name, y in zip(named, names, heights, strict=True):
        drawing.text(left, y, name, "end", SMALL_SIZE)
        drawing.line(
            [(left + 4, y), (left + 10, y), (scale.start - 6, places[rank]), (scale.start, places[rank])], AXIS, 0.5
        )
