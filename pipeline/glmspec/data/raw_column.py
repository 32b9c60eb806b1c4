"""One column of a supply, with the cells that mean missing set aside."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from glmspec.data.cells import Cells, RawBlock, missing_words
from glmspec.data.dates import date_text
from glmspec.data.levels import matches
from glmspec.data.spelling import clean, number_text, plain_number
from glmspec.data.supply import Supply
from glmspec.errors import DataError, Place, Problem
from glmspec.rows.table import Array

if TYPE_CHECKING:
    from glmspec.spec import Source

Convert = Callable[[RawBlock], Array]


def missing_numbers(source: Source) -> list[float]:
    return [value for word in missing_words(source) if (value := plain_number(word)) is not None]


class RawColumn:
    def __init__(self, supply: Supply, name: str, source: Source) -> None:
        self.supply, self.name, self.source = supply, name, source
        self.tally = supply.tallies[name]
        self.missing = missing_numbers(source)
        cleaned = {word: clean(word) for counts in self.tally.words.values() for word in counts}
        absent = self._absent(set(cleaned.values()))
        # As it stands in the file → as it is compared and shown.
        self.cleaned = {word: text for word, text in cleaned.items() if text not in absent}

    def _absent(self, words: set[str]) -> set[str]:
        # Na is sodium, so NA stands only for itself.
        declared = [word for word in missing_words(self.source) if word != "NA"]
        absent = {"", *missing_words(self.source), *(matches(declared, words) if declared else ())}
        any_case = {word.lower() for word in declared}
        absent |= {word for word in (words if any_case else ()) if word.lower() in any_case}
        return absent | {word for word in (words if self.missing else ()) if plain_number(word) in self.missing}

    def words_in(self, file: int) -> Counter[str]:
        counts: Counter[str] = Counter()
        for word, count in self.tally.words[file].items():
            if (text := self.cleaned.get(word)) is not None:
                counts[text] = counts.get(text, 0) + count
        return counts

    @cached_property
    def words(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for file in self.tally.words:
            counts.update(self.words_in(file))
        return counts

    def stored(self, most: int | None = None) -> Counter[tuple[float, bool]]:
        """(Value, is a date) → rows, for the cells that are no words. Beyond `most`, values count under others."""
        total: Counter[tuple[float, bool]] = Counter()
        if self.tally.has_numbers or self.tally.has_dates:
            for counts in self.supply.blocks.each(partial(_count_stored, self.name, self.missing, most)):
                full = most is not None and len(total) >= most
                total.update({next(iter(total)): sum(counts.values())} if full else counts)
        return total

    def place_of(self, words: Collection[str]) -> Place:
        """Of the first cell with one of these words, or with a number that is written so."""
        raw = {word for word, text in self.cleaned.items() if text in words}
        values = [value for word in words if (value := plain_number(word)) is not None]

        def holds(cells: Cells) -> Array | None:
            found = None if cells.numbers is None else np.isin(cells.numbers, values)
            if cells.codes is None:
                return found
            as_word = np.array([*(word in raw for word in cells.words), False])[cells.codes]
            return as_word if found is None else as_word | found

        return self.supply.first(self.name, holds)

    def place_of_stored(self, test: Callable[[Cells], bool]) -> Place:
        """Of the first number or date in a block that passes."""
        return self.supply.first(
            self.name, lambda c: ~np.isnan(c.numbers) if c.numbers is not None and test(c) else None
        )

    def error(self, word: str, cause: str, fix: str) -> DataError:
        return DataError(Problem(f'The column "{self.name}" {cause}', fix, self.place_of([word])))

    def to_numbers(self, values: Mapping[int, Mapping[str, float]]) -> Convert:
        """`values` holds each word's number, file by file."""
        by_word = {
            file: {word: values[file][text] for word in counts if (text := self.cleaned.get(word)) is not None}
            for file, counts in self.tally.words.items()
        }
        return partial(_numbers, self.name, by_word, [] if self.tally.has_dates else self.missing)

    def to_codes(self, codes: Mapping[str, int], stored: Mapping[tuple[float, bool], str]) -> Convert:
        """`stored` holds the text of each (value, is a date)."""
        by_value = {}
        for dates in (False, True):
            values = sorted(value for value, is_date in stored if is_date == dates)
            by_value[dates] = np.array(values), np.array([codes.get(stored[one, dates], -1) for one in values], int)
        by_word = {word: codes[text] for word, text in self.cleaned.items() if text in codes}
        return partial(_codes, self.name, by_word, by_value)


def stored_text(value: float, is_date: bool) -> str:
    return date_text(value) if is_date else number_text(value)


def _count_stored(name: str, missing: list[float], most: int | None, block: RawBlock) -> dict[tuple[float, bool], int]:
    cells = block.cells[name]
    if cells.numbers is None:
        return {}
    present = ~np.isnan(cells.numbers) & (cells.dates | ~np.isin(cells.numbers, missing))
    values, counts = np.unique(cells.numbers[present], return_counts=True)
    if most is not None and len(values) > most:
        values, counts = values[:most], np.append(counts[: most - 1], counts[most - 1 :].sum())
    return {(value, cells.dates): count for value, count in zip(values.tolist(), counts.tolist(), strict=True)}


def _numbers(name: str, by_word: Mapping[int, Mapping[str, float]], missing: list[float], block: RawBlock) -> Array:
    cells = block.cells[name]
    numbers = cells.numbers
    if cells.codes is not None and (known := by_word.get(block.file)):
        read = np.array([*(known.get(word, np.nan) for word in cells.words), np.nan])[cells.codes]
        numbers = read if numbers is None else np.where(np.isnan(numbers), read, numbers)
    if numbers is None:
        return np.full(len(block), np.nan)
    return np.where(np.isin(numbers, missing), np.nan, numbers) if missing else numbers


def _codes(
    name: str, by_word: Mapping[str, int], by_value: Mapping[bool, tuple[Array, Array]], block: RawBlock
) -> Array:
    cells = block.cells[name]
    if cells.codes is None:
        codes = np.full(len(block), -1, np.int32)
    else:
        codes = recoded(cells.codes, [by_word.get(word, -1) for word in cells.words])
    if cells.numbers is None:
        return codes
    return np.where(np.isnan(cells.numbers), codes, codes_of_numbers(cells.numbers, *by_value[cells.dates]))


def recoded(codes: Array, new: list[int] | Array) -> Array:
    """Old code → new code. The same array comes back where nothing changes."""
    lookup = np.append(new, -1).astype(np.int32)
    return codes if np.array_equal(lookup[:-1], np.arange(len(new))) else lookup.take(codes)


def codes_of_numbers(numbers: Array, values: Array, codes: Array) -> Array:
    """`values` are sorted, and each has its code. Any other number is missing."""
    place = np.searchsorted(values, numbers)
    return np.where(np.append(values, np.nan)[place] == numbers, np.append(codes, -1)[place], -1).astype(np.int32)
