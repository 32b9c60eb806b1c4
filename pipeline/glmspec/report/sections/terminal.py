"""The short summary that a run prints: each entry's main numbers and its findings, in English."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from glmspec.report.finding_wording import word_finding
from glmspec.report.number_format import NO_BREAK
from glmspec.report.sections.association import Crossed, independence_verdict, measure_statements, reversals
from glmspec.report.sections.comparisons import comparison_verdict
from glmspec.report.sections.context import Context, Record
from glmspec.report.sections.contingency import what_was_counted
from glmspec.report.sections.data import left_out
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.groups import Groups, groups_lead
from glmspec.report.sections.hypotheses import verdicts
from glmspec.report.sections.lines import effect_cell, effect_column, lines_of, p_cell
from glmspec.report.sections.loglinear import model_verdict, selected_title
from glmspec.report.sections.model import what_was_fitted
from glmspec.report.sections.selection import outcome
from glmspec.report.sections.stability import at_a_glance
from glmspec.report.text import plain, printable
from glmspec.report.wording import load_wording

if TYPE_CHECKING:
    from glmspec.spec import Spec

WIDTH = 100
LABEL_WIDTH = 52
MOST_EFFECTS = 15
MOST_FAILURES = 3
MOST_GROUPS = 5


def summary(spec: Spec, results: Record) -> str:
    context = Context(spec, results, load_wording("en"))
    paragraphs = ["\n".join(lines) for lines in _entries(context) if lines]
    return "\n\n".join(paragraphs).replace(NO_BREAK, " ")


def _entries(context: Context) -> Iterator[list[str]]:
    say = context.say
    for name, source in context.entries("data").items():
        if (ignored := left_out(context, source["details"])) or source["findings"]:
            rows = say("terminal.rows", count=source["rows"])
            yield [*_head(name, f"{rows} {ignored}"), *_findings(context, source["findings"])]
    for name, result in context.entries("models").items():
        yield list(_groups(context, name, result) if "groups" in result else _model(Fitted(context, name, result)))
    for name, result in context.entries("comparisons").items():
        yield [*_head(name, comparison_verdict(context, result)), *_findings(context, result.get("findings", ()))]
    for name, result in context.entries("tables").items():
        yield list(_table(name, Crossed(context, name, result)))
    for name, result in context.entries("summaries").items():
        yield _head(name, say("terminal.described", count=len(result["columns"]), n=result["n"]))


def _model(model: Fitted) -> Iterator[str]:
    yield from _head(model.name, what_was_fitted(model))
    if model.result.get("selection"):
        yield from _wrapped(outcome(model))
    yield from _effects(model)
    for text in (*verdicts(model), *([callout.title, "."] for callout in at_a_glance(model))):
        yield from _wrapped(plain(text))
    yield from _findings(model.context, model.result["findings"])


def _effects(model: Fitted) -> Iterator[str]:
    say, lines = model.context.say, [line for line in lines_of(model) if line.coefficient or line.role == "curve"]
    rows = [
        (
            printable(line.full_label or line.label),
            plain(effect_cell(model, line).text),
            plain(p_cell(model, line).text),
        )
        for line in lines[:MOST_EFFECTS]
    ]
    if not rows:
        return
    rows.insert(0, (say("terminal.corrected") if model.corrected else "", plain(effect_column(model).head), "p"))
    label_width, effect_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    label_width = min(label_width, LABEL_WIDTH)
    yield from (f"    {label:<{label_width}}  {effect:>{effect_width}}  {p:>7}".rstrip() for label, effect, p in rows)
    if len(lines) > MOST_EFFECTS:
        yield "    … " + say("text.more", count=len(lines) - MOST_EFFECTS)
    if model.has_interaction:
        yield from _wrapped(say("terminal.interaction"), "    ")


def _table(name: str, table: Crossed) -> Iterator[str]:
    yield from _head(name, f"{what_was_counted(table)} {independence_verdict(table)}")
    for statement in measure_statements(table):
        yield from _wrapped(statement)
    if selection := table.result.get("selection"):
        yield from _wrapped(f"{selected_title(table)}. {model_verdict(table, selection)}")
    for callout in reversals(table):
        yield from _wrapped(plain([callout.title, ". ", callout.text]), "  ! ")
    yield from _findings(table.context, table.result["findings"])


def _groups(context: Context, name: str, result: Record) -> Iterator[str]:
    yield from _head(name, groups_lead(Groups(context, name, result)))
    found: dict[str, list[str]] = {}
    for level, group in result["groups"].items():
        for code in dict.fromkeys(finding["code"] for finding in group["findings"]):
            found.setdefault(code, []).append(level)
    yield from _findings(context, result["findings"])
    failures = (f for group in result["groups"].values() for f in group["findings"] if f["code"] == "group_failed")
    yield from _findings(context, islice(failures, MOST_FAILURES))
    for code, levels in found.items():
        if code != "rows_dropped" and (code != "group_failed" or len(levels) > MOST_FAILURES):
            title = context.say(f"findings.{code}.title")
            yield from _wrapped(f"{title}: {context.say.listing(levels, MOST_GROUPS)}", "  ! ")


def _findings(context: Context, findings: Iterable[Record]) -> Iterator[str]:
    for finding in findings:
        title, meaning, advice = word_finding(finding, context.say)
        yield from _wrapped(f"{title}. {meaning} {advice}", "  ! ")


def _head(name: str, text: str) -> list[str]:
    return textwrap.wrap(printable(f"{name}: {text}"), WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def _wrapped(text: str, start: str = "  ") -> list[str]:
    indent = " " * len(start)
    return textwrap.wrap(printable(text), WIDTH, initial_indent=start, subsequent_indent=indent, break_on_hyphens=False)
