"""Tables ruled as journals rule them, with heads that repeat on each page."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from html import escape

from glmspec.report.document import Facts, Row
from glmspec.report.text import Text, plain
from glmspec.report.writers.cells import Placed, head_rows, indent_of, place, stays_with_next, tint
from glmspec.report.writers.fitting import INDENT, PADDING, Fitted
from glmspec.report.writers.word.styles import INK, style_id, table_style
from glmspec.report.writers.word.xml import KEEP_WITH_NEXT, TWIPS_PER_PIXEL, border, paragraph, shading

Inline = Callable[[Text, Collection[str]], str]
_HAIRLINE = "D9DEE4"
AFTER_TABLE = paragraph("", "AfterTable")


def table_xml(part: Fitted, inline: Inline) -> str:
    table, style = part.table, style_id(table_style(part.size))
    widths = [round(width * TWIPS_PER_PIXEL) for width in part.widths]

    def cell(placed: Placed, looks: list[str], rules: str, fill: str, keep: bool, row: Row) -> str:
        layout = KEEP_WITH_NEXT * keep
        if "spanner" in looks and plain(placed.cell.text):
            # The paragraph's rule, unlike the cell's, leaves a gap before the next spanner.
            layout += f"<w:pBdr>{border('bottom', 4, '9AA3AE', 2)}</w:pBdr>"
        if indent := indent_of(table, row, placed.column):
            layout += f'<w:ind w:left="{round(indent * INDENT * part.size * TWIPS_PER_PIXEL)}"/>'
        text = inline(placed.cell.text, looks + ["muted"] * placed.cell.muted)
        fill = tint(placed.cell.shade) if placed.cell.shade else fill
        properties = f'<w:gridSpan w:val="{placed.cell.span}"/>' * (placed.cell.span > 1)
        properties += f"<w:tcBorders>{rules}</w:tcBorders>" * bool(rules) + shading(fill) * bool(fill)
        properties += '<w:vAlign w:val="bottom"/>' * ("head" in looks)
        content = paragraph(text, style, f'{layout}<w:jc w:val="{placed.align}"/>')
        return _cell(sum(widths[placed.column : placed.column + placed.cell.span]), properties, content)

    rows, heads = [], head_rows(table)
    for line in heads:
        kind, rule = ([], border("bottom", 6, INK)) if line is heads[-1] else (["spanner"], "")
        cells = (cell(at, ["strong", "head", *kind], rule, "", True, Row([])) for at in line)
        rows.append(_row("".join(cells), "<w:tblHeader/>"))
    for index, row in enumerate(table.rows):
        last = index == len(table.rows) - 1
        keep = bool(table.notes) if last else part.short or stays_with_next(table.rows, index)
        rules = border("top", 4, "9AA3AE") * (row.role == "total")
        rules += border("bottom", 2, _HAIRLINE) * (not last and row.role != "group")
        xml = ""
        for at in place(table, row):
            bold = row.role in ("total", "chosen") or (row.role == "group" and not at.column)
            xml += cell(at, ["strong"] * bold, rules, "E9F2F9" * (row.role == "chosen"), keep, row)
        rows.append(_row(xml))
    rules = border("top", 8, INK) + border("bottom", 8, INK)
    return _table(widths, rules, PADDING * part.size, rows, plain(table.caption))


def facts_xml(facts: Facts, width: float, inline: Inline) -> str:
    room = round(width * TWIPS_PER_PIXEL)
    if facts.tiles:
        widths = [room // max(len(facts.pairs), 4)] * len(facts.pairs)
        tiles = (
            paragraph(inline(name, ()), "Note") + paragraph(inline(value, ["strong", "accent"]), "Lead")
            for name, value in facts.pairs
        )
        rows = [_row("".join(_cell(widths[0], "", tile) for tile in tiles))]
        return _table(widths, border("left", 4, _HAIRLINE) + border("insideV", 4, _HAIRLINE), 8, rows) + AFTER_TABLE
    widths = [round(0.38 * room), round(0.62 * room)]
    rows = [
        _row(
            _cell(widths[0], "", paragraph(inline(name, ["muted"]), "TableText"))
            + _cell(widths[1], "", paragraph(inline(value, ()), "TableText"))
        )
        for name, value in facts.pairs
    ]
    rules = "".join(border(side, 2, _HAIRLINE) for side in ("top", "bottom", "insideH"))
    return _table(widths, rules, 4, rows) + AFTER_TABLE


def _cell(width: int, properties: str, content: str) -> str:
    return f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{properties}</w:tcPr>{content}</w:tc>'


def _row(cells: str, properties: str = "") -> str:
    return f"<w:tr><w:trPr><w:cantSplit/>{properties}</w:trPr>{cells}</w:tr>"


def _table(widths: Sequence[int], rules: str, padding: float, rows: Sequence[str], title: str = "") -> str:
    margins = "".join(
        f'<w:{side} w:w="{round(padding * TWIPS_PER_PIXEL)}" w:type="dxa"/>' for side in ("left", "right")
    )
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    caption = f'<w:tblCaption w:val="{escape(title[:255])}"/>' * bool(title)
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblBorders>{rules}</w:tblBorders>'
        f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar>{caption}</w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )
