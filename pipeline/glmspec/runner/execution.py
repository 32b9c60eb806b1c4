"""Which entries run side by side, and which get all cores to themselves."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from glmspec.errors import located
from glmspec.progress import advance
from glmspec.rows import workers
from glmspec.rows.blas import one_blas_thread
from glmspec.runner.entries import Entry
from glmspec.runner.results import Record, finished
from glmspec.runner.stage import Product, Workspace
from glmspec.runner.store import Store
from glmspec.stages.task import Task

Job = tuple[Entry, Task]

# From here on, threads over row blocks keep the cores busy with one entry, in less memory than processes need.
MANY_ROWS = 100_000


def execute(jobs: Sequence[Job], workspace: Workspace) -> Iterator[tuple[Entry, Product]]:
    """Each entry's product as soon as it is finished."""
    on_cluster = workers.elsewhere.get() is not None
    shared = [job for job in jobs if not _divides_itself(*job, on_cluster)] if len(jobs) > 1 or on_cluster else []
    titles = {entry.title for entry, _ in shared}
    with_files = workspace.scratch is not None
    # A search can take any time, so two of them don't wait to be measured.
    searches = sum(entry.section == "models" and bool(entry.spec.models[entry.name].selection) for entry, _ in shared)
    with one_blas_thread():
        answers = workers.as_finished(lambda job: _anywhere(job, with_files), shared, "Analyses", searches > 1)
        for index, (result, contents) in answers:
            yield shared[index][0], Product(result, workspace.made(contents))
        for job in jobs:
            if job[0].title not in titles:
                yield job[0], _here(job, workspace)


def _divides_itself(entry: Entry, task: Task, on_cluster: bool) -> bool:
    if entry.section == "models":
        model = entry.spec.models[entry.name]
        if model.by or (model.selection and model.selection.stability):
            return True
    blocks = [table.blocks for table in task.tables.values()]
    return any(not supply.in_memory or (not on_cluster and supply.reduce(len) > MANY_ROWS) for supply in blocks)


def _here(job: Job, workspace: Workspace) -> Product:
    entry, task = job
    advance(f"Computing {entry.title}", 0)
    with located((entry.section, entry.name)):
        output = entry.module.run(task)
        return Product(finished(output.result), workspace.made(output.files))


def _anywhere(job: Job, with_files: bool) -> tuple[Record, dict[str, bytes]]:
    """The files come back as bytes, since another machine has another disk."""
    if not with_files:
        return _here(job, Workspace(Store(None))).result, {}
    with tempfile.TemporaryDirectory(prefix="glmspec-") as scratch:
        product = _here(job, Workspace(Store(None), Path(scratch)))
        return product.result, {name: path.read_bytes() for name, path in product.files.items()}
