"""Contingency tables and summaries. Expected numbers are R's (mantelhaen.test, loglin, tapply)."""


def test_berkeleys_reversal_is_pointed_out(example):
    made = example("admissions")
    assert "is 0.54 (95% CI 0.48 to 0.62). Within levels of Department it is 1.11 (95% CI 0.94 to 1.30)" in made.text()
    assert "Gender and Admission are independent given Department. The data speak against it (G² = 21.74" in made.text()
    assert "Simpson's paradox" in " ".join(made.terminal.split())


def test_a_sparse_table_leads_with_the_exact_test_and_names_its_totals(example):
    made = example("eye_colour").in_language("en")
    assert "The data leave open whether" in made.text()
    assert "Fisher's exact test, p = 0.63" in made.text()
    assert "left out: “Spaltensumme” and “Zeilensumme”" in made.text("data")


def test_counts_have_margins_and_row_percentages(report):
    made = report("{data: births.csv, tables: {t: {factors: [smoke, low]}}}")
    assert made.rows("t-counts") == [
        ["0", "86 (74.8%)", "29 (25.2%)", "115"],
        ["1", "44 (59.5%)", "30 (40.5%)", "74"],
        ["Total", "130 (68.8%)", "59 (31.2%)", "189"],
    ]
    assert "was 40.5% for smoke = “1”, and 25.2% for “0”. That is an odds ratio of 2.02" in made.text()


def test_a_summary_alone_is_the_answer(report):
    made = report("{data: births.csv, summaries: {s: {columns: [age], by: low}}}")
    assert made.part("s-summary") in made.part("summary").blocks
    assert made.rows("s-summary")[1] == ["Mean (SD)", "23.2 (5.3)", "23.7 (5.6)", "22.3 (4.5)"]
