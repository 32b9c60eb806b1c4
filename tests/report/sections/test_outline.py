"""What holds for every report."""

import copy
import random
from pathlib import Path

import pytest

from glmspec.report import build_document, terminal_summary
from glmspec.report.document import walk
from glmspec.report.wording import languages

# The example of stability takes seconds, and has a smaller test of its own.
EXAMPLES = sorted(
    path.parent.name
    for path in Path(__file__).parents[3].glob("example_projects/*/analysis.yaml")
    if path.parent.name != "birthweight_stability"
)
# The results that overflow, or don't exist without residual degrees of freedom.
MAY_BE_NULL = {"estimate", "std_error", "statistic", "p_value", "ci_low", "ci_high", "pi_low", "pi_high", "score"}
MAY_BE_NULL |= {"ratio", "ratio_low", "ratio_high", "aic", "bic", "delta_aic", "weight", "dispersion", "factor", "risk"}


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_well_formed(example, name, language):
    document = example(name).in_language(language).document
    ids = [block.id for block in walk(document.blocks) if getattr(block, "id", "")]
    assert len(ids) == len(set(ids))
    assert [document.blocks[0].id, document.blocks[-1].id] == ["summary", "made"]
    for table in document.tables():
        lines = [*(row.filled(len(table.columns)) for row in table.rows), *table.spanners]
        assert {sum(cell.span for cell in line) for line in lines} == {len(table.columns)}, table.id


def with_nulls(value, draw, share):
    if isinstance(value, list):
        return [with_nulls(item, draw, share) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: None
        if key in MAY_BE_NULL and isinstance(item, float) and draw.random() < share
        else with_nulls(item, draw, share)
        for key, item in value.items()
    }


@pytest.mark.parametrize("share", [0.3, 1])
@pytest.mark.parametrize("name", EXAMPLES)
def test_any_estimate_may_be_null(example, name, share):
    made = copy.copy(example(name))
    results = with_nulls(made.results, random.Random(1), share)
    made.document = build_document(made.spec, results, made.provenance)
    cells = [cell for table in made.document.tables() for row in made.rows(table.id) for cell in row]
    assert not {"None", "nan"} & set(f"{made.text()} {terminal_summary(made.spec, results)}".split())
    assert "nan" not in cells


def test_users_text_stays_text(report, write):
    levels = ["{reference}", "{{ 7*7 }}", "<b>`x`\x1b[31m"]
    write("d.csv", "g,y\n" + "".join(f"{level},{y + 3 * i}\n" for i, level in enumerate(levels) for y in (1, 2, 4)))
    made = report("""
        data: {d: {path: d.csv, columns: {g: {label: "{name}"}}}}
        models: {m: {response: y, family: gaussian, covariates: g}}
    """)
    assert "{name}. For “{reference}” compared with “<b>`x`" in made.text()
    assert "For “{{ 7*7 }}”" in made.text()
    assert "\x1b" not in made.terminal


def test_names_that_look_alike_get_different_ids(report):
    model = "{response: bwt, family: gaussian, covariates: smoke, checks: false}"
    made = report(f"{{data: births.csv, models: {{a b: {model}, a/b: {model}, A_B: {model}}}}}")
    assert [t.id for t in made.document.tables() if t.id.endswith("fit")] == ["a_b-fit", "a_b_2-fit", "A_B_3-fit"]


def test_a_warning_that_holds_for_every_model_is_given_once(example):
    assert example("diabetes").text().count("too optimistic") == 1
    assert "Estimates after selection, in every model." in example("diabetes").text()
