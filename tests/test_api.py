import html
import re

import pandas as pd
import pytest
import yaml
from small_study import SPEC, files_in

import glmspec


def test_the_results_are_those_of_the_command(study):
    before = files_in(study.folder)
    results = glmspec.run(study.folder)
    assert files_in(study.folder) == before
    study.run()
    assert results.to_dict() == study.results()
    assert results.report() == study.outputs()["report.html"]
    results.to_dict()["models"]["risk"]["terms"].clear()
    assert results.to_dict() == study.results()


def test_without_out_nothing_is_hashed_or_drawn(study, monkeypatch):
    for name in (
        "glmspec.data.fingerprint.fingerprints",
        "glmspec.runner.inputs.file_digest",
        "glmspec.report.figures.draw",
    ):
        monkeypatch.setattr(name, lambda *_, name=name: pytest.fail(f"{name} was called"))
    assert glmspec.run(str(study.folder / "analysis.yaml")).to_dict()["models"]["risk"]["n"] == 60


def test_a_frame_replaces_a_file_and_is_never_taken_from_the_cache(study):
    frame = pd.read_csv(study.folder / "trial.csv")
    study.run()
    for rows in (40, 50):
        results = glmspec.run(study.folder, {"trial": frame[:rows]}, out=study.out)
        assert results.to_dict()["models"]["risk"]["n"] == study.results()["models"]["risk"]["n"] == rows
    assert results.report("xlsx").startswith(b"PK")
    study.run()
    assert study.results()["models"]["risk"]["n"] == 60


def test_a_dict_displays_as_the_report_and_gives_tables(study):
    results = glmspec.run(yaml.safe_load(SPEC), {"trial": pd.read_csv(study.folder / "trial.csv")})
    page = html.unescape(re.search('srcdoc="([^"]*)"', results._repr_html_())[1])
    assert "Doses" in page and '<base href="about:srcdoc">' in page
    assert "risk" in repr(results)
    slope = results.to_dict()["models"]["size"]["coefficients"]["dose"]["estimate"]
    assert any(slope in table.to_numpy() for name, table in results.tables.items() if name.startswith("size"))


def test_mistakes_are_exceptions_that_say_what_to_do(study):
    frame = pd.read_csv(study.folder / "trial.csv")
    with pytest.raises(glmspec.GlmspecError, match='"trial"'):
        glmspec.run(study.folder, {"trail": frame})
    with pytest.raises(glmspec.GlmspecError, match="needs a name"):
        glmspec.run(study.folder, frame)
    with pytest.raises(glmspec.GlmspecError, match=r"analysis\.yaml:7"):
        glmspec.validate(study.folder, {"trial": frame.drop(columns="dose")})


def test_the_python_page_runs(repository, tmp_path, monkeypatch):
    for name in ("analysis.yaml", "births.csv"):
        (tmp_path / name).write_bytes((repository / "example_projects/birthweight" / name).read_bytes())
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (repository / "docs/python.md").read_text("utf-8"), re.DOTALL)
    names = {}
    exec("\n".join(examples), names)
    assert names["results"].to_dict()["models"]["risk"]["n"] == 189
