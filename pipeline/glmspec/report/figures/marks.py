"""The three marks that every figure is made of, and their colours. Lengths are CSS pixels, from the top left."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from glmspec.report.charts import Tone
from glmspec.report.text import printable

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]

PAGE_WIDTH = 640
NARROW_WIDTH = 320
PART_HEIGHT = 700
TEXT_SIZE = 12.5
SMALL_SIZE = 11.5
LINE_HEIGHT = 15

INK = "#1c2530"
SOFT_INK = "#55606e"
AXIS = "#7b8591"
GRID = "#e5e8ec"
STRIPE = "#f4f6f8"
WHITE = "#ffffff"
# After Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
SERIES = ("#0b66a3", "#d55e00", "#009e73", "#b8608f", "#e69f00", "#56b4e9", "#3a3a3a")
_NAMED = {"muted": "#939da9", "accent": SERIES[1]}
_DASHES = ((), (7, 3), (2, 2.5), (8, 2.5, 2, 2.5), (12, 3), (4, 4))


class Shape(NamedTuple):
    """A line through points, or with a `fill` the area inside them."""

    points: Sequence[Point]
    stroke: str | None = None
    width: float = 1
    dash: Sequence[float] = ()
    fill: str | None = None
    opacity: float = 1


class Dots(NamedTuple):
    points: Sequence[Point]
    radius: float
    colour: str
    opacity: float = 1


class Label(NamedTuple):
    """One line of text on the baseline `y`. `upright` text reads from the bottom up."""

    x: float
    y: float
    text: str
    anchor: Anchor
    size: float
    colour: str
    bold: bool
    upright: bool


class Drawing:
    def __init__(self, width: float, height: float = 0) -> None:
        self.width = width
        self.height = height
        self.marks: list[Shape | Dots | Label] = []

    def place(self, other: Drawing, left: float, top: float) -> None:
        for mark in other.marks:
            if isinstance(mark, Label):
                self.marks.append(mark._replace(x=left + mark.x, y=top + mark.y))
            else:
                self.marks.append(mark._replace(points=[(left + x, top + y) for x, y in mark.points]))

    def line(self, points: Sequence[Point], colour: str, width: float = 1, dash: Sequence[float] = ()) -> None:
        self.marks.append(Shape(points, colour, width, dash))

    def area(self, points: Sequence[Point], fill: str, opacity: float = 1) -> None:
        self.marks.append(Shape(points, fill=fill, opacity=opacity))

    def box(self, left: float, top: float, right: float, bottom: float, fill: str) -> None:
        self.area(corners(left, top, right, bottom), fill)

    def text(
        self,
        x: float,
        y: float,
        lines: str | Sequence[str],
        anchor: Anchor = "start",
        size: float = TEXT_SIZE,
        colour: str = INK,
        bold: bool = False,
        upright: bool = False,
    ) -> None:
        """Lines of text, centred across their direction of writing on (x, y)."""
        lines = [lines] if isinstance(lines, str) else lines
        for index, line in enumerate(lines):
            shift = (index - (len(lines) - 1) / 2) * size * LINE_HEIGHT / TEXT_SIZE + 0.33 * size
            at = (x + shift, y) if upright else (x, y + shift)
            if line:
                self.marks.append(Label(*at, printable(line), anchor, size, colour, bold, upright))

    def markers(self, points: Sequence[Point], tone: Tone, radius: float = 3.4, opacity: float = 1) -> None:
        outline = _OUTLINES[tone % len(_OUTLINES)] if isinstance(tone, int) else _NAMED_OUTLINES[tone]
        if not outline:
            self.marks.append(Dots(points, radius, colour_of(tone), opacity))
            return
        for x, y in points:
            self.area([(x + dx * radius, y + dy * radius) for dx, dy in outline], colour_of(tone), opacity)


# A circle, a square, a triangle, a diamond and a triangle on its tip, of about equal area.
_OUTLINES: tuple[Sequence[Point], ...] = (
    (),
    ((-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)),
    ((0, -1.3), (1.2, 0.85), (-1.2, 0.85)),
    ((0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)),
    ((0, 1.3), (1.2, -0.85), (-1.2, -0.85)),
)
_NAMED_OUTLINES = {"muted": (), "accent": [(1.4 * x, 1.4 * y) for x, y in _OUTLINES[3]]}


def corners(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def colour_of(tone: Tone) -> str:
    return SERIES[tone % len(SERIES)] if isinstance(tone, int) else _NAMED[tone]


def dash_of(tone: Tone) -> Sequence[float]:
    return _DASHES[tone % len(_DASHES)] if isinstance(tone, int) else ()
