"""The document as a page of HTML, for the screen or as the source of a PDF."""

from __future__ import annotations

from collections.abc import Sequence

from markupsafe import Markup

from glmspec.report.document import Block, Document, Figure, Section, Table
from glmspec.report.text import plain, printable
from glmspec.report.writers import Drawn
from glmspec.report.writers.fitting import Fitted, fit
from glmspec.report.writers.look import Look
from glmspec.report.writers.outline import listed_sections, opening_and_rest
from glmspec.report.writers.page_figures import paper_pictures, screen_pictures
from glmspec.report.writers.page_tables import table_markup
from glmspec.report.writers.templating import Templates

_SMALL_PAPER = "html{font-size:9.25pt}nav .open>ol{columns:auto}\n"
# Columns are measured in our font. In a user's they may have to give way, so that no number is broken.
_ANY_FONT = "table{table-layout:auto}tbody td:not(.left):not(.long){white-space:nowrap}\n"


class Page:
    def __init__(self, document: Document, drawn: Drawn, look: Look, on_paper: bool) -> None:
        self._document, self._drawn, self._look, self._on_paper = document, drawn, look, on_paper
        self._templates = Templates(look)
        self._templates.environment.filters |= {"blocks": self._blocks, "lines": _lines, "listed": listed_sections}
        self._templates.environment.globals |= {"document": document, "words": document.words, "on_paper": on_paper}

    def render(self, fonts: str) -> str:
        look = self._look
        sheets = [
            f"@page{{size:{look.paper[0]:g}mm {look.paper[1]:g}mm;margin:21mm {look.margin:g}mm 18mm}}\n",
            look.template("report.css"),
            look.template("print.css" if self._on_paper else "screen.css"),
            _SMALL_PAPER * (self._on_paper and look.text_width < 600),
            _ANY_FONT * (self._on_paper and bool(look.stylesheet or look.templates)),
            look.stylesheet,
        ]
        # In CSS "\/" is "/", and can't end the style element.
        style = fonts + "".join(sheet or "" for sheet in sheets).replace("</", "<\\/")
        opening, rest = map(self._blocks, opening_and_rest(self._document.blocks))
        return self._templates.render(
            "report.html",
            style=Markup(style),
            logo=look.logo.address if look.logo else "",
            opening=opening,
            rest=rest,
        )

    def _blocks(self, blocks: Sequence[Block], level: int = 2) -> Markup:
        return Markup("\n").join(self._block(block, level) for block in blocks)

    def _block(self, block: Block, level: int) -> Markup:
        render = self._templates.render
        if isinstance(block, Section):
            body = self._blocks(block.blocks, level + 1)
            return render("section.html", section=block, level=min(level, 6), body=body)
        if isinstance(block, Table):
            parts = fit(block, self._look.text_width) if self._on_paper else [Fitted(block, (), 0, False, False)]
            return Markup("\n").join(
                render(
                    "table.html", table=part.table, grid=table_markup(part), continued=part.continued, short=part.short
                )
                for part in parts
            )
        if isinstance(block, Figure):
            chart, alt, room = block.chart, plain(block.alt), self._look.text_width
            pictures = paper_pictures(chart, alt, room) if self._on_paper else screen_pictures(chart, self._drawn)
            return render("figure.html", figure=block, pictures=pictures)
        name = type(block).__name__.lower()
        return render(f"{name}.html", **{name: block})


def _lines(text: str) -> Markup:
    """A line that wraps goes on at its own indentation, which in YAML has a meaning."""
    lines = printable(text.rstrip().expandtabs(4), keep_lines=True).splitlines()
    hangs = (0.6 * (len(line) - len(line.lstrip(" ")) + 2) for line in lines)
    span = Markup('<span style="padding-left:{0:.1f}em;text-indent:-{0:.1f}em">{1}</span>')
    return Markup().join(span.format(min(hang, 12), line or " ") for hang, line in zip(hangs, lines, strict=True))
