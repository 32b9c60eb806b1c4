"""A source, from its files to a typed table, in the order that the spec's keys apply."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from glmspec.data import prepare
from glmspec.data.cells import Request, resolved
from glmspec.data.draft import Draft
from glmspec.data.needs import Needs, declared_kind, needs_of
from glmspec.data.readers import open_source
from glmspec.data.spelling import clean
from glmspec.data.supply import Supply, supply_from
from glmspec.data.typed import SpellingLostError, Typist
from glmspec.errors import Mistakes, Problem, SpecError, located
from glmspec.findings import finding
from glmspec.names import find_name, require_name
from glmspec.rows.table import Table
from glmspec.spec.expressions import parse_expression

if TYPE_CHECKING:
    from glmspec.spec import Source, Spec

MOST_LEVELS_SHOWN = 200


@dataclass(frozen=True)
class LoadedSource:
    table: Table
    result: dict[str, Any]


def load_source(spec: Spec, name: str, folder: Path, supplied: Mapping[str, Any] | None = None) -> LoadedSource:
    draft, result = _Loader(spec, Path(folder), supplied or {}).load(name, needs_of(spec, name))
    table = draft.table()
    result["details"]["columns"] = {
        name: {"kind": one.kind, "levels": list(one.levels[:MOST_LEVELS_SHOWN])}
        | {"label": one.label, "unit": one.unit, "per": one.per}
        for name, one in table.columns.items()
    }
    merged = [
        (name, dict(spellings)) for name, spellings in draft.merged.items() if spellings and name in table.columns
    ]
    result["findings"] = [finding("merged_levels", column=name, merged=spellings) for name, spellings in merged]
    return LoadedSource(table, result)


def _inputs(needs: Needs) -> frozenset[str]:
    """The names whose values are needed: not a column that `derive` makes anew without looking at the old one."""
    source, names = needs.source, set(needs.names)
    steps = [(("filter",), None, source.filter)] if source.filter else []
    for key, made, text in steps + [(("derive", name), name, text) for name, text in reversed(source.derive.items())]:
        names.discard(made)
        with located((*needs.at, *key)):
            names.update(parse_expression(text).columns)
    return frozenset(names)


def _declared(source: Source, *kinds: str) -> frozenset[str]:
    return frozenset(name for name, column in source.columns.items() if declared_kind(column) in kinds)


@dataclass
class _Loader:
    spec: Spec
    folder: Path
    supplied: Mapping[str, Any]
    loading: list[str] = field(default_factory=list)

    def load(self, name: str, needs: Needs) -> tuple[Draft, dict[str, Any]]:
        source = needs.source
        details: dict[str, Any] = {}
        own = replace(needs, names=_inputs(needs), keys=needs.keys | set(source.join.by if source.join else ()))
        draft, supply = self._read(name, own, details)
        rows = supply.rows
        if source.join:
            self._join(name, draft, own, details)
        if source.derive or source.filter:
            self._prepare(draft, needs)
        else:
            self._check_declared_names(draft, needs)
        if source.filter:
            rows = prepare.apply_filter(draft, needs)
            draft.blocks = draft.blocks.keep()
        prepare.check_derived(draft, needs)
        prepare.settle_levels(draft, needs)
        for column, (declared, _) in needs.declarations(draft.available).items():
            if column in draft.columns:
                draft.describe(column, declared)
        draft.blocks = draft.blocks.keep()
        details["files"] = [file.name for file in supply.files] if source.path and name not in self.supplied else []
        details |= {"rows_filtered": supply.rows - rows, "filter": source.filter}
        if left_out := [{"file": file.name, **row} for file in supply.files for row in file.left_out]:
            details["rows_left_out"] = left_out[:MOST_LEVELS_SHOWN]
        return draft, {"rows_read": supply.rows, "rows": rows, "findings": [], "details": details}

    def _prepare(self, draft: Draft, needs: Needs) -> None:
        prepare.derive(draft, needs, needs.declarations([*draft.available, *map(clean, needs.source.derive)]))
        self._check_declared_names(draft, needs)
        if draft.blocks.in_memory:
            draft.blocks = draft.blocks.keep()

    def _check_declared_names(self, draft: Draft, needs: Needs) -> None:
        mistakes = Mistakes()
        for typed in () if needs.lenient else needs.source.columns:
            with mistakes.at(*needs.at, "columns", typed):
                require_name(typed, draft.available, "column")
        mistakes.raise_any()

    def _read(self, name: str, needs: Needs, details: dict[str, Any]) -> tuple[Draft, Supply]:
        source = needs.source
        spelt = needs.groups | needs.keys | _declared(source, "category")
        spelt |= {column for column, declared in source.columns.items() if declared.format}
        kept = frozenset(source.wide.keep if source.wide else ())
        while True:
            request = Request(source, needs.names | needs.keys | kept, spelt, needs.other_words or bool(source.wide))
            supply = supply_from(open_source(name, request, self.folder, self.supplied), request)
            if source.wide:
                from glmspec.data.wide import lengthened

                supply, totals = lengthened(supply, needs)
                details |= {"totals_left_out": totals} if any(totals.values()) else {}
            known = [*supply.header, *map(clean, source.derive)]
            derived = set(map(clean, source.derive))
            declarations = {key: one for key, one in needs.declarations(known).items() if key not in derived}
            try:
                typist = Typist(supply, needs, resolved(spelt, supply.header), declarations)
                return typist.draft(resolved(needs.names, known)), supply
            except SpellingLostError as lost:
                spelt |= {lost.args[0]}

    def _join(self, name: str, draft: Draft, needs: Needs, details: dict[str, Any]) -> None:
        from glmspec.data.join import join

        assert needs.source.join
        at, own = (*needs.at, "join"), set(draft.available)
        with located((*at, "data")):
            other = require_name(needs.source.join.data, self.spec.data, "source")
            if other in (*self.loading, name):
                raise SpecError(Problem(f'"{other}" can\'t be joined here, since it needs this source itself.', ""))
        foreign = frozenset(typed for typed in needs.names if not find_name(typed, own))
        groups = (needs.groups | _declared(needs.source, "category")) & foreign
        wanted = Needs(self.spec.data[other], ("data", other), foreign, groups, frozenset(needs.source.join.by))
        right, _ = replace(self, loading=[*self.loading, name]).load(other, wanted)
        added, details["join"] = join(draft, right, needs, other)
        declarations = needs.declarations(draft.available)
        for column in added:
            if column in declarations and column not in map(clean, needs.source.derive):
                prepare.declare(draft, column, *declarations[column], needs)
