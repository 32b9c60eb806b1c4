"""What the rest of the spec wants of a source. No NumPy here: the cache's key is made from it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from glmspec.errors import Problem, SpecError, SpecPath
from glmspec.names import find_name
from glmspec.spec import ColumnSpec, Source, Spec
from glmspec.spec.expressions import parse_expression
from glmspec.spec.usage import wanted_columns


@dataclass(frozen=True)
class Needs:
    """What the spec wants of one source. Names are as typed."""

    source: Source
    at: SpecPath
    # What later steps read, and of that, what they take as groups or as the keys of a join.
    names: frozenset[str]
    groups: frozenset[str] = frozenset()
    keys: frozenset[str] = frozenset()
    # Whether all other columns of words are wanted too, as far as they can be read.
    other_words: bool = False
    # Whether the source only supplies rows to predict, among which a level may well be absent.
    lenient: bool = False

    @property
    def key(self) -> list[object]:
        """All that loading takes from the spec besides the source itself."""
        return [sorted(self.names), sorted(self.groups), self.other_words, self.lenient]

    def declarations(self, known: Collection[str]) -> dict[str, tuple[ColumnSpec, SpecPath]]:
        found = {typed: find_name(typed, known) for typed in self.source.columns}
        columns = self.source.columns
        return {name: (columns[typed], (*self.at, "columns", typed)) for typed, name in found.items() if name}


def declared_kind(declared: ColumnSpec | None) -> str | None:
    if declared is None:
        return None
    if declared.type is None and (declared.levels or declared.reference or declared.recode):
        return "category"
    return declared.type or ("date" if declared.format else None)


def needs_of(spec: Spec, name: str) -> Needs:
    _refuse_unclear_new_rows(spec, name)
    fitted = {entry.data for section in (spec.models, spec.tables, spec.summaries) for entry in section.values()}
    names = frozenset(wanted_columns(spec, name))
    return Needs(
        spec.data[name],
        ("data", name),
        names,
        groups=frozenset(filter(None, _grouping_columns(spec, name))),
        other_words=any(table.count and table.data == name for table in spec.tables.values()),
        lenient=bool(names) and name not in fitted,
    )


def _refuse_unclear_new_rows(spec: Spec, source: str) -> None:
    """After `age: age / 10`, nothing tells whether the age in a row to predict is the old or the new one."""
    for name, text in spec.data[source].derive.items():
        if not find_name(name, parse_expression(text).columns):
            continue
        for model in (model for model in spec.models.values() if model.data == source):
            holdout = getattr(model.selection.holdout, "data", None) if model.selection else None
            others = [one for one in (holdout, *(prediction.data for prediction in model.predict.values())) if one]
            typed = [key for prediction in model.predict.values() for row in prediction.at or () for key in row]
            if find_name(name, typed) or any(name not in spec.data[other].derive for other in others):
                cause = f'This replaces "{name}", so in the rows to predict it could mean the old column or the new.'
                raise SpecError(
                    Problem(cause, "Give the new column a name of its own.", ("data", source, "derive", name))
                )


def _grouping_columns(spec: Spec, source: str) -> Iterator[str | None]:
    for model in spec.models.values():
        folds = model.selection.folds if model.selection else None
        if model.data == source:
            yield from (model.by, getattr(model.standard_errors, "cluster", None))
            yield from (getattr(folds, "column", None), getattr(folds, "group", None))
    yield from (factor for table in spec.tables.values() if table.data == source for factor in table.factors)
    yield from (summary.by for summary in spec.summaries.values() if summary.data == source)
