"""Marks painted as PNG, sharp enough for print."""

from __future__ import annotations

import io
import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle, groupby, pairwise

from PIL import Image, ImageColor, ImageDraw, ImageFont

from glmspec.report.figures.marks import Dots, Drawing, Label, Point, Shape
from glmspec.report.typeface import font_file, widths

DOTS_PER_INCH = 300
_SCALE = DOTS_PER_INCH / 96
# Pillow smooths the edges of text only, so shapes are painted larger and then reduced.
_OVERSAMPLING = 2
# Pillow, unlike a browser, looks in no other font for a character that ours lacks.
_OTHER_FONTS = (
    *("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "DroidSansFallbackFull.ttf", "Arial Unicode.ttf"),
    *("segoeui.ttf", "seguisym.ttf", "msyh.ttc", "malgun.ttf", "Nirmala.ttf"),
)


def to_png(drawing: Drawing) -> bytes:
    size = [round(max(length, 1) * _SCALE) * _OVERSAMPLING for length in (drawing.width, drawing.height)]
    image = Image.new("RGB", (size[0], size[1]), "white")
    pen = ImageDraw.Draw(image, "RGBA")
    scale = _SCALE * _OVERSAMPLING
    for mark in drawing.marks:
        if not isinstance(mark, Label):
            points = [(x * scale, y * scale) for x, y in mark.points]
            if isinstance(mark, Dots):
                _paint_dots(pen, mark, points, scale)
            else:
                _paint_shape(pen, mark, points, scale)
    image = image.reduce(_OVERSAMPLING)
    for mark in drawing.marks:
        if isinstance(mark, Label):
            _paint_label(image, mark, mark.x * _SCALE, mark.y * _SCALE)
    file = io.BytesIO()
    image.save(file, "PNG", dpi=(DOTS_PER_INCH, DOTS_PER_INCH), compress_level=3)
    return file.getvalue()


def _ink(colour: str, opacity: float) -> tuple[int, ...]:
    return (*ImageColor.getrgb(colour), round(255 * opacity))


def _paint_dots(pen: ImageDraw.ImageDraw, dots: Dots, points: list[Point], scale: float) -> None:
    radius, ink = dots.radius * scale, _ink(dots.colour, dots.opacity)
    for x, y in points:
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), ink)


def _paint_shape(pen: ImageDraw.ImageDraw, shape: Shape, points: list[Point], scale: float) -> None:
    if shape.fill:
        pen.polygon(points, _ink(shape.fill, shape.opacity))
        return
    for dash in _dashes(points, [length * scale for length in shape.dash]) if shape.dash else [points]:
        pen.line(dash, shape.stroke, round(shape.width * scale), joint="curve")


def _dashes(points: list[Point], pattern: Sequence[float]) -> Iterator[list[Point]]:
    lengths = cycle(pattern)
    left, down, dash = next(lengths), True, [points[0]]
    for start, end in pairwise(points):
        while (distance := math.dist(start, end)) > left:
            share = left / distance
            start = (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
            if down:
                yield [*dash, start]
            left, down, dash = next(lengths), not down, [start]
        left -= distance
        dash.append(end)
    if down:
        yield dash


def _paint_label(image: Image.Image, label: Label, x: float, y: float) -> None:
    size = label.size * _SCALE
    ours = str(font_file("Semibold" if label.bold else "Regular"))
    by_font = groupby(label.text, lambda character: ours if character in widths() else _font_with(character) or ours)
    pieces = [(_font(name, size), "".join(characters)) for name, characters in by_font]
    lengths = [font.getlength(text) for font, text in pieces]
    margin, baseline = round(size / 2), round(1.2 * size)
    stencil = Image.new("L", (math.ceil(sum(lengths)) + 2 * margin, baseline + margin))
    for index, (font, text) in enumerate(pieces):
        ImageDraw.Draw(stencil).text((margin + sum(lengths[:index]), baseline), text, 255, font, anchor="ls")
    before = margin + sum(lengths) * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
    corner = (x - before, y - baseline)
    if label.upright:
        stencil = stencil.transpose(Image.Transpose.ROTATE_90)
        corner = (x - baseline, y + before - stencil.height)
    image.paste(label.colour, (round(corner[0]), round(corner[1])), stencil)


@cache
def _font(name: str, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(name, size)


@cache
def _font_with(character: str) -> str | None:
    for name in _OTHER_FONTS:
        try:
            font = _font(name, 24)
        except OSError:
            continue
        if bytes(font.getmask(character)) != bytes(font.getmask("\U0010fffd")):
            return name
    return None
