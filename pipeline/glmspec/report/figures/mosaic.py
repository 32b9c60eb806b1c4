"""Mosaic plots: each tile's area is its cell's count, and its shade the cell's residual."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from glmspec.report.charts import Mosaic
from glmspec.report.figures.furniture import legend, spread
from glmspec.report.figures.marks import (
    INK,
    NARROW_WIDTH,
    SMALL_SIZE,
    SOFT_INK,
    TEXT_SIZE,
    WHITE,
    Dots,
    Drawing,
    corners,
)
from glmspec.report.typeface import text_width, wrap

# From the lowest residuals to the highest. Tiles also carry a sign, for readers who see no colour.
_SHADES = (("< −4", "#c4530a"), ("−4 … −2", "#f3bf98"), ("−2 … 2", "#dfe3e8"), ("2 … 4", "#a3cbe8"), ("> 4", "#0b66a3"))
_GAPS = (12, 10, 3, 2.5)
_LINE = 14
_Box = tuple[float, float, float, float]


class _Tile(NamedTuple):
    levels: tuple[int, ...]
    box: _Box
    cell: int


def draw_mosaic(chart: Mosaic) -> Drawing:
    """The factors split the area in turn across and down, and are named at the top, left, bottom and right."""
    sizes = [len(levels) for _, levels in chart.factors]
    few = math.prod(sizes) <= 9
    drawing = Drawing(NARROW_WIDTH if chart.narrow else 440 if few else 600)
    name_room = 70 if chart.narrow else 120
    names = [[wrap(level, name_room, SMALL_SIZE, 2) for level in levels] for _, levels in chart.factors]
    widest = [max(text_width(line, SMALL_SIZE) for lines in factor for line in lines) for factor in names]
    left = widest[1] + 28
    right = drawing.width - (widest[3] + 28 if len(sizes) > 3 else 4)
    # Names that don't fit side by side stand upright.
    upright = [(widest[side] + 6) * math.prod(sizes[: side + 1 : 2]) > right - left for side in range(len(sizes))]
    depth = [widest[side] if upright[side] else _LINE * max(map(len, names[side])) for side in range(len(sizes))]
    top = depth[0] + 26
    bottom = top + min(max(190 if few else 260, 20 * math.prod(sizes[1::2])), 520)
    area = (left, top, right, bottom)

    tiles = list(_split(chart.counts, sizes, _Tile((), area, 0)))
    for tile in tiles:
        if len(tile.levels) == len(sizes):
            _draw_tile(drawing, tile.box, chart.counts[tile.cell], chart.residuals[tile.cell] or 0, chart.thousands)
    for side, (factor, _) in enumerate(chart.factors):
        along = [tile for tile in tiles if len(tile.levels) == side + 1 and _on_edge(tile, side, sizes)]
        _name_levels(drawing, [(tile.box, names[side][tile.levels[-1]]) for tile in along], side, area, upright[side])
        _name_factor(drawing, factor, side, area, depth[side])
    end = bottom + (depth[2] + 30 if len(sizes) > 2 else 0) + 10
    indent = 0 if chart.narrow else left
    if chart.legend:
        drawing.text(
            indent + 3, end + 7, wrap(chart.legend, drawing.width - indent - 3, SMALL_SIZE, 1), size=SMALL_SIZE
        )
        end += 17
    drawing.height = legend(drawing, [(name, partial(_swatch, drawing, fill)) for name, fill in _SHADES], indent, end)
    return drawing


def _split(counts: Sequence[float], sizes: list[int], tile: _Tile) -> Iterator[_Tile]:
    """The tiles inside this one, at every depth."""
    depth = len(tile.levels)
    if depth == len(sizes):
        return
    stride, axis = math.prod(sizes[depth + 1 :]), depth % 2
    cells = [tile.cell + level * stride for level in range(sizes[depth])]
    totals = [sum(counts[cell : cell + stride]) for cell in cells]
    edge, length = tile.box[axis], tile.box[axis + 2] - tile.box[axis]
    gap = min(_GAPS[depth], 0.25 * length / len(cells))
    for level, (cell, total) in enumerate(zip(cells, totals, strict=True)):
        size = (length - gap * (len(cells) - 1)) * (total / sum(totals) if any(totals) else 1 / len(cells))
        left, top, right, bottom = tile.box
        box = (left, edge, right, edge + size) if axis else (edge, top, edge + size, bottom)
        part = _Tile((*tile.levels, level), box, cell)
        yield part
        yield from _split(counts, sizes, part)
        edge += size + gap


def _on_edge(tile: _Tile, side: int, sizes: list[int]) -> bool:
    crossing = range(1 - side % 2, side, 2)
    return all(tile.levels[factor] == (0 if side < 2 else sizes[factor] - 1) for factor in crossing)


def _draw_tile(drawing: Drawing, box: _Box, count: float, residual: float, thousands: str) -> None:
    left, top, right, bottom = box
    x, y = (left + right) / 2, (top + bottom) / 2
    grade = int(math.copysign((abs(residual) > 2) + (abs(residual) > 4), residual))
    fill = _SHADES[2 + grade][1]
    if not count:
        drawing.marks += [Dots([(x, y)], 2.8, SOFT_INK), Dots([(x, y)], 2, fill if grade else WHITE)]
        return
    drawing.area(corners(left, top, max(right, left + 0.6), max(bottom, top + 0.6)), fill)
    sign = ["+" if grade > 0 else "−"] if grade else []
    for lines in ([f"{count:,.0f}".replace(",", thousands), *sign], sign):
        if lines and _LINE * len(lines) <= bottom - top and text_width(lines[0], SMALL_SIZE) + 5 <= right - left:
            drawing.text(x, y, lines, "middle", SMALL_SIZE, WHITE if abs(grade) == 2 else INK)
            return


def _name_levels(drawing: Drawing, named: list[tuple[_Box, list[str]]], side: int, area: _Box, upright: bool) -> None:
    axis = side % 2
    stacked = axis or upright
    room = area[axis + 2] - area[axis] + 8
    if stacked and sum(_LINE * len(lines) for _, lines in named) > room:
        widest = max(text_width(line, SMALL_SIZE) for _, lines in named for line in lines)
        named = [(box, wrap(" ".join(lines), widest, SMALL_SIZE, 1)) for box, lines in named]
        named = named[:: math.ceil(_LINE * len(named) / room)]
    sizes = [
        _LINE * len(lines) if stacked else 6 + max(text_width(line, SMALL_SIZE) for line in lines) for _, lines in named
    ]
    middles = [(box[axis] + box[axis + 2]) / 2 for box, _ in named]
    for (_, lines), middle in zip(named, spread(middles, sizes, area[axis] - 4, area[axis + 2] + 4), strict=True):
        out = -1 if side < 2 else 1
        edge = area[(1, 0, 3, 2)[side]] + 5 * out
        if axis:
            drawing.text(edge, middle, lines, "end" if side == 1 else "start", SMALL_SIZE)
        elif upright:
            drawing.text(middle, edge, lines, "start" if side == 0 else "end", SMALL_SIZE, upright=True)
        else:
            drawing.text(middle, edge + out * (_LINE * len(lines) / 2 - 1), lines, "middle", SMALL_SIZE)


def _name_factor(drawing: Drawing, name: str, side: int, area: _Box, depth: float) -> None:
    left, top, right, bottom = area
    x, y = (left + right) / 2, (top + bottom) / 2
    x, y = ((x, 9), (9, y), (x, bottom + depth + 17), (drawing.width - 9, y))[side]
    lines = wrap(name, bottom - top if side % 2 else right - left, TEXT_SIZE, 1, bold=True)
    drawing.text(x, y, lines, "middle", bold=True, upright=bool(side % 2))


def _swatch(drawing: Drawing, fill: str, x: float, y: float) -> None:
    drawing.box(x - 8, y - 5.5, x + 10, y + 5.5, fill)
