"""However a real spec is damaged, loading it gives a spec or our own error."""

import copy
import random
import re
from pathlib import Path

import pytest
import yaml

from glmspec.errors import Place, SpecError
from glmspec.spec import load_spec

ROOT = Path(__file__).parents[2]
SPECS = sorted([*ROOT.glob("example_projects/*/analysis.yaml"), *ROOT.glob("specs/*.yaml")])
# The last one is our stand-in for a message of pydantic's that nobody foresaw.
FOREIGN_WORDS = re.compile("Input should|Field required|Extra inputs|pydantic|This value can't be read")
WRONG_VALUES = [None, "", "wrong", -1.5, True, [], [["a"]], {}, {"a": {"b": 1}}]
PIECES = [*":-[]{},&*!|>'\"%@`#?\t\n\\ ", "<<: ", "&a ", "*a", ": ", "\n  ", "---", "\0", "“", "\xa0", "\ufeff", "\x85"]


def problems_of(spec):
    try:
        load_spec(spec)
    except SpecError as error:
        assert all(problem.cause and problem.fix for problem in error.problems)
        assert not FOREIGN_WORDS.search(str(error)), str(error)
        return error.problems
    return ()


def keys_of(value, path=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield path, key
            yield from keys_of(inner, (*path, key))


def changed(spec, path, change):
    spec = parent = copy.deepcopy(spec)
    for step in path:
        parent = parent[step]
    change(parent)
    return spec


@pytest.mark.parametrize("file", SPECS, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_misspelling_deleting_and_mistyping_every_key(file):
    spec = load_spec(file).positions.root.plain()
    assert not problems_of(spec)
    fixed_keys = {"response", "family", "path", "covariates", "candidates", "title", "label", "criterion", "factors"}
    for path, key in keys_of(spec):
        problems_of(changed(spec, path, lambda parent, key=key: parent.pop(key)))
        for wrong in WRONG_VALUES:
            problems_of(changed(spec, path, lambda parent, key=key, wrong=wrong: parent.__setitem__(key, wrong)))
        if isinstance(key, str):
            misspelt = changed(spec, path, lambda parent, key=key: parent.update({key + key[-1]: parent.pop(key)}))
            fixes = [problem.fix for problem in problems_of(misspelt)]
            assert key not in fixed_keys or f'Did you mean "{key}"?' in fixes


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(["", rng.choice(PIECES)]) + text[at + rng.choice([0, 1, 1, 5]) :]
    return text


@pytest.mark.parametrize("loader", [yaml.BaseLoader, getattr(yaml, "CBaseLoader", yaml.BaseLoader)])
def test_damaged_text(write, monkeypatch, loader):
    monkeypatch.setattr("glmspec.spec.compose.Loader", loader)
    rng, refused = random.Random(4), 0
    texts = [re.sub(r" *#.*", "", file.read_text(encoding="utf-8")) for file in SPECS]
    rounds = 60 if loader is yaml.BaseLoader else 1000
    for _ in range(rounds):
        problems = problems_of(write("analysis.yaml", damaged(rng.choice(texts), rng).encode()))
        assert all(isinstance(problem.at, Place) and problem.at.line for problem in problems[:50])
        refused += bool(problems)
    assert refused > rounds / 3
