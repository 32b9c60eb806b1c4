"""A spec's values with their positions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from glmspec.errors import Problem, SpecError, SpecPath
from glmspec.names import find_name
from glmspec.spec.limits import MOST_LEVELS, MOST_NODES
from glmspec.spec.scalars import Unquoted

TOO_DEEP = f"The spec is more than {MOST_LEVELS} levels deep, which is the limit."
TOO_MANY = (
    f"The spec holds more than {MOST_NODES:,} nodes (keys and values, with anchors expanded), which is the limit."
)


class Node:
    """`value` is text, a list of nodes, or key → (key's node, value's node). Lines and columns count from 1."""

    __slots__ = ("column", "depth", "letters", "line", "size", "value")

    def __init__(self, value: Any, line: int, column: int) -> None:
        self.value, self.line, self.column = value, line, column
        # With anchors expanded.
        self.size, self.depth, self.letters = 1, 0, 0

    def plain(self) -> Any:
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        if isinstance(self.value, dict):
            return {name: node.plain() for name, (_, node) in self.value.items()}
        return self.value

    def find(self, path: SpecPath, of_key: bool = False) -> Node:
        """The node to point at. Steps that a shorthand left out are skipped."""
        key, node = self, self
        for step in path:
            if isinstance(node.value, list) and isinstance(step, int) and 0 <= step < len(node.value):
                key = node = node.value[step]
            elif isinstance(node.value, dict) and isinstance(step, str):
                name = step if step in node.value else find_name(step, node.value)
                if name is not None:
                    key, node = node.value[name]
        return node if isinstance(node.value, str) and node.value and not of_key else key


def rejoined(pieces: Sequence[object]) -> list[range]:
    """Groups the items that YAML split at a comma inside round brackets, as it does `poly(x, 3)`."""
    groups: list[range] = []
    start, unclosed = 0, 0
    for index, piece in enumerate(pieces):
        opened = piece.count("(") - piece.count(")") if isinstance(piece, Unquoted) else 0
        if unclosed > 0 and isinstance(piece, Unquoted):
            unclosed += opened
            if unclosed <= 0:
                groups.append(range(start, index + 1))
        else:
            start, unclosed = index, opened
    return groups


def _rejoined_texts(items: list[Any]) -> list[Any]:
    """A dict that another YAML reader made has the same split items."""
    for group in reversed(rejoined([Unquoted(item) if isinstance(item, str) else item for item in items])):
        items[group.start : group.stop] = [", ".join(items[group.start : group.stop])]
    return items


def python_values(spec: Mapping[str, Any]) -> Any:
    """A spec given from Python, as dicts and lists, within the same limits as a file."""
    nodes = 0

    def copy(value: Any, depth: int) -> Any:
        nonlocal nodes
        nodes += 1 + (len(value) if isinstance(value, Mapping) else 0)
        if nodes > MOST_NODES:
            raise SpecError(Problem(TOO_MANY, "Split it into several specs."))
        is_list = isinstance(value, list | tuple | range) or getattr(value, "ndim", None) == 1
        if not is_list and not isinstance(value, Mapping):
            return value
        if depth > MOST_LEVELS:
            raise SpecError(Problem(TOO_DEEP, "Look for a list or dict that holds itself."))
        if is_list:
            return _rejoined_texts([copy(item, depth + 1) for item in value])
        return {key: copy(item, depth + 1) for key, item in value.items()}

    return copy(spec, 1)
