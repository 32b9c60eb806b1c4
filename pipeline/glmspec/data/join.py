"""`join`: each row gets the columns of its one partner in another source."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from glmspec.data.cells import resolved
from glmspec.data.dates import plain_date
from glmspec.data.draft import Draft, twin
from glmspec.data.levels import exact_value, matches
from glmspec.data.needs import Needs
from glmspec.data.spelling import plain_number, quoted
from glmspec.data.views import make_category
from glmspec.errors import DataError, Problem, SpecError, located
from glmspec.names import find_name, listing, suggestion
from glmspec.rows.table import Array, Frame, stack


@dataclass(frozen=True)
class _Key:
    """One column of the key. The partners are narrowed down one such column at a time."""

    own: str
    # This source's codes → the other's, then -1 for a missing key.
    codes: Array
    size: int
    # The sorted combinations, up to this column, that the other source has.
    known: Array


def join(draft: Draft, other: Draft, needs: Needs, other_name: str) -> tuple[list[str], dict[str, Any]]:
    """Gives the names of the columns added, and what the report says of the join."""
    at, typed = (*needs.at, "join"), needs.source.join.by if needs.source.join else []
    with located((*at, "by")):
        own = [_key_column(draft, name, "this source") for name in typed]
        theirs = [_key_column(other, name, f'"{other_name}"') for name in typed]
    _refuse_shared_names(draft, other, needs, other_name)
    partners = stack(list(other.blocks.each(lambda frame: frame)))
    partners = partners.take(np.all([partners[name] >= 0 for name in theirs], axis=0))
    keys, combined = [], np.zeros(len(partners), np.int64)
    for left, right in zip(own, theirs, strict=True):
        levels = other.columns[right].levels
        known, combined = np.unique(combined * len(levels) + partners[right], return_inverse=True)
        keys.append(_Key(left, _their_codes(draft.columns[left].levels, levels), len(levels), known))
    _refuse_repeats(other, partners, combined, theirs)
    matched, rows = draft.blocks.reduce(lambda frame: (int((_partner(keys, frame) >= 0).sum()), len(frame)))
    if not matched:
        examples = [listing(one.columns[names[0]].levels[:3]) for one, names in ((draft, own), (other, theirs))]
        cause = (
            f'No row has a partner in "{other_name}". The keys are like {examples[0]} here, and {examples[1]} there.'
        )
        raise DataError(Problem(cause, "Write them the same way in both.", at))
    added = [name for name in other.available if name in other.columns and not find_name(name, draft.available)]
    carried = [key for name in added for key in (name, twin(name)) if key in other.columns]
    partners = partners.take(np.argsort(combined))
    values = {key: np.append(partners[key], np.nan if partners[key].dtype.kind == "f" else -1) for key in carried}
    draft.blocks = draft.blocks.map(partial(_joined, keys, values))
    draft.columns |= {key: other.columns[key] for key in carried}
    draft.merged |= {name: other.merged[name] for name in added if name in other.merged}
    draft.ordered |= other.ordered.intersection(added)
    draft.available += tuple(name for name in other.available if not find_name(name, draft.available))
    return added, {"data": other_name, "unmatched": rows - matched}


def _key_column(draft: Draft, typed: str, whose: str) -> str:
    name = find_name(typed, draft.available)
    if name is None:
        raise SpecError(Problem(f"There is no column {quoted(typed)} in {whose}.", suggestion(typed, draft.available)))
    if twin(name) in draft.columns:
        return twin(name)
    make_category(draft, name)
    return name


def _refuse_shared_names(draft: Draft, other: Draft, needs: Needs, other_name: str) -> None:
    used = resolved(needs.names, draft.available) - resolved(
        needs.source.join.by if needs.source.join else (), draft.available
    )
    if shared := sorted(name for name in used if name in other.available):
        cause = f'Both this source and "{other_name}" have a column "{shared[0]}", so it is unclear which is meant.'
        raise SpecError(Problem(cause, "Add it to `by`, or rename it in one of the two.", (*needs.at, "join")))


def _values_of(levels: Sequence[str]) -> list[Hashable] | None:
    if all(plain_number(level) is not None for level in levels):
        return [exact_value(level) for level in levels]
    dates = [plain_date(level) for level in levels] if plain_date(levels[0]) is not None else [None]
    return None if None in dates else [("date", days) for days in dates]


def _their_codes(own: Sequence[str], theirs: Sequence[str]) -> Array:
    """Keys match as spelt; failing that by value (007 and 7) or in another case."""
    position = {level: code for code, level in enumerate(theirs)}
    codes = [position.get(level, -1) for level in own]
    if -1 in codes and theirs:
        left, right = _values_of(own), _values_of(theirs)
        if left and right and len(set(right)) == len(right) and len(set(left)) == len(left):
            by_value = {value: code for code, value in enumerate(right)}
            codes = [by_value.get(value, -1) for value in left]
        else:
            found = matches(theirs, dict.fromkeys(own))
            codes = [position.get(found.get(level, ""), -1) for level in own]
    return np.array([*codes, -1])


def _refuse_repeats(other: Draft, partners: Frame, combined: Array, names: Sequence[str]) -> None:
    _, first, inverse = np.unique(combined, return_index=True, return_inverse=True)
    repeats = np.flatnonzero(first[inverse] != np.arange(len(combined)))
    if len(repeats):
        row, columns = repeats[0], [other.columns[name] for name in names]
        key = ", ".join(
            f"{one.name} {quoted(one.levels[partners[name][row]])}" for one, name in zip(columns, names, strict=True)
        )
        here, earlier = other.locate(partners.rows[[row, first[inverse[row]]]].tolist())
        fix = "A source that is joined needs one row for each key. Delete one, or add a column to `by`."
        raise DataError(Problem(f"The key {key} is repeated: it is at {earlier} too.", fix, here))


def _partner(keys: Sequence[_Key], frame: Frame) -> Array:
    found = np.zeros(len(frame), np.int64)
    for key in keys:
        codes = key.codes[frame[key.own]]
        wanted = found * key.size + codes
        place = np.searchsorted(key.known, wanted)
        found = np.where((found >= 0) & (codes >= 0) & (np.append(key.known, -1)[place] == wanted), place, -1)
    return found


def _joined(keys: Sequence[_Key], values: Mapping[str, Array], frame: Frame) -> Frame:
    partner = _partner(keys, frame)
    return frame.with_values({name: column[partner] for name, column in values.items()})
