"""Small pieces of WordprocessingML. Building it as text is many times faster than through python-docx's objects."""

from __future__ import annotations

from collections.abc import Collection
from html import escape

from docx.oxml.ns import nsdecls

NAMESPACES = nsdecls("w", "r", "wp", "a", "pic")
TWIPS_PER_PIXEL = 15
KEEP_WITH_NEXT = "<w:keepNext/>"

# In the order that the schema demands.
_RUN_PROPERTIES = {
    "link": '<w:rStyle w:val="Hyperlink"/>',
    "code": '<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas" w:cs="Consolas"/>',
    "strong": "<w:b/>",
    "em": "<w:i/>",
    "noproof": "<w:noProof/>",
    "accent": '<w:color w:val="14507A"/>',
    "muted": '<w:color w:val="55606E"/>',
    "sub": '<w:vertAlign w:val="subscript"/>',
    "sup": '<w:vertAlign w:val="superscript"/>',
}


def run(text: str, styles: Collection[str] = ()) -> str:
    properties = "".join(xml for style, xml in _RUN_PROPERTIES.items() if style in styles)
    content = "<w:br/>" if text == "\n" else f'<w:t xml:space="preserve">{escape(text)}</w:t>'
    return f"<w:r>{f'<w:rPr>{properties}</w:rPr>' if properties else ''}{content}</w:r>"


def paragraph(content: str, style: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{content}</w:p>'


def field(instruction: str, shown: str, styles: Collection[str] = ()) -> str:
    """Text that Word keeps up to date, such as a page's or a table's number."""
    return field_start(instruction) + run(shown, styles) + FIELD_END


def field_start(instruction: str) -> str:
    return (
        '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
        f'<w:r><w:instrText xml:space="preserve"> {escape(instruction)} </w:instrText></w:r>'
        '<w:r><w:fldChar w:fldCharType="separate"/></w:r>'
    )


FIELD_END = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'


def border(side: str, eighths: int, colour: str, space: int = 0) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="{space}" w:color="{colour}"/>'


def shading(fill: str) -> str:
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/>'
