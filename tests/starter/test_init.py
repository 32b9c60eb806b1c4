"""`glmspec init` writes a spec that suits the file, and that runs."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import glmspec
from glmspec.errors import GlmspecError
from glmspec.spec import load_spec
from glmspec.starter import write_starter

ROWS = 120


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def rng():
    return np.random.default_rng(6)


def saved(rng, file="study.csv", **columns):
    frame = pd.DataFrame({"x": rng.normal(size=ROWS), "group": rng.choice(["a", "b", "c"], ROWS)} | columns)
    (frame.to_excel if file.endswith("xlsx") else frame.to_csv)(file, index=False)
    return Path(file)


def started(file, response=None, ask=None):
    spec = write_starter(file, response, ask).spec
    return load_spec(spec).spec, glmspec.run(spec).to_dict()


@pytest.mark.parametrize(
    ("draw", "family", "event"),
    [
        (lambda rng: rng.normal(size=ROWS), "gaussian", None),
        (lambda rng: rng.integers(150, 200, ROWS), "gaussian", None),
        (lambda rng: rng.poisson(2, ROWS), "negative_binomial", None),
        (lambda rng: rng.lognormal(size=ROWS), "gamma", None),
        (lambda rng: rng.lognormal(size=ROWS) * rng.integers(0, 2, ROWS), "tweedie", None),
        (lambda rng: rng.integers(0, 2, ROWS), "binomial", None),
        (lambda rng: rng.choice(["Yes", "No"], ROWS), "binomial", None),
        (lambda rng: rng.choice([1, 2], ROWS, p=[0.3, 0.7]), "binomial", "1"),
        (lambda rng: rng.choice(["alive", "dead"], ROWS, p=[0.7, 0.3]), "binomial", "dead"),
    ],
)
def test_the_family_suits_the_response(rng, draw, family, event):
    spec, results = started(saved(rng, y=draw(rng)), "Y")
    model = spec.models["main"]
    assert (model.family, model.event, model.candidates) == (family, event, ["x", "group"])
    assert results["models"]["main"]["n"] == ROWS


def test_what_would_spoil_a_model_is_left_out(rng):
    weight = rng.normal(size=ROWS)
    spoilers = {
        "PatientID": rng.integers(100, 140, ROWS),
        "line": np.arange(ROWS) + 1,
        "remark": [f"note {i}" for i in range(ROWS)],
        "country": "DE",
        "seen": pd.date_range("2020-01-01", periods=ROWS),
        "rare": np.where(rng.random(ROWS) < 0.2, rng.normal(size=ROWS), np.nan),
        "broken": [*range(ROWS - 1), "gauge broken"],
        "weight": weight,
    }
    spec, _ = started(saved(rng, "study.xlsx", low=(weight < 0) * 1, **spoilers), "low")
    assert spec.models["main"].candidates == ["x", "group"]
    assert set(re.findall(r"Left out (\w+)", Path("analysis.yaml").read_text(encoding="utf-8"))) == set(spoilers)


def test_codes_for_missing_are_not_taken_for_numbers(rng):
    _, results = started(saved(rng, y=rng.normal(size=ROWS), age=[-99, -99, *rng.integers(20, 60, ROWS - 2)]), "y")
    assert results["models"]["main"]["n_dropped"] == 2


def test_odd_names_and_levels_stay_text(rng):
    odd = {name: rng.choice([">35", "no", "a, b", "#1", "010", 'x"y'], ROWS) for name in ["a: b", "[c] #d", "*e"]}
    spec, results = started(saved(rng, "my data (2).csv", **odd, **{"y (t/ha)": rng.normal(size=ROWS)}), "y (t/ha)")
    assert results["models"]["main"]["full"]["terms"] == ["x", "group", *odd]
    assert set(spec.data["my data (2)"].columns["a: b"].levels) == set(odd["a: b"])


def test_more_columns_than_rows(rng):
    pd.DataFrame(rng.normal(size=(15, 25))).add_prefix("v").to_csv("wide.csv", index=False)
    assert started(Path("wide.csv"), "v0")[1]["models"]["main"]["selection"]["search"] == "forward"


def test_a_response_of_three_levels_gets_tables(rng):
    spec, results = started(saved(rng, sex=rng.choice(["f", "m"], ROWS)), "group")
    assert (spec.models, results["tables"]["sex"]["n"]) == ({}, ROWS)


def test_without_a_response_it_describes_the_data(rng):
    spec, results = started(saved(rng))
    assert (spec.models, list(results["summaries"])) == ({}, ["sample"])


def test_it_asks_until_the_answer_is_a_column(rng):
    questions, answers = [], iter(["gropu", "1"])
    spec, _ = started(saved(rng), ask=lambda question: questions.append(question) or next(answers))
    assert spec.models["main"].response == "x"
    assert "2  group: a, b, c" in questions[0]
    assert 'Did you mean "group"?' in questions[1]


def test_the_schema_line_names_a_file_that_is_there(rng):
    first_line = write_starter(saved(rng)).spec.read_text(encoding="utf-8").splitlines()[0]
    assert "models" in json.loads(Path(first_line.split("$schema=")[1]).read_bytes())["properties"]


def test_it_never_overwrites(rng, write):
    mine = write("analysis.yaml", "mine")
    with pytest.raises(GlmspecError, match="already"):
        write_starter(saved(rng), "x")
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(("response", "words"), [("gropu", "Did you mean"), ("same", "can't be a response")])
def test_a_wrong_response_writes_nothing(rng, tmp_path, response, words):
    with pytest.raises(GlmspecError, match=words):
        write_starter(saved(rng, same=1), response)
    assert [file.name for file in tmp_path.iterdir()] == ["study.csv"]
