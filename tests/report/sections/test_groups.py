import random

import pytest

from glmspec.report.document import Section, walk

STORES = "{data: d.csv, models: {m: {response: y, family: gaussian, covariates: %s, by: store, checks: false}}}"


def test_groups_are_compared_in_one_table(report):
    # R: lm(Ozone ~ Temp) for each month of airquality.
    made = report("{data: luft.csv, models: {m: {response: Ozone, family: gaussian, covariates: Temp, by: Month}}}")
    assert made.rows("m-groups")[0] == ["5", "26", "1.88 (0.69 to 3.08)"]
    assert (
        "ranged from 1.55 (6) to 5.15 (7). Groups whose 95% CI lay wholly above 0: 5; wholly below: 0." in made.text()
    )


def test_a_group_without_the_reference_level_is_not_passed_off_as_comparable(report, write):
    rows = [
        f"{store},{level},{10 * index + noise}"
        for store, levels in (("all", "abc"), ("lacking", "bc"))
        for index, level in enumerate(levels)
        for noise in (-1, 0, 1)
    ]
    write("d.csv", "\n".join(["store,c,y", *rows]))
    made = report(STORES % "c")
    assert made.heads("m-groups")[2:] == ["c: b vs a", "c: c vs a", "c: c vs b"]
    assert [[cell[:4] for cell in row[2:]] for row in made.rows("m-groups")] == [
        ["10.0", "20.0", "–"],
        ["–", "–", "10.0"],
    ]


def test_hundreds_of_groups_stay_short(report, write):
    draw = random.Random(1)
    rows = [f"s{store},{x},{store * x + draw.gauss(0, 0.01)}" for store in range(200) for x in range(5)]
    write("d.csv", "\n".join(["store,x,y", *rows, "empty,1,"]))
    made = report(STORES % "x")
    assert [row[0] for row in made.rows("m-groups")] == [f"s{store}" for store in (*range(10), *range(190, 200))]
    assert made.part("m-overview").rows[0].cells[2].values == pytest.approx([99.5, 49.75, 149.25], abs=0.02)
    assert len(made.rows("m-all_groups")) == 200
    assert made.part("m-groups_forest_1").chart.ranked
    assert "The group “empty” could not be fitted" in made.text()
    assert sum(isinstance(block, Section) for block in walk(made.document.blocks)) < 10
    assert "The group “empty” could not be fitted" in made.terminal
    assert len(made.terminal.splitlines()) < 15
