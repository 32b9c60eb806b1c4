"""Word's named styles, so that a user can restyle the whole report in one place, and its list numbering."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from glmspec.report.document import Items
from glmspec.report.writers.fitting import SIZES
from glmspec.report.writers.look import Look
from glmspec.report.writers.word.xml import KEEP_WITH_NEXT, NAMESPACES, TWIPS_PER_PIXEL, border, shading

ACCENT, INK, SOFT, WASH = "14507A", "1C2530", "55606E", "F4F6F8"
LIST_INDENT = 320
_WHOLE = "<w:keepLines/>"


def _type(points: float, colour: str = INK, bold: bool = False) -> str:
    return f'{"<w:b/>" * bold}<w:color w:val="{colour}"/><w:sz w:val="{round(2 * points)}"/>'


def _spacing(before: float, after: float, line: float = 1) -> str:
    lengths = f'w:before="{round(20 * before)}" w:after="{round(20 * after)}" w:line="{round(240 * line)}"'
    return f'<w:spacing {lengths} w:lineRule="auto"/>'


def _heading(level: int, before: float) -> str:
    return f'{KEEP_WITH_NEXT}{_WHOLE}{_spacing(before, 5)}<w:outlineLvl w:val="{level - 1}"/>'


def _boxed(colour: str, fill: str) -> str:
    edges = border("top", 4, fill, 4) + border("left", 18, colour, 8) + border("bottom", 4, fill, 4)
    return f'{_WHOLE}<w:pBdr>{edges}</w:pBdr>{shading(fill)}{_spacing(6, 6, 1.05)}<w:ind w:left="200"/>'


def table_style(size: float) -> str:
    return f"Table Text {SIZES.index(size) + 1}".removesuffix(" 1")


def style_id(name: str) -> str:
    return name.title().replace(" ", "")


def _paragraph_styles(look: Look) -> dict[str, tuple[str, str]]:
    """By Word's own name where it has one: the paragraph's properties and the text's."""
    right_tab = f'<w:tabs><w:tab w:val="right" w:pos="{round(look.text_width * TWIPS_PER_PIXEL)}"/></w:tabs>'
    fixed = '<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas" w:cs="Consolas"/>'
    return {
        "Title": (_spacing(0, 5, 0.95), _type(23, bold=True)),
        "Subtitle": (_spacing(0, 4), _type(12, SOFT)),
        "Author": (_spacing(0, 4), ""),
        "Title Rule": (f"<w:pBdr>{border('bottom', 12, ACCENT)}</w:pBdr>{_spacing(0, 12)}", _type(4)),
        "heading 1": (_heading(1, 20), _type(16, ACCENT, bold=True)),
        "heading 2": (_heading(2, 15), _type(12.5, bold=True)),
        "heading 3": (_heading(3, 12), _type(10.5, bold=True)),
        "heading 4": (_heading(4, 10), _type(10.5, SOFT, bold=True)),
        "Minor Heading": (KEEP_WITH_NEXT + _spacing(10, 3), _type(10.5, bold=True)),
        "Contents Heading": (KEEP_WITH_NEXT + _spacing(20, 4), _type(12.5, ACCENT, bold=True)),
        "toc 1": (_spacing(3, 0), "<w:b/>"),
        "toc 2": (_spacing(0, 0) + '<w:ind w:left="240"/>', ""),
        "Lead": ("", _type(11.5)),
        "Note": (_WHOLE + _spacing(3, 5), _type(8.5, SOFT)),
        "List Paragraph": (_spacing(0, 3, 1.1), ""),
        "Bibliography": (_spacing(0, 3) + '<w:ind w:left="320" w:hanging="320"/>', _type(9.5)),
        "Quote": (f'<w:pBdr>{border("left", 12, "D9DEE4", 8)}</w:pBdr><w:ind w:left="200"/>', _type(10.5, SOFT)),
        "Equation": (_spacing(6, 10, 1.2) + '<w:ind w:left="800" w:hanging="500"/>', ""),
        "Code": (shading(WASH) + _spacing(6, 10), fixed + _type(7.5)),
        "Warning": (_boxed("C46A00", "FDF5E9"), _type(10)),
        "Remark": (_boxed(ACCENT, WASH), _type(10)),
        "caption": (KEEP_WITH_NEXT + _WHOLE + _spacing(14, 5), _type(10)),
        "Figure": (_spacing(0, 7), ""),
        "After Table": ('<w:spacing w:before="0" w:after="0" w:line="180" w:lineRule="exact"/>', ""),
        "header": (_spacing(0, 0), _type(8, SOFT)),
        "footer": (right_tab + _spacing(0, 0), _type(8, SOFT)),
        **{table_style(size): (_spacing(2, 2), _type(int(size * 1.5) / 2)) for size in SIZES},
    }


def styles_xml(language: str, look: Look) -> str:
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{style_id(name)}"><w:name w:val="{name}"/><w:basedOn w:val="Normal"/>'
        f"<w:qFormat/><w:pPr>{layout}</w:pPr><w:rPr>{text}</w:rPr></w:style>"
        for name, (layout, text) in _paragraph_styles(look).items()
    )
    return (
        f"<w:styles {NAMESPACES}><w:docDefaults><w:rPrDefault><w:rPr>"
        '<w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:cs="Calibri"/>'
        f'{_type(10.5)}<w:lang w:val="{escape(language)}"/></w:rPr></w:rPrDefault>'
        f"<w:pPrDefault><w:pPr><w:widowControl/>{_spacing(0, 6, 1.1)}</w:pPr></w:pPrDefault></w:docDefaults>"
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>'
        '<w:style w:type="character" w:styleId="Hyperlink"><w:name w:val="Hyperlink"/>'
        f'<w:rPr><w:color w:val="{ACCENT}"/><w:u w:val="single"/></w:rPr></w:style>'
        f"{styles}</w:styles>"
    )


def numbering_xml(lists: Sequence[Items]) -> str:
    """Each list has a numbering of its own, so that it starts afresh."""
    definitions, uses = [], []
    for number, items in enumerate(lists, 1):
        kind, mark = ("decimal", "%1.") if items.kind == "numbers" else ("bullet", "•")
        definitions.append(
            f'<w:abstractNum w:abstractNumId="{number}"><w:lvl w:ilvl="0"><w:start w:val="{items.start}"/>'
            f'<w:numFmt w:val="{kind}"/><w:lvlText w:val="{mark}"/><w:lvlJc w:val="left"/></w:lvl></w:abstractNum>'
        )
        uses.append(f'<w:num w:numId="{number}"><w:abstractNumId w:val="{number}"/></w:num>')
    return f"<w:numbering {NAMESPACES}>{''.join(definitions + uses)}</w:numbering>"
