"""The opening's sentences. Expected numbers are R's: glm or lm with Wald intervals, on the same data."""

import pytest

BIRTHS = """
data:
  births:
    path: births.csv
    derive: {grams: lwt * 453.6}
    columns:
      smoke: {label: Smoking, recode: {0: no, 1: yes}}
      lwt: {label: Weight, unit: lb, per: 10}
      bwt: {label: birth weight, unit: g}
      race: {reference: white}
models:
  m: {checks: false, %s}
"""


@pytest.fixture
def births(report):
    return lambda model: report(BIRTHS % model)


@pytest.mark.parametrize(
    ("model", "claim"),
    [
        ("response: low, family: binomial", "the odds of low were 2.02 times as high (95% CI 1.08 to 3.78)"),
        (
            "response: low, family: binomial, event: 0",
            "the odds of low = “0” were 51% lower (odds ratio 0.49, 95% CI 0.26 to 0.93)",
        ),
        (
            "response: low, family: binomial, link: log",
            "the probability of low was 1.61 times as high (95% CI 1.06 to 2.44)",
        ),
        (
            "response: low, family: binomial, link: identity",
            "the probability of low was 15.3 percentage points higher (95% CI 1.6 to 29.0)",
        ),
        (
            "response: low, family: binomial, link: probit",
            "the probability of low was higher (coefficient on the probit scale 0.428, 95% CI 0.047 to 0.809)",
        ),
        (
            "response: bwt, family: gaussian",
            "mean birth weight was 284 g lower (difference −284, 95% CI −495 to −73)",
        ),
        (
            "response: log(bwt), family: gaussian",
            "median birth weight was 9.2% lower (ratio of medians 0.91, 95% CI 0.84 to 0.99)",
        ),
        (
            "response: sqrt(bwt), family: gaussian",
            "mean √(birth weight) was 2.59 lower (difference −2.59, 95% CI −4.63 to −0.54)",
        ),
        (
            # Under the inverse link a positive coefficient lowers the mean.
            "response: bwt, family: gamma",
            "mean birth weight was lower (coefficient on the inverse scale 0.0000335, 95% CI 0.0000086 to 0.0000584)",
        ),
    ],
)
def test_each_scale_has_its_own_sentence(births, model, claim):
    assert f"Smoking. For “yes” compared with “no”, {claim}." in births(f"{model}, covariates: smoke").text()


def test_a_number_is_shown_per_its_step(births):
    text = births("response: low, family: binomial, covariates: [smoke, lwt, race]").text()
    assert "For each additional 10 lb, the odds of low were 12% lower (odds ratio 0.88, 95% CI 0.77 to 0.99)." in text
    assert "Each comparison holds the model's other terms fixed." in text


def test_a_column_of_large_numbers_gets_a_readable_step(births):
    # exp(−0.013259 / 453.6 × 10,000)
    text = births("response: low, family: binomial, covariates: [smoke, grams, race]").text()
    assert "For each increase of 10,000, the odds of low were 25% lower (odds ratio 0.75," in text


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ("smoke*lwt", "an interaction"),
        ("smoke, smoke:lwt", "an interaction"),
        ("lwt, lwt^2", "as a curve"),
        ("lwt, log(lwt)", "as a curve"),
        ("poly(lwt, 2)", "as a curve"),
        ("spline(lwt, 3)", "as a curve"),
    ],
)
def test_no_single_number_is_claimed_for_an_entangled_term(births, terms, said):
    made = births(f"response: low, family: binomial, covariates: [{terms}]")
    assert said in made.text()
    assert "odds of low" not in made.text()
    assert not [figure for figure in made.document.figures() if figure.id == "m-forest"]


def test_levels_without_a_reference_are_not_compared(births):
    text = births("response: low, family: binomial, intercept: false, covariates: [race, smoke]").text()
    assert "race. Each level has a coefficient of its own" in text
    assert "For “yes” compared with “no”" in text


def test_logarithms_are_shown_per_doubling_only_where_the_data_double(example):
    text = example("trees").text()
    assert "Diameter. For each doubling, mean Timber volume was 3.95 times as high (95% CI 3.55 to 4.38)." in text
    assert "Height. For each increase of 10%, mean Timber volume was 11% higher" in text
    assert "Mean Timber volume = 0.00124 × Diameter1.98 × Height1.13" in text


