"""A group of fixed keys, such as a model or a source."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, model_validator

from glmspec.names import listing
from glmspec.spec.scalars import Refusal, is_blank, shown, verbatim


class Keys(dict[str, Any]):
    """What was written for a record. Pydantic hands it back with an error, which tells us whose key is missing."""

    owner: type[Record]


@dataclass(frozen=True)
class Stray:
    """Stands in for the value of an unknown key, for the same reason."""

    owner: type[Record]
    value: object


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", protected_namespaces=())

    # How messages speak of it.
    noun: ClassVar[str]
    # The key that a bare value stands for.
    shorthand: ClassVar[str | None] = None
    # Key that people try → what to write instead.
    advice: ClassVar[dict[str, str]] = {}

    @model_validator(mode="before")
    @classmethod
    def _sort_keys(cls, value: Any) -> Any:
        if isinstance(value, cls):
            return value
        if is_blank(value):
            value = {}
        if not isinstance(value, dict):
            if cls.shorthand is None or isinstance(value, list):
                raise cls._wrong_shape(value)
            value = {cls.shorthand: value}
        keys = Keys()
        keys.owner = cls
        for key, setting in value.items():
            if key not in cls.model_fields:
                keys[str(key)] = Stray(cls, setting)
            elif setting is not None:
                keys[key] = setting
        return keys

    @classmethod
    def _wrong_shape(cls, value: object) -> Refusal:
        fields = cls.model_fields
        found = "a list" if isinstance(value, list) else shown(verbatim(value))
        return Refusal(
            f"The keys of {cls.noun} are expected here, but this is {found}.",
            "Write each as `key: value` on a line of its own, with a space after the colon and no dash before it. "
            f"The keys include: {listing(sorted(fields, key=lambda key: not fields[key].is_required()))}.",
        )
