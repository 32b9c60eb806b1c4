"""One contingency table: its part of the opening, and its section."""

from __future__ import annotations

from glmspec.report.document import Block, Items, Paragraph
from glmspec.report.sections.alerts import callouts, warnings
from glmspec.report.sections.association import (
    Crossed,
    independence_verdict,
    measure_statements,
    measures,
    reversals,
    strata,
)
from glmspec.report.sections.context import sentences
from glmspec.report.sections.cross_table import cell_table, cross_table, mosaic
from glmspec.report.sections.loglinear import fits, independence_tests, model_verdict, selected_title
from glmspec.report.text import Text, strong


def what_was_counted(table: Crossed) -> str:
    say, result = table.context.say, table.result
    totals = [
        f"{table.labels.column(factor)} {say.quoted(level)}"
        for factor, levels in table.details.get("totals", {}).items()
        for level in levels
    ]
    return sentences(
        say("association.counted", count=result["n"], names=table.named(table.factors)),
        say("opening.dropped", count=result["n_dropped"]) if result.get("n_dropped") else "",
        say("data.totals", names=say.listing(totals)) if totals else "",
    )


def table_opening(table: Crossed) -> list[Block]:
    say, result = table.context.say, table.result
    items: list[Text] = [*measure_statements(table)]
    for name, fit in (result.get("models") or {}).items():
        items.append([strong(say("titles.named_model", name=say.quoted(name)), "."), " ", model_verdict(table, fit)])
    if result.get("selection"):
        items.append([strong(selected_title(table), "."), " ", model_verdict(table, result["selection"])])
    return [
        Paragraph(sentences(what_was_counted(table), independence_verdict(table))),
        *([Items(items)] if items else []),
        *reversals(table),
        *warnings(table.context, result["findings"], table.labels),
    ]


def table_details(table: Crossed) -> list[Block]:
    context = table.context
    parts = {
        "counts": [Paragraph(what_was_counted(table)), *cross_table(table), *mosaic(table)],
        "association": [
            Paragraph(independence_verdict(table)),
            *callouts(context, table.result["findings"], table.labels),
            independence_tests(table),
            *measures(table),
            *strata(table),
            *fits(table),
        ],
        "cells": cell_table(table),
    }
    return [
        block for key, part in parts.items() for block in context.section(f"titles.{key}", part, f"{table.id}-on_{key}")
    ]
