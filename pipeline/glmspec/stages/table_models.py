"""The parts of a table's result that are log-linear models: independence, the named ones and the selected one."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from glmspec.findings import Finding, finding
from glmspec.stages.table_input import Crosstab
from glmspec.stats.tables import hierarchy
from glmspec.stats.tables.exact import fisher_exact
from glmspec.stats.tables.loglinear import SMALL_COUNT, LogLinearFit, fit_loglinear, saturated_log_likelihood
from glmspec.stats.tables.selection import ALPHA, select_loglinear
from glmspec.stats.tables.simulation import simulate_p_value

Record = dict[str, Any]


@dataclass
class Models:
    """Fits each model of one table once, however often it is asked for."""

    table: Crosstab
    sampling: str
    seed: int

    def __post_init__(self) -> None:
        self.saturated = saturated_log_likelihood(self.table.counts, self.sampling)
        self.independence = hierarchy.main_effects(self.table.counts.ndim)
        self._fits: dict[hierarchy.Hierarchy, LogLinearFit] = {}
        self._exact: dict[hierarchy.Hierarchy, Record | None] = {}

    def fit(self, model: hierarchy.Hierarchy) -> LogLinearFit:
        if model not in self._fits:
            self._fits[model] = fit_loglinear(self.table.counts, model)
        return self._fits[model]

    def exact_test(self, model: hierarchy.Hierarchy) -> Record | None:
        """A test that doesn't rest on the χ² distribution, unless the table is too large for one."""
        if model not in self._exact:
            counts, test = self.table.counts, None
            if counts.ndim == 2 and model == self.independence and (p_value := fisher_exact(counts)) is not None:
                test = {"kind": "exact", "p_value": p_value}
            elif simulated := simulate_p_value(self.fit(model), model, self.seed):
                test = {"kind": "simulated", "p_value": simulated.p_value, "simulations": simulated.simulations}
            self._exact[model] = test
        return self._exact[model]

    def n_parameters(self, df: int) -> int:
        """Cells fitted as zero count too. Multinomial sampling fixes the total, which Poisson sampling estimates."""
        return self.table.counts.size - df - (self.sampling == "multinomial")

    def criterion(self, name: str, deviance: float, df: int) -> float:
        penalty = 2 if name == "aic" else math.log(self.table.counts.sum())
        return deviance - 2 * self.saturated + penalty * self.n_parameters(df)

    def record(self, model: hierarchy.Hierarchy) -> Record:
        fit = self.fit(model)
        lead = (fit.is_sparse and self.exact_test(model)) or {"kind": "chi2", "p_value": fit.p_value}
        is_fisher = self.table.counts.ndim == 2 and model == self.independence
        return {
            "terms": [self.table.term(term) for term in model],
            "deviance": fit.deviance,
            "pearson_chi2": fit.pearson_chi2,
            "df": fit.df,
            "p_value": fit.p_value,
            "pearson_p_value": fit.pearson_p_value,
            **({"simulated_p_value": lead["p_value"]} if lead["kind"] == "simulated" and not is_fisher else {}),
            "log_likelihood": self.saturated - fit.deviance / 2,
            "aic": self.criterion("aic", fit.deviance, fit.df),
            "bic": self.criterion("bic", fit.deviance, fit.df),
            "n_parameters": self.n_parameters(fit.df),
            "zero_cells": int((fit.fitted == 0).sum()),
            "details": {"sparse": fit.is_sparse, "lead": lead, "structure": self._structure(model)},
        }

    def select(self, criterion: str) -> tuple[hierarchy.Hierarchy, Record]:
        rule = None if criterion == "lr" else partial(self.criterion, criterion)
        model, drops = select_loglinear(self.table.counts, rule)
        record = self.record(model)
        record["details"] |= {"start_score": rule(0, 0) if rule else None, "alpha": ALPHA}
        steps = [
            {"action": "drop", "term": self.table.term(drop.term), "score": drop.score, **asdict(drop.test)}
            for drop in drops
        ]
        search = {"criterion": criterion, "search": "backward", "score": record.get(criterion), "steps": steps}
        return model, search | record

    def sparse_findings(
        self, named: dict[str, hierarchy.Hierarchy], selected: hierarchy.Hierarchy | None
    ) -> list[Finding]:
        reported = [self.independence, *named.values(), *([selected] if selected else [])]
        sparse = [model for model in reported if self.fit(model).is_sparse]
        if not sparse:
            return []
        expected = self.fit(sparse[0]).positive
        return [
            finding(
                "sparse_table",
                cells=expected.size,
                small=int((expected < SMALL_COUNT).sum()),
                min_expected=float(expected.min()),
                independence=self.independence in sparse,
                models=[name for name, model in named.items() if model in sparse],
                selected=selected in sparse,
            )
        ]

    def _structure(self, model: hierarchy.Hierarchy) -> Record:
        names, axes = self.table.names, tuple(range(self.table.counts.ndim))
        return {
            "saturated": model == (axes,),
            "independent": [
                {"sets": [names(part) for part in statement.sets], "given": names(statement.given)}
                for statement in hierarchy.independences(model)
            ],
            "homogeneous": [names(term) for term in hierarchy.homogeneous(model)],
            "uniform": names(tuple(axis for axis in axes if not any(axis in term for term in model))),
        }
