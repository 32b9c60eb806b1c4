"""Findings as callouts."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from glmspec.report.document import Block, Callout
from glmspec.report.finding_wording import word_finding
from glmspec.report.sections.context import Context, Record
from glmspec.report.text import Text, code

# Worth knowing, but no reason to doubt a result.
MILD = ("no_overdispersion", "merged_levels", "unseen_level", "empty_margin")
OF_SELECTION = ("post_selection", "search_incomplete", "unseen_level")
# Below this share, the count of dropped rows is enough.
NOTABLE_LOSS = 0.05


def is_serious(finding: Record) -> bool:
    if finding["code"] == "rows_dropped":
        return bool(finding["details"]["dropped"] >= NOTABLE_LOSS * finding["details"]["available"])
    return finding["code"] not in MILD


def warnings(context: Context, findings: Iterable[Record], label: Callable[[str], str]) -> list[Block]:
    """For the opening: only what should change the reader's mind, without the advice to the author."""
    worded = (word_finding(finding, context.say, label) for finding in findings if is_serious(finding))
    return [Callout(finding.title, finding.meaning) for finding in worded]


def callouts(context: Context, findings: Iterable[Record], label: Callable[[str], str]) -> list[Block]:
    blocks: list[Block] = []
    for finding in findings:
        title, meaning, advice = word_finding(finding, context.say, label)
        blocks.append(Callout(title, [meaning, " ", with_code(advice)], "warning" if is_serious(finding) else "note"))
    return blocks


def with_code(advice: str) -> Text:
    return [code(part) if index % 2 else part for index, part in enumerate(advice.split("`"))]
