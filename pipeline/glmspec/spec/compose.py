"""YAML text → nodes. We build them from the parser's events, so that a limit stops the work as soon as it is passed."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, NoReturn

import yaml

from glmspec.errors import Problem, SpecError
from glmspec.spec.limits import MOST_EXPANDED_LETTERS, MOST_LEVELS, MOST_NODES
from glmspec.spec.scalars import Unquoted, shown
from glmspec.spec.text import SpecText
from glmspec.spec.tree import TOO_DEEP, TOO_MANY, Node, rejoined

Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# These say nothing that the key doesn't say already.
HARMLESS_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "seq", "map", "merge")}
QUOTE_IT = "put the whole value in quotes."


class Composer:
    """Raises what stops the reading, and leaves lesser mistakes in `problems`."""

    def __init__(self, source: SpecText, text: str) -> None:
        self.problems: list[Problem] = []
        self._source = source
        self._next = Loader(text).get_event
        self._anchors: dict[str, Node | None] = {}
        self._count = 0
        self._repeated_letters = 0

    def document(self) -> Node:
        self._next()
        if not isinstance(self._next(), yaml.DocumentStartEvent):
            return Node(Unquoted(), 1, 1)
        root = self._node(self._next(), 1)
        self._next()
        while isinstance(start := self._next(), yaml.DocumentStartEvent):
            if self._node(self._next(), 1).value:
                self._stop("A second YAML document starts here.", "Delete this line of three dashes.", _node_at(start))
            self._next()
        return root

    def _node(self, event: Any, level: int) -> Node:
        node = _node_at(event)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), node, level)
        self._grow(1, node)
        if event.tag and event.tag not in HARMLESS_TAGS:
            cause = "A value that starts with ! is a YAML tag, and a spec can't hold tags or Python code."
            self._stop(cause, f"Delete the tag. If the ! is part of the text, {QUOTE_IT}", node)
        if isinstance(event, yaml.ScalarEvent):
            node.value = event.value if event.style else Unquoted(event.value)
            node.letters = len(event.value)
            # `>5` is valid YAML: it announces a paragraph, indented by five spaces.
            if event.style in (">", "|") and not event.value.strip():
                cause = f"YAML takes {event.style} for the start of a paragraph, and none follows."
                self._stop(cause, f"If the {event.style} is part of the text, {QUOTE_IT}", node)
        else:
            if event.anchor:
                self._anchors[event.anchor] = None
            self._fill(node, event, level)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _fill(self, node: Node, start: Any, level: int) -> None:
        if level > MOST_LEVELS:
            self._stop(TOO_DEEP, "Look for brackets that are opened and not closed.", node)
        before, children = self._count, []
        while not isinstance(event := self._next(), yaml.CollectionEndEvent):
            children.append(self._node(event, level + 1))
        node.size += self._count - before
        node.letters = sum(child.letters for child in children)
        node.depth = 1 + max((child.depth for child in children), default=0)
        if isinstance(start, yaml.SequenceStartEvent):
            node.value = _joined(children) if start.flow_style else children
        else:
            node.value = self._mapping(_joined_values(children) if start.flow_style else children)

    def _alias(self, anchor: str, at: Node, level: int) -> Node:
        if anchor not in self._anchors:
            cause = f"A value that starts with * repeats an anchor, but there is no {shown('&' + anchor)} above."
            self._stop(cause, f"If the * is part of the text, {QUOTE_IT}", at)
        node = self._anchors[anchor]
        if node is None:
            self._stop(
                f"The anchor {shown(anchor)} holds itself, so the spec has no end.", "Delete this use of it.", at
            )
        self._grow(node.size, at)
        self._repeated_letters += node.letters
        if self._repeated_letters > MOST_EXPANDED_LETTERS:
            self._stop("The anchors repeat more than 20 MB of text, which is the limit.", "Use them less often.", at)
        if level - 1 + node.depth > MOST_LEVELS:
            self._stop(TOO_DEEP, "Use fewer anchors inside each other.", at)
        return node

    def _mapping(self, children: list[Node]) -> dict[str, tuple[Node, Node]]:
        own: dict[str, tuple[Node, Node]] = {}
        merged: dict[str, tuple[Node, Node]] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key.value, str):
                self._stop("Brackets or braces stand where a name should be.", f"If they are text, {QUOTE_IT}", key)
            if key.value == "<<" and isinstance(key.value, Unquoted):
                for other in value.value if isinstance(value.value, list) else [value]:
                    if not isinstance(other.value, dict):
                        self._stop("<< can only copy a group of keys.", "Write <<: *name, for an anchor &name.", key)
                    merged.update({name: pair for name, pair in other.value.items() if name not in merged})
            elif key.value in own:
                cause = f"{shown(key.value)} is given twice, here and in line {own[key.value][0].line}."
                fix = "Keep one of the two, or combine them."
                self.problems.append(Problem(cause, fix, self._source.place(key.line, key.column)))
            else:
                own[key.value] = (key, value)
        return merged | own

    def _grow(self, nodes: int, at: Node) -> None:
        self._count += nodes
        if self._count > MOST_NODES:
            self._stop(TOO_MANY, "Use fewer anchors inside each other, or split it into several specs.", at)

    def _stop(self, cause: str, fix: str, at: Node) -> NoReturn:
        raise SpecError(*self.problems, Problem(cause, fix, self._source.place(at.line, at.column)))


def _node_at(event: Any) -> Node:
    return Node(None, event.start_mark.line + 1, event.start_mark.column + 1)


def _join(pieces: list[Node]) -> Node:
    parts = [pieces[0].value]
    for before, piece in pairwise(pieces):
        touches = piece.line == before.line and piece.column == before.column + len(before.value) + 1
        parts += ["," if touches else ", ", piece.value]
    return Node(Unquoted("".join(parts)), pieces[0].line, pieces[0].column)


def _joined(items: list[Node]) -> list[Node]:
    result, done = [], 0
    for group in rejoined([item.value for item in items]):
        result += [*items[done : group.start], _join(items[group.start : group.stop])]
        done = group.stop
    return result + items[done:]


def _joined_values(children: list[Node]) -> list[Node]:
    """In `{offset: max(a, b)}`, YAML takes `b)` for a key without a value."""
    runs: list[tuple[Node, list[Node], list[Node]]] = []
    for key, value in zip(children[::2], children[1::2], strict=True):
        if runs and isinstance(value.value, Unquoted) and not value.value:
            runs[-1][1].append(key)
            runs[-1][2].append(value)
        else:
            runs.append((key, [value], []))
    result = []
    for key, pieces, blanks in runs:
        value, *bare_keys = _joined(pieces)
        result += [key, value]
        for pair in zip(bare_keys, blanks[len(blanks) - len(bare_keys) :], strict=True):
            result += pair
    return result
