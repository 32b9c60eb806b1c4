"""The stage of one model: its rows, fit, selection, tests, predictions and checks."""

from __future__ import annotations

from glmspec.errors import located
from glmspec.stages.model.analysis import analyse
from glmspec.stages.model.groups import analyse_groups
from glmspec.stages.model.job import Job
from glmspec.stages.model.prediction_files import prediction_files
from glmspec.stages.task import Output, Task


def validate(task: Task) -> None:
    Job.of(task)


def run(task: Task) -> Output:
    job = Job.of(task)
    with located(job.plan.path):
        result, forecasts = analyse_groups(job) if job.plan.by else analyse(job, job.used).alone()
        return Output(result, prediction_files(job, forecasts, result))
