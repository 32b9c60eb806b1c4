"""A table on its way from a supply to the stages."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from glmspec.columns import Column
from glmspec.errors import Place
from glmspec.rows.blocks import Blocks
from glmspec.rows.table import Array, Frame, Table

if TYPE_CHECKING:
    from glmspec.spec import ColumnSpec

_TWIN = "\0spelt"


def twin(name: str) -> str:
    """Where a number column's values are kept again as a category, spelt as in the data (`010`)."""
    return name + _TWIN


def is_twin(name: str) -> bool:
    return name.endswith(_TWIN)


@dataclass(frozen=True)
class SourceTable(Table):
    twins: Mapping[str, Column] = field(default_factory=dict)


@dataclass
class Draft:
    columns: dict[str, Column]
    blocks: Blocks[Frame]
    available: tuple[str, ...]
    locate: Callable[[Sequence[int]], list[Place]]
    # Rows at each level, where that is known without another pass.
    counts: dict[str, Array] = field(default_factory=dict)
    # Column → level → its other spellings.
    merged: dict[str, Mapping[str, list[str]]] = field(default_factory=dict)
    # Categories whose levels have an order of their own.
    ordered: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, table: Table) -> Draft:
        twins = table.twins if isinstance(table, SourceTable) else {}
        columns = {**table.columns, **{twin(name): twins[name] for name in table.columns if name in twins}}
        return cls(columns, table.blocks, table.available, table.locate)

    def table(self) -> SourceTable:
        columns = {name: column for name, column in self.columns.items() if not is_twin(name)}
        twins = {name: self.columns[twin(name)] for name in columns if twin(name) in self.columns}
        return SourceTable(columns, self.blocks, self.available, self.locate, twins)

    def put(self, key: str, column: Column, values: Callable[[Frame], Array]) -> None:
        self.columns[key] = column
        self.counts.pop(key, None)
        self.blocks = self.blocks.map(partial(_with_column, key, values))

    def describe(self, name: str, declared: ColumnSpec) -> None:
        column = self.columns[name]
        self.columns[name] = replace(column, label=declared.label or column.label, unit=declared.unit, per=declared.per)

    def first_row(self, test: Callable[[Frame], Array]) -> Frame | None:
        found = self.blocks.each(lambda frame: frame.take(np.flatnonzero(test(frame))[:1]))
        return next(filter(len, found), None)

    def place_of(self, test: Callable[[Frame], Array]) -> Place:
        row = self.first_row(test)
        return self.locate([int(row.rows[0])])[0] if row else Place(self.locate([0])[0].file)

    def level_counts(self, names: Collection[str]) -> dict[str, Array]:
        sizes = {name: len(self.columns[name].levels) for name in names if name not in self.counts}
        totals = {name: np.zeros(size + 2, np.int64) for name, size in sizes.items()}
        if sizes:
            for found in self.blocks.each(partial(_count_levels, sizes)):
                for name, (codes, counts) in found.items():
                    totals[name][codes] += counts
        self.counts.update({name: total[2:] for name, total in totals.items()})
        return {name: self.counts[name] for name in names}


def _with_column(key: str, values: Callable[[Frame], Array], frame: Frame) -> Frame:
    return frame.with_values({key: values(frame)})


def _count_levels(sizes: Mapping[str, int], frame: Frame) -> dict[str, tuple[Array | slice, Array]]:
    found: dict[str, tuple[Array | slice, Array]] = {}
    for name, size in sizes.items():
        codes = frame[name].astype(np.intp) + 2
        if size > len(codes):
            found[name] = np.unique(codes, return_counts=True)
        else:
            found[name] = slice(None), np.bincount(codes, minlength=size + 2)
    return found
