"""A user's CSS must stand alone, since a report loads nothing. Better an error than a look that is silently missing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import tinycss2

from glmspec.errors import Place, Problem, SpecError

EMBED = "A report loads no other file and nothing from the network. Paste it in (as a data: address), or leave it out."


def check_stylesheet(text: str, name: str) -> None:
    lines = text.split("\n")
    problems = [
        Problem(cause, fix, Place(name, node.source_line, node.source_column, _short(lines[node.source_line - 1])))
        for node, cause, fix in _faults(text)
    ]
    if problems:
        raise SpecError(*problems[:10])


def _short(line: str) -> str | None:
    return line if len(line) <= 200 else None


def _faults(text: str) -> Iterator[tuple[Any, str, str]]:
    for rule in tinycss2.parse_stylesheet(text):
        if rule.type == "error":
            yield rule, "This is not a CSS rule.", "A rule looks like this: h1 { color: navy; }"
        elif rule.type == "at-rule" and rule.lower_at_keyword == "import":
            yield rule, "The stylesheet imports another one.", EMBED
        elif rule.type in ("at-rule", "qualified-rule"):
            for node, address in _addresses([*rule.prelude, *(rule.content or [])]):
                if not address.strip().lower().startswith(("data:", "#")):
                    yield node, f'The stylesheet refers to "{address}".', EMBED


def _addresses(nodes: Iterable[Any]) -> Iterator[tuple[Any, str]]:
    waiting = list(nodes)[::-1]
    while waiting:
        node = waiting.pop()
        if node.type == "url":
            yield node, node.value
        elif node.type == "function":
            if node.lower_name in ("url", "src", "image-set", "-webkit-image-set"):
                yield from ((node, part.value) for part in node.arguments if part.type == "string")
            waiting += node.arguments[::-1]
        elif node.type.endswith("block"):
            waiting += node.content[::-1]
