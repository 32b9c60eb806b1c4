"""What a contingency table shows, in words that say which level is compared with which."""

from __future__ import annotations

from collections.abc import Iterator

from glmspec.report.document import Block, Callout, Cell, Column, Row, Table
from glmspec.report.number_format import ABSENT, exists
from glmspec.report.sections.cells import Triple, Writer, cell, interval_cell, interval_column, stub, triple
from glmspec.report.sections.context import Context, Record, sentences
from glmspec.report.sections.labels import Labels
from glmspec.report.sections.risks import in_points

MOST_STRATA = 60
INFINITE = "∞"


class Crossed:
    """One contingency table, as the sections look at it."""

    def __init__(self, context: Context, name: str, result: Record) -> None:
        self.context = context
        self.result = result
        self.details: Record = result["details"]
        self.id = context.slug("table", name)
        self.labels = Labels(context, self.details["source"])
        self.factors: list[str] = self.details["factors"]

    def named(self, factors: list[str]) -> str:
        return self.context.say.listing(map(self.labels.column, factors))

    def lead_test(self, fit: Record) -> tuple[float | None, str]:
        """The p-value to lead with, and words for it."""
        say, numbers, lead = self.context.say, self.context.numbers, fit["details"]["lead"]
        kind = "rough" if lead["kind"] == "chi2" and fit["details"]["sparse"] else lead["kind"]
        statistic, p = numbers.statistic(fit["deviance"]), numbers.p_clause(lead["p_value"])
        return lead["p_value"], say(f"table_tests.{kind}", statistic=statistic, df=fit["df"], p=p)

    def comparison_words(self, comparison: Record, event: str = "event") -> dict[str, str]:
        say, label = self.context.say, self.labels.column
        return {
            "event": f"{label(comparison['outcome'])} = {say.quoted(comparison[event])}",
            "level": f"{label(comparison['factor'])} = {say.quoted(comparison['level'])}",
            "reference": say.quoted(comparison["reference"]),
            "given": label(comparison["given"]) if comparison.get("given") else "",
        }

    def with_ci(self, write: Writer, values: Triple) -> str:
        estimate, interval = write(*values)
        return estimate if interval == ABSENT else f"{estimate} ({self.context.ci} {interval})"


def ratio_cell(context: Context, record: Record, key: str = "estimate") -> Cell:
    return Cell(INFINITE) if record.get("infinite") else interval_cell(context.numbers.ratio, triple(record, key))


def independence_verdict(table: Crossed) -> str:
    say, (p, test) = table.context.say, table.lead_test(table.result["independence"])
    if not exists(p):
        return say("association.untestable")
    outcome = "clear" if p < table.context.alpha else "unclear"
    key = f"association.{outcome}" + ("_many" if len(table.factors) > 2 else "")
    return say(key, names=table.named(table.factors), test=test)


def measure_statements(table: Crossed) -> Iterator[str]:
    say, numbers, result, comparison = (
        table.context.say,
        table.context.numbers,
        table.result,
        table.details.get("comparison"),
    )
    if comparison and "odds_ratio" in result:
        shares = {key: numbers.percent(comparison[key], 1) for key in ("risk", "reference_risk")}
        odds = triple(result["odds_ratio"])
        yield sentences(
            say("association.shares", **table.comparison_words(comparison), **shares),
            say("association.odds", ratio=table.with_ci(numbers.ratio, odds)) if exists(odds[0]) else "",
            say("association.infinite") if result["odds_ratio"].get("infinite") else "",
        )
    elif exists(result.get("cramers_v")):
        yield say(
            "association.cramers_v", value=table.with_ci(numbers.estimate, triple(result, "cramers_v", "cramers_v"))
        )
    common = result.get("mantel_haenszel")
    if comparison and common and exists(common.get("odds_ratio")):
        words, differs = table.comparison_words(comparison), (common.get("homogeneity") or {}).get("p_value")
        ratio = table.with_ci(numbers.ratio, triple(common, "odds_ratio"))
        uneven = exists(differs) and differs < table.context.alpha
        yield sentences(
            say("association.common", ratio=ratio, **words),
            say("association.uneven", given=words["given"], p=numbers.p_clause(differs)) if uneven else "",
        )


