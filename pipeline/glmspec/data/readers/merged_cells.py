"""A cell that is merged over several rows holds for each of them, though only the first stores it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.parsers import expat
from zipfile import ZipFile

from glmspec.data.readers.header import extent

# The first and the last cell, each as (row, column) from 0.
Range = tuple[tuple[int, int], tuple[int, int]]

_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "


def fill_merged(rows: list[list[Any]], merged: Iterable[Range], header_line: int) -> None:
    for (top, left), (bottom, _) in merged:
        if top >= header_line and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left] if extent(row) else row[left]


def open_document_ranges(path: Path, sheet: str) -> list[Range]:
    """calamine tells the merged cells of Excel's formats only."""
    with ZipFile(path) as archive:
        content = archive.read("content.xml")
    ranges: list[Range] = []
    current, row, next_row, column = "", 0, 0, 0

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal current, row, next_row, column
        tag = tag.removeprefix(_TABLE)
        if tag == "table":
            current, next_row = attributes.get(_TABLE + "name", ""), 0
        elif tag == "table-row":
            row, next_row, column = next_row, next_row + int(attributes.get(_TABLE + "number-rows-repeated", 1)), 0
        elif tag in ("table-cell", "covered-table-cell"):
            if current == sheet and (height := int(attributes.get(_TABLE + "number-rows-spanned", 1))) > 1:
                ranges.append(((row, column), (row + height - 1, column)))
            column += int(attributes.get(_TABLE + "number-columns-repeated", 1))

    if re.search(rb"number-rows-spanned=.(?!1\D)", content):
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = enter
        parser.Parse(content, True)
    return ranges
