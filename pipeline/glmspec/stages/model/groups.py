"""`by`: the whole analysis once for each level. A group that fails doesn't stop the others."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from glmspec.errors import GlmspecError
from glmspec.findings import finding
from glmspec.rows.table import Array
from glmspec.rows.workers import spread
from glmspec.stages.model.analysis import Analysed, analyse
from glmspec.stages.model.checks import row_findings
from glmspec.stages.model.estimates import Record, source_details
from glmspec.stages.model.forecast import Forecast
from glmspec.stages.model.job import Job
from glmspec.stages.model.rows import Account, Sieve, no_rows
from glmspec.stages.model.used import Used
from glmspec.stats.sample import Sample, stack_rows

MOST_DRAWN = 12
# Groups are gathered into memory in rounds of about this many values. A larger group stays where it is.
VALUES_PER_ROUND = 2**25


def analyse_groups(job: Job) -> tuple[Record, dict[int | None, Forecast]]:
    plan, by = job.plan, job.plan.keyed["by"]
    levels, accounts = plan.table.columns[by].levels, _accounts(job, by)
    sizes = job.sample.blocks.reduce(lambda rows: np.bincount(rows.frame[by], minlength=len(levels)))
    analysed: list[Analysed] = []
    for codes in _rounds(sizes * (len(plan.term_columns) + 6)):
        sample_of = _gathered(job.sample, by, codes, sizes)

        def one(code: int, sample_of: Callable[[int], Sample] = sample_of) -> Analysed:
            try:
                if not sizes[code]:
                    raise GlmspecError(no_rows(accounts[code]))
                used = Used.of(plan, sample_of(code), accounts[code])
                return analyse(job, used, code, drawn=len(levels) <= MOST_DRAWN)
            except GlmspecError as error:
                cause = " ".join(problem.cause for problem in error.problems)
                return Analysed({"findings": [finding("group_failed", group=levels[code], cause=cause)]}, None)

        analysed += spread(one, codes, "Fitting groups")
    result = {
        "family": plan.spec.family,
        "link": plan.spec.link,
        "n": job.sample.n,
        "n_dropped": job.used.account.dropped,
    }
    result |= {"findings": row_findings(job, job.used), "details": source_details(job, job.used)}
    result["groups"] = {level: group.result for level, group in zip(levels, analysed, strict=True)}
    return result, {code: group.forecast for code, group in enumerate(analysed) if group.forecast}


def _rounds(values: Array) -> list[range]:
    rounds, start, held = [], 0, 0
    for code, size in enumerate(values.tolist()):
        if held and held + size > VALUES_PER_ROUND:
            rounds.append(range(start, code))
            start, held = code, 0
        held += size
    return [*rounds, range(start, len(values))]


def _gathered(sample: Sample, by: str, codes: range, sizes: Array) -> Callable[[int], Sample]:
    """One pass sorts the rows of these groups, so that each group is a slice."""
    wanted = sample.blocks.map(lambda rows: rows.take((rows.frame[by] >= codes.start) & (rows.frame[by] < codes.stop)))
    if len(codes) == 1 and not wanted.in_memory:
        return lambda _: Sample(wanted.keep())
    rows = stack_rows(list(wanted.each(lambda rows: rows)))
    rows = rows.take(np.argsort(rows.frame[by], kind="stable"))
    ends = dict(zip(codes, sizes[codes.start : codes.stop].cumsum().tolist(), strict=True))
    return lambda code: Sample.of(rows.take(slice(ends[code] - sizes[code], ends[code])))


def _accounts(job: Job, by: str) -> list[Account]:
    sieve, count = Sieve.of(job.plan), len(job.plan.table.columns[by].levels)
    totals = job.plan.table.blocks.reduce(lambda frame: sieve.counts(frame, frame[by] + 1, count + 1))
    return [sieve.account(counts) for counts in totals[1:]]
