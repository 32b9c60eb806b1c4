import os
import shlex
import subprocess
import sys

import pytest
import yaml
from check_jsonschema import main as check_jsonschema
from click.testing import CliRunner
from small_study import Study

FILES = {"github": ".github/workflows/glmspec.yml", "gitlab": ".gitlab-ci.yml"}
SCHEMAS = {"github": "vendor.github-workflows", "gitlab": "vendor.gitlab-ci"}


@pytest.mark.parametrize("service", FILES)
def test_a_workflow_fits_its_published_schema_and_is_never_overwritten(tmp_path, cli, monkeypatch, service):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(Study(tmp_path / "my: study").folder)
    assert "make wheel" in cli("init", "--ci", service).stdout
    file = tmp_path / FILES[service]
    checked = CliRunner().invoke(check_jsonschema, ["--builtin-schema", SCHEMAS[service], str(file)])
    assert checked.exit_code == 0, checked.output
    assert yaml.safe_load(file.read_text())["env" if service == "github" else "variables"]["ANALYSIS"] == "my: study"
    file.write_text("mine")
    assert cli("init", "--ci", service).exit_code == 2
    assert file.read_text() == "mine"


@pytest.mark.parametrize("source", ["glmspec", "git+https://someone:secret@example.org/glmspec.git"])
def test_no_bare_name_and_no_password_gets_into_a_workflow(study, cli, source):
    assert cli("init", "--ci", "gitlab", "--install-from", source).exit_code == 2
    assert not (study.folder / FILES["gitlab"]).exists()


def test_the_summary_step_writes_the_diff(study, cli, git):
    cli("init", "--ci", "github")
    study.run(formats=())
    git("add", ".")
    git("commit", "-m", "first")
    study.edit("[dose, site]", "[dose]")
    study.run(formats=())
    steps = yaml.safe_load((study.folder / FILES["github"]).read_text())["jobs"]["analysis"]["steps"]
    (script,) = [step["run"] for step in steps if "GITHUB_STEP_SUMMARY" in step.get("run", "")]
    command = f'glmspec() {{ {shlex.quote(sys.executable)} -m glmspec "$@"; }}\n{script}'
    environment = os.environ | {"BASE": "HEAD", "ANALYSIS": ".", "GITHUB_STEP_SUMMARY": "summary.md"}
    subprocess.run(["sh", "-ec", command], cwd=study.folder, env=environment, check=True)
    assert "- the term site left" in (study.folder / "summary.md").read_text()


def test_the_pre_commit_hooks_run(study, cli, repository):
    study.run(formats=())
    for hook in yaml.safe_load((repository / ".pre-commit-hooks.yaml").read_text()):
        assert cli(*hook["entry"].split()[1:]).exit_code == 0
