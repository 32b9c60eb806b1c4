"""`derive` and `filter`, offsets, and rows to predict. Expected values are worked out by hand."""

import random

import pytest

from glmspec.data import aligned, expression_columns, rows_like, with_expression
from glmspec.data.needs import needs_of
from glmspec.errors import GlmspecError
from glmspec.spec import load_spec

DATA = """x,yield,soil,seen,body mass,ok
1,4,sand,2020-01-31,10,TRUE
3,,clay,2021-12-01,20,FALSE
6.5,0,Loam,,30,TRUE
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2 + 2 * x - 1", [0, -4, -30.25]),
        ("2^-1 * 2^3^2 / `body mass`", [25.6, 12.8, 256 / 30]),
        ("X + yield", [5, None, 6.5]),
        ("1 < x <= 3", [0, 1, 0]),
        ("yield > 1 or x = 3", [1, 1, 0]),
        ("yield > 1 and x == 1", [1, 0, 0]),
        ("not yield > 1", [0, None, 1]),
        ('soil in ["loam", "sand"]', [1, 0, 1]),
        ("x not in [1, 3]", [0, 0, 1]),
        ("ok and x > 2", [0, 0, 1]),
        ("ok == true", [1, 0, 1]),
        ("is_missing(yield)", [0, 1, 0]),
        ("max(x, yield, 2)", [4, None, 6.5]),
        ("round(x / 3, 1) + abs(-1)", [1.3, 2, 3.2]),
        ("if_else(yield > 0, log2(yield), -1)", [2, None, -1]),
        ("if_else(x > 2, NA, x)", [1, None, None]),
        ('if_else(x > 2, soil, "none")', ["none", "clay", "Loam"]),
        ("cut(x, [3, 6])", ["<=3", "<=3", ">6"]),
        ('cut(x, [2, 6]) >= "2-6"', [0, 1, 1]),
        ("year(seen) * 100 + month(seen)", [202001, 202112, None]),
        ('seen - "2020-01-01"', [30, 700, None]),
        ('seen + 1 > "2020-01-31"', [1, 1, None]),
        ("7", [7, 7, 7]),
    ],
)
def test_derive(load, text, expected):
    assert load(DATA, "new", derive={"new": text})["new"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("log(yield)", ["d.csv:4", "yield is 0"]),
        ("cut(x / yield, [1])", ["d.csv:4"]),
        ("yeld + 1", ["derive.new", '"yield"']),
        ("soil == sand", ["quotes"]),
        ('soil == "snad"', ['"sand"']),
        ("soil + 1", ["text"]),
        ("seen > 2020-01-01", ["not a date"]),
        ("x > 3 or 5", ["neither true nor false"]),
        ("x == NA", ["is_missing"]),
    ],
)
def test_derive_refuses(refusal, text, expected):
    message = refusal(DATA, "new", derive={"new": text})
    assert [part for part in expected if part not in message] == []


def test_filter_guards_a_derived_column_and_drops_levels(load):
    data = load(DATA, "l soil", derive={"l": "log2(yield)"}, filter="yield > 0")
    assert (data["l"], data.levels("soil"), data.result["rows_read"], data.result["rows"]) == ([2], ["sand"], 3, 1)


def test_declarations_apply_before_expressions_and_to_derived_columns(load):
    columns = {
        "soil": {"recode": {"clay": "heavy"}},
        "band": {"reference": ">6"},
        "big": {"recode": {"1": "y", "0": "n"}},
    }
    derive = {"band": "cut(x, [2, 6])", "big": "x > 2", "x": "x * 2"}
    data = load(DATA, "band big x", derive=derive, filter='soil != "heavy"', columns=columns)
    assert (data.levels("band"), data["big"], data["x"]) == ([">6", "<=2"], ["n", "y"], [2, 13])
    assert data.places() == ["d.csv:2", "d.csv:4"]


def test_a_misspelt_declaration_is_refused(refusal):
    assert 'Did you mean "soil"' in refusal(DATA, "x", columns={"soill": {"reference": "sand"}})


def test_random_expressions_give_values_or_our_own_errors(load):
    rng = random.Random(1)
    atoms = ["x", "yield", "soil", "seen", "ok", "0", "2.5", '"sand"', '"2020-01-01"', "NA", "true"]
    forms = [f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "/", "^", "<", "==", "!=", "and", "or")]
    forms += ["log({})", "not {}", "-{}", "year({})", "min({}, {})", "if_else({}, {}, {})", "cut({}, [1])"]
    forms += ["is_missing({})", "round({}, 1)", '{} in [1, "sand"]']

    def grown(depth):
        return rng.choice(forms).format(*(grown(depth - 1) for _ in range(3))) if depth > 0 else rng.choice(atoms)

    worked = 0
    for _ in range(400):
        try:
            values = load(DATA, "new", derive={"new": grown(rng.randint(1, 2))})["new"]
        except GlmspecError:
            continue
        worked += 1
        assert len(values) == 3 and float("inf") not in values
    assert worked > 40


def test_offsets(load, listed):
    table = load(DATA, ["x", "yield", "body mass"]).table
    assert listed(with_expression(table, "o", "body mass"), "o") == [10, 20, 30]
    assert expression_columns(table, "log(X / `body mass`)") == ["x", "body mass"]
    with pytest.raises(GlmspecError, match=r"d\.csv:4.*yield is 0"):
        with_expression(table, "o", "log(yield)")


def test_typed_rows_replay_recode_and_derive(load, listed):
    columns = {"soil": {"recode": {"clay": "heavy"}}, "band": {"recode": {"<=2": "low"}}}
    data = load(DATA, "soil band", derive={"half": "x / 2", "band": "cut(half, [2])"}, columns=columns)
    rows = [{"SOIL": "clay", "x": "4"}, {"soil": "loam", "band": ">2"}]
    table = rows_like(data.table, data.keys, rows, ["soil", "band"], ("at",))
    assert (listed(table, "soil"), listed(table, "band")) == (["heavy", "Loam"], ["low", ">2"])
    with pytest.raises(GlmspecError, match=r'(?s)at\.0.*heavy, Loam, sand.*at\.1.*lacks "x"'):
        rows_like(data.table, data.keys, [{"soil": "rock"}, {"soil": "sand"}], ["soil", "band"], ("at",))


def test_another_source_takes_the_fitted_levels(load, listed):
    like = load("g,n\nb,01\na,02\nc,02\n", "g n", columns={"g": {"reference": "c"}, "n": {"type": "category"}}).table
    other = load("G,n\na,2\nz,1\n", "g n").table
    table = aligned(other, like.columns, "missing")
    assert (listed(table, "g"), listed(table, "n")) == (["a", None], ["02", "01"])
    with pytest.raises(GlmspecError, match=r'd\.csv:3.*"z"'):
        aligned(other, like.columns, "error")


def test_a_replaced_column_cannot_be_typed_into_a_prediction():
    model = {"response": "y", "family": "poisson", "covariates": ["x"], "predict": {"p": {"at": [{"x": 40}]}}}
    spec = load_spec({"data": {"d": {"path": "d.csv", "derive": {"x": "x / 10"}}}, "models": {"m": model}}).spec
    with pytest.raises(GlmspecError, match="a name of its own"):
        needs_of(spec, "d")
