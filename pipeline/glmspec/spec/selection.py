"""The keys that say how the data choose among candidate terms."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from glmspec.catalog import CRITERIA, SEARCHES
from glmspec.spec import scalars
from glmspec.spec.fields import Read, Share, Switch, Text, number, whole_number, word, words_schema
from glmspec.spec.record import Record

SEARCH_ADVICE = {name: f"That is a search. Write `selection: {{criterion: aic, search: {name}}}`." for name in SEARCHES}


class FoldColumn(Record):
    """Folds that the data give."""

    noun: ClassVar = "given `folds`"

    column: Text = Field(description="The column that says which fold each row is in.")


class FoldGroups(Record):
    """Random folds that keep groups of rows together."""

    noun: ClassVar = "grouped `folds`"

    group: Text = Field(description="The column whose groups stay whole, such as a patient's identifier.")
    count: Annotated[int, whole_number(2)] = Field(default=10, description="The number of folds.")


class NewSample(Record):
    """Other data to score the models on."""

    noun: ClassVar = "`holdout`"

    data: Text = Field(description="The name of the source that holds the new sample.")


def _folds(value: Any) -> Any:
    if isinstance(value, dict | Record):
        keys = dict(value)
        return (FoldGroups if "group" in keys or "count" in keys else FoldColumn).model_validate(keys)
    if scalars.text(value).casefold() == "loo":
        return "loo"
    return scalars.whole_number(value, 2, ", or loo, {column: NAME} or {group: NAME}")


def _holdout(value: Any) -> Any:
    if isinstance(value, dict | Record):
        return NewSample.model_validate(value)
    if scalars.text(value)[0].isalpha():
        raise scalars.Refusal(
            f"{scalars.shown(scalars.text(value))} is not a share.",
            "Write one such as 0.3, or {data: NAME} for another source.",
        )
    return scalars.number(value, 0, 1)


def _keep(value: Any) -> Any:
    return "all" if scalars.text(value).casefold() == "all" else scalars.whole_number(value, 1, ", or all")


def _count_or(fixed: str, least: int) -> dict[str, Any]:
    return {"anyOf": [whole_number(least).schema, *words_schema([fixed])["anyOf"]]}


Folds = Annotated[
    int | Literal["loo"] | FoldColumn | FoldGroups, Read(_folds, _count_or("loo", 2), (FoldColumn, FoldGroups))
]
Holdout = Annotated[float | NewSample, Read(_holdout, number(0, 1).schema, (NewSample,))]


class Selection(Record):
    """How the data choose among the candidates."""

    noun: ClassVar = "`selection`"
    shorthand: ClassVar = "criterion"
    advice: ClassVar = {
        "direction": "Write `search` for forward, backward or stepwise.",
        "method": "Write `criterion` for how models are scored, and `search` for how they are found.",
        "bootstrap": "Write `stability` for the number of bootstrap samples.",
    }

    criterion: Annotated[str, word("criterion", CRITERIA, advice=SEARCH_ADVICE)] = Field(
        description="What makes one model better than another, such as `aic`."
    )
    search: Annotated[str, word("search", SEARCHES)] = Field(
        default_factory=lambda given: CRITERIA[given["criterion"]].searches[0] if "criterion" in given else "",
        description="Which models are tried. Without it, `exhaustive`, or `backward` for the criterion `lr`.",
    )
    ordered: Switch = Field(
        default=False,
        description="If true, a candidate can be in the model only together with all those listed before it.",
    )
    alpha: Share = Field(default=0.05, description="For `lr`: a term enters and stays while its p-value is below this.")
    folds: Folds = Field(
        default=10,
        description="For `cv`: into how many parts the rows are split. Or `loo` to leave out one row at a time, "
        "`{column: fold}` for folds that the data give, or `{group: id}` to keep groups whole.",
    )
    holdout: Holdout = Field(
        default=0.5, description="For `holdout`: the share of rows held back, or `{data: name}` for a new sample."
    )
    loss: Annotated[str, word("loss", ("deviance", "squared_error"))] = Field(
        default="deviance", description="For `cv` and `holdout`: how a miss is measured, `deviance` or `squared_error`."
    )
    keep: Annotated[int | Literal["all"], Read(_keep, _count_or("all", 1))] = Field(
        default=10, description="How many of the best models are ranked, or `all`."
    )
    stability: Annotated[int, whole_number(0)] = Field(
        default=0,
        description="Repeats the whole selection on this many bootstrap samples, such as 200, "
        "to show how much of it is chance.",
    )
    max_fits: Annotated[int, whole_number(1)] | None = Field(
        default=None,
        description="An exhaustive search stops after this many fits, with the best model so far. "
        "Without it, the number follows from the size of the problem.",
    )
