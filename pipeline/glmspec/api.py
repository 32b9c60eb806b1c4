"""The Python interface."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from glmspec.errors import MachineError, Problem, SpecError
from glmspec.formats import REPORT_FORMATS
from glmspec.names import suggestion
from glmspec.runner import results as results_file
from glmspec.runner.analysis import Analysis
from glmspec.runner.machine import computing_on
from glmspec.runner.project import Project
from glmspec.runner.reporting import Reporter

if TYPE_CHECKING:
    from pandas import DataFrame

SpecLike = str | os.PathLike[str] | Mapping[str, Any]


class Results:
    """What `run` returns. It prints as a short summary, and in a notebook it displays as the report."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self._spec = reporter.analysis.spec

    def to_dict(self) -> dict[str, Any]:
        """What `results.json` holds, as a copy of your own."""
        return json.loads(json.dumps(results_file.public(self._reporter.results)))

    @property
    def failures(self) -> list[str]:
        """A line for each finding that the spec's `fail_on` lists."""
        return results_file.failures(self._reporter.results, self._spec.fail_on)

    @property
    def tables(self) -> dict[str, DataFrame]:
        """The report's tables by name, with numbers as numbers."""
        import pandas

        from glmspec.report.writers.grid import grid

        grids = {table.id: grid(table) for table in self._reporter.document.tables()}
        return {name: pandas.DataFrame(rows, columns=heads) for name, (heads, rows) in grids.items()}

    def report(self, format: str = "html") -> bytes:
        """The content of a report file."""
        if format not in REPORT_FORMATS:
            raise SpecError(Problem(f'There is no report format "{format}".', suggestion(format, REPORT_FORMATS)))
        return self._reporter.render(format)

    def __repr__(self) -> str:
        from glmspec.report import terminal_summary

        return terminal_summary(self._spec, self._reporter.results)

    def _repr_html_(self) -> str:
        import html

        # In a frame, the report's styles and the notebook's leave each other alone. The base keeps links inside it.
        page = html.escape(self.report().decode().replace("<title>", '<base href="about:srcdoc"><title>', 1))
        return f'<iframe title="Report" srcdoc="{page}" style="width: 100%; height: 80vh; border: 0"></iframe>'


def run(
    spec: SpecLike,
    data: Mapping[str, DataFrame] | None = None,
    out: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Results:
    """Runs an analysis, or raises a `GlmspecError` that says what to fix.

    `spec` is a YAML file, its folder, or a dict. `data` gives sources by name, in place of the spec's files. With
    `out`, the results and reports are written to that folder and the cache is used; without it nothing is written.
    """
    with computing_on(jobs, scheduler):
        if out is None:
            analysis = Analysis(_spec(spec), _data(data))
            return Results(Reporter(analysis, analysis.compute().result))
        from glmspec.runner.build import build, opened

        project = Project.at(_spec(spec), Path(out))
        with opened(project) as workspace:
            outcome, reporter = build(project, workspace, _data(data))
    for note in outcome.notes:
        warnings.warn(note, stacklevel=2)
    if outcome.problems:
        raise MachineError(*outcome.problems)
    return Results(reporter)


def validate(spec: SpecLike, data: Mapping[str, DataFrame] | None = None) -> None:
    """Checks the spec against the data, fits nothing, and raises a `GlmspecError` with every mistake."""
    Analysis(_spec(spec), _data(data)).validate()


def _spec(spec: SpecLike) -> Path | Mapping[str, Any]:
    return Path(spec) if isinstance(spec, str | os.PathLike) else spec


def _data(data: Mapping[str, DataFrame] | None) -> dict[str, DataFrame]:
    if data is not None and not isinstance(data, Mapping):
        raise SpecError(Problem("`data` needs a name for each table.", 'Write data={"births": frame}.'))
    return dict(data or {})
