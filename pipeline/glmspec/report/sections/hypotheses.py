"""The tests that the spec declared, and the test of each term."""

from __future__ import annotations

import re
from itertools import combinations

from glmspec.report.document import Block, Cell, Column, Items, Paragraph, Row, Table
from glmspec.report.number_format import exists
from glmspec.report.sections import cells
from glmspec.report.sections.cells import cell, interval_cell, interval_column, stub, triple, with_interval
from glmspec.report.sections.context import Context, Record, capitalised, sentences
from glmspec.report.sections.effect_plots import held_fixed
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.lines import effect_column
from glmspec.report.text import Text, strong

MOST_PAIRS = 200
SYMBOLS = {"z": "z", "t": "t", "chi2": "χ²", "f": "F"}


def declared_tests(model: Fitted) -> dict[str, Record]:
    """Each test with its details, and with the numbers corrected for overdispersion where that was found."""
    plain = model.result.get("tests") or {}
    return {name: {"details": plain[name]["details"]} | test for name, test in model.trusted("tests").items()}


def verdicts(model: Fitted) -> list[Text]:
    say = model.context.say
    return [
        [strong(say("tests.named", name=say.quoted(name))), " ", verdict(model, test)]
        for name, test in declared_tests(model).items()
    ]


def verdict(model: Fitted, test: Record) -> str:
    context, say, details = model.context, model.context.say, test["details"]
    where = say(f"tests.on_{details['on']}") if details.get("on") in ("full", "selected") else ""
    if details["type"] == "pairwise":
        return sentences(_pairs_verdict(model, test), where)
    if not exists(test.get("p_value")):
        return say("tests.not_computed", hypothesis=_hypothesis(model, test))
    outcome = "clear" if test["p_value"] < context.alpha else "unclear"
    result = _statistic(context, test) + say("text.separator") + context.numbers.p_clause(test["p_value"])
    if details["type"] == "drop":
        names = say.listing(map(model.labels, details["terms"]))
        return sentences(say(f"tests.drop_{outcome}", count=len(details["terms"]), names=names, result=result), where)
    estimate = ""
    if exists(test.get("estimate")):
        value, interval = context.numbers.estimate(*triple(test))
        estimate = say(
            "tests.estimate" if _is_solved(details["hypotheses"][0]) else "tests.estimate_moved",
            estimate=value,
            interval=f"{context.ci} {interval}",
        )
    return sentences(
        say(f"tests.contrast_{outcome}", hypothesis=_hypothesis(model, test), result=result), estimate, where
    )


def _is_solved(hypothesis: str) -> bool:
    """Whether it was typed with all coefficients on the left and the only constant on the right."""
    left, _, right = re.sub(r"\[.*?\]|\(.*?\)|`.*?`", "x", hypothesis).partition("=")
    constant_on_left = re.search(r"(^|[-+])\s*[\d.]+\s*($|[-+])", left)
    return not constant_on_left and bool(re.fullmatch(r"[-+=\s\d./e]*", right))


def _pairs_verdict(model: Fitted, test: Record) -> str:
    context, say, name = model.context, model.context.say, model.labels.column(test["details"]["column"])
    p_values = [p for pair in (test.get("pairs") or {}).values() if exists(p := pair.get("p_value"))]
    if not p_values:
        return say("tests.pairs_impossible", name=name)
    clear = sum(p < context.alpha for p in p_values)
    key = "none" if not clear else "all" if clear == len(p_values) else "some"
    return say(f"tests.pairs_{key}", clear=clear, count=len(p_values), name=name, adjust=_adjustment(context, test))


def _hypothesis(model: Fitted, test: Record) -> str:
    say, details = model.context.say, test["details"]
    if details["type"] == "drop":
        return say("tests.no_association", names=say.listing(map(model.labels, details["terms"])))
    return say.listing(map(say.quoted, details["hypotheses"]))


def _adjustment(context: Context, test: Record) -> str:
    return context.say(f"adjustments.{test['details']['adjust']}")


def _statistic(context: Context, test: Record) -> str:
    """As in "F(2, 28) = 0.31"."""
    details, count = test["details"], context.numbers.count
    symbol, df, residual = details["distribution"], test.get("df"), details.get("df_denominator")
    degrees = {"chi2": [df], "f": [df, residual], "t": [residual]}.get(symbol, [])
    separator = "; " if any(d and d >= 1000 for d in degrees) else context.say("text.separator")
    bracket = f"({separator.join(map(count, degrees))})" if degrees and None not in degrees else ""
    return f"{SYMBOLS[symbol]}{bracket}\u00a0=\u00a0{context.numbers.statistic(test.get('statistic'))}"


