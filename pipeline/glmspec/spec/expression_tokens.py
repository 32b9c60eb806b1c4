"""Cutting an expression into its words and signs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from glmspec.errors import Problem, SpecError


class Token(NamedTuple):
    # number, text, name, end, or the operator itself in its one spelling.
    kind: str
    text: str


# Vowel signs of many scripts aren't \w, so a name takes all beyond Latin-1 except punctuation and mathematics.
_LETTER = r"\w\u0300-\u1fff\u3001-\ud7ff"
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
      | (?P<text>"[^"]*"|'[^']*'|[“„][^“”]*[“”]|‘[^’]*’)
      | (?P<quoted>`[^`]+`)
      | (?P<name>[{_LETTER}][{_LETTER}.]*)
      | (?P<sign>\*\*|[=!<>]=|<>|&&|\|\||[-+*/^<>=(),\[\]&|≤≥≠−×])
      | (?P<other>\S)
    )""",
    re.VERBOSE,
)
_WORDS = ("and", "or", "not", "in")
_SPELLINGS = {"**": "^", "=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "−": "-", "×": "*"}
_SPELLINGS |= {"&": "and", "&&": "and", "|": "or", "||": "or"}


def tokens_of(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text.rstrip()):
        kind = str(match.lastgroup)
        found = match[kind]
        if kind == "other":
            raise SpecError(_stray(found))
        if kind in ("text", "quoted"):
            yield Token("text" if kind == "text" else "name", found[1:-1])
        elif kind == "sign":
            yield Token(_SPELLINGS.get(found, found), found)
        else:
            yield Token(found.lower() if found.lower() in _WORDS else kind, found)
    yield Token("end", "")


def _stray(sign: str) -> Problem:
    if sign in "\"'`“„‘":
        return Problem(f"The quote {sign} in this expression is never closed.", "Add the closing quote.")
    fix = (
        'Write "not" for a negation.' if sign == "!" else "If it is part of a column's name, put the name in backticks."
    )
    return Problem(f'"{sign}" has no meaning in an expression.', fix)
