"""Loading one source, and looking at it as plain lists."""

import numpy as np
import pytest

from glmspec.data import load_source
from glmspec.data.readers import delimited
from glmspec.errors import GlmspecError
from glmspec.rows.table import stack
from glmspec.spec import load_spec


class Loaded:
    def __init__(self, source):
        self.source, self.table, self.result = source, source.table, source.result
        self.details = source.result["details"]

    def __getitem__(self, name):
        return values_of(self.table, name)

    def levels(self, name):
        return list(self.table.columns[name].levels)

    def places(self):
        rows = stack(list(self.table.blocks.each(lambda frame: frame))).rows
        return [str(place) for place in self.table.locate(rows.tolist())]


def values_of(table, name):
    column, values = table.columns[name], np.concatenate(list(table.blocks.each(lambda frame: frame[name])))
    if column.kind == "category":
        return [column.levels[code] if code >= 0 else None for code in values]
    if column.kind == "date":
        return [None if np.isnan(days) else str(np.datetime64(int(np.floor(days)), "D")) for days in values]
    return [None if np.isnan(value) else value for value in values.tolist()]


@pytest.fixture
def listed():
    return values_of


@pytest.fixture
def load(tmp_path):
    """load(content, "y x", **keys of the source). The content is text, bytes, a DataFrame, or None beside `path`."""

    def load_one(content, names, by=None, others=None, **keys):
        supplied = {}
        if isinstance(content, str | bytes):
            path = tmp_path / keys.setdefault("path", "d.csv")
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        elif content is not None:
            supplied, keys = {"d": content}, {"path": "d.csv", **keys}
        summary = {"data": "d", "columns": names.split() if isinstance(names, str) else names}
        spec = {"data": {"d": keys, **(others or {})}, "summaries": {"s": summary | ({"by": by} if by else {})}}
        spec = load_spec(spec).spec
        loaded = Loaded(load_source(spec, "d", tmp_path, supplied))
        loaded.keys = spec.data["d"]
        return loaded

    return load_one


@pytest.fixture
def refusal(load):
    def message(*arguments, **keys):
        with pytest.raises(GlmspecError) as caught:
            load(*arguments, **keys)
        return str(caught.value)

    return message


@pytest.fixture(params=["small", "large"])
def both_parsers(request, monkeypatch):
    """Runs a test again with its file taking the way that large files take."""
    if request.param == "large":
        monkeypatch.setattr(delimited, "ARROW_BYTES", 1)
