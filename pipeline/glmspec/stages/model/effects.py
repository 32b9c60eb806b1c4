"""Each term's effect seen in other ways: its type II test, its crude estimate, and standardised risks."""

from __future__ import annotations

import numpy as np

from glmspec.errors import FitError
from glmspec.stages.model.answers import kind_of
from glmspec.stages.model.estimates import Record, coefficient_records
from glmspec.stages.model.job import Job
from glmspec.stages.model.used import Used
from glmspec.stats.fit import Fit
from glmspec.stats.inference import dropping
from glmspec.stats.inference.risks import standardised_risks
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.stats.solver.maximum import fit_model
from glmspec.terms import Term

MOST_RISK_LEVELS = 20
MOST_CRUDE_COEFFICIENTS = 200


def term_tests(views: list[Uncertainty]) -> list[dict[str, Record]]:
    """For each view of one fit's uncertainty."""
    fit = views[0].fit
    if views[0].errors.robust:
        return [{term.name: {"kind": "wald", **vars(test)} for term, test in dropping.type_two_wald(views[0]).items()}]
    losses = dropping.type_two_losses(fit) if fit.design.terms else {}
    return [
        {term.name: {"kind": kind_of("lr", view), **vars(dropping.scaled(loss, view))} for term, loss in losses.items()}
        for view in views
    ]


def crude_coefficients(job: Job, fit: Fit, corrected: bool) -> list[dict[str, Record]]:
    """Each main effect in a model of its own. Terms that share a column, as x and x^2 do, have none."""
    terms = fit.design.terms
    tables: list[dict[str, Record]] = [{} for _ in range(1 + corrected)]
    if len(terms) < 2 or not fit.design.intercept or fit.design.width > MOST_CRUDE_COEFFICIENTS:
        return tables
    uses = [column for term in terms for column in term.columns]
    for term in terms:
        if len(term.columns) == 1 and uses.count(term.columns[0]) == 1:
            try:
                alone = fit_model(fit.model.only([term]))
            except FitError:
                continue
            views = [Uncertainty.of(alone, job.plan.errors), *([Uncertainty.overdispersed(alone)] if corrected else [])]
            for table, view in zip(tables, views, strict=True):
                table |= dict(list(coefficient_records(job, view).items())[1:])
    return tables


def risks(job: Job, used: Used, uncertainty: Uncertainty) -> dict[str, Record]:
    """For each category, and each 0/1 number, that is a term."""
    records, design = {}, uncertainty.fit.design
    for column in design.columns:
        levels = used.levels_of(column)
        if Term.of(column) in design.terms and 2 <= len(levels) <= MOST_RISK_LEVELS:
            codes = np.arange(len(levels), dtype=int if column in used.levels else float)
            found = standardised_risks(uncertainty, column, codes, job.level)
            records[column] = {level: _risk_record(found.risk[:, 0]) for level in levels[:1]}
            for code, level in enumerate(levels[1:], 1):
                records[column][level] = _risk_record(found.risk[:, code]) | {
                    f"{name}{end}": value
                    for name in ("difference", "ratio")
                    for end, value in zip(("", "_low", "_high"), getattr(found, name)[:, code], strict=True)
                }
    return records


def _risk_record(values: np.ndarray) -> Record:
    return dict(zip(("risk", "ci_low", "ci_high"), values, strict=True))
