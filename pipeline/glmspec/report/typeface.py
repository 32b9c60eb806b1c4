"""The report's typeface: its files, how wide a text is in it, and where to break lines."""

from __future__ import annotations

import json
import unicodedata
from base64 import b64encode
from functools import cache
from importlib import import_module
from pathlib import Path

from glmspec.report.text import printable

REPORTS = Path(import_module("glmspec.reports").__path__[0])
FOLDER = REPORTS / "fonts"
FAMILY = "Source Sans 3"
# Calibri and Carlito are about as wide, for programs that ignore the font inside a figure.
FAMILIES = f"'{FAMILY}', Calibri, Carlito, sans-serif"
FACES = {"Regular": (400, "normal"), "Semibold": (600, "normal"), "It": (400, "italic")}
_BOLDER = 1.05


def font_file(face: str) -> Path:
    return FOLDER / f"SourceSans3-{face}.ttf"


def font_rule(face: str, address: str | None = None) -> str:
    """A CSS rule for one face. Without an address the font is inside it."""
    if address is None:
        address = "data:font/woff2;base64," + b64encode(font_file(face).with_suffix(".ttf.woff2").read_bytes()).decode()
    weight, style = FACES[face]
    return f"@font-face{{font-family:'{FAMILY}';font-weight:{weight};font-style:{style};src:url({address})}}\n"


def with_fonts(svg: bytes) -> bytes:
    """A figure that looks the same outside the report."""
    faces = ["Regular", "Semibold"] if b'font-weight="600"' in svg else ["Regular"]
    return svg.replace(b">", f"><style>{''.join(map(font_rule, faces))}</style>".encode(), 1)


class _Widths(dict[str, float]):
    def __missing__(self, character: str) -> float:
        # Another font will show it.
        if unicodedata.combining(character):
            return 0
        return 1.1 if unicodedata.east_asian_width(character) in "WF" else 0.75


@cache
def widths() -> dict[str, float]:
    by_width = json.loads((FOLDER / "widths.json").read_bytes())
    return _Widths({character: int(width) / 1000 for width, alike in by_width.items() for character in alike})


def text_width(text: str, size: float, bold: bool = False) -> float:
    return sum(map(widths().__getitem__, text)) * size * (_BOLDER if bold else 1)


def longest_word(text: str, size: float, bold: bool = False) -> float:
    return max(text_width(word, size, bold) for word in text.split(" "))


def wrap(text: str, width: float, size: float, most: int = 4, bold: bool = False) -> list[str]:
    """Lines no wider than `width`. If there would be more than `most`, the last has an ellipsis."""
    rest = printable(text)
    room = width / size / (_BOLDER if bold else 1) + 1e-6
    lines: list[str] = []
    while (end := _fitting(rest, room)) < len(rest):
        if len(lines) == most - 1:
            return [*lines, _shortened(rest, room)]
        end = _break_before(rest, end)
        lines.append(rest[:end].rstrip(" "))
        rest = rest[end:].lstrip(" ")
    return [*lines, rest] if rest or not lines else lines


def _shortened(text: str, room: float) -> str:
    """The end is kept, since that is where long labels tend to differ."""
    tail = text[-_fitting(text[::-1], 0.45 * room) :]
    head = text[: _fitting(text, room - text_width("…" + tail, 1))]
    return f"{head.rstrip()}…{tail.lstrip()}"


def _fitting(text: str, room: float) -> int:
    """How many characters fit, but at least one."""
    table = widths()
    for count, character in enumerate(text):
        room -= table[character]
        if room < 0:
            return max(count, 1)
    return len(text)


def _break_before(text: str, end: int) -> int:
    space = text.rfind(" ", 1, end + 1)
    if space > 0:
        return space
    return max(text.rfind(mark, 1, end) for mark in "-_/:") + 1 or end
