"""Jinja in its sandbox, with a user's mistakes reported at their line."""

from __future__ import annotations

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Any

from jinja2 import FunctionLoader, StrictUndefined, TemplateNotFound, TemplateSyntaxError, UndefinedError
from jinja2.sandbox import ImmutableSandboxedEnvironment, SecurityError
from markupsafe import Markup, escape

from glmspec.errors import GlmspecError, Place, Problem, SpecError
from glmspec.report.text import Text, plain, runs
from glmspec.report.writers.look import Look
from glmspec.report.writers.outline import anchor

_FIXES = {
    TemplateNotFound: "A template can include only the other templates in its folder, and the built-in ones.",
    UndefinedError: "docs/reports.md lists the names that each template can use.",
    SecurityError: "A template can show the report, and do nothing else.",
}


def html_text(text: Text) -> Markup:
    pieces = []
    for run in runs(text):
        piece = "<br>" if run.text == "\n" else str(escape(run.text))
        for style in reversed(run.styles):
            piece = f"<{style}>{piece}</{style}>"
        if run.target:
            target = "#" + anchor(run.target) if run.target.startswith("#") else run.target
            piece = f'<a href="{escape(target)}">{piece}</a>'
        pieces.append(piece)
    return Markup("".join(pieces))


class Templates:
    def __init__(self, look: Look) -> None:
        self._look = look
        self.environment = ImmutableSandboxedEnvironment(
            loader=FunctionLoader(self._load),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            optimized=False,
        )
        self.environment.filters |= {"text": html_text, "plain": plain}
        # These would make a report differ from run to run.
        del self.environment.filters["random"], self.environment.globals["lipsum"]

    def _load(self, name: str) -> tuple[str, str, None] | None:
        source = self._look.template(name)
        return None if source is None else (source, f"<{name}>", None)

    def render(self, name: str, /, **values: Any) -> Markup:
        with self._blaming():
            return Markup(self.environment.get_template(name).render(values))

    def check(self) -> None:
        with self._blaming():
            for name in self._look.templates:
                if name.endswith(".html"):
                    self.environment.get_template(name)

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        try:
            yield
        except GlmspecError:
            raise
        except Exception as error:
            # A template can raise anything. Jinja writes its name and line into the traceback.
            frames = [(frame.filename[1:-1], frame.lineno or 1) for frame in traceback.extract_tb(error.__traceback__)]
            theirs = [frame for frame in frames if frame[0] in self._look.templates]
            if not theirs:
                raise
            raise SpecError(self._problem(error, *theirs[-1])) from error

    def _problem(self, error: Exception, name: str, line: int) -> Problem:
        text = self._look.templates[name].split("\n")[line - 1]
        place = Place(str(PurePosixPath(self._look.templates_folder, name)), line, None, text[:200])
        if isinstance(error, TemplateNotFound):
            cause = f'There is no template "{error.name}"'
        elif unknown := re.fullmatch(r"'[\w.]*?(\w+) object' has no attribute '(.*)'", str(error)):
            cause = f'The {unknown[1].lower()} has no "{unknown[2]}"'
        else:
            cause = f"The template fails: {error.message if isinstance(error, TemplateSyntaxError) else error}"
        return Problem(cause.rstrip(".") + ".", _FIXES.get(type(error), "Compare it with the built-in one."), place)
