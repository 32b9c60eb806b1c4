"""The steps after reading: declarations, `derive`, `filter`, and settling the levels."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from glmspec.data.cells import resolved
from glmspec.data.draft import Draft, twin
from glmspec.data.evaluate import Scope, stored_form
from glmspec.data.levels import Arranger, matches
from glmspec.data.needs import Needs, declared_kind
from glmspec.data.raw_column import recoded
from glmspec.data.spelling import clean, quoted
from glmspec.data.values import IMPOSSIBLE_CODE, as_date, as_number, as_truth, is_impossible
from glmspec.data.views import impossible, make_category
from glmspec.errors import Place, Problem, SpecError, SpecPath, located
from glmspec.names import listing, suggestion
from glmspec.rows.table import Array, Frame
from glmspec.spec.expressions import Name, parse_expression

if TYPE_CHECKING:
    from glmspec.spec import ColumnSpec


def _scope(draft: Draft, needs: Needs) -> Scope:
    return Scope(dict(draft.columns), draft.available, set(draft.ordered), needs.lenient)


def declare(draft: Draft, name: str, declared: ColumnSpec, at: SpecPath, needs: Needs) -> None:
    """For a column that has a kind already, being joined or derived."""
    kind = declared_kind(declared)
    if kind == "category":
        make_category(draft, name)
        _rearrange(draft, name, Arranger(name, declared, at, partial(_place_of, draft, name), lenient=needs.lenient))
    elif kind and kind != draft.columns[name].kind:
        with located(at):
            value = _scope(draft, needs).value(Name(name))
            draft.put(name, *stored_form(name, as_date(value) if kind == "date" else as_number(value)))
    draft.columns[name] = replace(draft.columns[name], declared=draft.columns[name].declared or bool(kind))


def _place_of(draft: Draft, name: str, words: Collection[str]) -> Place:
    codes = [code for code, level in enumerate(draft.columns[name].levels) if level in words]
    return draft.place_of(lambda frame: np.isin(frame[name], codes))


def _rearrange(draft: Draft, name: str, arranger: Arranger) -> None:
    column, rows = draft.columns[name], draft.level_counts([name])[name].tolist()
    listed = arranger.declared and arranger.declared.levels
    counts = {level: count for level, count in zip(column.levels, rows, strict=True) if count or not listed}
    arrangement = arranger.arrange(counts, column.levels if name in draft.ordered else ())
    position = {level: code for code, level in enumerate(arrangement.levels)}
    new = [position.get(arrangement.level_of.get(level, ""), -1) for level in column.levels]
    lookup = np.array([*new, IMPOSSIBLE_CODE, -1], np.int32)
    draft.put(name, replace(column, levels=arrangement.levels), lambda frame: lookup[frame[name]])
    draft.ordered |= {name} if arrangement.ordered else set()


def derive(draft: Draft, needs: Needs, declarations: Mapping[str, tuple[ColumnSpec, SpecPath]]) -> None:
    for typed, text in needs.source.derive.items():
        name = clean(typed)
        with located((*needs.at, "derive", typed)):
            value = _scope(draft, needs).value(parse_expression(text).root)
        draft.put(name, *stored_form(name, value))
        draft.columns.pop(twin(name), None)
        draft.merged.pop(name, None)
        draft.available = tuple(dict.fromkeys((*draft.available, name)))
        draft.ordered = draft.ordered - {name} | ({name} if value.ordered else set())
        if name in declarations:
            declare(draft, name, *declarations[name], needs)


def apply_filter(draft: Draft, needs: Needs) -> int:
    """Returns the number of rows that stay."""
    at = (*needs.at, "filter")
    with located(at):
        expression = parse_expression(str(needs.source.filter))
        _, truth = stored_form("", as_truth(_scope(draft, needs).value(expression.root)))

    def tally(frame: Frame) -> tuple[int, int]:
        found = truth(frame)
        return int((found == 1).sum()), int(np.isinf(found).sum())

    staying, undefined = draft.blocks.reduce(tally)
    if undefined and (row := draft.first_row(lambda frame: np.isinf(truth(frame)))):
        raise impossible(draft, expression, row)
    if not staying:
        fix = "A row stays only where the filter is true. Check its numbers and their units."
        raise SpecError(Problem("No row passes this filter.", fix, at))
    draft.blocks = draft.blocks.map(lambda frame: _rows_where(frame, truth(frame) == 1))
    draft.counts.clear()
    return staying


def _rows_where(frame: Frame, chosen: Array) -> Frame:
    return frame if chosen.all() else frame.take(np.flatnonzero(chosen))


def check_derived(draft: Draft, needs: Needs) -> None:
    """A calculation without an answer is an error where it is used, and missing in a column that is only a step."""
    texts = {clean(name): text for name, text in needs.source.derive.items()}
    if not texts:
        return
    used = resolved(needs.names | needs.keys, draft.available)
    failures = draft.blocks.reduce(lambda frame: [int(is_impossible(frame[name]).sum()) for name in texts])
    failing = [name for name, count in zip(texts, failures, strict=True) if count]
    for name in (name for name in failing if name in used):
        row = draft.first_row(partial(_fails, name))
        if row:
            raise impossible(draft, parse_expression(texts[_origin(name, texts, row, draft)]), row)
    for name in failing:
        draft.put(name, draft.columns[name], partial(_blanked, name))


def _fails(name: str, frame: Frame) -> Array:
    return is_impossible(frame[name])


def _origin(name: str, texts: Mapping[str, str], row: Frame, draft: Draft) -> str:
    earlier = list(texts)[: list(texts).index(name)]
    inputs = resolved(parse_expression(texts[name]).columns, draft.available)
    cause = next((one for one in earlier if one in inputs and _fails(one, row)[0]), None)
    return _origin(cause, texts, row, draft) if cause else name


def _blanked(name: str, frame: Frame) -> Array:
    return np.where(_fails(name, frame), np.nan if frame[name].dtype.kind == "f" else -1, frame[name])


def settle_levels(draft: Draft, needs: Needs) -> None:
    """Levels without rows go, and each reference moves to the front."""
    declarations = needs.declarations(draft.available)
    names = [name for name, column in draft.columns.items() if column.kind == "category"]
    for name, counts in draft.level_counts(names).items():
        levels = draft.columns[name].levels
        kept = np.flatnonzero(counts).tolist()
        declared, at = declarations.get(name, (None, ()))
        if declared and declared.reference and kept:
            rows = {levels[code]: int(counts[code]) for code in kept}
            with located((*at, "reference")):
                first = levels.index(_reference(name, declared.reference, rows, levels, needs.lenient))
            kept = [first, *(code for code in kept if code != first)]
        if kept != list(range(len(levels))):
            new = np.full(len(levels), -1)
            new[kept] = np.arange(len(kept))
            column = replace(draft.columns[name], levels=tuple(levels[code] for code in kept))
            draft.put(name, column, partial(_recoded, name, new))


def _recoded(name: str, new: Array, frame: Frame) -> Array:
    return recoded(frame[name], new)


def _reference(name: str, typed: str, rows: Mapping[str, int], known: Collection[str], lenient: bool) -> str:
    if found := matches([typed], rows):
        return next(iter(found))
    if typed.lower() == "largest" or lenient:
        return max(rows, key=rows.__getitem__)
    if matches([typed], known):
        cause = f'No row that is left has {quoted(typed)} in the column "{name}", so it can\'t be the reference.'
        raise SpecError(Problem(cause, f"Choose from: {listing(rows)}."))
    raise SpecError(Problem(f'The column "{name}" has no level {quoted(typed)}.', suggestion(typed, rows)))
