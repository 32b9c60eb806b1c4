"""Guesses at what was meant by a line that is not YAML. They only become advice: a spec never runs on a guess."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from glmspec.spec.scalars import CURLY_QUOTES

_ENTRY = re.compile(r"""(\s*(?:- +)?(?:"[^"]*": +|'[^']*': +|[^\s"'\[{#].*?: +)?)(.*?)(\s+#.*)?\s*""")
_QUOTED = r""""(?:[^"\\]|\\["\\t])*"|'(?:[^']|'')*'"""
_SPECIAL_START = re.compile(r"""[>|%@`,\]}"'\[{]|[-?:](?:\s|$)|[*&](?![\w-]+(?:\s|$))""")
_CLOSERS = {"[": "]", "{": "}"}


@dataclass(frozen=True)
class Repair:
    cause: str
    # Leads up to the corrected line.
    fix: str
    line: str


def repairs(line: str) -> Iterator[Repair]:
    if found := re.fullmatch(r"(\s*\w+):(\S.*)", line):
        yield Repair("A colon needs a space after it.", "Write", f"{found[1]}: {found[2]}")
    if found := re.fullmatch(r"(\s*\w+)(?:\s*[=;：]\s*|\s+|$)([^:]*)", line):
        yield Repair("This key has no colon after it.", "Write", f"{found[1]}: {found[2]}".rstrip())
    if found := re.fullmatch(r"(\s*)(?:[-–—•*](?=\w)|[–—•] +)(.*)", line):
        yield Repair("An item of a list starts with a plain dash and a space.", "Write", f"{found[1]}- {found[2]}")
    if found := re.fullmatch(r"(\s*)([>|%@`].*?)(:(?: .*)?)", line):
        cause = f"A name that starts with {found[2][0]} needs quotes."
        yield Repair(cause, "Write", found[1] + quoted(found[2]) + found[3])
    entry = _ENTRY.fullmatch(line)
    if entry and entry[1].strip() and entry[2]:
        for cause, fix, value in _value_repairs(entry[2]):
            yield Repair(cause, fix, entry[1] + value + (entry[3] or ""))


def quoted(text: str) -> str:
    if text[:1] in CURLY_QUOTES and text[-1:] in CURLY_QUOTES:
        text = text[1:-1]
    return "'" + text.replace("'", "''") + "'" if '"' in text or "\\" in text else f'"{text}"'


def _value_repairs(value: str) -> Iterator[tuple[str, str, str]]:
    first = value[0]
    if first == '"' and value.endswith('"') and "\\" in value:
        yield "In double quotes, a backslash has a special meaning.", "Use single quotes", quoted(value[1:-1])
    elif first in "\"'" and value.count(first) == 1:
        yield "This quote is never closed.", "Close it", value.rstrip(CURLY_QUOTES + "\"'") + first
    elif first in _CLOSERS and value.count(first) > value.count(_CLOSERS[first]):
        yield f"This {first} is never closed.", "Close it", _flow(value + _CLOSERS[first])
    elif first in _CLOSERS and value.endswith(_CLOSERS[first]) and value.count(first) < value.count(value[-1]):
        yield f"There is one {value[-1]} too many.", "Write", _flow(value[:-1])
    elif first in _CLOSERS and value.endswith(_CLOSERS[first]):
        yield "Inside [ ] or { }, an item with brackets or special signs needs quotes.", "Write", _flow(value)
    elif _SPECIAL_START.match(value) and not re.fullmatch(_QUOTED, value):
        yield f"YAML gives a special meaning to a value that starts with {first}", "Put it in quotes", quoted(value)
    elif (": " in value or value.endswith(":")) and not re.fullmatch(_QUOTED, value):
        yield "This value holds a colon, which YAML takes for the end of a key.", "Put it in quotes", quoted(value)


def _flow(text: str, depth: int = 0) -> str:
    """A value in brackets or braces, with quotes around each item that needs them."""
    if text[:1] in _CLOSERS and text.endswith(_CLOSERS[text[0]]) and depth < 10:
        items = []
        for item in _items(text[1:-1]):
            key, colon, value = item.partition(": ") if text[0] == "{" else (item, "", "")
            items.append(_flow(key, depth + 1) + colon + _flow(value.strip(), depth + 1))
        return text[0] + ", ".join(filter(None, items)) + text[-1]
    is_odd = _SPECIAL_START.match(text) or re.search(r"[\[\]{}?]|: ", text)
    return quoted(text) if is_odd and not re.fullmatch(_QUOTED, text) else text


def _items(text: str) -> list[str]:
    items, start, depth = [], 0, 0
    for found in re.finditer(r""""[^"]*"|[()\[\]{},]""", text):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if found[0] == "," and depth == 0:
            items.append(text[start : found.start()].strip())
            start = found.end()
    return [*items, text[start:].strip()]
