"""Changes for a terminal, and for a pull request."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from glmspec.runner.diff.change import Change

MOST_CHANGES = 60
MOST_DETAILS = 10
NO_CHANGE = "The results are the same."


def as_text(changes: Sequence[Change], everything: bool = False) -> str:
    parts = _parts(changes, everything, str, "  - {}")
    return "\n\n".join("\n".join([title, *lines]) for title, lines in parts) or NO_CHANGE


def as_markdown(changes: Sequence[Change], everything: bool = False) -> str:
    parts = _parts(changes, everything, _escaped, "- {}")
    return "\n\n".join("\n".join([f"### {title}", "", *lines]) for title, lines in parts) or NO_CHANGE


def _parts(
    changes: Sequence[Change], everything: bool, escape: Callable[[str], str], item: str
) -> list[tuple[str, list[str]]]:
    """The entry with the weightiest change comes first, and the details of all come last."""
    main = [change for change in changes if not change.is_detail]
    details = [change for change in changes if change.is_detail]
    shown = main if everything else main[:MOST_CHANGES]
    parts: dict[str, list[str]] = {}
    for change in shown:
        parts.setdefault(change.subject, []).append(change.text)
    rest = main[len(shown) :] + details
    lines = [f"{change.subject}: {change.text}" for change in (rest if everything else rest[:MOST_DETAILS])]
    if len(lines) < len(rest):
        lines.append(f"and {len(rest) - len(lines):,} more, which --all lists")
    if lines:
        parts["Also changed" if main else "Small changes"] = lines

    def clean(text: str) -> str:
        return escape("".join(sign if sign.isprintable() else " " for sign in text))

    return [(clean(title), [item.format(clean(line)) for line in lines]) for title, lines in parts.items()]


def _escaped(text: str) -> str:
    """A level's name must not become a link, an image, a formula or a mention."""
    text = re.sub(r"[\\`*_\[\]<>|~&#$!]|^[-+]|(?<=www)\.|:(?=\S)", r"\\\g<0>", text)
    return text.replace("@", "@\N{ZERO WIDTH SPACE}")
