"""The `<table>` element. It is built here rather than in a template, which would be slow for thousands of cells."""

from __future__ import annotations

from markupsafe import Markup

from glmspec.report.document import Row, Table
from glmspec.report.text import plain
from glmspec.report.writers.cells import Placed, head_rows, indent_of, place, stays_with_next, tint
from glmspec.report.writers.fitting import Fitted
from glmspec.report.writers.templating import html_text

# On a phone, a column with text longer than this is kept from being squeezed.
_LONG = 22


def table_markup(part: Fitted) -> Markup:
    table = part.table
    attributes = f' aria-labelledby="{table.id}_caption"' if table.number and not part.continued else ""
    columns = "".join(f'<col style="width:{width:.1f}px">' for width in part.widths)
    if columns:
        attributes += f' style="width:{sum(part.widths):.1f}px;font-size:{part.size:g}px"'
    elif len(table.columns) > 4:
        attributes += ' class="full"'
    *spanners, heads = head_rows(table)
    head = "".join(_head_row(table, row, "spanners") for row in spanners) + _head_row(table, heads, "heads")
    body = "\n".join(_row(table, index, on_paper=bool(columns)) for index in range(len(table.rows)))
    return Markup(f"<table{attributes}>{columns}<thead>{head}</thead>\n<tbody>{body}</tbody></table>")


def _head_row(table: Table, row: list[Placed], kind: str) -> str:
    cells = (_cell(placed, "col", _classes(table, Row([]), placed)) for placed in row)
    return f'<tr class="{kind}">{"".join(cells)}</tr>'


def _row(table: Table, index: int, on_paper: bool) -> str:
    row = table.rows[index]
    classes = [row.role] * (row.role != "body") + ["stays"] * (on_paper and stays_with_next(table.rows, index))
    cells = (_cell(placed, "row" * placed.stub, _classes(table, row, placed)) for placed in place(table, row))
    return f"<tr{_attribute('class', ' '.join(classes))}>{''.join(cells)}</tr>"


def _classes(table: Table, row: Row, placed: Placed) -> list[str]:
    indent = indent_of(table, row, placed.column)
    conditions = {
        f"indent-{indent}": indent,
        "muted": placed.cell.muted,
        "long": placed.wraps and len(plain(placed.cell.text)) > _LONG,
    }
    return [name for name, holds in conditions.items() if holds]


def _cell(placed: Placed, scope: str, classes: list[str]) -> str:
    cell, text = placed.cell, html_text(placed.cell.text)
    # A screen reader would announce an empty head.
    tag = "th" if scope and text else "td"
    attributes = (
        _attribute("scope", scope if text else "")
        + _attribute("class", " ".join([placed.align] * (placed.align != "right") + classes))
        + _attribute("colspan", str(cell.span) if cell.span > 1 else "")
        + _attribute("style", f"background:#{tint(cell.shade)}" if cell.shade else "")
    )
    return f"<{tag}{attributes}>{'<span>' + str(text) + '</span>' if scope == 'col' and text else text}</{tag}>"


def _attribute(name: str, value: str) -> str:
    return f' {name}="{value}"' if value else ""
