import copy

import pytest
from markdown_it import MarkdownIt

from glmspec.runner.diff import as_markdown, as_text, changes_between


def coefficient(estimate, error=1.0):
    interval = {"ci_low": estimate - 2 * error, "ci_high": estimate + 2 * error}
    return {"status": "ok", "estimate": estimate, "std_error": error, **interval}


MODEL = {
    "n": 10_000_000,
    "terms": ["a", "b", "c"],
    "deviance": 12.5,
    "coefficients": {"a": coefficient(0.5), "b": coefficient(3.0), "c": coefficient(10.0)},
    "tests": {"joint": {"statistic": 9.0, "df": 2, "p_value": 0.011}},
    "findings": [],
}


def changes(new, old=None):
    return changes_between({"models": {"m": MODEL | (old or {})}}, {"models": {"m": MODEL | (old or {}) | new}})


def texts(new, old=None):
    return [change.text for change in changes(new, old)]


def test_what_matters_comes_first():
    found = texts(
        {
            "findings": [{"code": "few_events", "message": "Few."}],
            "deviance": 13.0,
            "n": 10_000_001,
            "coefficients": {"a": coefficient(-0.5), "b": coefficient(1.0), "c": coefficient(13.0)},
            "terms": ["a", "b", "d"],
        }
    )
    starts = [
        "the term d entered",
        "the term c left",
        "a changed sign: 0.5 (-1.5 to 2.5) → -0.5 (-2.5 to 1.5)",
        "b has an interval that now covers no effect",
        "c moved by 3 standard errors",
        "n changed: 10000000 → 10000001",
        "the finding few_events appeared: Few.",
        "deviance: 12.5 → 13",
    ]
    assert [text[: len(start)] for text, start in zip(found, starts, strict=False)] == starts


def test_a_test_that_changes_sides():
    assert "rose above 0.05" in texts({"tests": {"joint": {"statistic": 4.0, "df": 2, "p_value": 0.135}}})[0]


def test_groups_are_compared_one_by_one():
    old = {"models": {"m": {"groups": {"x": MODEL, "y": MODEL}}}}
    new = {"models": {"m": {"groups": {"x": MODEL | {"n": 5}, "z": MODEL}}}}
    assert [change.subject[-1] for change in changes_between(old, new)] == ["z", "y", "x"]


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        (coefficient(1.0), coefficient(1 + 1e-8), True),
        (coefficient(1.0), coefficient(1 + 1e-4), False),
        (coefficient(1e-17), coefficient(-3e-17), True),
        (coefficient(1e-17, 1e-18), coefficient(2e-17, 1e-18), False),
        (coefficient(1e6, 0.01), coefficient(1e6 + 0.1, 0.01), False),
        ({"p_value": 1e-200}, {"p_value": 1.00001e-200}, True),
        ({"p_value": 1e-200}, {"p_value": 2e-200}, False),
        ({"p_value": 0.04}, {"p_value": 0.04001}, False),
        ({"estimate": 1.0}, {"estimate": None}, False),
        ({"estimate": 1.0}, {}, False),
    ],
)
def test_the_tolerance_absorbs_arithmetic_and_nothing_else(old, new, same):
    assert (changes({"coefficients": {"a": new}}, {"coefficients": {"a": old}}) == []) == same


def test_the_rounding_errors_of_a_perfect_fit_are_no_change():
    def fit(noise, slope=2.0):
        coefficients = {"(Intercept)": coefficient(noise, abs(noise)), "a": coefficient(slope, abs(noise))}
        return {"coefficients": coefficients, "aic": noise * 1e18, "findings": [{"code": "perfect_fit"}]}

    assert changes(fit(-3e-16), fit(1e-16)) == []
    assert changes(fit(1e-16, slope=2.001), fit(1e-16)) != []


def test_no_leaf_can_change_unnoticed():
    def leaves(record, path=()):
        for key, value in record.items():
            yield from leaves(value, (*path, key)) if isinstance(value, dict) else [(*path, key)]

    for *parents, key in leaves(MODEL):
        record = changed = copy.deepcopy(MODEL)
        for parent in parents:
            record = record[parent]
        record[key] = [{"code": "aliased"}] if key == "findings" else record[key] * 2
        assert changes(changed), key


def test_names_stay_text_in_markdown():
    name = "![x](http://example.org) <b> *a* _b_ `c` | &amp; \x1b"
    found = changes({"terms": [name, "a", "b", "c"]})
    tokens = [child for token in MarkdownIt().parse(as_markdown(found)) for child in token.children or ()]
    assert {token.type for token in tokens} == {"text"}
    assert name[:-1] in "".join(token.content for token in tokens)
    assert "\x1b" not in as_text(found)


def test_a_long_diff_is_cut_unless_all_is_asked_for():
    found = changes({"terms": [f"t{number}" for number in range(500)]})
    assert len(as_text(found).splitlines()) < 80
    assert "t499" in as_text(found, everything=True)
