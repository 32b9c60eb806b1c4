"""Fixtures that tests of several parts share."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

# Several test processes share the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def outside_github(monkeypatch):
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parent.parent


@pytest.fixture
def write(tmp_path):
    """write("a/b.csv", text or bytes) puts a file into the test's folder, without the text's indentation."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path

    return write_file


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """cli("run", ...) runs a command inside this process, in the test's folder: .exit_code, .stdout, .stderr."""
    from click.testing import CliRunner

    from glmspec.cli import commands

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GLMSPEC_DEBUG", "1")
    return lambda *arguments: CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def process(tmp_path):
    """Like `cli`, in a process of its own, which takes a second: .returncode, .stdout, .stderr."""

    def run_process(*arguments, cwd=tmp_path, **environment):
        command = [sys.executable, "-m", "glmspec", *map(str, arguments)]
        return subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, encoding="utf-8")

    return run_process


@pytest.fixture
def results_in(tmp_path):
    return lambda folder="output": json.loads((tmp_path / folder / "results.json").read_bytes())


@pytest.fixture(scope="session")
def unavailable():
    """unavailable("Chromium") skips the test, except in CI, where every test must run."""

    def skip_or_fail(what):
        (pytest.fail if os.environ.get("GLMSPEC_TEST_EVERYTHING") else pytest.skip)(f"{what} is not available")

    return skip_or_fail


@pytest.fixture
def study(tmp_path):
    """A small analysis in the test's folder."""
    from small_study import Study

    return Study(tmp_path)


@pytest.fixture
def git(tmp_path, unavailable):
    """git("add", ".") in the test's folder, which becomes a repository."""
    if not shutil.which("git"):
        unavailable("git")
    identity = {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    environment = os.environ | identity | {"GIT_CONFIG_GLOBAL": os.devnull}

    def run_git(*arguments):
        return subprocess.run(
            ["git", *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        ).stdout

    run_git("init")
    return run_git
