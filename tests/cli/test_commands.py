import json
import shutil
import sys

import pytest
from small_study import Study, files_in


def test_run_tells_the_result_and_where_it_is(study, cli):
    run = cli("run")
    assert run.exit_code == 0
    assert "risk" in run.stdout and "report.html" in run.stdout
    assert "Nothing to compute" in cli("run", "analysis.yaml").stdout


def test_json_alone_without_a_cache(study, cli):
    study.edit("    predict:\n      all: {data: trial}\n", "")
    assert cli("run", ".", "--format", "json", "--no-cache", "--out", "there").exit_code == 0
    assert set(files_in(study.folder)) == {"analysis.yaml", "trial.csv", "there/results.json"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["run", "--format", "htm"], '"html"'),
        (["run", "nothing.yaml"], "no file nothing.yaml"),
        (["run", "--out", "trial.csv"], "trial.csv"),
        (["run", "--jobs", "0"], "--jobs"),
        (["check"], "glmspec run"),
        (["diff", "trial.csv", "trial.csv"], "not JSON"),
        (["init"], "DATAFILE"),
    ],
)
def test_a_wrong_command_says_what_to_do(study, cli, arguments, said):
    run = cli(*arguments)
    assert run.exit_code == 2
    assert said in run.stderr


def test_fail_on_exits_1_after_writing_also_from_the_cache(study, cli):
    study.set_cell(1, "dose", "")
    study.append("fail_on: [rows_dropped]\n")
    for command in ("run", "run", "check"):
        run = cli(command)
        assert (run.exit_code, "rows_dropped" in run.stderr) == (1, True)
    assert study.results()["models"]["risk"]["n_dropped"] == 1


@pytest.mark.parametrize("command", ["validate", "run"])
def test_all_mistakes_come_at_once_with_their_lines(study, cli, command):
    study.edit("[dose]", "[dosis]")
    study.edit("[dose, site]", "[dose, sight]")
    run = cli(command)
    assert run.exit_code == 2
    assert "analysis.yaml:7:18" in run.stderr and "analysis.yaml:12:24" in run.stderr
    assert not study.out.exists()


def test_validate_writes_nothing(study, cli):
    assert "60 rows" in cli("validate").stdout
    assert set(files_in(study.folder)) == {"analysis.yaml", "trial.csv"}


def test_errors_are_annotations_on_github(tmp_path, cli, monkeypatch):
    Study(tmp_path / "a,b").edit("[dose]", "[dosis]")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    (line,) = cli("validate", "a,b").stdout.splitlines()
    assert line.startswith("::error title=glmspec,file=a%2Cb/analysis.yaml,line=7,col=18::")
    assert "%0A" in line


def test_a_fault_of_ours_is_no_traceback(study, cli, monkeypatch):
    monkeypatch.delenv("GLMSPEC_DEBUG")
    monkeypatch.setattr("glmspec.cli.running.refresh", lambda _: 1 / 0)
    run = cli("run")
    assert (run.exit_code, "ZeroDivisionError" in run.stderr, "Traceback" in run.stderr) == (2, True, False)


def test_several_specs_go_on_after_an_error(tmp_path, cli):
    Study(tmp_path / "bad").edit("[dose]", "[dosis]")
    Study(tmp_path / "good")
    assert cli("run", "bad", "good", "--out", "all", "--format", "json").exit_code == 2
    assert (tmp_path / "all/good/results.json").exists()


def test_two_specs_never_share_an_output_folder(study, cli):
    shutil.copy(study.folder / "analysis.yaml", study.folder / "other.yaml")
    assert "would share" in cli("run", "analysis.yaml", "other.yaml").stderr


def test_without_pango_the_rest_is_written_and_no_old_pdf_stays(study, cli, write, monkeypatch):
    study.append("report: {formats: [pdf, html]}\n")
    write("output/report.pdf", "old")
    monkeypatch.delitem(sys.modules, "weasyprint", raising=False)
    monkeypatch.syspath_prepend(write("stub/weasyprint.py", "raise OSError('cannot load library pango')").parent)
    for _ in range(2):
        run = cli("run")
        assert (run.exit_code, "Pango" in run.stderr, "install" in run.stderr) == (2, True, True)
        assert set(study.outputs()) == {"results.json", "report.html", "predictions/size-all.csv"}


def test_status_names_stages_and_reasons(study, cli):
    cli("run")
    assert "up to date" in cli("status").stdout
    study.set_cell(1, "weight", "99")
    assert "trial.csv changed" in cli("status").stdout


def test_clean_removes_only_our_files(study, cli):
    cli("run")
    cli("clean")
    assert not study.cache.exists()
    before = files_in(study.folder)
    cli("run", "--cache-dir", ".")
    assert files_in(study.folder) != before
    cli("clean", "--cache-dir", ".")
    assert files_in(study.folder) == before


def test_schema_prints_json(cli):
    assert "models" in json.loads(cli("schema").stdout)["properties"]


def test_check_passes_then_fails_with_the_diff_and_changes_nothing(study, cli):
    cli("run", "--format", "json")
    assert cli("check").exit_code == 0
    study.edit("[dose, site]", "[dose]")
    before = files_in(study.folder)
    run = cli("check")
    assert (run.exit_code, "the term site left" in run.stdout) == (1, True)
    assert files_in(study.folder) == before


def test_diff_reads_files_folders_and_revisions(tmp_path, cli, git):
    study = Study(tmp_path / "study")
    for terms in ("[dose, site]", "[dose]"):
        study.edit("[dose, site]", terms)
        study.run(formats=())
        shutil.copy(study.out / "results.json", tmp_path / f"{len(terms)}.json")
        git("add", ".")
        git("commit", "-m", terms)
    for arguments in (
        ["12.json", "6.json"],
        ["12.json", "study"],
        ["HEAD~1", "study/output"],
        ["HEAD~1", "HEAD", "--spec", "study"],
        ["HEAD~1:study/output/results.json", "study/analysis.yaml"],
    ):
        assert "the term site left" in cli("diff", *arguments).stdout, arguments
    assert cli("diff", "12.json", "6.json", "--markdown").stdout.startswith("### Model size")
    assert "the same" in cli("diff", "--spec", "study").stdout
    assert "neither a file nor a git revision" in cli("diff", "nowhere", "study").stderr
