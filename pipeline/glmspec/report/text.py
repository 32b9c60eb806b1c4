"""Running text. A plain string is always shown as typed; styles and links are nodes around it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

Style = Literal["strong", "em", "code", "sub", "sup"]


@dataclass(frozen=True)
class Styled:
    style: Style
    text: Text


@dataclass(frozen=True)
class Link:
    """`target` is a web or mail address, or "#" and the `id` of a section, table or figure."""

    text: Text
    target: str


@dataclass(frozen=True)
class Break:
    """A new line inside a paragraph or cell."""


Text: TypeAlias = "str | Styled | Link | Break | Sequence[Text]"


def strong(*text: Text) -> Styled:
    return Styled("strong", text)


def em(*text: Text) -> Styled:
    return Styled("em", text)


def code(*text: Text) -> Styled:
    return Styled("code", text)


def sub(*text: Text) -> Styled:
    return Styled("sub", text)


def sup(*text: Text) -> Styled:
    return Styled("sup", text)


class Run(NamedTuple):
    """A stretch of text with one look. A `Break` is the text "\\n", which no other run holds."""

    text: str
    styles: tuple[Style, ...] = ()
    target: str | None = None


# No format can hold control characters, so they appear as they are typed in YAML: \x1b. So do the marks that reverse
# the direction of writing, which would scramble the numbers next to a label.
_CONTROLS = [*range(9), 11, 12, *range(14, 32), *range(0x7F, 0xA0)]
_OTHERS = [*range(0x202A, 0x202F), *range(0x2066, 0x206A), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF]
_VISIBLE = {point: f"\\x{point:02x}" for point in _CONTROLS} | {point: f"\\u{point:04x}" for point in _OTHERS}
_ONE_LINE = _VISIBLE | dict.fromkeys(map(ord, "\t\n\r\u2028\u2029"), " ")


def printable(text: str, keep_lines: bool = False) -> str:
    return text if text.isprintable() else text.translate(_VISIBLE if keep_lines else _ONE_LINE)


def runs(text: Text, styles: tuple[Style, ...] = (), target: str | None = None) -> Iterator[Run]:
    if isinstance(text, str):
        if text:
            yield Run(printable(text), styles, target)
    elif isinstance(text, Styled):
        yield from runs(text.text, (*styles, text.style), target)
    elif isinstance(text, Link):
        yield from runs(text.text, styles, text.target)
    elif isinstance(text, Break):
        yield Run("\n")
    else:
        for part in text:
            yield from runs(part, styles, target)


def plain(text: Text) -> str:
    """The text without its styles, on one line."""
    return "".join(run.text for run in runs(text)).replace("\n", " ")
