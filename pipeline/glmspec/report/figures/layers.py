"""The data inside a plot: points, error bars, lines, bands and guides."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import groupby, zip_longest
from typing import NamedTuple

from glmspec.report.charts import Guide, Line, Plot, Points
from glmspec.report.figures.furniture import GUIDE_DASH, Sample
from glmspec.report.figures.marks import SOFT_INK, Drawing, Point, colour_of, dash_of
from glmspec.report.figures.scale import Scale, drawable
from glmspec.report.typeface import text_width, wrap

_NOTE_SIZE = 10.5
_Box = tuple[float, float, float, float]
# A point, its text, and whether the text would rather be below it.
_Note = tuple[Point, str, bool]


class Frame(NamedTuple):
    x: Scale
    y: Scale
    flipped: bool

    def at(self, x: float, y: float) -> Point:
        return (self.y(y), self.x(x)) if self.flipped else (self.x(x), self.y(y))

    def box(self) -> _Box:
        across, up = (self.y, self.x) if self.flipped else (self.x, self.y)
        return across.start, min(up.start, up.end), across.end, max(up.start, up.end)


def legend_entries(drawing: Drawing, plot: Plot) -> list[tuple[str, Sample]]:
    named = {layer.name: layer for layer in plot.layers if not isinstance(layer, Guide) and layer.name}
    return [(name, partial(_sample, drawing, layer)) for name, layer in named.items()]


def _sample(drawing: Drawing, layer: Points | Line, x: float, y: float) -> None:
    if isinstance(layer, Points):
        drawing.markers([(x, y)], layer.tone)
    else:
        drawing.line([(x - 10, y), (x + 10, y)], colour_of(layer.tone), 1.8, dash_of(layer.tone))


def draw_layers(drawing: Drawing, plot: Plot, frame: Frame) -> None:
    notes: list[_Note] = []
    series = [layer for layer in plot.layers if isinstance(layer, Points) and layer.low and plot.x.categories]
    # Intervals at the same category stand side by side.
    step = min(0.14, 0.7 / len(series)) if _overlap(series) else 0
    shifts = {id(layer): (index - (len(series) - 1) / 2) * step for index, layer in enumerate(series)}
    for layer in plot.layers:
        if isinstance(layer, Guide):
            notes += _guide(drawing, layer, frame)
        elif isinstance(layer, Line):
            _line(drawing, layer, frame)
        else:
            notes += _points(drawing, layer, frame, shifts.get(id(layer), 0))
    _annotate(drawing, notes, frame.box())


def _overlap(series: list[Points]) -> bool:
    places = [place for layer in series for place in set(layer.x)]
    return len(set(places)) < len(places)


def _points(drawing: Drawing, layer: Points, frame: Frame, shift: float) -> list[_Note]:
    dots, notes = [], []
    for x, y, low, high, label in zip_longest(layer.x, layer.y, layer.low, layer.high, layer.labels):
        if not (frame.x.holds(x) and frame.y.holds(y)):
            continue
        dots.append(frame.at(x + shift, y))
        if low is not None and high is not None:
            drawing.line([frame.at(x + shift, low), frame.at(x + shift, high)], colour_of(layer.tone), 1.4)
        if label:
            notes.append((dots[-1], label, False))
    radius, opacity = (3.4, 1) if len(dots) <= 25 else (2.5, 0.6) if len(dots) <= 300 else (2, 0.45)
    if dots:
        drawing.markers(dots, layer.tone, radius, opacity)
    return notes


def _line(drawing: Drawing, layer: Line, frame: Frame) -> None:
    colour = colour_of(layer.tone)
    band = list(zip(layer.x, layer.low, layer.high, strict=False))
    lower = [frame.at(x, low) for x, low, high in band if x is not None and low is not None and high is not None]
    upper = [frame.at(x, high) for x, low, high in band if x is not None and low is not None and high is not None]
    if len(lower) > 1:
        drawing.area(lower + upper[::-1], colour, 0.16)
    for stretch in _stretches(layer, frame):
        drawing.line(stretch, colour, 1.8, dash_of(layer.tone))


def _stretches(layer: Line, frame: Frame) -> Iterator[list[Point]]:
    """A line is broken where a point is missing."""
    points = [
        frame.at(x, y) if drawable(x, frame.x.axis) and drawable(y, frame.y.axis) else None
        for x, y in zip(layer.x, layer.y, strict=True)
    ]
    for _, alike in groupby(points, key=lambda point: point is None):
        if len(stretch := [point for point in alike if point]) > 1:
            yield stretch


def _guide(drawing: Drawing, guide: Guide, frame: Frame) -> list[_Note]:
    x, y = frame.x, frame.y
    if guide.x is not None:
        ends = [(guide.x, y.low), (guide.x, y.high)] if x.holds(guide.x) else []
    elif not guide.slope:
        ends = [(x.low, guide.y), (x.high, guide.y)] if y.holds(guide.y) else []
    else:
        enters, leaves = sorted((edge - guide.y) / guide.slope for edge in (y.low, y.high))
        first, last = max(enters, x.low), min(leaves, x.high)
        # On a logarithmic axis the line is a curve.
        steps = 60 if x.axis.log or y.axis.log else 1
        along = [first + (last - first) * (step / steps) ** 3 for step in range(steps + 1)] if first < last else []
        ends = [(value, guide.y + guide.slope * value) for value in along]
    if not ends:
        return []
    drawing.line([frame.at(*end) for end in ends], SOFT_INK, 1, GUIDE_DASH)
    if guide.slope and len(ends) == 2:
        # Curves meet a diagonal at its end, so its label goes further down.
        ends = [(0.35 * ends[0][0] + 0.65 * ends[1][0], 0.35 * ends[0][1] + 0.65 * ends[1][1])]
    return [(frame.at(*ends[-1]), guide.label, guide.slope > 0)] if guide.label else []


def _annotate(drawing: Drawing, notes: list[_Note], frame: _Box) -> None:
    """Each note takes the first free spot beside its point, or is left out rather than printed over another."""
    taken: list[_Box] = [(x - 3, y - 3, x + 3, y + 3) for (x, y), *_ in notes]
    for (x, y), note, below in notes:
        text = wrap(note, (frame[2] - frame[0]) * 0.6, _NOTE_SIZE, most=1)[0]
        width = text_width(text, _NOTE_SIZE)
        drops = (7, -7, 18, -18) if below else (-7, 7, -18, 18)
        for left, middle in ((left, y + drop) for drop in drops for left in (x + 5, x - 5 - width)):
            box = (left, middle - 5.5, left + width, middle + 5.5)
            inside = frame[0] <= box[0] and box[2] <= frame[2] and frame[1] - 7 <= box[1] and box[3] <= frame[3]
            if inside and not any(_meet(box, other) for other in taken):
                drawing.text(left, middle, text, size=_NOTE_SIZE, colour=SOFT_INK)
                taken.append(box)
                break


def _meet(one: _Box, other: _Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
