"""What every section needs: the spec, the results, the wording and names for its tables and figures."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from glmspec.report.charts import Chart
from glmspec.report.document import Block, Figure, Markdown, Section
from glmspec.report.text import Text
from glmspec.report.wording import Wording

if TYPE_CHECKING:
    from glmspec.spec import Spec

Record = dict[str, Any]


class Context:
    def __init__(self, spec: Spec, results: Record, say: Wording) -> None:
        self.spec = spec
        self.results = results
        self.say = say
        self.numbers = say.numbers
        self.level = say.numbers.level(spec.level)
        self.ci = say("text.ci", level=self.level)
        self.alpha = 1 - spec.level
        self.marks: Record = {"decimal": say("numbers.decimal"), "thousands": say("numbers.thousands")}
        self.marks["percent"] = say("numbers.percent", number="")
        self._slugs: dict[tuple[str, str, str], str] = {}
        self._taken: set[tuple[str, str]] = set()

    def entries(self, section: str) -> dict[str, Record]:
        return self.results.get(section) or {}

    def slug(self, kind: str, name: str, within: str = "") -> str:
        """A user's name as part of an id. Different names get different slugs, even where case doesn't count."""
        if (within, kind, name) not in self._slugs:
            slug = stem = re.sub(r"\W+", "_", name)[:40].strip("_") or kind
            count = 1
            while (within, slug.casefold()) in self._taken:
                count += 1
                slug = f"{stem}_{count}"
            self._taken.add((within, slug.casefold()))
            self._slugs[within, kind, name] = slug
        return self._slugs[within, kind, name]

    def section(self, key: str, blocks: Sequence[Block], id: str = "") -> list[Block]:
        """A section under the phrase `key`, or nothing if it would be empty."""
        return [Section(self.say(key), blocks, id)] if blocks else []

    def figure(self, id: str, key: str, chart: Chart, notes: Sequence[Text] = (), **values: str | int) -> Figure:
        return Figure(id, self.say(f"{key}.caption", **values), chart, self.say(f"{key}.alt", **values), notes)


def described(description: str | None) -> list[Block]:
    return [Markdown(description)] if description else []


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)
