"""The order of a report: the answer first, then the data, each entry in detail, the methods, and what made it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import TYPE_CHECKING, NamedTuple

from glmspec.report.document import Block, Callout, Document, Paragraph, Section, Words
from glmspec.report.sections.alerts import warnings
from glmspec.report.sections.association import Crossed
from glmspec.report.sections.comparisons import comparison_details, comparison_verdict
from glmspec.report.sections.context import Context, Record, described
from glmspec.report.sections.contingency import table_details, table_opening
from glmspec.report.sections.data import data_blocks
from glmspec.report.sections.fitted import Fitted
from glmspec.report.sections.group_tables import groups_details
from glmspec.report.sections.groups import Groups, groups_opening
from glmspec.report.sections.labels import Labels
from glmspec.report.sections.methods import methods
from glmspec.report.sections.model import model_details, model_opening, opening_forest
from glmspec.report.sections.provenance import provenance_blocks
from glmspec.report.sections.summaries import summary_blocks
from glmspec.report.text import plain
from glmspec.report.wording import load_wording

if TYPE_CHECKING:
    from glmspec.spec import Spec

# The opening should fit on a page, so the models share this many statements about their terms.
STATEMENTS, FEWEST_EACH = 8, 2


class Part(NamedTuple):
    title: str
    id: str
    opening: list[Block]
    details: list[Block]
    # A comparison says which model to read, so it comes first in the opening.
    leads: bool = False


def document(spec: Spec, results: Record, provenance: Record) -> Document:
    say = load_wording(spec.report.language)
    context = Context(spec, results, say)
    models: dict[str, Fitted | Groups] = {
        name: (Groups if "groups" in result else Fitted)(context, name, result)
        for name, result in context.entries("models").items()
    }
    tables = {name: Crossed(context, name, result) for name, result in context.entries("tables").items()}
    parts = [*_models(context, models), *_comparisons(context), *_tables(context, tables)]
    summaries = list(_summaries(context))
    sections = [
        *context.section("titles.summary", _opening(context, parts, summaries), "summary"),
        *context.section("titles.data", data_blocks(context), "data"),
        *(Section(part.title, part.details, f"{part.id}-details") for part in [*(summaries if parts else []), *parts]),
        *context.section("titles.methods", methods(context, models, tables, provenance), "methods"),
        *context.section("titles.made", provenance_blocks(context, provenance), "made"),
    ]
    return Document(
        spec.title or say("titles.untitled"),
        sections,
        author=spec.author or "",
        language=say.language,
        words=Words(**{word.name: say(f"words.{word.name}") for word in fields(Words)}),
    )


def _opening(context: Context, parts: list[Part], summaries: list[Part]) -> list[Block]:
    """Where the summaries are all there is, they are the answer."""
    blocks = described(context.spec.description)
    for name, source in context.entries("data").items():
        blocks += warnings(context, source["findings"], Labels(context, name))
    ordered = sorted(parts, key=lambda part: not part.leads)
    answers = [(part, part.opening) for part in ordered] or [(part, part.details) for part in summaries]
    shared = _shared_warnings(context, parts)
    blocks += [
        replace(callout, title=context.say("opening.all_models", title=plain(callout.title))) for callout in shared
    ]
    for part, whole in answers:
        answer = [block for block in whole if block not in shared]
        blocks += [Section(part.title, answer, f"{part.id}-answer", listed=False)] if len(answers) > 1 else answer
    return blocks + [Paragraph(context.say("opening.caveat", ci=context.ci), "note")] * bool(parts)


def _shared_warnings(context: Context, parts: list[Part]) -> list[Callout]:
    """What holds for every one of several models is said once."""
    openings = [part.opening for part in parts[: len(context.entries("models"))]]
    if len(openings) < 2:
        return []
    return [block for block in openings[0] if isinstance(block, Callout) and all(block in own for own in openings)]


def _models(context: Context, models: dict[str, Fitted | Groups]) -> Iterator[Part]:
    most = max(STATEMENTS // max(len(models), 1), FEWEST_EACH)
    for name, model in models.items():
        if isinstance(model, Groups):
            opening, details = groups_opening(model, most), groups_details(model)
        else:
            alone = len(models) == 1 and not context.entries("tables")
            forest = opening_forest(model) if alone else []
            opening, details = model_opening(model, most) + forest, model_details(model, with_forest=not forest)
        title = context.say("titles.named_model", name=context.say.quoted(name))
        yield Part(title, model.id, described(context.spec.models[name].description) + opening, details)


def _comparisons(context: Context) -> Iterator[Part]:
    for name, result in context.entries("comparisons").items():
        title = context.say("titles.named_comparison", name=context.say.quoted(name))
        opening: list[Block] = [Paragraph(comparison_verdict(context, result))]
        yield Part(
            title, context.slug("comparison", name), opening, comparison_details(context, name, result), leads=True
        )


def _tables(context: Context, tables: dict[str, Crossed]) -> Iterator[Part]:
    for name, table in tables.items():
        title = context.say("titles.named_table", name=context.say.quoted(name))
        opening = described(context.spec.tables[name].description) + table_opening(table)
        yield Part(title, table.id, opening, table_details(table))


def _summaries(context: Context) -> Iterator[Part]:
    for name, result in context.entries("summaries").items():
        title = context.say("titles.named_summary", name=context.say.quoted(name))
        details = described(context.spec.summaries[name].description) + summary_blocks(context, name, result)
        yield Part(title, context.slug("summary", name), [], details)
