"""A model that was fitted once for each group, as the sections look at it, and its part of the opening."""

from __future__ import annotations

import statistics
from collections import defaultdict
from functools import cached_property

from glmspec.report.document import Block, Callout, Items, Paragraph
from glmspec.report.finding_wording import word_finding
from glmspec.report.number_format import exists
from glmspec.report.sections.alerts import is_serious, with_code
from glmspec.report.sections.context import Context, Record, capitalised, sentences
from glmspec.report.sections.fitted import Effect, Fitted
from glmspec.report.sections.labels import Labels
from glmspec.report.sections.lines import Line, effect_of, lines_of, merged
from glmspec.report.text import Text, strong

MOST_NAMED = 5
MOST_LISTED = 60
MOST_EFFECTS = 12


class Groups:
    def __init__(self, context: Context, name: str, result: Record) -> None:
        self.context = context
        self.result = result
        self.id = context.slug("model", name)
        self.by = Labels(context, result["details"]["source"]).column(result["details"]["by"])
        self.fitted = {
            level: Fitted(context, name, group, f"{self.id}-group_{number}")
            for number, (level, group) in enumerate(result["groups"].items(), 1)
            if "coefficients" in group
        }
        self.n: int = sum(model.result["n"] for model in self.fitted.values())

    @property
    def first(self) -> Fitted:
        """Stands for all groups in what they share: family, link, response."""
        return next(iter(self.fitted.values()))

    @cached_property
    def labels(self) -> Labels:
        terms = (term for model in self.fitted.values() for term in model.terms)
        return Labels(self.context, self.result["details"]["source"], terms)

    @cached_property
    def effects(self) -> dict[Line, dict[str, Effect]]:
        """For each coefficient, the groups that have it. A group with another reference level has another line."""
        layouts: dict[object, list[Line]] = {}
        members = defaultdict(list)
        for level, model in self.fitted.items():
            shape = (*model.coefficients, *map(model.reference, model.details.get("categories", {})))
            if shape not in layouts:
                layouts[shape] = lines_of(model)
            for line in layouts[shape]:
                members[line.key].append(level)
        return {
            line: {level: effect for level in members[line.key] if (effect := effect_of(self.fitted[level], line))}
            for line in merged(layouts.values())
            if line.coefficient
        }

    def sides(self, effects: dict[str, Effect]) -> tuple[int, int]:
        """In how many groups the interval lies wholly below, and wholly above, no effect."""
        null, intervals = self.first.scale.no_effect, [effect.values[1:] for effect in effects.values()]
        below = sum(exists(high) and high < null for _, high in intervals)
        return below, sum(exists(low) and low > null for low, _ in intervals)


def estimated(effects: dict[str, Effect]) -> list[tuple[float, str]]:
    """The finite estimates with their groups, from the lowest."""
    return sorted((value, level) for level, effect in effects.items() if exists(value := effect.values[0]))


def groups_lead(groups: Groups) -> str:
    say, result = groups.context.say, groups.result
    failed = len(result["groups"]) - len(groups.fitted)
    if not groups.fitted:
        return say("groups.none_fitted", by=groups.by)
    kind, name = capitalised(groups.first.kind), groups.first.modelled
    return sentences(
        say("groups.fitted", kind=kind, name=name, count=len(result["groups"]), by=groups.by, n=groups.n),
        say("opening.dropped", count=result["n_dropped"]) if result.get("n_dropped") else "",
        say("groups.failed", count=failed) if failed else "",
    )


def groups_opening(groups: Groups, most_statements: int) -> list[Block]:
    say = groups.context.say
    lines = [line for line, effects in groups.effects.items() if line.alone and len(estimated(effects)) > 1]
    items: list[Text] = [[strong(line.full_label, "."), " ", _spread(groups, line)] for line in lines[:most_statements]]
    if len(groups.effects) > len(items):
        items.append(say("opening.more_terms"))
    lead = sentences(groups_lead(groups), say("groups.untested") if lines else "")
    return [Paragraph(lead), *([Items(items)] if items else []), *group_findings(groups, brief=True)]


def _spread(groups: Groups, line: Line) -> str:
    say, model, effects = groups.context.say, groups.first, groups.effects[line]
    ordered, (below, above) = estimated(effects), groups.sides(effects)
    low, high = (f"{model.write(*effects[level].values)[0]} ({level})" for _, level in (ordered[0], ordered[-1]))
    values: dict[str, str | int] = {"count": len(ordered), "below": below, "above": above}
    null = round(model.scale.no_effect)
    median = model.write(statistics.median(value for value, _ in ordered), None, None)[0]
    spread = say("groups.spread", measure=model.measure, low=low, high=high, ci=groups.context.ci, null=null, **values)
    return sentences(say("groups.typical", median=median) if len(ordered) > MOST_NAMED else "", spread)


def group_findings(groups: Groups, brief: bool = False) -> list[Block]:
    """One callout for each kind of finding, in the words of the first group that has it."""
    say, blocks = groups.context.say, []
    found: dict[str, dict[str, Record]] = defaultdict(dict)
    for level, group in groups.result["groups"].items():
        for finding in group["findings"]:
            found[finding["code"]].setdefault(level, finding)
    overall = [finding for finding in groups.result["findings"] if finding["code"] == "rows_dropped"]
    overall += [finding for finding in groups.result["findings"] if finding["code"] not in (*found, "rows_dropped")]
    if any(finding["code"] == "rows_dropped" for finding in overall):
        found.pop("rows_dropped", None)
    cases: list[tuple[Record, list[str]]] = [(finding, []) for finding in overall]
    cases += [(next(iter(by_level.values())), list(by_level)) for by_level in found.values()]
    for finding, levels in cases:
        if brief and not is_serious(finding):
            continue
        title, meaning, advice = word_finding(finding, say, groups.labels)
        # The message of a failure names its group itself.
        if len(levels) > 1 or (levels and finding["code"] != "group_failed"):
            names = say.listing(map(say.quoted, levels), MOST_NAMED)
            meaning = say("groups.finding", count=len(levels), names=names, first=say.quoted(levels[0]), text=meaning)
        text: Text = meaning if brief else [meaning, " ", with_code(advice)]
        blocks.append(Callout(title, text, "warning" if is_serious(finding) else "note"))
    return list(blocks)
