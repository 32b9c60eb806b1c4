"""Plain values → a checked spec, or every mistake in them."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from pydantic import ValidationError

from glmspec.names import suggestion
from glmspec.spec.analysis import Spec
from glmspec.spec.fields import by_name
from glmspec.spec.mistakes import MOST_MISTAKES, Mistake, mistakes_of
from glmspec.spec.rules import Linker
from glmspec.spec.scalars import Refusal, is_blank, shown
from glmspec.spec.source import name_single_source

SECTIONS = ("data", "models", "comparisons", "tables", "summaries")


def validate(values: Any, supplied: Collection[str]) -> tuple[Spec, list[Mistake]]:
    """The spec is of use only if there are no mistakes."""
    if is_blank(values) or not isinstance(values, dict):
        cause = "The spec is empty." if is_blank(values) else "This is not a spec: it has no `key: value` lines."
        fix = "A spec starts like `data: births.csv`. `glmspec init DATAFILE` writes one for a data file."
        return Spec(data={}), [Mistake((), cause, fix)]
    sections = {section: _entries(section, values.get(section)) for section in SECTIONS}
    declared = list(sections["data"])
    extra = [name for name in supplied if name not in declared]
    if extra and (declared or is_blank(values.get("data"))):
        sections["data"] |= {name: {} for name in extra}
        values = {**values, "data": sections["data"]}
    linker = Linker(sections["data"], sections["models"], supplied)
    try:
        spec, mistakes = Spec.model_validate(values), []
    except ValidationError as error:
        details = error.errors(include_url=False)
        mistakes = _without_nameless(mistakes_of(details[: 2 * MOST_MISTAKES]), sections)
        spec = _readable_part(sections, {each["loc"][:2] for each in details})
    spec = linker.link(spec)
    if not mistakes and not spec.data:
        mistakes.append(Mistake(("data",), "`data` names no file.", "Write the file's name after the colon."))
    if declared and not mistakes and (unused := [name for name in extra if name not in linker.named_sources]):
        cause = f"Data were given for {shown(unused[0])}, but the spec has no source of that name."
        return spec, [Mistake(("data",), cause, suggestion(unused[0], declared))]
    return spec, mistakes + linker.mistakes


def _entries(section: str, value: Any) -> dict[str, Any]:
    try:
        return by_name(name_single_source(value) if section == "data" else value)
    except Refusal:
        return {}


def _without_nameless(mistakes: list[Mistake], sections: dict[str, dict[str, Any]]) -> list[Mistake]:
    """Where an entry's name was left out, each of its keys looks like a wrong entry. That is one mistake."""
    for section, key in (("models", "response"), ("tables", "factors"), ("summaries", "columns")):
        if not isinstance(sections[section].get(key, {}), dict):
            fix = "Put a line with a name of your choice, such as `main:`, above its keys, and indent them further."
            nameless = Mistake((section, key), f"The entry under `{section}` has no name.", fix, of_key=True)
            mistakes = [nameless, *(mistake for mistake in mistakes if mistake.at[:1] != (section,))]
    return mistakes


def _readable_part(sections: dict[str, dict[str, Any]], wrong: set[tuple[int | str, ...]]) -> Spec:
    """The entries without a mistake of their own, so that the rules between keys are checked in the same go."""
    kept = {
        section: {name: entry for name, entry in entries.items() if not {(section,), (section, name)} & wrong}
        for section, entries in sections.items()
    }
    return Spec.model_validate(kept)
