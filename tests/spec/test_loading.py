"""Specs as people type them give the same settings as a clean one."""

import datetime
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from glmspec.errors import Problem, SpecError
from glmspec.spec import Cluster, FoldGroups, NewSample, load_spec

CLEAN = """\
data: births.csv
models:
  risk:
    response: low
    family: negative_binomial
    covariates: [smoke, "poly(age, 3)", "a:b"]
"""
MODEL = {"response": "y", "family": "binomial"}


def model_of(**keys):
    return load_spec({"data": "a.csv", "models": {"m": MODEL | keys}}).spec.models["m"]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("  ", "\xa0\xa0").replace(": ", ":\xa0"),
        CLEAN.replace(": ", ":\t") + "\t\n\t# done\n",
        CLEAN.replace('"', ""),
        CLEAN.replace('"a:b"', "a: b"),
        CLEAN.replace('"poly(age, 3)"', "“poly(age, 3)”").replace("low", "‘low’").replace("births.csv", "“births.csv”"),
        CLEAN.replace("negative_binomial", "Negative Binomial"),
        CLEAN.replace("births.csv", "\n  path: births.csv"),
        CLEAN.replace("births.csv", "\n  births: {path: births.csv}"),
        CLEAN + "    candidates:\n    tests:\n    link: LOG\ntitle:\nreport:\nlevel: 95e-2\n",
        f"---\n{CLEAN}---\n",
        CLEAN.replace("    response: low\n", "    <<: [{response: low, family: gamma}, {response: other}]\n"),
    ],
)
def test_forms_of_one_spec(write, content):
    expected = load_spec(write("clean.yaml", CLEAN)).spec.model_dump()
    assert load_spec(write("typed.yaml", content)).spec.model_dump() == expected


def test_a_scalar_means_what_its_key_expects(write):
    text = """
    data:
      plots:
        path: raw\\2020\\plots.csv.gz
        separator: tab
        derive: {top: max(a,b), low: min(a, b)}
        columns:
          on: {levels: [no, 010, 1:30, 2020-01-01, null, 1.50], per: }
    """
    with pytest.raises(SpecError, match="value is missing"):
        load_spec(write("a.yaml", text))
    source = load_spec(write("a.yaml", text.replace(", per: ", ""))).spec.data["plots"]
    assert source.columns["on"].levels == ["no", "010", "1:30", "2020-01-01", "null", "1.50"]
    assert source.derive == {"top": "max(a,b)", "low": "min(a, b)"}
    assert (source.path, source.separator) == ("raw/2020/plots.csv.gz", "\t")


def test_a_folder_stands_for_its_analysis_yaml(write, tmp_path):
    write("study/analysis.yaml", "data: rows.csv.gz")
    loaded = load_spec(tmp_path / "study")
    assert (loaded.folder, list(loaded.spec.data)) == (tmp_path / "study", ["rows"])


def test_defaults_and_shorthands():
    model = model_of(family="Normal", candidates="x", selection="LR", standard_errors={"cluster": "site"})
    assert (model.data, model.family, model.link, model.candidates) == ("a", "gaussian", "identity", ["x"])
    assert (model.selection.search, model.standard_errors) == ("backward", Cluster(cluster="site"))
    folds = model_of(candidates="x", selection={"criterion": "cv", "folds": {"group": "id"}}).selection.folds
    assert folds == FoldGroups(group="id", count=10)


def test_python_values():
    at = {"dose": 2.0, "day": datetime.date(2020, 1, 2), 7: np.float64(0.25), "flag": np.True_}
    model = model_of(event=1, link=None, intercept=False, covariates=np.array(["a", "b"]), predict={"p": {"at": at}})
    assert (model.event, model.link, model.intercept, model.covariates) == ("1", "logit", False, ["a", "b"])
    assert model.predict["p"].at == [{"dose": "2", "day": "2020-01-02", "7": "0.25", "flag": "true"}]
    assert model_of(covariates=("poly(x", "3)", "z")).covariates == ["poly(x, 3)", "z"]
    assert load_spec({"data": Path("in") / "b.csv", "seed": 10**20}).spec.data["b"].path == "in/b.csv"


def test_supplied_sources_need_no_entry():
    assert load_spec({"models": {"m": MODEL}}, ["frame"]).spec.models["m"].data == "frame"
    model = MODEL | {"data": "A", "candidates": "x", "selection": {"criterion": "holdout", "holdout": {"data": "new"}}}
    spec = load_spec({"data": "a.csv", "models": {"m": model}}, ["new"]).spec
    assert (spec.models["m"].data, spec.models["m"].selection.holdout) == ("a", NewSample(data="new"))


def test_a_misnamed_data_frame_is_not_ignored():
    with pytest.raises(SpecError, match='Did you mean "births"'):
        load_spec({"data": "births.csv", "models": {"m": MODEL}}, ["birth"])


@pytest.mark.parametrize(
    ("path", "place"),
    [
        (("models", "risk", "covariates", 2), "a.yaml:6:39"),
        (("models", "risk", "link"), "a.yaml:3:3"),
        (("data", "births", "path"), "a.yaml:1:7"),
        (("models", "risk", "response", 0), "a.yaml:4:15"),
    ],
)
def test_later_errors_get_their_line(write, path, place):
    loaded = load_spec(write("a.yaml", CLEAN.replace('"', "")))
    with pytest.raises(SpecError) as caught, loaded.locating():
        raise SpecError(Problem("Wrong.", at=path))
    assert str(caught.value.problems[0].at) == place


def test_loading_needs_no_numpy(write):
    code = f"import sys, glmspec.spec as s; s.load_spec({str(write('a.yaml', CLEAN))!r}); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
