"""Says in plain words why a text is not YAML."""

from __future__ import annotations

import yaml

from glmspec.errors import Problem
from glmspec.spec.text import SpecText


def syntax_problems(source: SpecText, error: yaml.YAMLError) -> list[Problem]:
    mark = getattr(error, "problem_mark", None)
    at = source.place(mark.line + 1, mark.column + 1) if mark else source.place(1, 1)
    return [Problem("This line is not valid YAML.", "Indent with spaces, not tabs, and quote odd values.", at)]
