"""One run: from a spec to the files in its output folder."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from glmspec.errors import MachineError, Problem
from glmspec.runner import results as results_file
from glmspec.runner.digests import digest
from glmspec.runner.inputs import named_in
from glmspec.runner.project import Project
from glmspec.runner.publish import publish
from glmspec.runner.stage import Workspace
from glmspec.runner.store import Store

if TYPE_CHECKING:
    from glmspec.runner.reporting import Reporter


@dataclass(frozen=True)
class Outcome:
    """What the user is told after a run."""

    summary: str
    files: list[str]
    # A line for each finding that `fail_on` lists.
    failures: list[str]
    notes: list[str] = field(default_factory=list)


@contextmanager
def opened(project: Project, read_only: bool = False) -> Iterator[Workspace]:
    try:
        with tempfile.TemporaryDirectory(prefix="glmspec-", ignore_cleanup_errors=True) as scratch:
            yield Workspace(Store(project.cache, read_only), Path(scratch))
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        fix = "Check that there is room on the disk, and that you may read and write there."
        raise MachineError(Problem(f"{error.strerror or error}{where}.", fix)) from error


def build(
    project: Project, workspace: Workspace, supplied: Mapping[str, Any] | None = None
) -> tuple[Outcome, Reporter]:
    from glmspec.runner.analysis import Analysis
    from glmspec.runner.reporting import Reporter

    analysis = Analysis(project.spec, supplied, workspace)
    spec = analysis.spec
    computed = analysis.compute()
    results = computed.result
    reporter = Reporter(analysis, results)
    contents = {
        f"report.{f}": reporter.render(f) for f in (spec.report.formats if project.formats is None else project.formats)
    }
    files = {**computed.files, **workspace.made(contents | {results_file.FILE_NAME: results_file.to_json(results)})}
    notes = publish(files, project.out, analysis.inputs.files(named_in(spec)), digest(results), workspace.store)
    return Outcome("", list(files), results_file.failures(results, spec.fail_on), notes), reporter