def test_an_exposure_gives_rates(example):
    assert (
        "Compared with “<25”, the rate ratio ranged from 0.58 for “>35” (95% CI 0.51 to 0.67) "
        "to 0.83 for “25-29” (95% CI 0.70 to 0.97)." in example("claims").text()
    )


def test_the_logarithm_of_an_exposure_as_offset_gives_rates_too(report):
    model = "{response: Claims, family: poisson, offset: log(Holders), covariates: Age, checks: false}"
    text = report(f"{{data: policies.csv, models: {{m: {model}}}}}").text()
    assert "Rates are per unit of Holders." in text
    assert "the rate ratio ranged" in text


def test_overdispersion_corrects_the_sentence_and_the_table(report):
    # R's quasipoisson gives 0.853 to 1.630 and p = 0.316, where poisson gives 1.089 to 1.278 and p < 0.001.
    made = report("{data: pupils.csv, models: {m: {response: Days, family: poisson, covariates: Sex}}}")
    assert "(ratio of means 1.18, 95% CI 0.85 to 1.63, so the direction is uncertain)" in made.text()
    assert made.rows("m-effects")[2] == ["M", "66", "1.18 (0.85 to 1.63)", "0.32", "1.09 to 1.28", "< 0.001"]
    assert "1.18 (0.85 to 1.63)" in made.terminal


def test_a_large_p_value_is_not_read_as_no_effect(example):
    assert "(F(2, 28) = 0.22, p = 0.80), which does not prove it" in example("trees").text()
    assert "The data leave open whether there is an association with any of" in example("crime").text()


def test_infinite_and_aliased_coefficients_have_words_not_numbers(report, write):
    rows = ["a,1,2,0", "a,2,4,1", "a,3,6,0", "a,4,8,1", "a,5,10,1", "b,1,2,0", "b,3,6,0", "b,5,10,0"]
    write("d.csv", "\n".join(["site,x,twice,y", *rows]))
    made = report("{data: d.csv, models: {m: {response: y, family: binomial, covariates: [site, x, twice]}}}")
    assert "For “b” compared with “a”, the odds of y were lower (no finite estimate of how much)." in made.text()
    assert "twice. These data give no estimate." in made.text()
    adjusted = {row[0]: row[-2] for row in made.rows("m-effects")}
    assert (adjusted["b"], adjusted["twice"]) == ("no finite estimate", "not estimable")


def test_german(report):
    made = report(BIRTHS % "response: low, family: binomial, covariates: [smoke, lwt, race]" + "report: {language: de}")
    assert (
        "Je 10 lb mehr war die Chance für low um 12 % niedriger (Odds Ratio 0,88; 95 %-KI 0,77 bis 0,99)."
        in made.text()
    )


@pytest.mark.parametrize(
    ("contrast", "estimate"),
    [
        # R's coefficients are 1.290 for black and 0.971 for other.
        ("race[black] = 1", "prove it. The left side is estimated at 1.29"),
        ("race[black] = race[other]", "all constants on the right, the left side is estimated at 0.3"),
        ("race[black] - 1 = 0", "all constants on the right, the left side is estimated at 1.29"),
    ],
)
def test_a_contrasts_estimate_says_what_it_is_of(births, contrast, estimate):
    model = f'response: low, family: binomial, covariates: [smoke, lwt, race], tests: {{t: {{contrast: "{contrast}"}}}}'
    assert estimate in births(model).text()


def test_an_interaction_is_told_level_by_level(report):
    """glm(low ~ race / smoke, binomial)"""
    made = report(BIRTHS.replace("checks: false, ", "") % "response: low, family: binomial, covariates: [smoke*race]")
    assert "Smoking, where race is “white”: For “yes” compared with “no”, the odds of low were 5.76" in made.text()
    assert made.rows("m-within-smoke_race")[:2] == [["race: white", ""], ["Smoking: yes vs no", "5.76 (1.78 to 18.6)"]]


def test_a_comparison_of_overdispersed_models_is_told_by_qaic_and_f(report):
    """anova(glm(Days ~ Eth, quasipoisson), glm(Days ~ Eth + Sex, quasipoisson), test = "F")"""
    made = report("""
        data: pupils.csv
        models:
          small: {response: Days, family: poisson, covariates: [Eth]}
          big: {response: Days, family: poisson, covariates: [Eth, Sex]}
        comparisons: {both: [small, big]}
    """)
    assert "“small” has the lowest QAIC" in made.text()
    assert made.rows("both-tests") == [["big vs small", "F test", "1.14", "1", "0.29"]]
