"""The log-linear models of a contingency table: each in words, how well it fits, and their selection."""

from __future__ import annotations

from glmspec.report.document import Block, Cell, Column, Paragraph, Row, Table
from glmspec.report.number_format import exists
from glmspec.report.sections import cells
from glmspec.report.sections.association import Crossed
from glmspec.report.sections.cells import cell, stub
from glmspec.report.sections.context import Record, sentences
from glmspec.report.sections.labels import TIMES

MOST_NAMED = 6
MARKS = {"exact": "*", "simulated": "†"}


def in_words(table: Crossed, fit: Record) -> str:
    say, structure, parts = table.context.say, fit["details"]["structure"], []
    if structure.get("saturated"):
        return say("structure.saturated")
    for statement in structure.get("independent", []):
        sets = statement["sets"]
        names = [table.named(own) if len(own) == 1 else f"({table.named(own)})" for own in sets]
        given = say("structure.given", names=table.named(statement["given"])) if statement["given"] else ""
        if len(sets) == 2 and max(map(len, sets)) > 1:
            first, second = sorted(sets, key=len)
            words = {"first": table.named(first), "second": table.named(second), "given": given}
            parts.append(say("structure.independent_of", count=len(first), **words))
        else:
            parts.append(say("structure.independent", names=say.listing(names), given=given))
    parts += _homogeneous(table, structure.get("homogeneous", []))
    parts += [say("structure.uniform", name=table.labels.column(factor)) for factor in structure.get("uniform", [])]
    return "; ".join(parts)


def _homogeneous(table: Crossed, sets: list[list[str]]) -> list[str]:
    say = table.context.say
    if len(sets) > 1:
        joint = (TIMES.join(map(table.labels.column, factors)) for factors in sets)
        return [say("structure.no_joint", names=say.listing(joint, MOST_NAMED))]
    return [
        say("structure.homogeneous" + "_many" * (len(factors) > 3), names=table.named(factors), order=len(factors) - 1)
        + (say("structure.others_fixed") if len(factors) < len(table.factors) else "")
        for factors in sets
    ]


def model_verdict(table: Crossed, fit: Record) -> str:
    say, (p, test) = table.context.say, table.lead_test(fit)
    words = say("loglinear.says", words=in_words(table, fit))
    if not exists(p):
        return sentences(words, say("loglinear.exact_fit"))
    return sentences(words, say("loglinear.poor" if p < table.context.alpha else "loglinear.compatible", test=test))


def selected_title(table: Crossed) -> str:
    say = table.context.say
    return say("loglinear.selected", criterion=say(f"criteria.{table.result['selection']['criterion']}.score"))


def fits(table: Crossed) -> list[Block]:
    context, say, numbers, result = table.context, table.context.say, table.context.numbers, table.result
    models = [(say("loglinear.independence"), result["independence"]), *(result.get("models") or {}).items()]
    models += [(selected_title(table), result["selection"])] if result.get("selection") else []
    if len(models) == 1:
        return []
    rows = [
        Row(
            [
                name,
                in_words(table, fit),
                *(cell(numbers.statistic, fit[key]) for key in ("deviance", "pearson_chi2")),
                cell(numbers.count, fit["df"]),
                _lead_cell(table, fit),
                *(cell(lambda value: numbers.fixed(value, 1), fit.get(key)) for key in ("aic", "bic")),
            ]
        )
        for name, fit in models
    ]
    columns = [stub(say("facts.model")), stub(say("loglinear.head")), Column("G²"), Column("χ²")]
    columns += [*cells.columns(context, "df"), Column("p"), *cells.columns(context, "aic", "bic")]
    kinds = {fit["details"]["lead"]["kind"] for _, fit in models}
    notes = [say("loglinear.note"), *(say(f"loglinear.note_{kind}") for kind in ("chi2", *MARKS) if kind in kinds)]
    notes += [say("loglinear.zero_cells")] * any(fit.get("zero_cells") for _, fit in models)
    return [Table(f"{table.id}-fits", say("loglinear.caption"), columns, rows, notes=notes), *_steps(table)]


def independence_tests(table: Crossed) -> Table:
    """The test to rely on comes first."""
    context, say, numbers, fit = table.context, table.context.say, table.context.numbers, table.result["independence"]
    df = cell(numbers.count, fit["df"])
    rows = [
        Row([say(f"independence.{key}"), cell(numbers.statistic, fit[key]), df, cell(numbers.p_value, fit[p_value])])
        for key, p_value in (("deviance", "p_value"), ("pearson_chi2", "pearson_p_value"))
    ]
    fisher = "fisher_simulated" if table.result.get("fisher_simulations") else "fisher"
    exact = {fisher: table.result.get("fisher_p_value"), "simulated": fit.get("simulated_p_value")}
    others = [
        Row([say(f"independence.{key}"), "", "", cell(numbers.p_value, p)]) for key, p in exact.items() if exists(p)
    ]
    sparse = fit["details"]["sparse"]
    columns = [stub(say("heads.test")), *cells.columns(context, "statistic", "df"), Column("p")]
    rows, notes = (others + rows, [say("independence.sparse")]) if sparse else (rows + others, [])
    return Table(f"{table.id}-independence", say("independence.caption"), columns, rows, notes=notes)


def _lead_cell(table: Crossed, fit: Record) -> Cell:
    lead = fit["details"]["lead"]
    return Cell(table.context.numbers.p_value(lead["p_value"]) + MARKS.get(lead["kind"], ""), [lead["p_value"]])


def _steps(table: Crossed) -> list[Block]:
    context, say, numbers, selection = (
        table.context,
        table.context.say,
        table.context.numbers,
        table.result.get("selection"),
    )
    if not selection:
        return []
    scored, score = selection["criterion"] != "lr", say(f"criteria.{selection['criterion']}.score")
    intro = say("loglinear.by_score", score=score) if scored else say("loglinear.by_test")
    if not selection["steps"]:
        return [Paragraph(sentences(intro, say("loglinear.no_steps")))]
    start = [Cell(), Cell(), Cell(), cell(numbers.statistic, selection["details"].get("start_score"))] * scored
    rows = [Row([say("loglinear.from_saturated"), *start])]
    for step in selection["steps"]:
        test = [
            cell(numbers.statistic, step["statistic"]),
            cell(numbers.count, step["df"]),
            cell(numbers.p_value, step["p_value"]),
        ]
        rows.append(
            Row(
                [
                    say("path.drop", name=table.labels(step["term"])),
                    *test,
                    *[cell(numbers.statistic, step["score"])] * scored,
                ]
            )
        )
    columns = [
        stub(say("heads.change")),
        Column("G²"),
        *cells.columns(context, "df"),
        Column("p"),
        *[Column(score)] * scored,
    ]
    terms = say("loglinear.remaining", names=say.listing(map(table.labels, selection["terms"])))
    return [Paragraph(sentences(intro, terms)), Table(f"{table.id}-steps", say("path.caption"), columns, rows)]