def reversals(table: Crossed) -> list[Callout]:
    say, ratio, blocks = table.context.say, table.context.numbers.ratio, []
    for reversal in table.details.get("reversals", [])[:3]:
        _, low, high = triple(reversal["adjusted"])
        clear = exists(low) and exists(high) and not low <= 1 <= high
        words = table.comparison_words(reversal)
        ratios = {
            key: INFINITE if reversal[key].get("infinite") else table.with_ci(ratio, triple(reversal[key]))
            for key in ("pooled", "adjusted")
        }
        text = say("reversal.text", reversed=reversal["reversed"], strata=reversal["strata"], **words, **ratios)
        blocks.append(Callout(say("reversal.clear" if clear else "reversal.unclear", given=words["given"]), text))
    return blocks


def measures(table: Crossed) -> list[Block]:
    context, say, numbers, result = table.context, table.context.say, table.context.numbers, table.result
    comparison, rows = table.details.get("comparison"), []
    if exists(result.get("cramers_v")):
        rows.append(
            Row(
                [
                    say("measure_table.cramers_v"),
                    interval_cell(numbers.estimate, triple(result, "cramers_v", "cramers_v")),
                ]
            )
        )
    if comparison and "odds_ratio" in result:
        for event, values in (("event", result), ("non_event", table.details.get("other_event") or {})):
            own = [key for key in ("odds_ratio", "risk_ratio", "risk_difference") if values.get(key)]
            rows += [Row([say("measure_table.of", **table.comparison_words(comparison, event))], "group")] * bool(own)
            rows += [
                Row([say(f"measure_table.{key}"), _measure_cell(context, key, values[key])], indent=1) for key in own
            ]
    columns = [stub(say("heads.measure")), interval_column(context, say("heads.estimate"))]
    return [Table(f"{table.id}-measures", say("measure_table.caption"), columns, rows)] if rows else []


def _measure_cell(context: Context, key: str, record: Record) -> Cell:
    if key == "risk_difference":
        return interval_cell(context.numbers.estimate, in_points(triple(record)))
    return ratio_cell(context, record)


def strata(table: Crossed) -> list[Block]:
    context, say, numbers, common = (
        table.context,
        table.context.say,
        table.context.numbers,
        table.result.get("mantel_haenszel"),
    )
    if not common:
        return []
    words, total = table.comparison_words(table.details["comparison"]), cell(numbers.count, table.result["n"])
    every = table.details["strata"]
    rows = [Row([s["level"], cell(numbers.count, s["n"]), ratio_cell(context, s)]) for s in every[:MOST_STRATA]]
    rows.append(Row([say("strata.common"), total, ratio_cell(context, common, "odds_ratio")], "total"))
    rows.append(Row([say("strata.pooled"), total, ratio_cell(context, table.details["pooled_odds_ratio"])]))
    exact, differs = common.get("exact_p_value"), (common.get("homogeneity") or {}).get("p_value")
    notes = [
        say(
            "strata.exact" if exists(exact) else "strata.test",
            p=numbers.p_clause(exact if exists(exact) else common["p_value"]),
        )
    ]
    notes += [say("strata.homogeneity", p=numbers.p_clause(differs))] * exists(differs)
    notes += [say("text.first_rows", shown=MOST_STRATA, count=len(every))] * (len(every) > MOST_STRATA)
    columns = [stub(words["given"]), Column("n"), interval_column(context, say("measure_table.odds_ratio"))]
    return [Table(f"{table.id}-strata", say("strata.caption", **words), columns, rows, notes=notes)]
