"""From raw blocks to frames: each column gets its kind, and each category its levels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from glmspec.columns import Column
from glmspec.data.cells import RawBlock, resolved
from glmspec.data.date_column import as_dates
from glmspec.data.draft import Draft, twin
from glmspec.data.kinds import kind_of, refuse_false_levels
from glmspec.data.levels import Arrangement, Arranger
from glmspec.data.needs import Needs, declared_kind
from glmspec.data.number_column import as_numbers
from glmspec.data.raw_column import Convert, RawColumn, stored_text
from glmspec.data.spelling import clean
from glmspec.data.supply import Supply
from glmspec.errors import GlmspecError, Mistakes, SpecPath
from glmspec.rows.table import Array, Frame

if TYPE_CHECKING:
    from glmspec.spec import ColumnSpec

# Of a column that nothing names. With more, it is free text or an identifier.
MOST_UNASKED_LEVELS = 1000


class SpellingLostError(Exception):
    """A column proved to be a category after some of its text was read as numbers. It has to be read again."""


@dataclass(frozen=True)
class Typed:
    column: Column
    convert: Convert
    arrangement: Arrangement | None = None
    counts: Array | None = None


@dataclass
class Typist:
    supply: Supply
    needs: Needs
    # The columns whose spelling the readers have kept.
    spelt: Collection[str]
    declarations: Mapping[str, tuple[ColumnSpec, SpecPath]] = field(default_factory=dict)

    def column(self, name: str, raw: RawColumn | None = None) -> Typed:
        raw = raw or RawColumn(self.supply, name, self.needs.source)
        declared = self.declarations.get(name, (None,))[0]
        traits = self.supply.traits(name)
        given = declared_kind(declared) or ("category" if traits.levels is not None else None)
        kind = given or kind_of(raw)
        if kind == "category":
            typed = self.category(raw)
        elif kind == "date":
            typed = Typed(Column(name, "date"), as_dates(raw, declared.format if declared else None))
        else:
            typed = Typed(Column(name), as_numbers(raw, bool(given)))
        return replace(typed, column=replace(typed.column, declared=bool(given), label=traits.label))

    def category(self, raw: RawColumn, is_key: bool = False) -> Typed:
        stored = raw.stored()
        if stored and raw.name not in self.spelt:
            raise SpellingLostError(raw.name)
        if not is_key:
            refuse_false_levels(raw, bool(stored))
        counts = Counter(raw.words)
        texts = {key: stored_text(*key) for key in stored}
        for key, count in stored.items():
            counts[texts[key]] += count
        declared, at = self.declarations.get(raw.name, (None, self.needs.at))
        order = [clean(level) for level in self.supply.traits(raw.name).levels or ()]
        arrangement = Arranger(raw.name, declared, at, raw.place_of, is_key, self.needs.lenient).arrange(counts, order)
        position = {level: code for code, level in enumerate(arrangement.levels)}
        codes = {word: position[level] for word, level in arrangement.level_of.items()}
        rows = np.bincount(np.fromiter(codes.values(), np.intp), [counts[word] for word in codes], len(position))
        return Typed(Column(raw.name, "category", arrangement.levels), raw.to_codes(codes, texts), arrangement, rows)

    def draft(self, names: Collection[str]) -> Draft:
        """`names` are the columns whose values are needed."""
        header = self.supply.header
        groups, keys = resolved(self.needs.groups, header), resolved(self.needs.keys, header)
        typed: dict[str, Typed] = {}
        mistakes = Mistakes()
        for name in self.supply.tallies:
            raw = RawColumn(self.supply, name, self.needs.source)
            with mistakes.at(*self.needs.at):
                if name in names:
                    typed[name] = self.column(name, raw)
                elif self.needs.other_words and name not in keys and (words := self._unasked(raw)):
                    typed[name] = words
                is_category = name in typed and typed[name].column.kind == "category"
                if (name in groups or name in keys) and not is_category:
                    typed[twin(name)] = self.category(raw, is_key=name not in groups)
        mistakes.raise_any()
        return self._assembled(typed)

    def _unasked(self, raw: RawColumn) -> Typed | None:
        try:
            if 0 < len(raw.words) <= MOST_UNASKED_LEVELS and kind_of(raw) == "category":
                return self.category(raw)
        except GlmspecError:
            return None
        return None

    def _assembled(self, typed: Mapping[str, Typed]) -> Draft:
        converts = {key: one.convert for key, one in typed.items()}
        blocks = self.supply.blocks.map(partial(_frame, converts, self.supply.offsets))
        draft = Draft({key: one.column for key, one in typed.items()}, blocks, self.supply.header, self.supply.lines)
        for key, one in typed.items():
            if one.arrangement and one.counts is not None:
                draft.counts[key] = one.counts
                draft.merged[key] = one.arrangement.merged
                draft.ordered |= {key} if one.arrangement.ordered else set()
        return draft


def _frame(
    converts: Mapping[str, Callable[[RawBlock], Array]], offsets: Mapping[tuple[int, int], int], block: RawBlock
) -> Frame:
    first = offsets[block.position]
    return Frame({key: convert(block) for key, convert in converts.items()}, np.arange(first, first + len(block)))
