"""Each mistake is told with its line, its cause and its fix."""

import pytest

from glmspec.errors import SpecError
from glmspec.spec import load_spec

MODEL = "data: a.csv\nmodels:\n  m:\n    response: y\n    family: poisson\n"
BINARY = MODEL.replace("poisson", "binomial")
CHOICE = MODEL + "    candidates: x\n"
SOURCE = "data:\n  a:\n    path: a.csv\n"
TWO = MODEL + "  n: {response: y, family: poisson}\ncomparisons:\n  c: [m, n]\n"
PREDICT = "    predict: {p: {data: a}}\n"


@pytest.fixture
def error_of(write):
    def load(text):
        with pytest.raises(SpecError) as caught:
            load_spec(write("analysis.yaml", text))
        return caught.value

    return load


SYNTAX = [
    (MODEL + "\tlink: log\n", 6, "tab"),
    (MODEL + "     link: log\n", 6, "indentation"),
    (MODEL + "    link:log\n    by: g\n", 6, "link: log"),
    (MODEL + "    link = log\n", 6, "link: log"),
    (MODEL.replace("models:", "models"), 2, "no colon"),
    (MODEL + "    covariates: [a, b\n    link: log\n", 6, "[a, b]"),
    (MODEL + "    covariates: [race[black], a]\n", 6, '["race[black]", a]'),
    (MODEL + "    tests: {t: {contrast: “a[b] = 0”}}\n", 6, '{contrast: "a[b] = 0"}'),
    (MODEL + 'title: "Open\nauthor: "me"\n', 6, "never closed"),
    (MODEL + "title: Part: one\n", 6, '"Part: one"'),
    (MODEL + "    family: poisson\n", 6, "line 5"),
    (MODEL + "title: !!python/name:os.getcwd\n", 6, "tag"),
    (MODEL + "title: a\x07b\n", 6, "U+0007"),
    (MODEL + "---\ntitle: x\n", 6, "second"),
    (MODEL + "<<<<<<< HEAD\n", 6, "Git"),
    (SOURCE + "    columns:\n      age:\n        reference: >35\n", 6, '">35"'),
    (SOURCE + "    columns:\n      age:\n        recode:\n          old: >5\n", 7, "quotes"),
    (SOURCE + "    decimal: ,\n", 4, '","'),
    ('data: "C:\\Users\\a.csv"\n', 1, "single quotes"),
    ("data: *.csv\n", 1, '"*.csv"'),
    ("{\\rtf1\\ansi data}", 1, "plain text"),
    ("title: x\nauthor: Müller\n".encode("cp1252"), 2, "UTF-8"),
    ("# nothing yet\n", 1, "empty"),
    ("a,b\n1,2\n", 1, "glmspec init"),
]
VALUES = [
    (MODEL.replace("family", "famly"), 5, 'Did you mean "family"?'),
    (MODEL.replace("    family: poisson\n", ""), 3, "`family` is missing"),
    (MODEL.replace("poisson", "poison"), 5, 'Did you mean "poisson"?'),
    (MODEL.replace("poisson", "logistic"), 5, "write binomial"),
    (MODEL.replace("  m:\n", ""), 3, "has no name"),
    (MODEL + "    formula: y ~ x\n", 6, "`covariates: [a, b]`"),
    (MODEL + "    criterion: aic\n", 6, "under a model's `selection`"),
    (MODEL + "    by: #1\n", 6, "needs quotes"),
    (MODEL + "    checks: maybe\n", 6, "true or false"),
    (MODEL + "level: 95\n", 6, "Write 0.95"),
    (MODEL + "level: 0,95\n", 6, "point"),
    (MODEL + "seed: 1.000\n", 6, "whole number"),
    (CHOICE + "    selection: stepwise\n", 7, "search: stepwise"),
    (CHOICE + "    selection: {criterion: cv, folds: {colum: f}}\n", 7, 'Did you mean "column"?'),
    (SOURCE + "    missing: -99, -98\n", 4, "square brackets"),
    (SOURCE + "    missing: [-99 -98]\n", 4, "[-99, -98]"),
    (SOURCE + "    encoding: rot13\n", 4, "utf-8"),
    ('data: "raw\\new.csv"\n', 1, "forward slashes"),
    ("data: https://example.org/a.csv\n", 1, "downloaded"),
    ("data:\n  a: a.csv\n  filter: x > 1.5\n", 3, "key of a source"),
]
RULES = [
    (MODEL + "    link: logit\n", 6, "probabilities"),
    (MODEL + "    theta: 2\n", 6, "negative_binomial"),
    (MODEL + "    link: sqrt\n    exposure: t\n", 7, "link: log"),
    (MODEL.replace("poisson", "quasi\n    variance: mu"), 5, "needs a link"),
    (MODEL.replace("poisson", "quasi\n    link: log"), 5, "needs a variance"),
    (BINARY + "    trials: n\n    event: a\n", 7, "trials"),
    (BINARY + "    method: firth\n    standard_errors: hc1\n", 7, "robust"),
    (BINARY + "    method: firth\n    candidates: x\n    selection: aic\n", 6, "penalty"),
    (MODEL + "    standard_errors: hc1\n    intervals: profile\n", 7, "robust"),
    (MODEL + "    standard_errors: hc1\n    tests: {t: {drop: x, method: lr}}\n", 7, "method: wald"),
    (MODEL + "    tests: {t: {drop: x, pairwise: x}}\n", 6, "exactly one"),
    (MODEL + "    predict: {p: }\n", 6, "no cases"),
    (MODEL + "    selection: aic\n", 6, "no `candidates`"),
    (MODEL + "    data: b\n", 6, 'no source "b"'),
    (MODEL.replace("a.csv", "{a: a.csv, b: b.csv}"), 3, "several sources"),
    (CHOICE, 6, "selection: aic"),
    (CHOICE + "    selection: cp\n", 7, "linear model"),
    (CHOICE.replace("poisson", "quasipoisson") + "    selection: aic\n", 7, "qaic"),
    (CHOICE + "    selection: {criterion: lr, search: exhaustive}\n", 7, "backward, forward, stepwise"),
    (CHOICE + "    selection: {criterion: aic, folds: 5}\n", 7, "criterion to cv"),
    (TWO.replace("poisson}", "gamma}"), 8, "densities"),
    (TWO.replace("{response: y", "{response: z"), 8, "differ in `response`"),
    (TWO.replace("[m, n]", "[m, o]"), 8, 'no model "o"'),
    (MODEL.replace("m:", "../../m:") + PREDICT, 3, "file name"),
    (MODEL + "    predict: {p: {data: a}, P: {data: a}}\n", 6, "Two predictions"),
    (SOURCE + "    join: {data: a, by: id}\n", 4, "itself"),
    (SOURCE + "    query: SELECT 1\n", 4, "needs a `database`"),
    (SOURCE + "    columns: {x: {type: number, levels: [1, 2]}}\n", 4, "is for a category"),
    (SOURCE + "tables:\n  t: {factors: a}\n", 5, "two factors"),
]


