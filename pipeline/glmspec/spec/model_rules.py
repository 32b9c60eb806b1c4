"""What the keys of one model ask of each other. Paths start at the model."""

from __future__ import annotations

from collections.abc import Iterator

from glmspec.catalog import CRITERIA, FAMILIES, LINKS, VARIANCES
from glmspec.names import listing
from glmspec.spec.mistakes import Mistake
from glmspec.spec.model import Model, Prediction, Test
from glmspec.spec.selection import Selection


def model_mistakes(model: Model) -> Iterator[Mistake]:
    yield from _family(model)
    yield from _link(model)
    yield from _inference(model)
    if model.selection:
        yield from _criterion(model, model.selection)
        yield from _search(model.selection)
    if model.candidates and not model.selection:
        fix = "Add `selection: aic` to let the data choose, or list these terms under `covariates` to keep them all."
        yield Mistake(("candidates",), "`candidates` need a `selection` that chooses among them.", fix, of_key=True)
    if model.selection and not model.candidates:
        fix = "List the terms that may be left out under `candidates`, or delete `selection`."
        yield Mistake(("selection",), "There are no `candidates` to choose among.", fix, of_key=True)
    for name, test in model.tests.items():
        yield from _test(name, test, model)
    for name, prediction in model.predict.items():
        yield from _prediction(name, prediction)


def _family(model: Model) -> Iterator[Mistake]:
    foreign = {key for family in FAMILIES.values() for key in family.keys} - set(FAMILIES[model.family].keys)
    for key in sorted(foreign):
        if getattr(model, key) != Model.model_fields[key].default:
            owners = " or ".join(name for name, family in FAMILIES.items() if key in family.keys)
            what = f"`method: {model.method}`" if key == "method" else f"`{key}`"
            cause = f"{what} means nothing for the family {model.family}."
            yield Mistake((key,), cause, f"Delete it, or change the family to {owners}.", of_key=True)
    if model.family == "quasi" and model.variance is None:
        fix = f"Add `variance:` with one of: {listing(VARIANCES)}."
        yield Mistake(("family",), "The family quasi needs a variance function.", fix)
    if model.event and model.trials:
        cause = "With `trials` the response counts the events, so no value of it is the `event`."
        yield Mistake(("event",), cause, "Delete one of the two.", of_key=True)


def _link(model: Model) -> Iterator[Mistake]:
    family = FAMILIES[VARIANCES[model.variance] if model.family == "quasi" and model.variance else model.family]
    allowed = [name for name, link in LINKS.items() if family.for_probabilities or not link.for_probabilities]
    if not model.link:
        yield Mistake(("family",), "The family quasi needs a link.", f"Add `link:` with one of: {listing(allowed)}.")
    elif model.link not in allowed:
        cause = f"The link {model.link} is for probabilities, so it doesn't suit the family {model.family}."
        yield Mistake(("link",), cause, f"Choose from: {listing(allowed)}.")
    elif model.exposure and not LINKS[model.link].takes_exposure:
        links = " or ".join(f"`link: {name}`" for name in allowed if LINKS[name].takes_exposure)
        cause = f"An exposure multiplies the mean, which the link {model.link} can't express."
        yield Mistake(("exposure",), cause, f"Write {links}, or use `offset` instead.", of_key=True)


def _inference(model: Model) -> Iterator[Mistake]:
    is_robust = model.standard_errors != "model"
    if model.method == "firth" and is_robust:
        cause = "Firth's method has its own intervals and p-values, so it can't use robust standard errors."
        yield Mistake(("standard_errors",), cause, "Delete `standard_errors` or `method`.", of_key=True)
    if model.method == "firth" and model.selection:
        cause = "Firth's penalty differs from model to model, so `selection` can't compare them."
        yield Mistake(("method",), cause, "Delete `method`, or list the terms under `covariates` without a selection.")
    if model.intervals == "profile" and is_robust:
        cause = "Profile intervals trust the family's variance, which robust standard errors are there to doubt."
        yield Mistake(("intervals",), cause, "Delete `intervals` or `standard_errors`.")


def _suits(criterion: str, model: Model) -> bool:
    entry = CRITERIA[criterion]
    return (
        (entry.families is None or model.family in entry.families)
        and (FAMILIES[model.family].has_likelihood or not entry.needs_likelihood)
        and (model.link == "identity" or not entry.needs_identity_link)
    )


def _criterion(model: Model, selection: Selection) -> Iterator[Mistake]:
    name, entry = selection.criterion, CRITERIA[selection.criterion]
    if _suits(name, model):
        return
    if entry.needs_identity_link:
        cause = f"The criterion {name} is only for the linear model: the family gaussian with the link identity."
    elif entry.families:
        cause = f"The criterion {name} is only for the families {listing(entry.families)}."
    else:
        cause = f"The criterion {name} needs a likelihood, and the family {model.family} has none."
    suited = [other for other in CRITERIA if _suits(other, model)]
    yield Mistake(("selection", "criterion"), cause, f"Choose from: {listing(suited)}.")


def _search(selection: Selection) -> Iterator[Mistake]:
    entry = CRITERIA[selection.criterion]
    if selection.search not in entry.searches:
        cause = f"The criterion {selection.criterion} can't guide the search {selection.search}."
        yield Mistake(("selection", "search"), cause, f"Choose from: {listing(entry.searches)}.")
    for key in sorted(selection.model_fields_set - set(entry.keys)):
        if owners := " or ".join(name for name, other in CRITERIA.items() if key in other.keys):
            cause = f"`{key}` means nothing for the criterion {selection.criterion}."
            yield Mistake(("selection", key), cause, f"Delete it, or change the criterion to {owners}.", of_key=True)
    if selection.max_fits and selection.search != "exhaustive":
        yield Mistake(("selection", "max_fits"), "`max_fits` limits only an exhaustive search.", "Delete it.", True)


def _test(name: str, test: Test, model: Model) -> Iterator[Mistake]:
    at = ("tests", name)
    kinds = [key for key in ("contrast", "drop", "pairwise") if getattr(test, key)]
    if len(kinds) != 1:
        cause = f"This test has both `{kinds[0]}` and `{kinds[1]}`." if kinds else "This test asks nothing."
        yield Mistake(at, cause, "Give each test exactly one of `contrast`, `drop` and `pairwise`.", of_key=True)
        return
    if test.method in ("lr", "score") and not test.drop:
        cause = f"`{kinds[0]}` is always a Wald test."
        yield Mistake((*at, "method"), cause, "Delete `method`, or test whole terms with `drop`.")
    elif test.method in ("lr", "score") and model.standard_errors != "model":
        cause = f"The method {test.method} can't use robust standard errors."
        yield Mistake((*at, "method"), cause, "Write `method: wald`, or delete the model's `standard_errors`.")
    if "adjust" in test.model_fields_set and not test.pairwise:
        yield Mistake((*at, "adjust"), "`adjust` is only for `pairwise` tests.", "Delete it.", of_key=True)


def _prediction(name: str, prediction: Prediction) -> Iterator[Mistake]:
    if bool(prediction.at) == bool(prediction.data):
        cause = "This prediction has both `at` and `data`." if prediction.at else "This prediction has no cases."
        fix = "Give either `at: [{column: value}]` for cases that you type, or `data:` with the name of a source."
        yield Mistake(("predict", name), cause, fix, of_key=True)
