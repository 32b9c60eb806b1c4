import fnmatch
import re
import tomllib

import pytest

import glmspec


@pytest.fixture(scope="module")
def project(repository):
    return tomllib.loads((repository / "pyproject.toml").read_text("utf-8"))


def test_every_file_of_the_package_gets_into_the_wheel(repository, project):
    setuptools = project["tool"]["setuptools"]
    patterns = ["*.py", *setuptools["package-data"]["*"]]
    packages = set()
    for package, folder in setuptools["package-dir"].items():
        for path in (repository / folder).rglob("[!.]*"):
            if path.is_file() and "__pycache__" not in path.parts:
                packages.add(".".join([package, *path.parent.relative_to(repository / folder).parts]))
                assert any(fnmatch.fnmatch(path.name, pattern) for pattern in patterns), path
    assert packages == set(setuptools["packages"])


def test_every_dependency_is_pinned_without_a_host(repository, project):
    needed = {"base": project["project"]["dependencies"], **project["dependency-groups"]}
    for name, requirements in needed.items():
        pins = (repository / "requirements" / f"{name}.txt").read_text()
        assert "://" not in pins
        assert {re.match(r"[\w-]+", line)[0] for line in requirements} <= set(re.findall(r"(?m)^([\w-]+)==", pins))


def test_the_version_is_the_same_everywhere(project):
    assert project["project"]["version"] == glmspec.__version__