@pytest.mark.parametrize(("text", "line", "words"), SYNTAX + VALUES + RULES)
def test_one_mistake_is_told_once(error_of, text, line, words):
    [problem] = error_of(text).problems
    assert (problem.at.file, problem.at.line) == ("analysis.yaml", line)
    assert words in str(problem)
    assert problem.fix


def test_all_mistakes_come_in_one_go_in_the_order_of_the_file(error_of):
    text = (
        MODEL + "    link: logit\n  n: {response: y, family: gama, covarites: x}\ntitle: a: b\nlevel: 95\nlevel: 0.9\n"
    )
    assert [problem.at.line for problem in error_of(text).problems] == [6, 7, 7, 8, 9, 10]


def test_a_missing_spec(tmp_path):
    with pytest.raises(SpecError, match="glmspec init"):
        load_spec(tmp_path)


def test_a_dict_has_paths_for_places():
    with pytest.raises(SpecError, match=r"models\.m\.family: A spec can't hold a set"):
        load_spec({"data": "a.csv", "models": {"m": {"response": "y", "family": {"poisson"}}}})


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]\n" for i in range(1, 40))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}]\n" for i in range(1, 60))
LIMITS = {
    "2 MB": "#" * (2 * 2**20 + 1),
    "50 levels": "data: " + "[" * 100_000,
    "50 levels deep": CHAIN,
    "200,000": BOMB,
    "20 MB": f"data: [&a {'x' * 100_000}{', *a' * 1000}]",
    "holds itself": "data: &a {x: *a}",
    "more mistakes": "".join(f"key{i}: 1\n" for i in range(5000)),
}


@pytest.mark.parametrize("words", LIMITS)
def test_limits(error_of, words):
    assert words in str(error_of(LIMITS[words]))


def test_a_dict_that_holds_itself():
    spec = {}
    spec["data"] = spec
    with pytest.raises(SpecError, match="50 levels"):
        load_spec(spec)


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://me:SECRET@host/db",
        "postgresql+psycopg://me@corp:SE@CR/ET:SECRET@host:5432/db",
        "postgresql://me:a SECRET: b@host",
        "postgresql://me:a,SECRET,b@host",
        "postgresql://host/db?user=me&password=SECRET",
        "mssql+pyodbc:///?odbc_connect=UID=me;PWD={a;SECRET}",
        f"postgresql://me:SECRET{'x' * 2000}@host/db",
    ],
)
def test_passwords_stay_out(write, error_of, address):
    source = {"database": address, "query": "SELECT 1"}
    for loaded in load_spec({"data": source}), load_spec(write("a.yaml", f"data: {source}")):
        assert "SECRET" not in loaded.text + repr(loaded) + repr(loaded.spec)
        assert loaded.spec.data["data"].database == address
    for line in (
        f"database: {address}",
        f"databse: {address}",
        f"path: {address}",
        address,
        f"{{database: {address}}}",
        "password: SECRET",
    ):
        assert "SECRET" not in repr(error_of(f"data:\n  a:\n    {line}\n"))


def test_a_variable_is_no_password(write):
    text = "data: {database: 'postgresql://me:${PW}@host/db', query: SELECT 1, filter: token == 1}\n"
    assert load_spec(write("a.yaml", text)).text == text
