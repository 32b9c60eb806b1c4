"""The keys of a model, its tests and its predictions."""

from typing import Annotated, Any, ClassVar

from pydantic import Field

from glmspec.catalog import FAMILIES, FAMILY_ALIASES, LINKS, VARIANCES
from glmspec.spec import scalars
from glmspec.spec.fields import ANY_SCALAR, Named, Prose, Read, Several, Switch, Text, number, word, words_schema
from glmspec.spec.record import Record
from glmspec.spec.selection import Selection

ERROR_KINDS = ("model", "hc0", "hc1", "hc3")
FORMULA_ADVICE = "For y ~ a + b, write `response: y` and `covariates: [a, b]`."
CLUSTER_ADVICE = "For rows that belong together in groups, write `standard_errors: {cluster: COLUMN}`."
FAMILY_ADVICE = {
    **dict.fromkeys(("logistic", "logit", "binary", "bernoulli"), "For logistic regression, write binomial."),
    **dict.fromkeys(("linear", "ols", "lm", "anova", "continuous"), "For linear regression or ANOVA, write gaussian."),
    **dict.fromkeys(("nb", "negbin", "nbinom", "nbinom2"), "Write negative_binomial."),
    **dict.fromkeys(("multinomial", "ordinal"), "A model's response has two levels at most. For more, see `tables`."),
    "probit": "Write `family: binomial` and `link: probit`.",
    "lognormal": "Write `family: gaussian`, with log(COLUMN) as the response.",
}


def _term_text(value: Any) -> str:
    # YAML reads the item `a: b` as a key and its value.
    if isinstance(value, dict) and len(value) == 1:
        [pair] = value.items()
        if all(isinstance(part, str) and part for part in pair):
            return ":".join(map(scalars.text, pair))
    return scalars.text(value)


Terms = Several[Annotated[str, Read(_term_text, ANY_SCALAR)]]


class Cluster(Record):
    """Standard errors for rows that belong together in groups."""

    noun: ClassVar = "`standard_errors`"

    cluster: Text = Field(description="The column that says which rows belong together, such as a patient or a site.")


def _standard_errors(value: Any) -> Any:
    if isinstance(value, dict | Cluster):
        return Cluster.model_validate(value)
    if scalars.text(value).casefold().startswith("cluster"):
        raise scalars.Refusal("Clustered errors need a column.", CLUSTER_ADVICE)
    return scalars.word(value, "kind of standard errors", ERROR_KINDS, {})


class Test(Record):
    """A question to the model. Give one of `contrast`, `drop` and `pairwise`."""

    __test__ = False  # not one of pytest's
    noun: ClassVar = "a test"

    contrast: Several[Text] = Field(
        default=[],
        description='An equation in the coefficients, such as `"race[black] - race[other] = 0"`. '
        "A list of them is tested jointly.",
    )
    drop: Terms = Field(default=[], description="Tests whether the model fits as well without these terms.")
    pairwise: Text | None = Field(default=None, description="Compares every two levels of this category.")
    method: Annotated[str, word("test method", ("lr", "score", "wald"))] | None = Field(
        default=None,
        description="For `drop`: `lr` (likelihood ratio), `score` or `wald`. "
        "Without it, `lr`, or `wald` with robust standard errors.",
    )
    adjust: Annotated[str, word("adjustment", ("tukey", "holm", "bonferroni", "none"))] = Field(
        default="tukey",
        description="For `pairwise`: how to allow for many comparisons: `tukey`, `holm`, `bonferroni`, `none`.",
    )
    after_selection: Switch = Field(
        default=False,
        description="If true, tests in the selected model and not in the one with all candidates. "
        "The p-value is then too small.",
    )


class Prediction(Record):
    """What the model expects for new cases. Give `at` or `data`."""

    noun: ClassVar = "a prediction"

    at: Several[Named[Text]] | None = Field(
        default=None,
        description="The cases, each with a value for every column of the model: `[{age: 25, race: white}]`.",
    )
    data: Text | None = Field(
        default=None, description="The name of a source. Its rows are predicted into `predictions/MODEL-NAME.csv`."
    )


