import json

from glmspec.spec import load_spec
from glmspec.spec.usage import reads, wanted_columns

MODEL = {
    "data": "old",
    "response": "log(y)",
    "family": "gaussian",
    "offset": "log(t / 10)",
    "candidates": ["a*b"],
    "standard_errors": {"cluster": "site"},
    "selection": {"criterion": "holdout", "holdout": {"data": "test"}},
    "predict": {"p": {"data": "new"}, "q": {"at": {"a": 1}}},
}
REAL = {"y", "t", "a", "b", "site", "n", "f", "g", "s"}


def spec_with(model=None, old=None, **top):
    data = {"old": {"path": "old.csv"} | (old or {}), "test": "test.csv", "new": "new.csv"}
    return load_spec({"data": data, "models": {"m": MODEL | (model or {})}} | top).spec


def key_of(spec):
    return json.dumps(reads(spec, "models", "m").settings, sort_keys=True)


def test_each_source_is_asked_only_for_what_is_needed():
    tables = {"t": {"data": "old", "factors": ["f", "g"], "count": "n"}}
    spec = spec_with(tables=tables, summaries={"s": {"data": "test", "columns": "s"}})
    assert wanted_columns(spec, "old") & REAL == REAL - {"s"}
    assert wanted_columns(spec, "test") & REAL == {"y", "t", "a", "b", "s"}
    assert wanted_columns(spec, "new") & REAL == {"t", "a", "b"}


def test_wording_changes_no_stage():
    worded = spec_with({"description": "Why"}, {"columns": {"a": {"label": "A"}}}, title="New")
    assert key_of(worded) == key_of(spec_with())


def test_whatever_changes_a_number_or_an_order_changes_the_settings():
    specs = [
        spec_with(),
        spec_with(level=0.9),
        spec_with(seed=2),
        spec_with({"standard_errors": {"cluster": "a"}}),
        spec_with({"predict": dict(reversed(MODEL["predict"].items()))}),
        spec_with(old={"columns": {"a": {"recode": {1: 2}}}}),
        spec_with(old={"derive": {"b": "a + 1"}}),
    ]
    assert len(set(map(key_of, specs))) == len(specs)
