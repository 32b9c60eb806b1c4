import os
import shutil
import sqlite3
import subprocess
import sys

import pytest
from small_study import files_in, trial

from glmspec.errors import DataError
from glmspec.runner import sources, stage, store
from glmspec.runner.project import Project
from glmspec.runner.status import status_of


def reasons(study):
    return status_of(Project.at(study.folder)).stages


def test_a_first_run_computes_everything_and_a_second_nothing(study):
    assert set(reasons(study)) == {"data trial", "model risk", "model size", "report html"}
    assert not study.cache.exists()
    assert study.run().ran == ["data trial", "model risk", "model size", "report html"]
    assert study.run().ran == []
    assert reasons(study) == {}


def test_a_title_reruns_only_the_report(study):
    study.run()
    study.edit("Doses", "Larger doses")
    assert reasons(study) == {"report html": "title changed"}
    assert study.run().ran == ["report html"]
    assert b"Larger doses" in study.outputs()["report.html"]


def test_a_model_reruns_alone(study):
    study.run()
    study.edit("family: binomial", "family: binomial\n    link: probit")
    assert reasons(study)["model risk"] == "link of risk changed"
    assert study.run().ran == ["model risk", "report html"]


def test_a_column_reruns_only_the_models_that_use_it(study):
    study.run()
    study.set_cell(1, "note", "other")
    assert reasons(study) == {"data trial": "trial.csv changed"}
    assert study.run().ran == ["data trial"]
    study.set_cell(1, "weight", "99")
    assert reasons(study)["model size"] == 'column "weight" of trial in trial.csv changed'
    assert study.run().ran == ["data trial", "model size", "report html"]


def test_an_edit_that_keeps_size_and_time_is_noticed(study):
    study.set_cell(1, "weight", "11.11")
    study.run()
    file, before = study.folder / "trial.csv", study.results()
    old = file.stat()
    study.set_cell(1, "weight", "99.99")
    os.utime(file, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert file.stat().st_size == old.st_size
    study.run()
    assert study.results()["models"]["size"]["deviance"] != before["models"]["size"]["deviance"]


def test_a_file_that_joins_a_pattern_is_noticed(study):
    study.edit("data: trial.csv", "data: {trial: trial*.csv}")
    study.run()
    (study.folder / "trial2.csv").write_text(trial(seed=2))
    study.run()
    assert study.results()["models"]["risk"]["n"] == 120


def test_a_joined_file_is_noticed(study):
    study.edit(
        "data: trial.csv", "data:\n  trial: {path: trial.csv, join: {data: sites, by: site}}\n  sites: sites.csv"
    )
    study.edit("response: ill", "data: trial\n    response: ill")
    study.edit("response: weight", "data: trial\n    response: weight")
    study.edit("[dose, site]", "[dose, height]")
    slopes = []
    for height in (1, 2):
        (study.folder / "sites.csv").write_text(f"site,height\nnorth,0\nsouth,{height}\n")
        study.run(formats=())
        slopes.append(study.results()["models"]["size"]["coefficients"]["height"]["estimate"])
    assert slopes[0] == pytest.approx(2 * slopes[1])


def test_a_query_runs_every_time_and_counts_by_its_result(study):
    database = sqlite3.connect(study.folder / "trial.db", isolation_level=None)
    database.execute("create table t (ill, weight, dose, site, note)")
    database.executemany("insert into t values (?, ?, ?, ?, ?)", [line.split(",") for line in trial().split()[1:]])
    study.edit("data: trial.csv", "data: {trial: {database: 'sqlite:///trial.db', query: select * from t}}")
    study.run()
    assert study.run().ran == []
    assert reasons(study) == {"data trial": "a query runs every time"}
    database.execute("update t set weight = '1' where note = 'n0'")
    database.close()
    assert study.run().ran == ["model size", "report html"]


def test_new_code_reruns_everything(study, monkeypatch):
    study.run()
    monkeypatch.setattr(stage, "code_digest", lambda: "other")
    assert reasons(study)["model risk"] == "glmspec or a library changed"


def test_a_copy_of_the_project_keeps_its_cache(study, tmp_path_factory):
    study.run()
    study.folder = shutil.copytree(study.folder, tmp_path_factory.mktemp("moved") / "copy", copy_function=shutil.copy)
    assert study.run().ran == []


def test_deleted_and_edited_outputs_come_back(study):
    study.run()
    before = study.outputs()
    (study.out / "report.html").unlink()
    (study.out / "results.json").write_text("{}")
    assert sorted(status_of(Project.at(study.folder)).outputs) == ["report.html", "results.json"]
    assert study.run().ran == []
    assert study.outputs() == before


def test_data_saved_during_a_run_are_not_cached_under_their_old_name(study, monkeypatch):
    load = sources.Sources._load

    def save_then_load(self, name):
        monkeypatch.undo()
        study.set_cell(1, "weight", "123.456")
        return load(self, name)

    monkeypatch.setattr(sources.Sources, "_load", save_then_load)
    with pytest.raises(DataError, match="changed during the run"):
        study.run()
    (study.folder / "trial.csv").write_text(trial())
    study.run()
    assert study.outputs() == study.uncached_outputs()


def test_figures_are_drawn_once(study, monkeypatch):
    study.append("report: {formats: docx}\n")
    study.run()
    monkeypatch.setattr("glmspec.report.figures.draw", lambda *_: pytest.fail("a figure was drawn again"))
    study.edit("Doses", "Larger doses")
    assert study.run().ran == ["report docx"]


@pytest.mark.parametrize(("limit", "value"), [("SPARE_FILES", 3), ("SPARE_BYTES", 1000)])
def test_the_cache_stays_bounded(study, monkeypatch, limit, value):
    monkeypatch.setattr(store, limit, value)
    sizes = []
    for number in range(5):
        study.edit("Doses", f"Doses {number}")
        assert number == 0 or "model risk" not in study.run().ran
        study.run()
        sizes.append(len(files_in(study.cache)))
        for path in study.cache.rglob("*"):
            os.utime(path, (path.stat().st_mtime - 60,) * 2)
    assert max(sizes) <= sizes[0] + 3


def test_cached_runs_import_only_what_they_need(study):
    def imported():
        code = "import atexit, sys, glmspec.cli as c; atexit.register(lambda: print(*sys.modules)); c.commands(['run'])"
        run = subprocess.run([sys.executable, "-c", code], cwd=study.folder, capture_output=True, text=True, check=True)
        return set(run.stdout.splitlines()[-1].split())

    study.run()
    assert "click" in (modules := imported())
    assert not modules & {"numpy", "pandas", "pydantic", "yaml", "jinja2"}
    study.edit("Doses", "Larger doses")
    modules = imported()
    assert "jinja2" in modules
    assert not modules & {"numpy", "pandas", "scipy"}


def test_git_ignores_the_cache(study, git):
    study.run()
    assert ".glmspec-cache" not in git("status", "--porcelain", "--untracked-files=all")
