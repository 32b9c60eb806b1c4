"""The methods, as paragraphs that can be pasted into a paper. They follow from what ran."""

from __future__ import annotations

from collections.abc import Iterator

from glmspec.catalog import CRITERIA, FAMILIES
from glmspec.report.document import Block, Items, Paragraph, Section
from glmspec.report.sections.association import Crossed
from glmspec.report.sections.context import Context, Record, sentences
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.groups import Groups
from glmspec.report.sections.hypotheses import declared_tests
from glmspec.report.sections.provenance import software
from glmspec.report.sections.references import Citations
from glmspec.report.sections.selection import procedure
from glmspec.report.sections.stability import stability_of
from glmspec.report.text import strong

MOST_NAMED = 20


def methods(
    context: Context, models: dict[str, Fitted | Groups], tables: dict[str, Crossed], provenance: Record
) -> list[Block]:
    say, cite = context.say, Citations()
    entries = [(name, _model(model, cite)) for name, model in models.items()]
    entries += [(name, [_comparison(context, result, cite)]) for name, result in context.entries("comparisons").items()]
    entries += [(name, [sentences(*_table(table, cite))]) for name, table in tables.items()]
    blocks: list[Block] = [
        Paragraph([strong(name, "."), " ", text] if len(entries) > 1 and index == 0 else text)
        for name, texts in entries
        for index, text in enumerate(texts)
    ]
    closing = sentences(
        say("methods.summaries") if context.entries("summaries") else "",
        say("methods.two_sided") if models else "",
        say("methods.software", software=software(context, provenance)),
    )
    blocks.append(Paragraph(closing))
    if works := cite.listed():
        blocks.append(Section(say("titles.references"), [Items(works, "references")], "references", listed=False))
    return blocks


def _model(entry: Fitted | Groups, cite: Citations) -> list[str]:
    """One paragraph or, with a selection, three."""
    members = list(entry.fitted.values()) if isinstance(entry, Groups) else [entry]
    if not members:
        return []
    model, say = members[0], entry.context.say
    fitting = sentences(*_fitting(model, cite), *_rows(entry, model.details["source"]))
    corrected = "methods.corrected_groups" if isinstance(entry, Groups) else "methods.corrected"
    inference = sentences(
        *_inference(model, cite),
        say(corrected, cite=cite("Wedderburn, 1974")) if any(member.corrected for member in members) else "",
        *_tests(model),
        _diagnostics(model, cite),
    )
    if model.result.get("selection"):
        return [fitting, sentences(*_selection(model, cite)), inference]
    terms = say.listing(map(model.labels.term, model.terms), MOST_NAMED)
    return [sentences(fitting, say("methods.terms", names=terms) if terms else "", inference)]


def _rows(entry: Fitted | Groups, source: str) -> Iterator[str]:
    say, result = entry.context.say, entry.result
    if isinstance(entry, Groups):
        yield say("methods.by", by=entry.by, count=len(result["groups"]))
        failed = len(result["groups"]) - len(entry.fitted)
        yield say("groups.failed", count=failed) if failed else ""
    yield _filter(entry.context, source)
    dropped, n = result.get("n_dropped"), entry.n if isinstance(entry, Groups) else result["n"]
    yield say("methods.complete", count=dropped, n=n) if dropped else say("methods.all", n=n)


def _selection(model: Fitted, cite: Citations) -> Iterator[str]:
    say, selection = model.context.say, model.result["selection"]
    yield procedure(model, cite(model.criterion.reference))
    yield say("methods.post_selection")
    if selection.get("averaged"):
        yield say("methods.averaging", cite=cite("Burnham & Anderson, 2002"))
    if stability := stability_of(model):
        yield say("methods.stability", samples=stability["samples"], cite=cite("Efron & Tibshirani, 1993"))


def _diagnostics(model: Fitted, cite: Citations) -> str:
    if model.details.get("plots", {}).get("qq", {}).get("kind") == "quantile":
        return model.context.say("methods.checks_quantile", cite=cite("Dunn & Smyth, 1996"))
    return model.context.say("methods.checks") if model.spec.checks else ""


def _filter(context: Context, name: str) -> str:
    condition, source = context.spec.data[name].filter, context.entries("data")[name]
    counts = {"kept": source["rows"], "read": source["rows_read"]}
    return context.say("methods.filtered", filter=context.say.quoted(condition), **counts) if condition else ""


