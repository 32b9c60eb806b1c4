"""Reading a logo."""

from __future__ import annotations

import io
import re
from xml.etree import ElementTree

from glmspec.errors import Problem, SpecError
from glmspec.report.writers.look import Logo

_KINDS = "Use a PNG, JPEG or SVG file."
# Enough for 300 dots an inch at the largest size shown.
_MOST_PIXELS = (1200, 300)


def read_logo(content: bytes, name: str) -> Logo:
    return _drawing(content, name) if name.lower().endswith(".svg") else _picture(content, name)


def _picture(content: bytes, name: str) -> Logo:
    """Saved anew as PNG, which every format can hold, and without a camera's notes on time and place."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"]) as opened:
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise SpecError(Problem(f'"{name}" can\'t be read as an image.', _KINDS)) from error
    image.thumbnail(_MOST_PIXELS)
    file = io.BytesIO()
    image.save(file, "PNG", icc_profile=None)
    return Logo(file.getvalue(), "png", image.width / image.height)


def _drawing(content: bytes, name: str) -> Logo:
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise SpecError(Problem(f'"{name}" can\'t be read as SVG: {error}.', _KINDS)) from error
    if root.tag != "{http://www.w3.org/2000/svg}svg":
        fix = 'Its outermost element must be <svg xmlns="http://www.w3.org/2000/svg">.'
        raise SpecError(Problem(f'"{name}" is not an SVG drawing.', fix))
    for element in root.iter():
        links = [value for key, value in element.items() if key.endswith("href") and not element.tag.endswith("}a")]
        styles = " ".join([element.text or "", *element.attrib.values()])
        for address in links + re.findall(r"""(?:url\(|@import\s*(?=["']))\s*["']?([^"')]*)""", styles):
            if not address.strip().startswith(("#", "data:")):
                fix = "A report loads no other file. Save the logo with its pictures embedded, or as PNG."
                raise SpecError(Problem(f'The logo refers to "{address}".', fix))
    return Logo(content, "svg+xml", _aspect(root))


def _aspect(root: ElementTree.Element) -> float:
    size = root.get("viewBox") or f"{root.get('width')} {root.get('height')}"
    lengths = [float(number) for number in re.findall(r"\d*\.?\d+(?:e[-+]?\d+)?", size)][-2:]
    return lengths[0] / lengths[1] if len(lengths) == 2 and all(lengths) else 2
