"""A figure's pictures as HTML."""

from __future__ import annotations

import re

from markupsafe import Markup, escape

from glmspec.report.charts import Chart, Panels
from glmspec.report.figures.layout import lay_out, page_parts, screen_parts
from glmspec.report.figures.marks import Drawing, Label
from glmspec.report.figures.svg import to_svg
from glmspec.report.writers import Drawn

# A label's box is this wide, and its baseline lies this share of the type size below the middle of the line.
_LABEL_WIDTH = 1000
_BASELINE = 0.312


def screen_pictures(chart: Chart, drawn: Drawn) -> list[Markup]:
    wide, narrow = screen_parts(chart)
    kind = "panel" if isinstance(chart, Panels) else "wide" if narrow else ""
    pictures = ""
    for part in [*wide, *narrow]:
        opening = rf'<svg class="{"narrow" if part in narrow else kind}" style="--width:\2" aria-hidden="true" \1'
        pictures += re.sub(r'<svg (.*?width="(\d+)")', opening, drawn(part, "svg").decode(), count=1)
    return [Markup(pictures)]


def paper_pictures(chart: Chart, alt: str, room: float) -> list[Markup]:
    """One for each part that a page may end after."""
    return [_paper_picture(lay_out(part), alt, room) for part in page_parts(chart)]


def _paper_picture(drawing: Drawing, alt: str, room: float) -> Markup:
    """The text lies on top as HTML. In SVG, WeasyPrint sets it letter by letter, which garbles some scripts."""
    scale = min(1, room / drawing.width)
    labels = "".join(_label(mark, scale) for mark in drawing.marks if isinstance(mark, Label))
    drawing.marks = [mark for mark in drawing.marks if not isinstance(mark, Label)]
    size = f"width:{round(drawing.width) * scale:.1f}px;height:{round(drawing.height) * scale:.1f}px"
    svg = to_svg(drawing).replace(">", f' style="{size}"><title>{escape(alt)}</title>', 1)
    return Markup(svg + labels)


def _label(label: Label, scale: float) -> str:
    share, align = {"start": (0, "left"), "middle": (0.5, "center"), "end": (1, "right")}[label.anchor]
    size, before = label.size * scale, share * _LABEL_WIDTH
    rise = (0.5 + _BASELINE) * size
    style = (
        f"left:{label.x * scale - before:.1f}px;top:{label.y * scale - rise:.1f}px;width:{_LABEL_WIDTH}px;"
        f"font-size:{size:.2f}px;text-align:{align};color:{label.colour}"
    )
    style += ";font-weight:600" * label.bold
    style += f";transform:rotate(-90deg);transform-origin:{before:g}px {rise:.1f}px" * label.upright
    return f'<span style="{style}">{escape(label.text)}</span>'
