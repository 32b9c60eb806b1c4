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
from glmspec.runner.inputs import Inputs, named_in
from glmspec.runner.manifest import Manifest, Manifests, remember_recipes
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
    # A line for each finding that `fail_on` lists.
    failures: list[str]
    files: list[str]
    notes: list[str]
    # The titles of the stages that ran, if there is a cache.
    ran: list[str] = field(default_factory=list)
    # Why some reports are missing, although all else was written.
    problems: list[Problem] = field(default_factory=list)


@contextmanager
def opened(project: Project, read_only: bool = False) -> Iterator[Workspace]:
    try:
        with tempfile.TemporaryDirectory(prefix="glmspec-", ignore_cleanup_errors=True) as scratch:
            workspace = Workspace(Store(project.cache, read_only), Path(scratch))
            yield workspace
            # Whoever keeps the results may still ask for a report.
            workspace.scratch, workspace.store = None, Store(None)
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        fix = "Check that there is room on the disk, and that you may read and write there."
        raise MachineError(Problem(f"{error.strerror or error}{where}.", fix)) from error


def refresh(project: Project) -> Outcome:
    """Brings the outputs up to date. With nothing changed, it doesn't even parse the spec."""
    with opened(project) as workspace:
        inputs = Inputs(project.folder)
        found = Manifests(project, workspace, inputs).recall()
        if found is None:
            return build(project, workspace, inputs=inputs)[0]
        manifest, files = found
        notes = _publish(project, workspace, inputs, manifest, files)
        return Outcome(manifest["summary"], manifest["failures"], list(files), notes)


def build(
    project: Project, workspace: Workspace, supplied: Mapping[str, Any] | None = None, inputs: Inputs | None = None
) -> tuple[Outcome, Reporter]:
    """Runs the stages that the cache lacks."""
    from glmspec.runner.analysis import Analysis
    from glmspec.runner.reporting import Reporter

    inputs = inputs or Inputs(project.folder)
    manifests = Manifests(project, workspace, inputs)
    analysis = Analysis(project.spec, supplied, workspace, inputs)
    try:
        computed = analysis.compute()
        reporter = Reporter(analysis, computed.result)
        files, failed = _reports(reporter, project.formats)
        files |= {**computed.files, **workspace.made({results_file.FILE_NAME: results_file.to_json(computed.result)})}
        manifest = _manifest(reporter)
        notes = _publish(project, workspace, inputs, manifest, files, [f"report.{part}" for part in failed])
        if not failed and all(map(analysis.sources.is_in_files, analysis.spec.data)):
            manifests.remember(manifest, files)
    finally:
        workspace.store.prune()
    problems = list(dict.fromkeys(problem for error in failed.values() for problem in error.problems))
    return Outcome(manifest["summary"], manifest["failures"], list(files), notes, workspace.missed, problems), reporter


def _reports(reporter: Reporter, formats: tuple[str, ...] | None) -> tuple[dict[str, Path], dict[str, MachineError]]:
    """A format that this computer can't write doesn't hold up the others."""
    files: dict[str, Path] = {}
    failed = {}
    for part in reporter.parts(formats):
        try:
            files |= reporter.product(part).files
        except MachineError as error:
            failed[part] = error
    return files, failed


def _manifest(reporter: Reporter) -> Manifest:
    from glmspec.report import terminal_summary

    analysis = reporter.analysis
    return Manifest(
        named=named_in(analysis.spec),
        summary=terminal_summary(analysis.spec, reporter.results),
        failures=results_file.failures(reporter.results, analysis.spec.fail_on),
        edition=digest(reporter.stage("").recipe) if analysis.workspace.store.enabled else "",
        recipes={title: stage.recipe for title, stage in analysis.workspace.stages.items()},
    )


def _publish(
    project: Project,
    workspace: Workspace,
    inputs: Inputs,
    manifest: Manifest,
    files: Mapping[str, Path],
    failed: list[str] | None = None,
) -> list[str]:
    read = [*inputs.files(manifest["named"]), project.folder / project.name]
    notes = publish(files, project.out, read, manifest["edition"], workspace.store, failed or ())
    remember_recipes(project, workspace.store, manifest["recipes"])
    return notes
