"""A fit together with its record in the result."""

from __future__ import annotations

from dataclasses import dataclass

from glmspec.stages.model import checks
from glmspec.stages.model.estimates import Record, coefficient_records, details, fit_findings, fit_statistics
from glmspec.stages.model.job import Job
from glmspec.stages.model.used import Used
from glmspec.stats.fit import Fit
from glmspec.stats.inference.uncertainty import Uncertainty


@dataclass(frozen=True)
class Described:
    """A fit's record. Under overdispersion there is a second view of its uncertainty, with a record of its own."""

    views: list[Uncertainty]
    records: list[Record]

    @classmethod
    def of(cls, job: Job, used: Used, fit: Fit) -> Described:
        view = Uncertainty.of(fit, job.plan.errors)
        record = fit_statistics(job, used, fit) | {"coefficients": coefficient_records(job, view)}
        spread, overdispersed = checks.overdispersion(job, used, fit)
        record |= {"overdispersion": spread} if spread else {}
        record |= {"findings": fit_findings(job, fit) + overdispersed, "details": details(job, used, view)}
        if not overdispersed or job.plan.errors.robust:
            return cls([view], [record])
        wider = Uncertainty.overdispersed(fit)
        corrected = {"method": "quasi", "dispersion": wider.dispersion, "coefficients": coefficient_records(job, wider)}
        return cls([view, wider], [record | {"corrected": corrected}, corrected])

    @property
    def overdispersed(self) -> bool:
        return any(found["code"] == "overdispersion" for found in self.records[0]["findings"])

    def add(self, key: str, values: list[Record]) -> None:
        for record, value in zip(self.records, values, strict=True):
            if value:
                record[key] = value
