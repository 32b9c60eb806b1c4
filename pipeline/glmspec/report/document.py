"""The format-neutral report: already worded, with its numbers already formatted. Every writer reads only this.

Writers fill in the `number` of sections, tables and figures. Any `Sequence` may be a list or a tuple.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from glmspec.report.charts import Chart
from glmspec.report.text import Text

Align = Literal["left", "center", "right"]


@dataclass(frozen=True)
class Paragraph:
    """A `lead` states an answer and is set larger; a `note` is small print; a `heading` is in no contents."""

    text: Text
    role: Literal["body", "lead", "note", "heading"] = "body"


@dataclass(frozen=True)
class Markdown:
    """A user's description. Raw HTML stays text, and an image becomes its description."""

    source: str


@dataclass(frozen=True)
class Callout:
    """A finding, or anything else that the reader must not miss."""

    title: Text
    text: Text
    tone: Literal["warning", "note"] = "warning"


@dataclass(frozen=True)
class Equation:
    """`left = right[0] right[1] ...`. Lines break only between the parts of `right`, which bring their own signs."""

    left: Text
    right: Sequence[Text]
    relation: str = "="


@dataclass(frozen=True)
class Items:
    """A list. An item is text, or a `Group` of blocks. `references` are small, with a hanging indent."""

    items: Sequence[Text | Group]
    kind: Literal["bullets", "numbers", "references"] = "bullets"
    start: int = 1


@dataclass(frozen=True)
class Group:
    """Blocks that belong together: one item of a list, or a quotation."""

    blocks: Sequence[Block]
    quoted: bool = False


@dataclass(frozen=True)
class Facts:
    """(name, value) pairs, one a line; or as `tiles`, a strip of up to about five short values set large."""

    pairs: Sequence[tuple[Text, Text]]
    tiles: bool = False


@dataclass(frozen=True)
class Verbatim:
    text: str


@dataclass(frozen=True)
class Cell:
    """`text` is for readers, and `values` are the unrounded numbers in it, for spreadsheets.

    "2.5 (1.2 to 5.3)" has three values, which its column's `parts` name. `shade`, from -1 to 1, tints the cell.
    """

    text: Text = ""
    values: Sequence[float | None] = ()
    span: int = 1
    muted: bool = False
    shade: float = 0


@dataclass(frozen=True)
class Column:
    """`parts` are a spreadsheet's heads for the values of this column's cells, where they hold several.

    Text in a `left` column wraps. Short text in the others doesn't, and `right` suits numbers.
    """

    head: Text
    align: Align = "right"
    parts: Sequence[str] = ()


@dataclass(frozen=True)
class Row:
    """A `group` row heads the indented rows below it. A row may have fewer cells than there are columns."""

    cells: Sequence[Cell | Text]
    role: Literal["body", "group", "reference", "total", "chosen"] = "body"
    indent: int = 0

    def filled(self, columns: int) -> list[Cell]:
        cells = [cell if isinstance(cell, Cell) else Cell(cell) for cell in self.cells]
        return cells + [Cell()] * (columns - sum(cell.span for cell in cells))


@dataclass(frozen=True)
class Table:
    """The first `stubs` columns name the rows. Each line of `spanners` is a row of cells above the heads.

    `id` ("risk-coefficients") names the table in links, in Python and as a sheet. A table too wide for the paper is
    continued below with its stubs repeated. One that is too long to read is `sheet_only`: only spreadsheets have it.
    """

    id: str
    caption: Text
    columns: Sequence[Column]
    rows: Sequence[Row]
    spanners: Sequence[Sequence[Cell]] = ()
    notes: Sequence[Text] = ()
    stubs: int = 1
    sheet_only: bool = False
    number: str = ""

    @cached_property
    def grouped(self) -> bool:
        return any(row.role == "group" for row in self.rows) and any(row.indent for row in self.rows)


@dataclass(frozen=True)
class Figure:
    """`id` ("risk-forest") names the figure in links and as a file. `alt` says what it shows to who can't see it."""

    id: str
    caption: Text
    chart: Chart
    alt: str
    notes: Sequence[Text] = ()
    number: str = ""


@dataclass(frozen=True)
class Section:
    """Sections nest. The top two levels are in the table of contents, unless they are not `listed`."""

    title: Text
    blocks: Sequence[Block]
    id: str = ""
    new_page: bool = False
    listed: bool = True
    number: str = ""


Block: TypeAlias = (
    Section | Paragraph | Markdown | Callout | Equation | Items | Group | Facts | Verbatim | Table | Figure
)


@dataclass(frozen=True)
class Words:
    """The few words that writers add, in the report's language."""

    contents: str = "Contents"
    table: str = "Table"
    figure: str = "Figure"
    continued: str = "continued"
    page: str = "Page"
    of: str = "of"
    skip: str = "Skip to the report"
    logo: str = "Logo"


@dataclass(frozen=True)
class Document:
    """On paper, the table of contents comes after the first section, so that the first page holds the answer."""

    title: str
    blocks: Sequence[Block]
    author: str = ""
    subtitle: str = ""
    language: str = "en"
    words: Words = Words()
    footer: str = ""

    def tables(self) -> list[Table]:
        return [block for block in walk(self.blocks) if isinstance(block, Table)]

    def figures(self) -> list[Figure]:
        return [block for block in walk(self.blocks) if isinstance(block, Figure)]

    def charts(self) -> list[Chart]:
        return [figure.chart for figure in self.figures()]


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    """Every block in reading order, those inside sections too."""
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from walk(block.blocks)
