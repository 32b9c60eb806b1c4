"""What the keys of one source ask of each other. Paths start at the source."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from glmspec.errors import GlmspecError, SpecPath
from glmspec.spec.expressions import parse_expression
from glmspec.spec.mistakes import Mistake
from glmspec.spec.scalars import shown
from glmspec.spec.source import ColumnSpec, Source

FILE_KEYS = ("sheet", "separator", "encoding", "header_row")
KEYS_BY_TYPE = {"category": ("levels", "reference"), "date": ("format",), "number": ("per",)}


def source_mistakes(name: str, source: Source, is_supplied: bool) -> Iterator[Mistake]:
    if name in Source.model_fields and source.path and not re.search(r"\.[A-Za-z]\w*$", source.path):
        fix = "Write the file as `path:` below the source's name, and this key right under it."
        yield Mistake((), f"`{name}` is a key of a source, but it stands where a source's name should.", fix, True)
    yield from _origin(source, is_supplied)
    if source.decimal and source.decimal == source.thousands:
        yield Mistake(("thousands",), "`thousands` and `decimal` are the same sign.", "Change or delete one of them.")
    if source.join and not source.join.by:
        yield Mistake(("join", "by"), "`by` names no column.", "List the columns that both sources share.")
    if source.wide and len({source.wide.names_to, source.wide.values_to} - set(source.wide.keep)) < 2:
        cause = "`names_to` and `values_to` must be two new names."
        yield Mistake(("wide",), cause, "Choose names that differ from each other and from those in `keep`.")
    for key, column in source.columns.items():
        yield from _column(key, column)
    for key, text in source.derive.items():
        yield from _expression(("derive", key), text)
    if source.filter:
        yield from _expression(("filter",), source.filter)


def _expression(at: SpecPath, text: str) -> Iterator[Mistake]:
    try:
        parse_expression(text)
    except GlmspecError as error:
        yield from (Mistake(at, problem.cause, problem.fix) for problem in error.problems)


def _origin(source: Source, is_supplied: bool) -> Iterator[Mistake]:
    if source.path and source.database:
        yield Mistake(("database",), "This source has both a `path` and a `database`.", "Delete one of them.", True)
    elif source.database and not (source.query or "").strip():
        yield Mistake(
            ("database",), "A `database` needs a `query`.", "Add one, such as `query: SELECT * FROM t`.", True
        )
    elif source.query and not source.database:
        fix = "Add `database:` with its address. To keep only some rows of a file, use `filter`."
        yield Mistake(("query",), "A `query` needs a `database`.", fix, of_key=True)
    elif not (source.path or source.database or is_supplied):
        fix = "Add `path:` with the name of the file, or `database:` and `query:`."
        yield Mistake((), "This source doesn't say where its data are.", fix, of_key=True)
    elif source.database:
        for key in FILE_KEYS:
            if getattr(source, key):
                yield Mistake((key,), f"`{key}` is for files, not for a database.", "Delete it.", of_key=True)


def _column(name: str, column: ColumnSpec) -> Iterator[Mistake]:
    at = ("columns", name)
    kind = column.type or ("category" if column.levels or column.reference or column.recode else None)
    for owner, keys in KEYS_BY_TYPE.items():
        for key in keys:
            # A date can be a term, and then its effect is per so many days.
            if getattr(column, key) and kind not in (None, owner) and (key, kind) != ("per", "date"):
                cause = f"`{key}` is for a {owner}, but {shown(name)} is a {kind}."
                yield Mistake((*at, key), cause, f"Delete it, or make the column's `type` {owner}.", of_key=True)
    if column.levels == []:
        yield Mistake((*at, "levels"), "`levels` lists nothing.", "List them as [first, second], or delete the key.")
    seen = set()
    for index, level in enumerate(column.levels or ()):
        if level in seen:
            yield Mistake((*at, "levels", index), f"The level {shown(level)} is listed twice.", "Delete one.")
        seen.add(level)


def join_cycles(sources: Mapping[str, Source]) -> Iterator[Mistake]:
    """Paths start at the top level."""
    reached_from: dict[str, str] = {}
    for start in sources:
        name = start
        while name not in reached_from and name in sources and (join := sources[name].join):
            reached_from[name] = start
            name = join.data
        if reached_from.get(name) == start:
            cause = f"The source {shown(name)} is joined to itself, directly or through others."
            yield Mistake(("data", name, "join", "data"), cause, "Join only in one direction.")
