"""Marks as SVG."""

from __future__ import annotations

from collections.abc import Iterator

from glmspec.report.figures.marks import Dots, Drawing, Label, Shape
from glmspec.report.typeface import FAMILIES

# One path of many dots is far quicker to lay out than many elements, but only dots in different paths add up.
_DOT_PATHS = 8
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def to_svg(drawing: Drawing) -> str:
    width, height = round(drawing.width), round(drawing.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="{FAMILIES}" stroke-linejoin="round">{"".join(_elements(drawing))}</svg>'
    )


def _elements(drawing: Drawing) -> Iterator[str]:
    for mark in drawing.marks:
        if isinstance(mark, Dots):
            yield from _dots(mark)
        else:
            yield _label(mark) if isinstance(mark, Label) else _shape(mark)


def _shape(shape: Shape) -> str:
    path = "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in shape.points)
    if shape.fill:
        opacity = f' fill-opacity="{shape.opacity:g}"' if shape.opacity < 1 else ""
        return f'<path d="{path}Z" fill="{shape.fill}"{opacity}/>'
    dash = f' stroke-dasharray="{" ".join(map(str, shape.dash))}"' if shape.dash else ""
    return f'<path d="{path}" fill="none" stroke="{shape.stroke}" stroke-width="{shape.width:g}"{dash}/>'


def _dots(dots: Dots) -> Iterator[str]:
    """A dot is a line of next to no length with round ends."""
    count = min(len(dots.points), _DOT_PATHS if dots.opacity < 1 or len(dots.points) > 100 else 1)
    opacity = f' stroke-opacity="{dots.opacity:g}"' if dots.opacity < 1 else ""
    for first in range(count):
        path = "".join(f"M{x:.1f} {y:.1f}h.01" for x, y in dots.points[first::count])
        yield (
            f'<path d="{path}" fill="none" stroke="{dots.colour}" stroke-width="{2 * dots.radius:g}" '
            f'stroke-linecap="round"{opacity}/>'
        )


def _label(label: Label) -> str:
    place = f'x="{label.x:.1f}" y="{label.y:.1f}"'
    if label.upright:
        place = f'transform="translate({label.x:.1f} {label.y:.1f}) rotate(-90)"'
    anchor = "" if label.anchor == "start" else f' text-anchor="{label.anchor}"'
    weight = ' font-weight="600"' if label.bold else ""
    spaces = ' xml:space="preserve"' if "  " in label.text else ""
    text = label.text.translate(_ESCAPES)
    return f'<text {place} font-size="{label.size:g}" fill="{label.colour}"{anchor}{weight}{spaces}>{text}</text>'
