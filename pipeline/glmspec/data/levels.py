"""From the words of a category to its levels: recoding, letter case and order."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

from glmspec.data.spelling import clean, narrow, plain_number, quoted
from glmspec.errors import DataError, Place, Problem, SpecError, located
from glmspec.names import listing, suggestion

if TYPE_CHECKING:
    from glmspec.errors import SpecPath
    from glmspec.spec import ColumnSpec

_WHOLE_WITH_ZEROS = re.compile(r"(-?[0-9]+)[.,]0+")


@dataclass(frozen=True)
class Arrangement:
    levels: tuple[str, ...]
    # Word → its level. A word that is absent became missing.
    level_of: Mapping[str, str]
    # Level → its other spellings.
    merged: Mapping[str, list[str]]
    # Whether the order is anything but the usual sorting.
    ordered: bool


def sorted_levels(words: Iterable[str]) -> list[str]:
    by_text = sorted(sorted(words), key=str.casefold)
    if all(word.isdecimal() and word.isascii() and len(word) < 100 for word in by_text):
        return sorted(by_text, key=int)
    if all(plain_number(word) is not None for word in by_text):
        return sorted(by_text, key=exact_value)
    return by_text


def exact_value(word: str) -> Decimal:
    return Decimal(word.replace(",", ".").replace("−", "-"))


def are_one_word(spellings: Collection[str]) -> bool:
    """Male, male and MALE are one word. AA, Aa and aa may well be three."""
    spellings = set(map(_tidy, spellings))
    lower = next(iter(spellings)).lower()
    usual = {lower, lower.upper(), lower.title(), lower.capitalize(), " ".join(map(str.capitalize, lower.split(" ")))}
    return len(spellings) == 1 or (usual >= spellings and (lower == "no" or sum(map(str.isalpha, lower)) >= 3))


def _tidy(word: str) -> str:
    """Without the slips that can't be meant: a full stop after a word, a doubled space, wide letters, a needless .0."""
    word = " ".join(narrow(word).split())
    return word[:-1] if word[-1:] == "." and word[-3:-1].isalpha() else _without_zeros(word)


def _spelling_key(word: str) -> str:
    return word.lower() if word.isalnum() and word.isascii() else _tidy(word).lower()


def _grouped(words: Iterable[str], key: Callable[[str], object]) -> dict[object, list[str]]:
    groups = defaultdict(list)
    for word in words:
        groups[key(word)].append(word)
    return groups


def matches(typed: Iterable[str], words: Collection[str]) -> dict[str, str]:
    """Word → the entry in the spec that means it: the same text, the same in another case, or the same number."""
    entries = {clean(entry): entry for entry in typed}
    by_case, entries_by_case = _grouped(words, _spelling_key), _grouped(entries, _spelling_key)
    numeric = _grouped((entry for entry in entries if plain_number(entry) is not None), exact_value)
    found = {}
    for word in words:
        spellings, alike = by_case[_spelling_key(word)], entries_by_case.get(_spelling_key(word), [])
        if word in entries:
            found[word] = entries[word]
        elif len(alike) == 1 and (len(spellings) == 1 or are_one_word(spellings)):
            found[word] = entries[alike[0]]
        elif numeric and plain_number(word) is not None:
            same = numeric.get(exact_value(word), [])
            # Beside a 1.1 that the spec names, 1.10 is another code.
            if len(same) == 1 and (same[0] not in words or _without_zeros(word) == _without_zeros(same[0])):
                found[word] = entries[same[0]]
    return found


def _without_zeros(word: str) -> str:
    whole = _WHOLE_WITH_ZEROS.fullmatch(word)
    return whole[1] if whole else word


