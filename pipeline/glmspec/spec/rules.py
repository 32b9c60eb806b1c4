"""What the entries of a spec ask of each other, as far as it can be checked without the data."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from glmspec.catalog import FAMILIES
from glmspec.errors import SpecPath
from glmspec.names import find_name, listing, suggestion
from glmspec.spec.analysis import ContingencyTable, Spec, Summary
from glmspec.spec.mistakes import MOST_MISTAKES, Mistake
from glmspec.spec.model import Model
from glmspec.spec.model_rules import model_mistakes
from glmspec.spec.record import Record
from glmspec.spec.scalars import shown
from glmspec.spec.selection import NewSample
from glmspec.spec.source import Source
from glmspec.spec.source_rules import join_cycles, source_mistakes
from glmspec.spec.terms import response_column

R = TypeVar("R", bound=Record)
NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|\x00-\x1f]')
LONGEST_FILE_NAME = 240


class Linker:
    """Spells each name of a source or model as it was declared, and gathers the mistakes.

    `sources` and `models` include the entries that were too wrong to be read, so that naming one is no second mistake.
    """

    def __init__(self, sources: Collection[str], models: Collection[str], supplied: Collection[str]) -> None:
        self.mistakes: list[Mistake] = []
        self.named_sources: set[str] = set()
        self._sources, self._models, self._supplied = sources, models, supplied

    def link(self, spec: Spec) -> Spec:
        data = {name: self._source(name, source) for name, source in spec.data.items()}
        models = {name: self._model(name, model) for name, model in spec.models.items()}
        self.mistakes += [*join_cycles(data), *_prediction_files(models)]
        parts = {
            "data": data,
            "models": models,
            "comparisons": {name: self._comparison(name, typed, models) for name, typed in spec.comparisons.items()},
            "tables": {name: self._table(name, table) for name, table in spec.tables.items()},
            "summaries": {name: self._summary(name, summary) for name, summary in spec.summaries.items()},
        }
        return spec.model_copy(update=parts)

    def _add(self, at: SpecPath, mistakes: Iterable[Mistake]) -> None:
        self.mistakes += [replace(mistake, at=(*at, *mistake.at)) for mistake in mistakes]

    def _with_source(self, record: R, at: SpecPath) -> R:
        typed = dict(record)["data"]
        if len(self.mistakes) > MOST_MISTAKES:
            return record
        name = find_name(typed, self._sources) if typed or len(self._sources) != 1 else next(iter(self._sources))
        if name is not None:
            self.named_sources.add(name)
        elif self._sources and not typed:
            fix = f"Add `data:` with one of: {listing(self._sources)}."
            self.mistakes.append(Mistake(at, "There are several sources, so this must name its own.", fix, True))
        elif self._sources:
            fix = f"{suggestion(typed, self._sources)} Files get their names under `data`, at the top level."
            self.mistakes.append(Mistake((*at, "data"), f"There is no source {shown(typed)}.", fix))
        return record.model_copy(update={"data": name or typed})

    def _source(self, name: str, source: Source) -> Source:
        self._add(("data", name), source_mistakes(name, source, name in self._supplied))
        if source.join is None:
            return source
        return source.model_copy(update={"join": self._with_source(source.join, ("data", name, "join"))})

    def _model(self, name: str, model: Model) -> Model:
        at = ("models", name)
        self._add(at, model_mistakes(model))
        predict = {
            key: self._with_source(prediction, (*at, "predict", key)) if prediction.data else prediction
            for key, prediction in model.predict.items()
        }
        selection = model.selection
        if selection and isinstance(selection.holdout, NewSample):
            holdout = self._with_source(selection.holdout, (*at, "selection", "holdout"))
            selection = selection.model_copy(update={"holdout": holdout})
        return self._with_source(model, at).model_copy(update={"predict": predict, "selection": selection})

    def _comparison(self, name: str, typed: list[str], models: dict[str, Model]) -> list[str]:
        at = ("comparisons", name)
        if len(typed) == 1 and find_name(typed[0], self._models) is None:
            typed = typed[0].split(",")
        names = [find_name(each, self._models) or each for each in typed]
        self._add(at, _list_mistakes(names, 2, "A comparison needs at least two models."))
        for index, each in enumerate(names):
            if each not in self._models and len(self.mistakes) <= MOST_MISTAKES:
                fix = suggestion(each, self._models)
                self.mistakes.append(Mistake((*at, index), f"There is no model {shown(each)}.", fix))
        self._add(
            at, _incomparable([(index, each, models[each]) for index, each in enumerate(names) if each in models])
        )
        return names

    def _table(self, name: str, table: ContingencyTable) -> ContingencyTable:
        at = ("tables", name)
        self._add((*at, "factors"), _list_mistakes(table.factors, 2, "A table needs at least two factors."))
        for key, terms in table.models.items():
            self._add((*at, "models", key), _list_mistakes(terms, 1, "This log-linear model has no terms."))
        return self._with_source(table, at)

    def _summary(self, name: str, summary: Summary) -> Summary:
        at = ("summaries", name)
        self._add((*at, "columns"), _list_mistakes(summary.columns, 1, "A summary needs at least one column."))
        return self._with_source(summary, at)


def _list_mistakes(names: list[str], least: int, too_few: str) -> Iterator[Mistake]:
    if len(names) < least:
        yield Mistake((), too_few, "List them in square brackets, with commas between: [first, second].")
    seen = set()
    for index, name in enumerate(names):
        if name in seen:
            yield Mistake((index,), f"{shown(name)} is listed twice.", "Delete one of the two.")
        seen.add(name)


def _observations(model: Model) -> dict[str, str]:
    """What must agree for two likelihoods to be of the same data."""
    columns = {"response": response_column(model.response), "trials": model.trials, "frequency": model.frequency}
    return {"data": model.data} | {key: (column or "").casefold() for key, column in columns.items()}


def _incomparable(members: list[tuple[int, str, Model]]) -> Iterator[Mistake]:
    ranked = [(name, model.family) for _, name, model in members if FAMILIES[model.family].has_likelihood]
    for index, name, model in members:
        _, first_name, first = members[0]
        ours, theirs = _observations(model), _observations(first)
        family = FAMILIES[model.family]
        if model.by:
            cause = f"The model {shown(name)} has `by`, so it is many models and can't be compared as one."
            yield Mistake((index,), cause, "Take it out of the comparison, or delete its `by`.")
        elif differing := [key for key in ours if ours[key] != theirs[key]]:
            cause = f"The models {shown(first_name)} and {shown(name)} differ in `{differing[0]}`."
            yield Mistake((index,), cause, "Only models of the same observations can be compared.")
        elif family.has_likelihood and family.discrete != FAMILIES[ranked[0][1]].discrete:
            cause = (
                f"The models {shown(ranked[0][0])} ({ranked[0][1]}) and {shown(name)} ({model.family}) can't be "
                "compared: one gives the probabilities of counts, the other the densities of measurements."
            )
            yield Mistake((index,), cause, "Compare families for counts with each other, and those for measurements.")


def _prediction_files(models: dict[str, Model]) -> Iterator[Mistake]:
    taken = set()
    for name, model in models.items():
        for key in (key for key, prediction in model.predict.items() if prediction.data):
            file = f"{name}-{key}.csv"
            at = ("models", name) if NOT_IN_FILE_NAMES.search(name) else ("models", name, "predict", key)
            if NOT_IN_FILE_NAMES.search(file) or len(file.encode(errors="replace")) > LONGEST_FILE_NAME:
                cause = f"This name becomes part of the file name {shown(file)}, which no folder can hold."
                yield Mistake(at, cause, 'Choose a short name without any of / \\ : * ? " < > |', of_key=True)
            elif file.casefold() in taken:
                yield Mistake(at, f"Two predictions would be written to {shown(file)}.", "Rename one.", of_key=True)
            taken.add(file.casefold())
