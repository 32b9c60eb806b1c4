"""A spec's text, and quoting from it without giving away a password."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from glmspec.errors import Place, Problem, SpecError
from glmspec.spec.limits import MOST_BYTES

# What YAML counts as the end of a line.
LINE_END = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
LONGEST_LINE = 400
_VARIABLE = re.compile(r"""["']?\$\{\w+\}["']?""")
_LOGIN = re.compile(r"(?<!http)(?<!https)://[^\s:/]{0,200}:")
_SETTING = re.compile(r"(?i)((?:password|passwd|pwd|secret|token)(?: ?=(?!=)|%3D)|\b(?:password|passwd|pwd) ?: +)(.+)")


def masked(text: str) -> str:
    return _SETTING.sub(_starred, "\n".join(map(_without_login, text.split("\n"))))


def _starred(found: re.Match[str]) -> str:
    return found[0] if _VARIABLE.fullmatch(found[2].strip()) else found[1] + "***"


def _without_login(line: str) -> str:
    """A password may hold any sign, so all up to the line's last @ goes."""
    before, at, host = line.rpartition("@")
    login = _LOGIN.search(before)
    if login is None or _VARIABLE.fullmatch(before[login.end() :]):
        return line
    return f"{before[: login.end()]}***{at}{host}"


@dataclass(frozen=True)
class SpecText:
    file: str
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return LINE_END.split(self.text)

    @cached_property
    def _safe_line(self) -> Callable[[int], str]:
        return cache(lambda index: masked(self.lines[index]))

    def discreet(self, message: str, line: int) -> str:
        """YAML may cut a password at a comma or colon, so that a message quotes a piece of it."""
        index = min(line, len(self.lines)) - 1
        raw, safe = self.lines[index], self._safe_line(index)
        return re.sub(
            r'"([^"…]+)…?"', lambda found: '"***"' if found[1] in raw and found[1] not in safe else found[0], message
        )

    def place(self, line: int, column: int) -> Place:
        line = min(line, len(self.lines))
        text = self._safe_line(line - 1).rstrip()
        if len(text) > LONGEST_LINE:
            if column > LONGEST_LINE:
                return Place(self.file, line, column)
            text = text[:LONGEST_LINE] + "…"
        return Place(self.file, line, column, "".join(letter if letter.isprintable() else " " for letter in text))


def read_text(file: Path) -> SpecText:
    try:
        with file.open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
    except FileNotFoundError:
        fix = "Check the name and the folder. `glmspec init DATAFILE` writes a first spec."
        raise SpecError(Problem(f'There is no spec "{file}".', fix)) from None
    except OSError as error:
        raise SpecError(Problem(f'The spec "{file}" can\'t be read: {error.strerror}.', "Check the path.")) from None
    if len(content) > MOST_BYTES:
        cause = "The spec is larger than 2 MB, which is the limit."
        raise SpecError(Problem(cause, "Is this the data file? Then run `glmspec init` on it.", Place(file.name)))
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return SpecText(file.name, content.decode("utf-16" if is_utf16 else "utf-8-sig"))
    except UnicodeDecodeError as error:
        at = Place(file.name, content.count(b"\n", 0, error.start) + 1)
        fix = "Save it as plain text with the encoding UTF-8."
        raise SpecError(Problem("The spec is not UTF-8 text.", fix, at)) from None