def _fitting(model: Fitted, cite: Citations) -> Iterator[str]:
    say, details, family = model.context.say, model.details, model.result["family"]
    how, work = "ml", None
    if details["method"] == "firth":
        how, work = "firth", "Firth, 1993"
    elif not FAMILIES[family].has_likelihood:
        how, work = "quasi", "Wedderburn, 1974"
    elif family == "gaussian":
        how = "least_squares"
    words = {
        "name": model.modelled,
        "kind": model.kind,
        "link": model.link_name,
        "cite": cite("McCullagh & Nelder, 1989"),
    }
    yield say("methods.model", how=say(f"methods.{how}") + cite(work), **words)
    if family == "quasi":
        yield say("methods.variance", variance=details["variance"])
    for key in ("theta", "power") if family in ("negative_binomial", "tweedie") else ():
        if details.get(f"{key}_estimated"):
            yield say(f"methods.{key}_estimated")
        elif (value := getattr(model.spec, key)) is not None:
            yield say(f"methods.{key}_fixed", value=model.context.numbers.plain(value))
    for key in ("trials", "exposure", "offset", "weights", "frequency"):
        if details.get(key):
            yield say(f"methods.{key}", name=model.labels.column(details[key]))
    if not details["intercept"]:
        yield say("methods.no_intercept")


def _inference(model: Fitted, cite: Citations) -> Iterator[str]:
    say, details, errors = model.context.say, model.details, model.details["standard_errors"]
    if errors == "cluster":
        yield say("methods.cluster", name=model.labels.column(details["cluster"]), cite=cite("Liang & Zeger, 1986"))
    elif errors != "model":
        yield say("methods.robust", kind=errors.upper(), cite=cite("MacKinnon & White, 1985"))
    kind = "penalised" if details["method"] == "firth" else details["intervals"]
    yield say(f"methods.intervals_{kind}", level=model.context.level, statistic=details["statistic"])
    if model.result.get("risks"):
        yield say("methods.risks")


def _tests(model: Fitted) -> Iterator[str]:
    say, declared = model.context.say, declared_tests(model).values()
    if kinds := dict.fromkeys(test["kind"] for test in model.trusted("term_tests").values()):
        yield say("methods.term_tests", test=say.listing(say(f"test_kinds.{kind}") for kind in kinds))
    if kinds := dict.fromkeys(test["kind"] for test in declared if test["kind"] != "pairwise"):
        yield say("methods.tests", tests=say.listing(say(f"test_kinds.{kind}") for kind in kinds))
    for adjust in dict.fromkeys(test["details"]["adjust"] for test in declared if test["kind"] == "pairwise"):
        yield say("methods.pairwise", adjust=say(f"adjustments.{adjust}"))
    places = {test["details"].get("on") for test in declared}
    if places & {"full", "selected"}:
        yield say("methods.tests_selected" if "selected" in places else "methods.tests_full")


def _comparison(context: Context, result: Record, cite: Citations) -> str:
    say, names = context.say, context.say.listing(map(context.say.quoted, result["models"]))
    criterion = "qaic" if "corrected" in result else "aic"
    return sentences(
        say("methods.comparison", names=names, n=result["n"]),
        say(f"methods.by_{criterion}", cite=cite(CRITERIA[criterion].reference)) if result.get("best") else "",
        say("methods.nested") if any(model.get("test") for model in result["models"].values()) else "",
    )


def _table(table: Crossed, cite: Citations) -> Iterator[str]:
    say, result = table.context.say, table.result
    yield _filter(table.context, table.details["source"])
    sampling = say(f"methods.{result['sampling']}")
    yield say(
        "methods.table", names=table.named(table.factors), n=result["n"], sampling=sampling, cite=cite("Agresti, 2013")
    )
    yield say("opening.dropped", count=result["n_dropped"]) if result.get("n_dropped") else ""
    if result.get("fisher_simulations"):
        yield say("methods.fisher_simulated", count=result["fisher_simulations"])
    elif result.get("fisher_p_value") is not None:
        yield say("methods.fisher")
    if "odds_ratio" in result:
        yield say("methods.odds_ratio", level=table.context.level, cite=cite("Newcombe, 1998"))
    yield say("methods.cramers_v") if result.get("cramers_v") is not None else ""
    yield say("methods.mantel_haenszel", cite=cite("Mantel & Haenszel, 1959")) if result.get("mantel_haenszel") else ""
    yield say("methods.loglinear") if result.get("models") else ""
    if selection := result.get("selection"):
        criterion = selection["criterion"]
        yield say(
            "methods.table_selection", criterion=say(f"criteria.{criterion}.name") + cite(CRITERIA[criterion].reference)
        )
    fits = [result["independence"], *(result.get("models") or {}).values(), *([selection] if selection else [])]
    yield say("methods.simulated") if any("simulated_p_value" in fit for fit in fits) else ""
