"""Models of one response, compared on the rows that they share."""

from __future__ import annotations

from glmspec.report.document import Block, Cell, Column, Paragraph, Row, Table
from glmspec.report.sections import cells
from glmspec.report.sections.alerts import callouts
from glmspec.report.sections.cells import cell, stub
from glmspec.report.sections.context import Context, Record, capitalised, sentences
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.ranking import CLOSE
from glmspec.report.sections.side_by_side import side_by_side


def comparison_verdict(context: Context, result: Record) -> str:
    say, numbers, models, best = context.say, context.numbers, result["models"], result.get("best")
    if best is None:
        return say("comparison.unranked", n=result["n"])
    others = {name: m["delta_aic"] for name, m in models.items() if name != best and m.get("delta_aic") is not None}
    unranked = [say.quoted(name) for name, model in models.items() if model.get("aic") is None]
    parts = [say("comparison.best" if others else "comparison.only", name=say.quoted(best), n=result["n"])]
    if others:
        second = min(others, key=others.__getitem__)
        key = "comparison.close" if others[second] < CLOSE else "comparison.behind"
        parts.append(say(key, name=say.quoted(second), delta=numbers.fixed(others[second], 1)))
    if unranked:
        parts.append(say("comparison.no_aic", count=len(unranked), names=say.listing(unranked)))
    if any(finding["code"] == "overdispersion" for finding in context.entries("models")[best]["findings"]):
        parts.append(say("comparison.overdispersed"))
    return sentences(*parts)


def comparison_details(context: Context, name: str, result: Record) -> list[Block]:
    say, id = context.say, context.slug("comparison", name)
    models = {key: Fitted(context, key, context.entries("models")[key]) for key in result["models"]}
    differing = any(model.result["n"] != result["n"] for model in models.values())
    notes = [say("comparison.own_rows")] * differing
    return [
        Paragraph(comparison_verdict(context, result)),
        *callouts(context, result.get("findings", ()), next(iter(models.values())).labels),
        _scores(context, id, result, models),
        *_tests(context, id, result, models),
        *side_by_side(f"{id}-side_by_side", say("comparison.beside"), models, notes),
    ]


def _scores(context: Context, id: str, result: Record, models: dict[str, Fitted]) -> Table:
    say, numbers, entries = context.say, context.numbers, result["models"]
    formats = {
        "n_parameters": numbers.count,
        **dict.fromkeys(("log_likelihood", "aic", "delta_aic"), lambda value: numbers.fixed(value, 1)),
        "weight": numbers.percent,
        "bic": lambda value: numbers.fixed(value, 1),
        "kl": numbers.number,
    }
    formats = {key: write for key, write in formats.items() if any(e.get(key) is not None for e in entries.values())}
    rows = [
        Row(
            [name, capitalised(models[name].kind), *(cell(write, entry.get(key)) for key, write in formats.items())],
            "chosen" if name == result.get("best") else "body",
        )
        for name, entry in entries.items()
    ]
    notes = [say(f"comparison.note_{key}") for key in ("weight", "kl") if key in formats]
    notes += [say("comparison.jacobian")] * bool(result.get("details", {}).get("jacobian"))
    columns = [stub(say("heads.name")), stub(say("facts.model")), *cells.columns(context, *formats)]
    return Table(f"{id}-scores", say("comparison.caption", n=result["n"]), columns, rows, notes=notes)


def _tests(context: Context, id: str, result: Record, models: dict[str, Fitted]) -> list[Block]:
    say, numbers = context.say, context.numbers
    tests = {name: entry["test"] for name, entry in result["models"].items() if entry.get("test")}
    rows = [
        Row(
            [
                say("text.versus", first=name, second=test["against"]),
                Cell(say(f"test_kinds.{test['kind']}")),
                cell(numbers.statistic, test.get("statistic")),
                cell(numbers.count, test.get("df")),
                cell(numbers.p_value, test.get("p_value")),
            ]
        )
        for name, test in tests.items()
    ]
    notes = [say("comparison.tests_note")]
    notes += [say("comparison.boundary")] * any(test.get("boundary") for test in tests.values())
    notes += [say("comparison.tests_overdispersed")] * any(models[name].corrected for name in tests)
    columns = [stub(say("heads.comparison")), stub(say("heads.test")), *cells.columns(context, "statistic", "df")]
    return [Table(f"{id}-tests", say("comparison.tests"), [*columns, Column("p")], rows, notes=notes)] if rows else []
