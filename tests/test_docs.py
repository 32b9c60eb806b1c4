"""Runs the YAML examples of the README and the manual.

A block with a top-level `data` is a whole spec, and runs beside the example projects' data files. If it names other
data, or is only a part of a spec, its keys and values are checked. On the line before a block, <!-- wrong --> says
that the next text block is its error, and <!-- not a spec --> that it is some other YAML.
"""

import re
import shutil
import textwrap
from pathlib import Path

import pytest
from pydantic import ValidationError

import glmspec
from glmspec.spec import Spec, load_spec
from glmspec.spec.record import Record
from glmspec.spec.syntax import parse
from glmspec.spec.text import SpecText

ROOT = Path(__file__).parent.parent
PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if page.exists()]
BLOCK = re.compile(r"(?:<!-- ([\w ]+) -->\s*?\n)?^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def examples(mark):
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        blocks = list(BLOCK.finditer(text))
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if block[2] in ("yaml", "yml") and block[1] == mark:
                line = text.count("\n", 0, block.start()) + 1
                yield pytest.param(textwrap.dedent(block[3]), following and following[3], id=f"{page.name}:{line}")


@pytest.fixture
def beside_data(tmp_path):
    for file in sorted(ROOT.glob("example_projects/*/*")):
        if file.is_file() and file.suffix not in (".yaml", ".md", ".json"):
            shutil.copy(file, tmp_path)
    return tmp_path


def is_part_of(record, values):
    try:
        record.model_validate(values)
    except ValidationError as error:
        return all(each["type"] in ("missing", "default_factory_not_called") for each in error.errors())
    return True


def is_part_of_a_spec(values):
    """Either the keys of some record, or names that each have such keys."""
    if any(isinstance(entry, dict) for entry in dict(values.get("models") or {}).values()):
        return is_part_of(Spec, values)
    are_entries = all(isinstance(value, dict) for value in values.values())
    return any(
        is_part_of(record, values) or (are_entries and all(is_part_of(record, value) for value in values.values()))
        for record in Record.__subclasses__()
    )


def test_the_check_of_parts_can_fail():
    assert is_part_of_a_spec({"selection": {"criterion": "aic"}})
    assert not is_part_of_a_spec({"selection": {"criterion": "aci"}})
    assert not is_part_of_a_spec({"models": {"m": {"famly": "poisson"}}})


@pytest.mark.parametrize(("text", "_"), list(examples(None)))
def test_example(text, _, beside_data, write):
    root, problems = parse(SpecText("example", text))
    assert not problems
    values = root.plain()
    if "data" not in values or values.keys() & {"response", "factors", "columns"}:
        assert is_part_of_a_spec(values)
        return
    file = write("analysis.yaml", text)
    spec = load_spec(file).spec
    if all(source.path and (beside_data / source.path).exists() for source in spec.data.values()):
        results = glmspec.run(file).to_dict()
        assert list(results.get("models", {})) == list(spec.models)


@pytest.mark.parametrize(("text", "shown"), list(examples("wrong")))
def test_wrong_example(text, shown, beside_data, write):
    with pytest.raises(glmspec.GlmspecError) as caught:
        glmspec.run(write("analysis.yaml", text))
    assert shown.split() == str(caught.value).split()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_tutorials_commands(beside_data, cli, unavailable):
    text = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    blocks = list(BLOCK.finditer(text))
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        if block[2] == "yaml" and block[3].startswith("title:"):
            (beside_data / "analysis.yaml").write_text(block[3], encoding="utf-8")
        elif block[2] == "sh" and block[3].startswith("glmspec "):
            result = cli(*block[3].split()[1:])
            if "Pango" in result.stderr:
                unavailable("Pango")
            assert result.exit_code == 0, result.stderr
            if following and following[1] == "output":
                assert " ".join(following[3].replace("…", "").split()) in " ".join(result.stdout.split())
    assert (beside_data / "output/report.pdf").read_bytes().startswith(b"%PDF")
