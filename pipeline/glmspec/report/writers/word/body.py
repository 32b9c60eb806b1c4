"""The document's blocks as Word's paragraphs and tables."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.parts.document import DocumentPart

from glmspec.report import document as nodes
from glmspec.report.figures.layout import page_parts
from glmspec.report.text import Break, Text, plain, printable, runs, strong
from glmspec.report.writers import Drawn
from glmspec.report.writers.fitting import fit
from glmspec.report.writers.look import Look
from glmspec.report.writers.outline import anchor, listed_sections, opening_and_rest
from glmspec.report.writers.word.pictures import Pictures
from glmspec.report.writers.word.styles import LIST_INDENT
from glmspec.report.writers.word.tables import AFTER_TABLE, facts_xml, table_xml
from glmspec.report.writers.word.xml import FIELD_END, KEEP_WITH_NEXT, field, field_start, paragraph, run

_ROLES = {"lead": "Lead", "note": "Note", "heading": "MinorHeading"}


class Body:
    def __init__(self, part: DocumentPart, document: nodes.Document, drawn: Drawn, look: Look) -> None:
        self._part, self._document, self._drawn, self._look = part, document, drawn, look
        self._pictures = Pictures(part)
        self._bookmarks: dict[str, int] = {}
        self.lists: list[nodes.Items] = []

    def xml(self) -> str:
        opening, rest = opening_and_rest(self._document.blocks)
        return "".join([*self._title(), *self._blocks(opening), *self._contents(), *self._blocks(rest)])

    def _title(self) -> Iterator[str]:
        document = self._document
        if self._look.logo:
            yield paragraph(self._pictures.logo(self._look.logo, document.words.logo), "Normal")
        for text, style in ((document.title, "Title"), (document.subtitle, "Subtitle"), (document.author, "Author")):
            if text:
                yield paragraph(self._inline(text), style)
        yield paragraph("", "TitleRule")

    def _contents(self) -> Iterator[str]:
        """Links without page numbers, which only Word can know and would ask leave to work out."""
        entries = [
            (section, style)
            for top in listed_sections(self._document.blocks)
            for section, style in [(top, "Toc1"), *((inner, "Toc2") for inner in listed_sections(top.blocks))]
        ]
        if entries:
            yield paragraph(self._inline(self._document.words.contents), "ContentsHeading")
        for index, (section, style) in enumerate(entries):
            text = run(f"{section.number}\u2002{plain(section.title)}")
            link = f'<w:hyperlink w:anchor="part{self._bookmark(section.id)}">{text}</w:hyperlink>'
            start = field_start(r'TOC \o "1-2" \h \n') * (index == 0)
            yield paragraph(start + link + FIELD_END * (index == len(entries) - 1), style)

    def _blocks(
        self, blocks: Sequence[nodes.Block], level: int = 1, style: str = "Normal", depth: int = 0
    ) -> Iterator[str]:
        """`style` is that of plain paragraphs here, which lie inside `depth` lists."""
        indent = f'<w:ind w:left="{depth * LIST_INDENT}"/>' * bool(depth)
        for block in blocks:
            match block:
                case nodes.Section():
                    title = self._inline([f"{block.number}\u2002" * bool(block.number), block.title])
                    layout = "<w:pageBreakBefore/>" * block.new_page
                    yield paragraph(self._marked(block.id, title), f"Heading{min(level, 4)}", layout)
                    yield from self._blocks(block.blocks, level + 1)
                case nodes.Paragraph():
                    yield paragraph(self._inline(block.text), _ROLES.get(block.role, style), indent)
                case nodes.Callout():
                    text = [strong(block.title), Break(), block.text] if block.title else block.text
                    yield paragraph(self._inline(text), "Warning" if block.tone == "warning" else "Remark")
                    # Word would join two boxes that touch.
                    yield paragraph("", "AfterTable", '<w:spacing w:line="20" w:lineRule="exact"/>')
                case nodes.Equation():
                    parts = [[block.left, " ", block.relation], *block.right]
                    yield paragraph(run(" ").join(map(_unbroken, parts)), "Equation")
                case nodes.Items():
                    yield from self._items(block, depth + 1)
                case nodes.Group():
                    yield from self._blocks(block.blocks, level, "Quote" if block.quoted else style, depth)
                case nodes.Facts() if block.pairs:
                    yield facts_xml(block, self._look.text_width, self._inline)
                case nodes.Verbatim():
                    lines = printable(block.text.rstrip().expandtabs(4), keep_lines=True).splitlines()
                    yield paragraph(run("\n").join(run(line, ["noproof"]) for line in lines), "Code", indent)
                case nodes.Table():
                    yield from self._table(block)
                case nodes.Figure():
                    yield from self._figure(block)

    def _items(self, items: nodes.Items, depth: int) -> Iterator[str]:
        self.lists.append(items)
        numbering = (
            f'<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{len(self.lists)}"/></w:numPr>'
            f'<w:ind w:left="{depth * LIST_INDENT}" w:hanging="{LIST_INDENT - 40}"/>'
        )
        for item in items.items:
            blocks = list(item.blocks) if isinstance(item, nodes.Group) else [nodes.Paragraph(item)]
            first = blocks.pop(0) if blocks and isinstance(blocks[0], nodes.Paragraph) else None
            text = self._inline(first.text if isinstance(first, nodes.Paragraph) else "")
            yield (
                paragraph(text, "Bibliography")
                if items.kind == "references"
                else paragraph(text, "ListParagraph", numbering)
            )
            yield from self._blocks(blocks, style="ListParagraph", depth=depth)

    def _table(self, table: nodes.Table) -> Iterator[str]:
        words = self._document.words
        for part in fit(table, self._look.text_width):
            if part.continued:
                label = run(f"{words.table} {table.number}", ["strong", "accent"])
                yield paragraph(label + run(f"\u2002({words.continued})"), "Caption")
            elif table.number:
                yield self._caption(words.table, table)
            yield table_xml(part, self._inline)
            yield from self._notes(part.table.notes) if part.table.notes else [AFTER_TABLE]

    def _figure(self, figure: nodes.Figure) -> Iterator[str]:
        yield self._caption(self._document.words.figure, figure)
        parts = page_parts(figure.chart)
        for index, part in enumerate(parts, 1):
            picture = self._pictures.figure(self._drawn(part, "png"), plain(figure.alt), self._look.text_width)
            yield paragraph(picture, "Figure", KEEP_WITH_NEXT * (index == len(parts) and bool(figure.notes)))
        yield from self._notes(figure.notes)

    def _notes(self, notes: Sequence[Text]) -> Iterator[str]:
        if notes:
            yield paragraph(run(" ").join(map(self._inline, notes)), "Note")

    def _caption(self, word: str, block: nodes.Table | nodes.Figure) -> str:
        look = ["strong", "accent"]
        label = run(f"{word} ", look) + field(rf"SEQ {word.replace(' ', '_')} \* ARABIC", block.number, look)
        return paragraph(self._marked(block.id, label) + self._inline(["\u2002", block.caption]), "Caption")

    def _bookmark(self, name: str) -> int:
        return self._bookmarks.setdefault(name, len(self._bookmarks))

    def _marked(self, name: str, content: str) -> str:
        number = self._bookmark(name)
        return f'<w:bookmarkStart w:id="{number}" w:name="part{number}"/>{content}<w:bookmarkEnd w:id="{number}"/>'

    def _inline(self, text: Text, styles: Collection[str] = ()) -> str:
        xml = ""
        for piece in runs(text):
            if piece.target is None:
                xml += run(piece.text, [*styles, *piece.styles])
                continue
            if piece.target.startswith("#"):
                target = f'w:anchor="part{self._bookmark(anchor(piece.target))}"'
            else:
                target = f'r:id="{self._part.relate_to(piece.target, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)}"'
            xml += f"<w:hyperlink {target}>{run(piece.text, [*styles, *piece.styles, 'link'])}</w:hyperlink>"
        return xml


def _unbroken(text: Text) -> str:
    space = "\u00a0" if len(plain(text)) < 50 else " "
    return "".join(run(piece.text.replace(" ", space), piece.styles) for piece in runs(text))
