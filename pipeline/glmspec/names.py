"""Matching a name that the user typed to the names that exist."""

from __future__ import annotations

import difflib
import unicodedata
from collections.abc import Collection, Iterable

from glmspec.errors import Problem, SpecError

MOST_LISTED = 12


def find_name(typed: str, known: Collection[str]) -> str | None:
    """The known name meant: itself, or the only one that differs in letter case alone."""
    name = unicodedata.normalize("NFC", typed).strip()
    if name in known:
        return name
    alike = [other for other in known if other.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def require_name(typed: str, known: Collection[str], kind: str) -> str:
    name = find_name(typed, known)
    if name is None:
        raise SpecError(Problem(f'There is no {kind} "{typed}".', suggestion(typed, known)))
    return name


def suggestion(typed: str, known: Collection[str]) -> str:
    by_folded = {name.casefold(): name for name in known}
    nearest = difflib.get_close_matches(typed.casefold()[:200], by_folded, n=1)
    if nearest:
        return f'Did you mean "{by_folded[nearest[0]]}"?'
    return f"Choose from: {listing(known)}." if known else "There are none to choose from."


def listing(names: Iterable[str]) -> str:
    every = list(names)
    more = f" and {len(every) - MOST_LISTED} more" if len(every) > MOST_LISTED else ""
    return ", ".join(every[:MOST_LISTED]) + more
