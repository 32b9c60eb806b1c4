import csv

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import glmspec
from glmspec.errors import GlmspecError
from glmspec.runner.analysis import Analysis
from glmspec.stages import table as stage

EYES = "eye,sex,n\nblue,f,5\nblue,m,3\nbrown,f,34\nbrown,m,40\ngreen,f,6\ngreen,m,2\n"


@pytest.fixture
def table_of(write):
    def compute(text, entry="factors: [eye, sex], count: n"):
        write("data.csv", text)
        spec = write("analysis.yaml", f"data: data.csv\ntables:\n  t: {{{entry}}}\n")
        return Analysis(spec).compute().result["tables"]["t"]

    return compute


@pytest.fixture
def admissions(repository):
    return Analysis(repository / "example_projects/admissions/analysis.yaml").compute().result["tables"]


def test_berkeley_matches_r_glm_and_mantelhaen_test(admissions):
    table = admissions["by_department"]
    same_bias = table["models"]["same_bias"]
    assert (same_bias["deviance"], same_bias["df"]) == approx((20.2042753272, 5))
    assert [table["mantel_haenszel"][key] for key in ("odds_ratio", "ci_low", "ci_high")] == approx(
        [1 / 0.904696828259, 1 / 1.060329764437, 1 / 0.771907361759]
    )
    assert table["selection"]["terms"] == ["Gender:Dept", "Admit:Dept"]
    assert table["selection"]["details"]["structure"]["independent"] == [
        {"sets": [["Gender"], ["Admit"]], "given": ["Dept"]}
    ]


def test_berkeley_names_what_is_compared_and_reverses(admissions):
    overall = admissions["overall"]
    compared = overall["details"]["comparison"]
    assert (compared["level"], compared["reference"], compared["event"]) == ("Female", "Male", "Admitted")
    assert overall["risk_ratio"]["estimate"] == approx((557 / 1835) / (1198 / 2691))
    reversal = admissions["by_department"]["details"]["reversals"][0]
    assert (reversal["factor"], reversal["given"], reversal["reversed"], reversal["strata"]) == ("Gender", "Dept", 4, 6)


def test_poisson_likelihood_and_aic_match_r_glm(table_of, repository):
    text = (repository / "example_projects/admissions/admissions.csv").read_text()
    models = "models: {m: [Admit:Dept, Gender*Dept, gender:admit]}"
    fit = table_of(text, f"factors: [Admit, Gender, Dept], count: Freq, sampling: poisson, {models}")["models"]["m"]
    assert (fit["log_likelihood"], fit["aic"]) == approx((-89.6319833859, 217.2639667718))


def test_the_printed_table_leads_with_r_fisher_test(repository):
    table = Analysis(repository / "example_projects/eye_colour/analysis.yaml").compute().result["tables"]["augenfarbe"]
    assert (table["n"], len(table["cells"])) == (149, 12)
    assert table["independence"]["details"]["lead"] == {"kind": "exact", "p_value": approx(0.627222803343)}
    assert [found["code"] for found in table["findings"]] == ["sparse_table"]


def test_raw_rows_give_r_chisq_test_stdres(table_of):
    rows = "a,b\n" + "0,0\n" * 14 + "0,1\n" * 29 + "1,0\n" * 28 + "1,1\n" * 13 + "1,\n,\n"
    table = table_of(rows, "factors: [a, b]")
    assert [cell["adjusted_residual"] for cell in table["cells"]] == approx(3.27419654535 * np.array([-1, 1, 1, -1]))
    assert table["n"] == 84
    assert table["findings"][0]["details"]["missing"]["b"] == table["n_dropped"] > 0


def test_totals_among_the_counts_change_nothing(table_of):
    totals = "Total,f,45\nTotal,m,45\nblue,All,8\nbrown,All,74\ngreen,All,8\nTotal,All,90\n"
    plain, table = table_of(EYES), table_of(EYES + totals)
    assert table.pop("details")["totals"] == {"eye": ["Total"], "sex": ["All"]}
    assert table == {key: value for key, value in plain.items() if key != "details"}


