"""Results in words: the report's document, the terminal's summary and each finding's message.

Every run words its findings, but only some build a document, so the sections are imported on first use.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glmspec.report.document import Document
    from glmspec.spec import Spec


def finding_message(finding: dict[str, Any]) -> str:
    """What a finding means and what to do about it, in English."""
    from glmspec.report.finding_wording import word_finding
    from glmspec.report.wording import load_wording

    worded = word_finding(finding, load_wording("en"))
    return f"{worded.meaning} {worded.advice}".strip()


def build_document(spec: Spec, results: dict[str, Any], provenance: dict[str, Any]) -> Document:
    from glmspec.report.sections.outline import document

    return document(spec, results, provenance)


def terminal_summary(spec: Spec, results: dict[str, Any]) -> str:
    from glmspec.report.sections.terminal import summary

    return summary(spec, results)
