"""The Python interface."""

from __future__ import annotations

import copy
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from glmspec.runner import results as results_file
from glmspec.runner.analysis import Analysis
from glmspec.runner.machine import using_cores
from glmspec.runner.project import Project, spec_file
from glmspec.runner.reporting import Reporter

if TYPE_CHECKING:
    from pandas import DataFrame

SpecLike = str | os.PathLike[str] | dict[str, Any]


class Results:
    """What `run` returns. In a notebook it displays as the report."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter

    def to_dict(self) -> dict[str, Any]:
        """What `results.json` holds, as a copy of your own."""
        return copy.deepcopy(results_file.public(self._reporter._results))


def run(
    spec: SpecLike,
    data: Mapping[str, DataFrame] | None = None,
    out: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
) -> Results:
    with using_cores(jobs):
        if out is None:
            analysis = Analysis(_spec(spec), data)
            return Results(Reporter(analysis, analysis.compute().result))
        from glmspec.runner.build import build, opened

        project = Project.at(_spec(spec), Path(out))
        with opened(project) as workspace:
            return Results(build(project, workspace, data)[1])


def validate(spec: SpecLike, data: Mapping[str, DataFrame] | None = None) -> None:
    """Checks the spec against the data, fits nothing, and raises a `GlmspecError` with every mistake."""
    Analysis(_spec(spec), data).validate()


def _spec(spec: SpecLike) -> Path | dict[str, Any]:
    return spec if isinstance(spec, dict) else spec_file(Path(spec))
