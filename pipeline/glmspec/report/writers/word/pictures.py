"""Pictures in the line of text, each with its description."""

from __future__ import annotations

import io
from html import escape
from itertools import count

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.parts.document import DocumentPart
from PIL import Image

from glmspec.report.writers.look import Logo

_UNITS_PER_PIXEL = 9525
_LOGO_BOX = (220, 44)


class Pictures:
    def __init__(self, part: DocumentPart) -> None:
        self._part = part
        self._ids = count(1)

    def figure(self, png: bytes, description: str, room: float) -> str:
        relation, image = self._part.get_or_add_image(io.BytesIO(png))
        width = min(image.width / _UNITS_PER_PIXEL, room)
        return self._inline(relation, width, width * image.px_height / image.px_width, description)

    def logo(self, logo: Logo, description: str) -> str:
        width = min(_LOGO_BOX[0], _LOGO_BOX[1] * logo.aspect)
        png, extension = io.BytesIO(logo.content), ""
        if logo.kind != "png":
            # Word 2016 and later draw the SVG itself, but demand a PNG beside it.
            png = io.BytesIO()
            Image.new("RGBA", (1, 1)).save(png, "PNG")
            svg = Part(PackURI("/word/media/logo.svg"), "image/svg+xml", logo.content, self._part.package)
            extension = (
                '<a:extLst><a:ext uri="{96DAC541-7B7A-43D3-8B79-37D633B846F1}"><asvg:svgBlip '
                'xmlns:asvg="http://schemas.microsoft.com/office/drawing/2016/SVG/main" '
                f'r:embed="{self._part.relate_to(svg, RELATIONSHIP_TYPE.IMAGE)}"/></a:ext></a:extLst>'
            )
        relation, _ = self._part.get_or_add_image(png)
        return self._inline(relation, width, width / logo.aspect, description, extension)

    def _inline(self, relation: str, width: float, height: float, description: str, extension: str = "") -> str:
        size = f'cx="{round(width * _UNITS_PER_PIXEL)}" cy="{round(height * _UNITS_PER_PIXEL)}"'
        number = next(self._ids)
        names = f'id="{number}" name="Picture {number}" descr="{escape(description)}"'
        return (
            f'<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent {size}/>'
            f"<wp:docPr {names}/><a:graphic>"
            '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic>'
            f"<pic:nvPicPr><pic:cNvPr {names}/><pic:cNvPicPr/></pic:nvPicPr>"
            f'<pic:blipFill><a:blip r:embed="{relation}">{extension}</a:blip>'
            "<a:stretch><a:fillRect/></a:stretch></pic:blipFill>"
            f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr>'
            "</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
        )