def tests(model: Fitted) -> list[Block]:
    declared = declared_tests(model)
    blocks: list[Block] = [Items(verdicts(model))] if declared else []
    pairwise = {name: test for name, test in declared.items() if test["details"]["type"] == "pairwise"}
    if others := {name: test for name, test in declared.items() if name not in pairwise}:
        blocks.append(_tests_table(model, others))
    for name, test in pairwise.items():
        blocks += _pairwise(model, f"{model.id}-{model.context.slug('test', name, model.id)}", test)
    return blocks + _term_tests(model)


def _notes(model: Fitted) -> list[str]:
    return [model.context.say("notes.corrected_tests")] if model.corrected else []


def _tests_table(model: Fitted, declared: dict[str, Record]) -> Table:
    context, say, numbers = model.context, model.context.say, model.context.numbers
    estimated = any(exists(test.get("estimate")) for test in declared.values())
    rows = [
        Row(
            [
                name,
                capitalised(_hypothesis(model, test)),
                say(f"test_kinds.{test['kind']}"),
                *[Cell(with_interval(numbers.estimate, triple(test)), triple(test))] * estimated,
                Cell(_statistic(context, test) if exists(test.get("statistic")) else "–", [test.get("statistic")]),
                cell(numbers.p_value, test.get("p_value")),
            ]
        )
        for name, test in declared.items()
    ]
    columns = [stub(say(f"heads.{key}")) for key in ("name", "hypothesis", "test")]
    columns += [*[interval_column(context, say("heads.estimate"))] * estimated, *cells.columns(context, "statistic")]
    return Table(f"{model.id}-tests", say("tests.caption"), [*columns, Column("p")], rows, notes=_notes(model))


def _pairwise(model: Fitted, id: str, test: Record) -> list[Block]:
    context, say, name = model.context, model.context.say, model.labels.column(test["details"]["column"])
    means, pairs = test.get("means") or {}, test.get("pairs") or {}
    named = {f"{a} - {b}": say("text.versus", first=a, second=b) for a, b in combinations(means, 2)}
    rows = [
        Row(
            [
                named.get(key, key),
                interval_cell(model.write, model.effect(pair).values),
                cell(context.numbers.p_value, pair.get("p_value")),
            ]
        )
        for key, pair in list(pairs.items())[:MOST_PAIRS]
    ]
    notes = [say("tests.pairs_note", adjust=_adjustment(context, test)), *_notes(model)]
    if len(pairs) > MOST_PAIRS:
        notes.append(say("text.first_rows", shown=MOST_PAIRS, count=len(pairs)))
    mean_rows = [Row([level, interval_cell(model.write_prediction, triple(m, "mean"))]) for level, m in means.items()]
    mean_columns = [stub(name), interval_column(context, model.prediction_head)]
    pair_columns = [stub(say("heads.comparison")), effect_column(model), Column("p")]
    tables = [
        Table(
            f"{id}-means",
            say("tests.means", name=name),
            mean_columns,
            mean_rows,
            notes=held_fixed(model, "tests.means_note"),
        ),
        Table(f"{id}-pairs", say("tests.pairs_caption", name=name), pair_columns, rows, notes=notes),
    ]
    return [table for table in tables if table.rows]


def _term_tests(model: Fitted) -> list[Block]:
    context, say, numbers = model.context, model.context.say, model.context.numbers
    rows = [
        Row(
            [
                model.labels(term),
                say(f"test_kinds.{test['kind']}"),
                cell(numbers.statistic, test.get("statistic")),
                cell(numbers.count, test.get("df")),
                cell(numbers.p_value, test.get("p_value")),
            ]
        )
        for term, test in model.trusted("term_tests").items()
    ]
    columns = [
        stub(say("heads.term")),
        stub(say("heads.test")),
        *cells.columns(context, "statistic", "df"),
        Column("p"),
    ]
    notes = _notes(model) + ([say("notes.selected")] if model.has_finding("post_selection") else [])
    table = Table(f"{model.id}-term_tests", say("tests.terms_caption"), columns, rows, notes=notes)
    return [Paragraph(say("tests.terms_intro")), table] if rows else []
