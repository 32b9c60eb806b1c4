import re
import string
import subprocess
import sys
from pathlib import Path

import pytest

import glmspec.report
from glmspec.catalog import CRITERIA, FAMILIES, LINKS, SEARCHES
from glmspec.findings import CODES
from glmspec.report.wording import languages, load_wording

ENGLISH = load_wording("en")


def placeholders(phrase):
    return {name for _, name, _, _ in string.Formatter().parse(phrase) if name is not None}


@pytest.mark.parametrize("language", [language for language in languages() if language != "en"])
def test_every_language_has_the_keys_and_placeholders_of_english(language):
    expected = {key: placeholders(phrase) for key, phrase in ENGLISH.phrases.items()}
    assert {key: placeholders(phrase) for key, phrase in load_wording(language).phrases.items()} == expected


@pytest.mark.parametrize("language", languages())
def test_the_words_of_the_spec_are_not_translated(language):
    for key, phrase in load_wording(language).phrases.items():
        assert sorted(re.findall("`.*?`", phrase)) == sorted(re.findall("`.*?`", ENGLISH.phrases[key])), key


def test_everything_in_the_catalog_has_words():
    keys = [f"{group}.{family}" for family in FAMILIES for group in ("kinds", "variances")]
    keys += [f"links.{link}" for link in LINKS] + [f"searches.{search}" for search in SEARCHES]
    keys += [f"criteria.{criterion}.{part}" for criterion in CRITERIA for part in ("name", "score", "meaning")]
    keys += [f"findings.{code}.{part}" for code in CODES for part in ("title", "advice")]
    assert [key for key in keys if key not in ENGLISH] == []


def test_every_phrase_that_the_code_names_exists():
    source = "".join(path.read_text("utf-8") for path in Path(glmspec.report.__file__).parent.rglob("*.py"))
    named = set(re.findall(r'\bsay\(\s*"([\w.]+\w)"\s*[,)]', source))
    assert len(named) > 200
    assert [key for key in named if key not in ENGLISH and f"{key}.other" not in ENGLISH] == []


def test_a_count_picks_the_form_and_is_written_as_the_language_does():
    german = load_wording("de")
    assert german("opening.observations", count=1) == "1 Beobachtung"
    assert german("opening.observations", count=12345) == "12.345 Beobachtungen"


@pytest.mark.parametrize("text", ["{text}", "{0.__class__}", "{{ 7*7 }}", "%s", "\\1"])
def test_users_text_is_never_read_as_a_phrase(text):
    assert ENGLISH.quoted(text) == f"“{text}”"


def test_long_lists_are_cut_but_never_by_a_single_item():
    assert ENGLISH.listing("abc", most=2) == "a, b and c"
    assert ENGLISH.listing("abcde", most=2) == "a, b and 3 more"


def test_wording_a_finding_imports_nothing_heavy():
    script = (
        "import sys; from glmspec.report import finding_message; finding_message({'code': 'boundary'});"
        "print([m for m in ('numpy', 'jinja2', 'pydantic', 'glmspec.report.document') if m in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