class Model(Record):
    """One regression model."""

    noun: ClassVar = "a model"
    advice: ClassVar = {
        "formula": FORMULA_ADVICE,
        **dict.fromkeys(("outcome", "dependent", "target", "y"), "Write `response` for the column to explain."),
        **dict.fromkeys(
            ("predictors", "variables", "terms", "features", "independent", "factors", "x"),
            "Write `covariates` for terms that are always in the model, or `candidates` for those that may be.",
        ),
        **dict.fromkeys(("random", "random_effects", "cluster"), CLUSTER_ADVICE),
        "distribution": "Write `family`.",
        "name": "A model's name stands on a line of its own above its keys, with a colon after it.",
        "interactions": "List an interaction among the `covariates`, as a:b, or as a*b to include a and b too.",
    }

    description: Prose = Field(default=None, description="What this model asks, for the report. Markdown works.")
    data: Text = Field(default="", description="The name of the source. Needed only if there are several.")
    response: Text = Field(description="The column to explain. It may be written `log(column)` or `sqrt(column)`.")
    family: Annotated[str, word("family", FAMILIES, FAMILY_ALIASES, FAMILY_ADVICE)] = Field(
        description="The kind of response: `gaussian` for measurements, `binomial` for yes or no, "
        "`poisson` for counts, `gamma` for positive amounts, or another family."
    )
    link: Annotated[str, word("link", LINKS)] = Field(
        default_factory=lambda given: (FAMILIES[given["family"]].default_link or "") if "family" in given else "",
        description="The scale on which effects add up. Without it, the family's usual one; `quasi` has none.",
    )
    variance: Annotated[str, word("variance function", VARIANCES)] | None = Field(
        default=None,
        description="For `quasi`: how the variance grows with the mean: "
        + ", ".join(f"`{name}`" for name in VARIANCES)
        + ".",
    )
    power: Annotated[float, number(1, 2)] | None = Field(
        default=None, description="For `tweedie`: the power, between 1 and 2. Without it, it is estimated."
    )
    theta: Annotated[float, number(above=0)] | None = Field(
        default=None,
        description="For `negative_binomial`: a fixed theta (smaller means more spread). Without it, estimated.",
    )
    event: Text | None = Field(
        default=None,
        description="For `binomial`: the value of the response that counts as the event. "
        "Not needed for 0/1, false/true or no/yes.",
    )
    trials: Text | None = Field(
        default=None,
        description="For `binomial`: the column with the number of tries. The response then counts the events.",
    )
    weights: Text | None = Field(
        default=None,
        description="A column of precisions: a row of weight 2 has half the variance. Not for survey weights.",
    )
    frequency: Text | None = Field(
        default=None, description="A column that says how many identical cases each row stands for."
    )
    offset: Text | None = Field(
        default=None, description="A column or expression that enters the model with its coefficient fixed at 1."
    )
    exposure: Text | None = Field(
        default=None,
        description="The time, area or population in which each count arose, so that the model is one of rates. "
        "Needs the link `log` or `cloglog`.",
    )
    intercept: Switch = Field(default=True, description="Whether the model has a constant.")
    covariates: Terms = Field(
        default=[], description="The terms that are always in the model, such as `[age, log(dose), a*b]`."
    )
    candidates: Terms = Field(default=[], description="The terms that `selection` may add.")
    selection: Selection | None = Field(
        default=None,
        description="How the data choose among the candidates: a criterion such as `aic`, or its own keys.",
    )
    method: Annotated[str, word("fitting method", ("ml", "firth"))] = Field(
        default="ml",
        description="`ml` (maximum likelihood), or for `binomial` also `firth`, "
        "which gives finite estimates where events are few or perfectly predicted.",
    )
    start: Named[Annotated[float, number()]] = Field(
        default={}, description="Starting values, as `coefficient: number`. A model that has an estimate needs none."
    )
    standard_errors: Annotated[str | Cluster, Read(_standard_errors, words_schema(ERROR_KINDS), (Cluster,))] = Field(
        default="model",
        description="`model` trusts the family's variance. `hc0`, `hc1` and `hc3` are robust to a wrong one. "
        "`{cluster: column}` also allows for rows that belong together.",
    )
    intervals: Annotated[str, word("kind of intervals", ("wald", "profile"))] = Field(
        default="wald", description="`wald`, or `profile`, which is slower and more accurate in small samples."
    )
    tests: Named[Test] = Field(default={}, description="Questions to the model, each under a name of your choice.")
    predict: Named[Prediction] = Field(default={}, description="Predictions, each under a name of your choice.")
    checks: Switch = Field(
        default=True, description="`false` skips the tests of terms, the diagnostics and their figures."
    )
    by: Text | None = Field(
        default=None, description="A category. The whole analysis is done once for each of its levels."
    )
