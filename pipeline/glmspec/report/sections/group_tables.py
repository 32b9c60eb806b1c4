"""The groups of a model compared: one table, and one forest plot for each term."""

from __future__ import annotations

import statistics
from collections import Counter
from dataclasses import replace

from glmspec.report.document import Block, Cell, Column, Facts, Paragraph, Row, Section, Table
from glmspec.report.sections import cells
from glmspec.report.sections.cells import cell, interval_column, stub
from glmspec.report.sections.coefficients import reading_notes
from glmspec.report.sections.equation import model_facts
from glmspec.report.sections.fit_statistics import fit_side_by_side
from glmspec.report.sections.group_forests import group_forests
from glmspec.report.sections.groups import MOST_EFFECTS, MOST_LISTED, Groups, estimated, group_findings, groups_lead
from glmspec.report.sections.hypotheses import declared_tests
from glmspec.report.sections.lines import Line, effect_cell, effect_column, measure_head
from glmspec.report.sections.model import group_details

MOST_IN_FULL = 12
EXTREMES = 10
MOST_FAILURES = 20


def groups_details(groups: Groups) -> list[Block]:
    context, say = groups.context, groups.context.say
    compared: list[Block] = [Paragraph(groups_lead(groups)), *group_findings(groups), *_failures(groups)]
    if groups.fitted:
        compared.insert(1, Facts(list(model_facts(groups.first, for_groups=True))))
        compared += [*_overview(groups), *_by_group(groups), *_choices(groups), *group_forests(groups)]
    if len(groups.result["groups"]) > MOST_IN_FULL:
        return [*compared, Paragraph(say("groups.rest_in_results"))]
    compared += [fit_side_by_side(groups.id, groups.fitted)] if groups.fitted else []
    each = [Section(f"{groups.by}: {level}", group_details(model), model.id) for level, model in groups.fitted.items()]
    return [*context.section("titles.groups", compared, f"{groups.id}-on_groups"), *each]


def _failures(groups: Groups) -> list[Block]:
    say = groups.context.say
    causes = [
        Row([level, finding["details"]["cause"]])
        for level, group in groups.result["groups"].items()
        for finding in group["findings"]
        if finding["code"] == "group_failed"
    ]
    notes = [say("text.first_rows", shown=MOST_FAILURES, count=len(causes))] * (len(causes) > MOST_FAILURES)
    columns = [stub(groups.by), stub(say("heads.cause"))]
    table = Table(f"{groups.id}-failed", say("groups.failures"), columns, causes[:MOST_FAILURES], notes=notes)
    return [table] if len(causes) > 1 else []


def _overview(groups: Groups) -> list[Block]:
    """Too many groups to list are described by the spread of their estimates."""
    context, say, model, rows = groups.context, groups.context.say, groups.first, []
    if len(groups.fitted) <= MOST_IN_FULL:
        return []
    for line, effects in groups.effects.items():
        values = [value for value, _ in estimated(effects)]
        if len(values) > 1:
            low, median, high = statistics.quantiles(values, method="inclusive")
            counts = [cell(context.numbers.count, count) for count in (len(values), *groups.sides(effects))]
            middle = cells.interval_cell(model.write, (median, low, high))
            extent = cells.range_cell(model.write, (median, values[0], values[-1]))
            rows.append(Row([line.full_label, counts[0], middle, extent, *counts[1:]]))
    null = round(model.scale.no_effect)
    columns = [stub(say("heads.term")), Column(say("groups.count"))]
    columns += [interval_column(context, say("groups.median"), say("groups.quartiles"))]
    columns += [cells.range_column(context, say("groups.range"))]
    columns += [Column(say(f"groups.{side}", ci=context.ci, null=null)) for side in ("below", "above")]
    caption = say("groups.overview", measure=measure_head(model), by=groups.by)
    notes = [say("groups.chance", share=context.numbers.level(context.alpha))]
    return [Table(f"{groups.id}-overview", caption, columns, rows, notes=notes)] if rows else []


def _listed(groups: Groups, lines: list[Line]) -> tuple[list[str], list[str]]:
    """The groups that the table has room for, and a note if that is not all."""
    say, levels = groups.context.say, list(groups.fitted)
    if len(levels) <= MOST_LISTED:
        return levels, []
    ordered = [level for _, level in estimated(groups.effects[lines[0]])] if lines else []
    if len(ordered) <= 2 * EXTREMES:
        return levels[:MOST_LISTED], [say("text.first_rows", shown=MOST_LISTED, count=len(levels))]
    note = say("groups.extremes", shown=EXTREMES, count=len(levels), name=lines[0].full_label)
    return ordered[:EXTREMES] + ordered[-EXTREMES:], [note]


def _by_group(groups: Groups) -> list[Block]:
    """Where the page has room only for some groups, spreadsheets get a second table with all."""
    lines = list(groups.effects)[:MOST_EFFECTS]
    levels, notes = _listed(groups, lines)
    shown = _table(groups, lines, levels, notes)
    if len(levels) == len(groups.fitted):
        return [shown]
    return [
        shown,
        replace(_table(groups, lines, list(groups.fitted), []), id=f"{groups.id}-all_groups", sheet_only=True),
    ]


def _table(groups: Groups, lines: list[Line], levels: list[str], notes: list[str]) -> Table:
    context, say, numbers, first = groups.context, groups.context.say, groups.context.numbers, groups.first
    tests = [name for name, test in declared_tests(first).items() if test["details"]["type"] != "pairwise"]
    rows = []
    for level in levels:
        model = groups.fitted[level]
        effects = [effect_cell(model, line) if level in groups.effects[line] else Cell("–") for line in lines]
        p_values = [cell(numbers.p_value, declared_tests(model).get(name, {}).get("p_value")) for name in tests]
        rows.append(Row([level, cell(numbers.count, model.result["n"]), *effects, *p_values]))
    columns = [stub(groups.by), Column("n"), *(Column(line.full_label, parts=_parts(groups, line)) for line in lines)]
    columns += [Column(name) for name in tests]
    spanners = cells.spanners(("", 2), (f"{measure_head(first)} ({context.ci})", len(lines)), ("p", len(tests)))
    notes += reading_notes(first, lines) if lines else []
    notes += [say("groups.dash")] * any(len(groups.effects[line]) < len(groups.fitted) for line in lines)
    notes += [say("groups.corrected")] * any(model.corrected for model in groups.fitted.values())
    notes += [say("groups.more_effects", count=len(groups.effects) - len(lines))] * (len(groups.effects) > len(lines))
    caption = say("groups.caption", name=first.outcome, by=groups.by)
    return Table(f"{groups.id}-groups", caption, columns, rows, spanners if lines or tests else (), notes)


def _parts(groups: Groups, line: Line) -> list[str]:
    return [line.full_label, *effect_column(groups.first).parts[1:]]


def _choices(groups: Groups) -> list[Block]:
    say, selection = groups.context.say, groups.first.result.get("selection")
    if not selection:
        return []
    chosen, total = Counter(t for m in groups.fitted.values() for t in m.result["terms"]), len(groups.fitted)
    rows = [
        Row([groups.first.labels(term), cells.count_and_share(groups.context, chosen[term], chosen[term] / total)])
        for term in selection["details"]["candidates"]
    ]
    columns = [stub(say("heads.term")), Column(say("groups.count"), parts=["n", say("heads.share")])]
    return [Table(f"{groups.id}-choices", say("groups.choices"), columns, rows)]
