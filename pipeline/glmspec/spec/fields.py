"""The types of keys. Each says how a value is read, and what the JSON Schema accepts for it."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic_core import core_schema

from glmspec.spec import scalars
from glmspec.spec.scalars import Refusal, Unquoted, is_blank, shown

Json = dict[str, Any]
T = TypeVar("T")

# An editor reads 010 as a number and `no` as false, where we read text.
ANY_SCALAR: Json = {"type": ["string", "number", "boolean"]}
# An editor may read 1e-8 or a quoted number as text, where we read a number.
NUMBER_AS_TEXT = f"^{scalars.NUMBER.pattern}$"


@dataclass(frozen=True, eq=False)
class Read:
    """Reads a value with one function. `records` are the groups of keys that it also takes."""

    read: Callable[[Any], Any]
    schema: Json
    records: tuple[Any, ...] = ()

    def __get_pydantic_core_schema__(self, _source: Any, _handler: Any) -> Any:
        return core_schema.no_info_plain_validator_function(self.read)

    def __get_pydantic_json_schema__(self, _schema: Any, handler: Any) -> Json:
        others = [handler(record.__pydantic_core_schema__) for record in self.records]
        return {"anyOf": [dict(self.schema), *others]} if others else dict(self.schema)


@dataclass(frozen=True, eq=False)
class Expand:
    """Turns shorthands into the long form, which is then read as usual. `widen` adds them to its JSON Schema."""

    expand: Callable[[Any], Any]
    widen: Callable[[Json], Json]

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return core_schema.no_info_before_validator_function(self.expand, handler(source))

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Json:
        return self.widen(handler(schema))


def words_schema(words: Collection[str]) -> Json:
    """The list is what an editor offers; the pattern lets any letter case pass."""
    spellings = ("".join(map(_any_case, word)) for word in words)
    return {"anyOf": [{"enum": list(words)}, {"type": "string", "pattern": f"^({'|'.join(spellings)})$"}]}


def _any_case(letter: str) -> str:
    if letter.isalpha():
        return f"[{letter.lower()}{letter.upper()}]"
    return "[ _.-]?" if letter == "_" else re.sub(r"([\^().])", r"\\\1", letter)


def word(
    kind: str, words: Collection[str], aliases: Mapping[str, str] | None = None, advice: Mapping[str, str] | None = None
) -> Read:
    also = aliases or {}
    return Read(lambda value: scalars.word(value, kind, words, also, advice), words_schema([*words, *also]))


def number(above: float = -math.inf, below: float = math.inf) -> Read:
    bounds = {"exclusiveMinimum": above, "exclusiveMaximum": below}
    schema = {key: bound for key, bound in bounds.items() if math.isfinite(bound)}
    return Read(
        lambda value: scalars.number(value, above, below),
        {"type": ["number", "string"], "pattern": NUMBER_AS_TEXT, **schema},
    )


def whole_number(least: int) -> Read:
    return Read(
        lambda value: scalars.whole_number(value, least),
        {"type": ["integer", "string"], "pattern": NUMBER_AS_TEXT, "minimum": least},
    )


def as_list(value: object) -> list[Any]:
    if is_blank(value):
        return []
    return value if isinstance(value, list) else [value]


def split_list(value: object) -> list[Any]:
    """`html, pdf` without brackets is two words."""
    return re.split(r"\s*,\s*", value) if isinstance(value, str) and "," in value else as_list(value)


def bracketed_list(value: object) -> list[Any]:
    """`-99, -98` without brackets would be one value that matches nothing."""
    if isinstance(value, Unquoted) and "," in value:
        raise Refusal(
            f"{shown(value)} could be one value or several.",
            "Put square brackets around several, as in [a, b], or quotes around a single one.",
        )
    return as_list(value)


def one_or_more(schema: Json) -> Json:
    return {"anyOf": [schema, schema["items"], {"type": "null"}]}


def one_or_split(schema: Json) -> Json:
    return {"anyOf": [*one_or_more(schema)["anyOf"], {"type": "string", "pattern": ","}]}


def by_name(value: object) -> dict[str, Any]:
    if is_blank(value):
        return {}
    if not isinstance(value, dict):
        raise Refusal(
            "Names are expected here, each with a colon and its setting after it.",
            "Write each as `name: setting` on a line of its own, indented and without a dash before it.",
        )
    named: dict[str, Any] = {}
    for key, entry in value.items():
        name = "" if is_blank(key) else scalars.trimmed(key)
        if not name:
            raise Refusal("One of the names here is empty.", "Write a name before each colon.")
        if name in named:
            raise Refusal(f"{shown(name)} is given twice here.", "Delete or rename one of the two.")
        named[name] = entry
    return named


def or_blank(schema: Json) -> Json:
    return {**schema, "type": ["object", "null"]}


Text = Annotated[str, Read(scalars.text, ANY_SCALAR)]
MaybeEmpty = Annotated[str, Read(scalars.trimmed, ANY_SCALAR)]
Prose = Annotated[str | None, Read(scalars.prose, {"type": [*ANY_SCALAR["type"], "null"]})]
PathText = Annotated[str, Read(scalars.path, {"type": "string"})]
Share = Annotated[float, number(0, 1)]
Switch = Annotated[
    bool, Read(scalars.switch, {"anyOf": [{"type": "boolean"}, words_schema(scalars.SWITCH_WORDS)["anyOf"][1]]})
]
Several = Annotated[list[T], Expand(as_list, one_or_more)]
Words = Annotated[list[T], Expand(split_list, one_or_split)]
Values = Annotated[list[T], Expand(bracketed_list, one_or_more)]
Named = Annotated[dict[str, T], Expand(by_name, or_blank)]
