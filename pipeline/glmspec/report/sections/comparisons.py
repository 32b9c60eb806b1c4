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


def _trusted(record: Record) -> Record:
    """Of the comparison or of one of its models: corrected for overdispersion where that was found."""
    return record | record.get("corrected", {})


def _entries(result: Record) -> dict[str, Record]:
    return {name: _trusted(entry) for name, entry in result["models"].items()}


def comparison_verdict(context: Context, result: Record) -> str:
    say, numbers, models, best = context.say, context.numbers, _entries(result), _trusted(result).get("best")
    if best is None:
        return say("comparison.unranked", n=result["n"])
    delta, lead = ("delta_qaic", "best_corrected") if "corrected" in result else ("delta_aic", "best")
    others = {name: model[delta] for name, model in models.items() if name != best and model.get(delta) is not None}
    unranked = [say.quoted(name) for name, model in models.items() if model.get("aic") is None]
    parts = [say(f"comparison.{lead}" if others else "comparison.only", name=say.quoted(best), n=result["n"])]
    if others:
        second = min(others, key=others.__getitem__)
        key = "comparison.close" if others[second] < CLOSE else "comparison.behind"
        parts.append(say(key, name=say.quoted(second), delta=numbers.fixed(others[second], 1)))
    if unranked:
        parts.append(say("comparison.no_aic", count=len(unranked), names=say.listing(unranked)))
    findings = context.entries("models")[best]["findings"]
    if "corrected" not in result and any(finding["code"] == "overdispersion" for finding in findings):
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
        *_tests(context, id, result),
        *side_by_side(f"{id}-side_by_side", say("comparison.beside"), models, notes),
    ]


def _scores(context: Context, id: str, result: Record, models: dict[str, Fitted]) -> Table:
    say, numbers, entries = context.say, context.numbers, _entries(result)
    score, unreliable = ("qaic", ("bic", "kl")) if "corrected" in result else ("aic", ())
    formats = {
        "n_parameters": numbers.count,
        **dict.fromkeys(("log_likelihood", score, f"delta_{score}"), lambda value: numbers.fixed(value, 1)),
        "weight": numbers.percent,
        "bic": lambda value: numbers.fixed(value, 1),
        "kl": numbers.number,
    }
    known = {key for entry in entries.values() for key, value in entry.items() if value is not None}
    formats = {key: write for key, write in formats.items() if key in known and key not in unreliable}
    rows = [
        Row(
            [name, capitalised(models[name].kind), *(cell(write, entry.get(key)) for key, write in formats.items())],
            "chosen" if name == _trusted(result).get("best") else "body",
        )
        for name, entry in entries.items()
    ]
    notes = [say(f"comparison.note_{key}") for key in ("weight", "kl") if key in formats]
    if "corrected" in result:
        notes = [say("comparison.note_qaic", dispersion=numbers.number(result["corrected"]["dispersion"]))]
    notes += [say("comparison.jacobian")] * bool(result.get("details", {}).get("jacobian"))
    columns = [stub(say("heads.name")), stub(say("facts.model")), *cells.columns(context, *formats)]
    return Table(f"{id}-scores", say("comparison.caption", n=result["n"]), columns, rows, notes=notes)


def _tests(context: Context, id: str, result: Record) -> list[Block]:
    say, numbers = context.say, context.numbers
    tests = {name: entry["test"] for name, entry in _entries(result).items() if entry.get("test")}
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
    if corrected := [name for name in tests if "test" in result["models"][name].get("corrected", ())]:
        notes.append(say("notes.corrected_models", names=say.listing(corrected)))
    columns = [stub(say("heads.comparison")), stub(say("heads.test")), *cells.columns(context, "statistic", "df")]
    return [Table(f"{id}-tests", say("comparison.tests"), [*columns, Column("p")], rows, notes=notes)] if rows else []
