"""The rows below the header of a text file or a sheet, for telling observations from what stands around them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from glmspec.data.cells import is_stored_number, text_of
from glmspec.data.readers.header import Record, is_blank
from glmspec.data.spelling import OTHER_MARK, clean, read_number

if TYPE_CHECKING:
    from glmspec.spec import Source

Row = Sequence[Any]


def filled_in(row: Row) -> list[int]:
    return [index for index, cell in enumerate(row) if not is_blank(cell)]


def text_at(row: Row, index: int) -> str:
    return clean(text_of(row[index])) if index < len(row) else ""


def number_in(cell: Any, mark: str, thousands: str | None) -> float | None:
    if not isinstance(cell, str):
        return float(cell) if is_stored_number(cell) else None
    value = read_number(clean(cell), mark, thousands)
    return read_number(clean(cell), OTHER_MARK[mark]) if value is None else value


def left_out(line: int, row: Row, kind: str) -> dict[str, Any]:
    return {"line": line, "kind": kind, "text": text_at(row, filled_in(row)[0])[:100]}


@dataclass(frozen=True)
class Body:
    name: str
    source: Source
    mark: str
    # The first rows, and a way to go through all of them, which is taken only to confirm a suspicion.
    sample: Sequence[Record]
    rows: Callable[[], Iterable[Record]]

    def number(self, cell: Any) -> float | None:
        return number_in(cell, self.mark, self.source.thousands)

    def numbers(self, row: Row) -> dict[int, float]:
        return {index: value for index, cell in enumerate(row) if (value := self.number(cell)) is not None}

    def holds_numbers(self, rows: Sequence[Row], index: int) -> bool:
        cells = [row[index] for row in rows[:20] if index < len(row) and not is_blank(row[index])]
        return 2 * sum(self.number(cell) is not None for cell in cells) > len(cells)
