"""The JSON Schema, with which an editor completes and checks keys."""

from __future__ import annotations

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from glmspec.spec.analysis import Spec
from glmspec.spec.record import Record

SCHEMA_FILE = "glmspec.schema.json"


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value

    def model_schema(self, schema: Any) -> dict[str, Any]:
        record: type[Record] = schema["cls"]
        keys = super().model_schema(schema)
        for key in keys["properties"].values():
            if key.get("default") in (None, "", [], {}) or isinstance(key["default"], dict):
                key.pop("default", None)
        if "required" not in keys:
            keys["type"] = ["object", "null"]
        if record.shorthand is None:
            return keys
        bare = keys["properties"][record.shorthand]
        return {"description": keys["description"], "if": {"type": "object"}, "then": keys, "else": bare}


def schema_text() -> str:
    schema = Spec.model_json_schema(ref_template="#/definitions/{model}", schema_generator=_Generator)
    definitions = schema.pop("$defs")
    # Draft 7 is the one that every editor understands.
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", **schema, "title": "glmspec analysis"}
    return json.dumps({**schema, "definitions": definitions}, indent=2, ensure_ascii=False) + "\n"
