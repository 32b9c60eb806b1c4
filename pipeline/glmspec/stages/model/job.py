"""Everything about a model that can be checked without fitting it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from glmspec import data
from glmspec.errors import Mistakes, located
from glmspec.names import require_name
from glmspec.rows.table import Table
from glmspec.spec import NewSample
from glmspec.stages.model.event import Event
from glmspec.stages.model.new_rows import NewRows, rows_to_predict
from glmspec.stages.model.plan import Plan
from glmspec.stages.model.questions import Question, read_question
from glmspec.stages.model.rows import Sieve, model_rows, to_rows, usable_rows
from glmspec.stages.model.used import Used
from glmspec.stages.task import Task
from glmspec.stats.sample import Sample


@dataclass(frozen=True)
class Job:
    plan: Plan
    level: float
    seed: int
    event: Event | None
    used: Used
    # The used rows with the table's own level codes, which groups and new rows start from.
    sample: Sample
    start: dict[str, float]
    questions: dict[str, Question]
    new_rows: dict[str, NewRows]
    new_sample: Sample | None

    @classmethod
    def of(cls, task: Task) -> Job:
        spec = task.spec.models[task.name]
        plan = Plan.of(task.name, spec, task.tables[spec.data])
        with located(plan.path):
            sample, event, account = model_rows(plan, plan.table.blocks)
            used = Used.of(plan, sample, account)
            design = used.design(plan)
        mistakes, start, questions, new_rows, new_sample = Mistakes(), {}, {}, {}, None
        for typed, value in spec.start.items():
            with mistakes.at(*plan.path, "start", typed):
                start[require_name(typed, design.names, "coefficient")] = value
        for name, test in spec.tests.items():
            with mistakes.at(*plan.path, "tests", name):
                questions[name] = read_question(plan, design, name, test)
        for name in spec.predict:
            with mistakes.at(*plan.path, "predict", name):
                new_rows[name] = rows_to_predict(task, plan, used, name)
        if spec.selection and isinstance(spec.selection.holdout, NewSample):
            with mistakes.at(*plan.path, "selection", "holdout"):
                new_sample = _new_sample(plan, event, task.tables[spec.selection.holdout.data])
        mistakes.raise_any()
        return cls(plan, task.spec.level, task.seed, event, used, sample, start, questions, new_rows, new_sample)


def _new_sample(plan: Plan, event: Event | None, table: Table) -> Sample:
    """Rows to score. A level that the model doesn't know gets a code of its own, and so counts as unseen."""
    sieve = Sieve.of(plan, without=("cluster", "folds"))
    like = {name: plan.table.columns[name] for name in sieve.blamed}
    for name in {*plan.term_columns, *filter(None, [plan.by])}:
        if like[name].kind == "category" and name in table.columns:
            theirs = data.as_categories(table, [name]).columns[name].levels
            known = {level.casefold() for level in like[name].levels}
            unknown = tuple(level for level in theirs if level.casefold() not in known)
            like[name] = replace(like[name], levels=like[name].levels + unknown)
    other = plan.on(data.aligned(table, like, "error"))
    usable, _ = usable_rows(other, other.table.blocks, sieve)
    return Sample(usable.map(to_rows(plan, event)).keep())
