"""The groups of a model in a forest plot for each term."""

from __future__ import annotations

from itertools import groupby

from glmspec.report.charts import Estimate
from glmspec.report.document import Block
from glmspec.report.sections.coefficients import forest, forest_row
from glmspec.report.sections.groups import MOST_EFFECTS, MOST_LISTED, Groups, estimated
from glmspec.report.sections.lines import Line


def group_forests(groups: Groups) -> list[Block]:
    context, ranked, figures = groups.context, len(groups.fitted) > MOST_LISTED, []
    readable = [line for line, effects in groups.effects.items() if estimated(effects)]
    for term, members in groupby(readable, lambda line: line.term):
        lines = list(members)
        together = len(lines) > 1 and len(lines) * len(groups.fitted) <= MOST_LISTED
        figures += [(groups.labels(term), lines)] if together else [(line.full_label, [line]) for line in lines]
    return [
        context.figure(
            f"{groups.id}-groups_forest_{number}",
            "groups_forest",
            forest(groups.first, _forest_rows(groups, lines), ranked),
            name=name,
            by=groups.by,
            level=context.level,
        )
        for number, (name, lines) in enumerate(figures[:MOST_EFFECTS], 1)
    ]


def _forest_rows(groups: Groups, lines: list[Line]) -> list[Estimate]:
    rows, headed = [], len(lines) > 1
    for line in lines:
        rows += [Estimate(line.full_label, role="group")] * headed
        rows += [forest_row(groups.fitted[level], line, level, int(headed)) for level in groups.effects[line]]
    return rows
