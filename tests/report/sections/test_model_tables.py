"""The tables of models. Expected numbers are R's (glm, drop1, predict, AIC) unless a test names another source."""

import pytest

RISK = """
data:
  births:
    path: births.csv
    columns:
      smoke: {label: Smoking, recode: {0: no, 1: yes}}
      lwt: {label: Weight, unit: lb, per: 10}
      race: {levels: [white, black, other]}
models:
  m: {response: low, family: binomial, covariates: [smoke, lwt, race]}
"""


def test_effects_are_set_as_in_a_journal(report):
    made = report(RISK)
    assert made.heads("m-effects") == ["Term", "Events/n", "Odds ratio (95% CI)", "Odds ratio (95% CI)", "p"]
    assert made.rows("m-effects")[:5] == [
        ["Smoking", "", "", "", ""],
        ["no", "29/115", "Reference", "Reference", ""],
        ["yes", "30/74", "2.02 (1.08 to 3.78)", "2.89 (1.38 to 6.06)", "0.005"],
        ["Weight (per 10 lb)", "", "0.87 (0.77 to 0.98)", "0.88 (0.77 to 0.99)", "0.036"],
        ["race", "", "", "", "0.009"],
    ]
    assert made.part("m-effects").rows[2].cells[3].values == pytest.approx([2.88639, 1.37507, 6.05876], rel=1e-5)
    assert [row[1][:5] for row in made.rows("m-risks")[1:3]] == ["23.3%", "44.5%"]


def test_the_equation_names_the_event_and_the_references(report):
    text = report(RISK).text("m-on_model")
    assert "log(p / (1 − p)) = −0.1092 + 1.060 × [Smoking = yes] − 0.01326 × Weight + 1.290 × [race = black]" in text
    assert "p is the probability of low = “1”." in text
    assert "Reference levels: Smoking: “no”; race: “white”" in text


def test_the_ranking_by_cp_is_halds(example):
    # Draper and Smith's values for these data: Cp = 2.68 for x1 and x2, and 442.9 for no term.
    rows = example("cement").rows("heat-ranking")
    assert rows[0][:7] == ["1", "●", "●", "", "", "2.68", "3"]
    assert rows[15][:7] == ["16", "", "", "", "", "442.9", "1"]


def test_the_full_model_stands_beside_the_selected_one(example):
    made = example("birthweight")
    rows = {row[0]: row[1:] for row in made.rows("risk-full")}
    assert rows["Mother's age (per 5 years)"] == ["0.86 (0.60 to 1.24)", "0.42", "–", ""]
    assert "too optimistic" in made.text()


def test_a_covariate_has_all_the_weight(example):
    assert example("birthweight").rows("risk-averaged")[0][:2] == ["Smoking in pregnancy", "100%"]


def test_instability_is_on_the_first_page(report):
    selection = "{criterion: aic, search: stepwise, stability: 20}"
    model = f"{{response: low, family: binomial, candidates: [age, lwt, ptl, ftv], selection: {selection}}}"
    made = report(f"{{data: births.csv, models: {{m: {model}}}}}")
    stability = made.results["models"]["m"]["selection"]["stability"]
    assert f"chosen again in {stability['same_model']:.0%} of 20 bootstrap samples" in made.text()
    assert {bar.label: bar.value for bar in made.part("m-inclusion").chart.bars} == stability["inclusion"]


def test_compared_models_stand_side_by_side(report):
    made = report("""
        data: pupils.csv
        models:
          narrow: {response: Days, family: poisson, covariates: Eth, checks: false}
          wide: {response: Days, family: negative_binomial, covariates: Eth, checks: false}
        comparisons: {both: [narrow, wide]}
    """)
    aic = made.heads("both-scores").index("AIC")
    assert [row[aic] for row in made.rows("both-scores")] == ["2,484.5", "1,112.6"]
    assert "“wide” has the lowest AIC" in made.text().splitlines()[2]
    assert "halved" in made.text("both-tests")


def test_every_row_is_accounted_for(report):
    made = report("""
        data: {air: {path: luft.csv, filter: Month > 5}}
        models: {m: {response: Ozone, family: gaussian, covariates: [Solar.R], checks: false}}
    """)
    assert made.rows("air-rows") == [
        ["Read", "153"],
        ["Removed by the filter", "31"],
        ["Left out for a missing value", "35"],
        ["Ozone", "32"],
        ["Solar.R", "3"],
        ["Used", "87"],
    ]
    assert "35 observations with missing values were excluded, and 87 were analysed" in made.text("methods")


def test_the_methods_cite_exactly_what_ran(report):
    model = "{response: low, family: binomial, covariates: smoke, method: firth, checks: false}"
    text = report(f"{{data: births.csv, level: 0.9, models: {{m: {model}}}}}").text("methods")
    assert "fitted by penalised likelihood (Firth, 1993)" in text
    assert "The 90% confidence intervals and the p-values come from the penalised profile likelihood." in text
    assert [line.split()[0] for line in text.partition("References\n")[2].splitlines()] == ["Firth", "McCullagh"]
