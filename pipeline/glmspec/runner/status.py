"""Which stages a run would compute, and why. Reads changed data, but fits nothing and writes nothing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from glmspec.runner import results as results_file
from glmspec.runner.analysis import Analysis
from glmspec.runner.build import opened
from glmspec.runner.digests import digest, file_digest
from glmspec.runner.manifest import last_recipes
from glmspec.runner.project import Project
from glmspec.runner.reporting import Reporter
from glmspec.runner.stage import Stage

MOST_REASONS = 2
# These change along with something more telling, and are named only if nothing else did.
_VAGUE = ("the data", "the spec")


@dataclass(frozen=True)
class Status:
    # A stage's title → why it would run.
    stages: dict[str, str]
    # Outputs that the cache has, but that are missing or different in the output folder.
    outputs: list[str]


def status_of(project: Project) -> Status:
    with opened(project, read_only=True) as workspace:
        analysis = Analysis(project.spec, workspace=workspace)
        with analysis.loaded.locating():
            analysis.sources.results()
            complete = len(analysis.recall()) == len(analysis.entries)
        stages = {
            f"data {name}": "a query runs every time"
            for name in analysis.spec.data
            if not analysis.sources.is_in_files(name)
        }
        outputs = _outdated_outputs(project, analysis) if complete else []
        last = last_recipes(project, workspace.store)
        stages |= {title: _reason(workspace.stages[title], last.get(title)) for title in workspace.missed}
        if not complete:
            stages |= {
                f"report {part}": "it shows these results" for part in Reporter(analysis, {}).parts(project.formats)
            }
    return Status(stages, outputs)


def _outdated_outputs(project: Project, analysis: Analysis) -> list[str]:
    computed = analysis.compute()
    reporter = Reporter(analysis, computed.result)
    files = dict(computed.files)
    for part in reporter.parts(project.formats):
        if product := analysis.workspace.recall(reporter.stage(part)):
            files |= product.files
    digests = {name: file_digest(path) for name, path in files.items()}
    digests[results_file.FILE_NAME] = digest(results_file.to_json(computed.result))
    return [name for name, content in digests.items() if file_digest(project.out / name) != content]


def _reason(stage: Stage, last: dict[str, Any] | None) -> str:
    if last is None:
        return "it has not run before"
    now = stage.recipe
    changed = ["glmspec or a library"] if now["code"] != last["code"] else []
    for part in ("settings", "inputs"):
        old, new = last[part], now[part]
        changed += [name for name in old | new if digest(old.get(name)) != digest(new.get(name))]
    if not changed:
        return "its result is not in the cache"
    changed = [name for name in changed if name not in _VAGUE] or changed
    more = f", and {len(changed) - MOST_REASONS} more" if len(changed) > MOST_REASONS else ""
    return ", ".join(f"{name} changed" for name in changed[:MOST_REASONS]) + more
