"""Users' Markdown as blocks of the document. It can bring in no HTML, no image and no file."""

from __future__ import annotations

from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from glmspec.report.document import Align, Block, Column, Group, Items, Paragraph, Row, Table, Verbatim
from glmspec.report.text import Break, Link, Text, code, em, strong

_LINKS = ("http://", "https://", "mailto:")
_ALIGNS: dict[object, Align] = {"text-align:right": "right", "text-align:center": "center"}


def markdown_blocks(source: str) -> list[Block]:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return list(_blocks(SyntaxTreeNode(parser.parse(source))))


def _blocks(parent: SyntaxTreeNode) -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "paragraph":
                yield Paragraph(_text(node))
            case "heading":
                yield Paragraph(_text(node), "heading")
            case "bullet_list" | "ordered_list":
                items = [Group(list(_blocks(item))) for item in node.children]
                yield Items(items, "bullets" if node.tag == "ul" else "numbers", int(node.attrs.get("start", 1)))
            case "blockquote":
                yield Group(list(_blocks(node)), quoted=True)
            case "fence" | "code_block":
                yield Verbatim(node.content)
            case "table":
                yield _table(node)


def _table(node: SyntaxTreeNode) -> Table:
    heads, *rows = (row.children for part in node.children for row in part.children)
    columns = [Column(_text(head), _ALIGNS.get(head.attrs.get("style"), "left")) for head in heads]
    return Table("", "", columns, [Row([_text(cell) for cell in row]) for row in rows], stubs=0)


def _text(node: SyntaxTreeNode) -> Text:
    inside = [_text(child) for child in node.children]
    match node.type:
        case "text":
            return node.content
        case "code_inline":
            return code(node.content)
        case "softbreak":
            return " "
        case "hardbreak":
            return Break()
        case "em":
            return em(inside)
        case "strong":
            return strong(inside)
        case "link" if str(node.attrs["href"]).lower().startswith(_LINKS):
            return Link(inside, str(node.attrs["href"]))
    return inside
