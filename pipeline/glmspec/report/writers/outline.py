"""Readies a document for any writer: numbers and unique ids given out, and Markdown turned into blocks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from glmspec.report.document import Block, Document, Figure, Markdown, Section, Table
from glmspec.report.text import plain

# The page's own anchors.
_RESERVED = ("report", "contents")


def outlined(document: Document, for_sheets: bool = False) -> Document:
    outliner = _Outliner()
    blocks = list(outliner.blocks(document.blocks, "", 1))
    if for_sheets:
        # They come last, so that the other tables have the same numbers in every format.
        extra = [replace(table, sheet_only=False) for table in document.tables() if table.sheet_only]
        blocks += outliner.blocks(extra, "", 1)
    return replace(document, blocks=blocks)


def anchor(name: str) -> str:
    """A name that is safe in an address and as a file's name."""
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")[:50].strip("-")


def listed_sections(blocks: Sequence[Block]) -> list[Section]:
    return [block for block in blocks if isinstance(block, Section) and block.number]


def opening_and_rest(blocks: Sequence[Block]) -> tuple[Sequence[Block], Sequence[Block]]:
    """The opening, which holds the answer, ends with the first section."""
    end = next((index + 1 for index, block in enumerate(blocks) if isinstance(block, Section)), len(blocks))
    return blocks[:end], blocks[end:]


class _Outliner:
    def __init__(self) -> None:
        self._used = Counter(_RESERVED)
        self._counts: Counter[type] = Counter()

    def blocks(self, blocks: Sequence[Block], prefix: str | None, depth: int) -> Iterator[Block]:
        count = 0
        for block in blocks:
            if isinstance(block, Markdown):
                from glmspec.report.writers.markdown import markdown_blocks

                yield from markdown_blocks(block.source)
            elif isinstance(block, Section):
                numbered = block.listed and prefix is not None and depth <= 2
                count += numbered
                number = f"{prefix}{count}" if numbered else ""
                name = self._unique(block.id or plain(block.title))
                inside = list(self.blocks(block.blocks, f"{number}." if number else None, depth + 1))
                yield replace(block, id=name, number=number, blocks=inside)
            elif isinstance(block, Table) and block.sheet_only:
                continue
            elif isinstance(block, Table | Figure):
                self._counts[type(block)] += 1
                yield replace(block, id=self._unique(block.id), number=str(self._counts[type(block)]))
            else:
                yield block

    def _unique(self, name: str) -> str:
        stem = candidate = anchor(name) or "part"
        while candidate in self._used:
            self._used[stem] += 1
            candidate = f"{stem}-{self._used[stem]}"
        self._used[candidate] += 1
        return candidate