@dataclass(frozen=True)
class Arranger:
    name: str
    declared: ColumnSpec | None
    at: SpecPath
    # Where the first of these words stands.
    place_of: Callable[[Collection[str]], Place]
    # Identifiers are matched as they are spelt.
    is_key: bool = False
    # Whether the rows are so few that a value which the spec names may well be absent.
    lenient: bool = False

    def arrange(self, counts: Mapping[str, int], order: Sequence[str] = ()) -> Arrangement:
        if not self.declared and not order and len(set(map(_spelling_key, counts))) == len(counts):
            return Arrangement(tuple(sorted_levels(counts)), dict(zip(counts, counts, strict=True)), {}, False)
        recoded = self._recoded(counts)
        totals: dict[str, int] = defaultdict(int)
        for word, new in recoded.items():
            totals[new] += counts[word]
        listed = self.declared.levels if self.declared else None
        groups = self._listed(listed, recoded) if listed else self._by_spelling(recoded)
        level_of, merged, levels = {}, {}, []
        for group in groups:
            level = group[0] if len(group) == 1 else max(sorted(group), key=lambda one: totals.get(one, 0))
            levels.append(level)
            level_of.update(dict.fromkeys(group, level))
            if len(group) > 1 and plain_number(level) is None:
                merged[level] = sorted(one for one in group if one != level)
        if not listed:
            ranked = dict.fromkeys(level_of[recoded[word]] for word in order if word in recoded)
            levels = [*ranked, *sorted_levels(level for level in levels if level not in ranked)]
        final = {word: level_of[new] for word, new in recoded.items()}
        return Arrangement(tuple(levels), final, merged, bool(listed or order))

    def _recoded(self, words: Collection[str]) -> dict[str, str]:
        recode = self.declared.recode if self.declared else {}
        if not recode:
            return {word: word for word in words}
        found = matches(recode, words)
        used, targets = set(found.values()), {clean(new) for new in recode.values()}
        staying = [word for word in words if word not in found and word not in targets]
        self._refuse_left_behind(staying, found)
        for old in recode:
            # One list may serve several columns, so an absent value is a slip only if it looks like one.
            advice = suggestion(old, staying if used else words) if old not in used and not self.lenient else ""
            if advice and staying and (not used or advice.startswith("Did you mean")):
                with located((*self.at, "recode", old)):
                    raise SpecError(Problem(f'The column "{self.name}" has no value {quoted(old)} to recode.', advice))
        return {word: new for word in words if (new := clean(recode[found[word]]) if word in found else word)}

    def _refuse_left_behind(self, staying: Iterable[str], recoded: Iterable[str]) -> None:
        """Once AL is recoded, a stray al would no longer clash with it, and would pass for a level."""
        if self.is_key or (self.declared and self.declared.levels):
            return
        gone = {_spelling_key(word): word for word in recoded}
        for word in staying:
            if (other := gone.get(_spelling_key(word))) and plain_number(word) is None:
                cause = f'In "{self.name}", {quoted(word)} differs only in letter case from {quoted(other)}.'
                fix = f"Add it to `recode`: like {quoted(other)} if it means the same, or else as itself."
                raise DataError(Problem(cause, fix, self.place_of([word])))

    def _listed(self, listed: Sequence[str], recoded: Mapping[str, str]) -> list[list[str]]:
        words = dict.fromkeys(recoded.values())
        found = matches(listed, words)
        if outside := [word for word in words if word not in found]:
            cause = f'The column "{self.name}" holds {quoted(outside[0])}, which is not among its `levels`.'
            fix = f"They are: {listing(listed)}. Correct the value, or add it to `levels`, `recode` or `missing`."
            raise DataError(Problem(cause, fix, self._place(outside[:1], recoded)))
        groups = _grouped(words, found.get)
        # Levels without rows stay until the filter has run, so that expressions may name them.
        return [groups.get(entry) or [clean(entry)] for entry in dict.fromkeys(listed)]

    def _by_spelling(self, recoded: Mapping[str, str]) -> list[list[str]]:
        targets = [clean(new) for new in self.declared.recode.values() if clean(new)] if self.declared else []
        words = dict.fromkeys([*recoded.values(), *targets])
        if self.is_key:
            return [[word] for word in words]
        groups = []
        for group in _grouped(words, _spelling_key).values():
            if len(group) == 1 or plain_number(group[0]) is not None:
                groups.append(group)
            elif set(group) <= set(targets):
                groups += [[word] for word in group]
            elif are_one_word(group):
                groups.append(group)
            else:
                raise DataError(self._clash(group, recoded))
        return groups

    def _clash(self, group: Sequence[str], recoded: Mapping[str, str]) -> Problem:
        cause = f'The column "{self.name}" holds {listing(map(quoted, group))}, which differ only in letter case.'
        fix = (
            f"If they mean the same, write under `columns`: {self.name}: {{recode: {{{group[1]}: {group[0]}}}}}. "
            f"If they differ, list every value: {self.name}: {{levels: [{', '.join(group)}]}}."
        )
        return Problem(cause, fix, self._place(group[1:], recoded))

    def _place(self, words: Collection[str], recoded: Mapping[str, str]) -> Place:
        return self.place_of({word for word, new in recoded.items() if new in words})
