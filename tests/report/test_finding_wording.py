import pytest
import yaml

from glmspec.findings import CODES, finding
from glmspec.report import finding_message
from glmspec.report.finding_wording import word_finding
from glmspec.report.wording import languages, load_wording

# A finding's values, and what its message must say.
CASES = [
    (finding("separation", coefficients=["nv"], rows=13, binomial=True), ["for “nv”.", "`method: firth`"]),
    (finding("separation", coefficients=["a[x]", "a[y]"], rows=2, binomial=False), ["“a[x]” and “a[y]”", "is zero"]),
    (finding("aliased", coefficients=["total"]), ["no estimate for “total”"]),
    (finding("boundary"), ["`link: logit`"]),
    (finding("perfect_fit", df_residual=0), ["as many coefficients as there are rows"]),
    (finding("perfect_fit", df_residual=5), ["calculated from"]),
    (finding("overdispersion", ratio=13.17, p_value=0, family="poisson", robust=False), ["13.2", "negative_binomial"]),
    (finding("overdispersion", ratio=2, p_value=0.004, family="binomial", robust=False), ["0.004", "quasibinomial"]),
    (finding("overdispersion", ratio=None, p_value=None, family="poisson", robust=True), ["robust standard errors"]),
    (finding("no_overdispersion"), ["`family: poisson`"]),
    (finding("excess_zeros", observed=9, expected=0.04, p_value=0), ["9 zeros where the model expects 0.040"]),
    (finding("maybe_codes", column="race", k=3), ["1 to 3", "`race: {type: category}`"]),
    (finding("rows_dropped", dropped=37, available=153, missing={"Ozone": 37, "Wind": 0}), ["24.2%", "(Ozone: 37)"]),
    (finding("few_events", events=7, coefficients=4), ["only 7, for 4 coefficients"]),
    (finding("influential_rows", rows=["a.csv:12"], count=3, max_cooks_distance=4.26), ["a.csv:12 and 2 more", "4.3"]),
    (finding("collinearity", terms={"x2": 254.4, "x4": 282.5}), ["x2 and x4", "282 times"]),
    (finding("extrapolation", prediction="big", rows=1, columns=["Girth"]), ["“big”, 1 row lies", "Girth"]),
    (finding("post_selection", criterion="aic", candidates=7), ["7 candidate terms", "too optimistic"]),
    (finding("search_incomplete", fits=20000), ["20,000 fits", "`max_fits`"]),
    (finding("unseen_level", rows=2), ["2 held-back rows"]),
    (finding("merged_levels", column="sex", merged={"male": ["Male"]}), ["“male” = “Male”"]),
    (finding("sparse_table", cells=12, small=8, min_expected=0.107), ["8 of 12", "0.11"]),
    (finding("empty_margin", levels={"eye": ["red"]}), ["eye “red”"]),
    (finding("group_failed", group="May", cause="No rows are left."), ["“May”", "No rows are left."]),
]


def test_the_cases_cover_every_code():
    assert {found["code"] for found, _ in CASES} == set(CODES)


@pytest.mark.parametrize(("found", "parts"), CASES, ids=[found["code"] for found, _ in CASES])
def test_a_message_names_the_values_and_the_remedy(found, parts):
    message = finding_message(found)
    assert [part for part in parts if part not in message] == []
    assert all(all(word_finding(found, load_wording(language))) for language in languages())


@pytest.mark.parametrize("column", ["dose: mg", "a`b", "#1", "Größe"])
def test_advice_can_be_pasted_into_a_spec_whatever_the_column_is_called(column):
    advice = word_finding(finding("maybe_codes", column=column, k=3), load_wording("en")).advice
    assert yaml.safe_load(advice.split("`")[3]) == {column: {"type": "category"}}