def test_totals_in_a_column_that_is_no_factor_are_not_counted(table_of):
    cells = [line.split(",") for line in EYES.splitlines()[1:]]
    rows = [
        f"{eye},{sex},{m},{site}" for eye, sex, n in cells for m, site in [(1, "x"), (int(n) - 1, "y"), (n, "Total")]
    ]
    table = table_of("eye,sex,n,site\n" + "\n".join(rows))
    assert (table["n"], table["details"]["totals"]) == (90, {"site": ["Total"]})


@pytest.mark.parametrize(
    ("text", "entry", "words"),
    [
        (EYES + "grey,f,2.5\n", "count: n", ["data.csv:8", "2.5", "whole"]),
        (EYES + "grey,f,-9\n", "count: n", ["data.csv:8", "negative"]),
        (EYES + "Total,f,45\nTotal,m,54\n", "count: n", ["Total", "typing slip"]),
        ("eye,sex,n\na,f,0\nb,m,0\n", "count: n", ["No observations"]),
        (EYES, "count: sex", ["both the count and a factor"]),
        (EYES, "count: n, models: {m: [eye:n]}", ["analysis.yaml:3", "not a factor"]),
        (EYES, "count: n, models: {m: [eye:sx]}", ['Did you mean "sex"']),
    ],
)
def test_mistakes_are_named(table_of, text, entry, words):
    with pytest.raises(GlmspecError) as raised:
        table_of(text, f"factors: [eye, sex], {entry}")
    assert all(word in str(raised.value) for word in words), raised.value


def test_over_ten_million_cells_are_refused(table_of):
    with pytest.raises(GlmspecError, match="10,077,696 cells"):
        table_of("a,b,c\n" + "".join(f"{at},{at},{at}\n" for at in range(216)), "factors: [a, b, c]")


def test_a_factor_with_one_level_tests_nothing(table_of):
    table = table_of("eye,sex,n\nblue,f,5\nbrown,f,9\nblue,m,0\n", "factors: [eye, sex], count: n, selection: lr")
    assert (table["independence"]["df"], table["independence"]["p_value"], table["cramers_v"]) == (0, None, None)
    assert table["findings"][0]["details"] == {"levels": {"sex": ["m"]}}


@pytest.mark.parametrize("n_levels", [3, 26])
def test_counts_over_many_blocks_match_numpy_histogramdd(n_levels):
    frame = pd.DataFrame(np.random.default_rng(1).integers(0, n_levels, (200_000, 3)), columns=["a", "b", "c"])
    spec = {"data": "rows.csv", "tables": {"t": {"factors": ["a", "b", "c"]}}}
    cells = glmspec.run(spec, data={"rows": frame}).to_dict()["tables"]["t"]["cells"]
    assert [cell["observed"] for cell in cells] == np.histogramdd(frame.to_numpy(), n_levels)[0].ravel().tolist()


def test_the_cells_of_a_huge_table_go_to_a_file(write, tmp_path, monkeypatch):
    monkeypatch.setattr(stage, "MOST_CELLS_LISTED", 5)
    write("data.csv", EYES.replace("blue", "=1+1"))
    spec = write("analysis.yaml", "data: data.csv\ntables: {t: {factors: [eye, sex], count: n}}")
    table = glmspec.run(spec, out=tmp_path / "out").to_dict()["tables"]["t"]
    rows = list(csv.DictReader((tmp_path / "out" / table["cells_file"]).read_text().splitlines()))
    assert [(row["eye"], row["observed"]) for row in rows[1:3]] == [("'=1+1", "3"), ("brown", "34")]


def test_an_infinite_odds_ratio_is_marked():
    frame = pd.DataFrame({"a": [0, 1, 1], "b": [0, 0, 1]})
    table = glmspec.run({"data": "rows.csv", "tables": {"t": {"factors": ["a", "b"]}}}, data={"rows": frame}).to_dict()
    assert table["tables"]["t"]["odds_ratio"] == {"estimate": None, "ci_low": None, "ci_high": None, "infinite": True}
