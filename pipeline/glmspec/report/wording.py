"""The words of a report. Each language is one TOML file in `reports/`, named after its code."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from glmspec.report.number_format import NumberFormat

FOLDER = Path(import_module("glmspec.reports").__path__[0])


class Wording:
    """Phrases by dotted key, with `{placeholders}`.

    Only the phrase is read for placeholders, never what is put into it, so users' text stays text. A phrase with the
    forms `one` and `other` is chosen by its value `count`. Whole numbers are written as the language does.
    """

    def __init__(self, language: str, phrases: Mapping[str, str]) -> None:
        self.language = language
        self.phrases = phrases
        self.numbers = NumberFormat(
            *(phrases[f"numbers.{key}"] for key in ("decimal", "thousands", "percent", "range"))
        )

    def __call__(self, key: str, /, **values: str | int) -> str:
        if key not in self.phrases:
            key += ".one" if values.get("count") == 1 else ".other"
        texts = {name: value if isinstance(value, str) else self.numbers.count(value) for name, value in values.items()}
        return self.phrases[key].format_map(texts)

    def __contains__(self, key: str) -> bool:
        return key in self.phrases

    def quoted(self, text: str) -> str:
        return self("text.quoted", text=text)

    def listing(self, items: Iterable[str], most: int | None = None) -> str:
        """As in "a, b and c", or beyond `most` items "a, b and 5 more"."""
        every = list(items)
        if most is not None and len(every) > most + 1:
            every = [*every[:most], self("text.more", count=len(every) - most)]
        if len(every) < 2:
            return "".join(every)
        return self("text.and", first=", ".join(every[:-1]), last=every[-1])


@cache
def load_wording(language: str) -> Wording:
    with (FOLDER / f"{language}.toml").open("rb") as file:
        return Wording(language, dict(_flattened(tomllib.load(file))))


def languages() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
