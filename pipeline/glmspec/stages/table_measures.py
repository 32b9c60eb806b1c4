"""The parts of a table's result that measure association, with the levels that they compare."""

from __future__ import annotations

import math
from dataclasses import asdict
from typing import Any

from glmspec.rows.table import Array
from glmspec.stages.table_input import Crosstab
from glmspec.stats.distributions import Test
from glmspec.stats.tables import association
from glmspec.stats.tables.counting import margin
from glmspec.stats.tables.exact import mantel_haenszel_exact
from glmspec.stats.tables.hierarchy import Axes
from glmspec.stats.tables.loglinear import fit_loglinear
from glmspec.stats.tables.reversals import find_reversals

Record = dict[str, Any]

# More strata than this are matched sets, whose own odds ratios say nothing.
MOST_STRATA_LISTED = 1000


def two_by_two(table: Crosstab, level: float) -> tuple[Record, Record]:
    """What a 2×2 table adds to the result, and to its details."""
    counts, flipped = table.counts, table.counts[:, ::-1]
    result = {"odds_ratio": _ratio(association.odds_ratio(counts, level)), **_risk_contrasts(counts, level)}
    details = {
        "comparison": _comparison(table, (0, 1)) | _risks(counts),
        "other_event": _risks(flipped) | _risk_contrasts(flipped, level),
    }
    return result, details


def stratified(table: Crosstab, level: float) -> tuple[Record, Record]:
    """What a 2×2×K table adds to the result, and to its details."""
    counts, pooled = table.counts, margin(table.counts, (0, 1))
    common = association.common_odds_ratio(counts, level)
    test = {
        **_ratio(common, "odds_ratio"),
        **asdict(Test.of(association.mantel_haenszel_statistic(counts), 1)),
        "homogeneity": _homogeneity(counts, common.estimate),
    }
    if fit_loglinear(counts, ((0, 2), (1, 2))).is_sparse:
        test["exact_p_value"] = mantel_haenszel_exact(counts)
    strata = list(table.levels.values())[2]
    details = {
        "comparison": _comparison(table, (0, 1, 2)) | _risks(pooled),
        "pooled_odds_ratio": _ratio(association.odds_ratio(pooled, level)),
        "strata": [
            {"level": name, "n": int(counts[..., at].sum()), **_ratio(association.odds_ratio(counts[..., at], level))}
            for at, name in enumerate(strata if len(strata) <= MOST_STRATA_LISTED else [])
        ],
    }
    return {"mantel_haenszel": test}, details


def _homogeneity(counts: Array, common_odds_ratio: float) -> Record:
    """Whether one odds ratio fits all strata. If it is 0 or infinite, it is so in each of them."""
    if not 0 < common_odds_ratio < math.inf:
        return {"statistic": 0.0, "df": 0, "p_value": None}
    alike = fit_loglinear(association.informative(counts), ((0, 1), (0, 2), (1, 2)))
    return {"statistic": alike.deviance, "df": alike.df, "p_value": None if alike.is_sparse else alike.p_value}


def reversals(table: Crosstab, level: float) -> list[Record]:
    return [
        _comparison(table, found.axes, found.rows, found.columns)
        | {"pooled": _ratio(found.pooled), "adjusted": _ratio(found.adjusted)}
        | {"strata": found.strata, "reversed": found.reversed}
        for found in find_reversals(table.counts, level)
    ]


def _comparison(table: Crosstab, axes: Axes, rows: Axes = (0, 1), columns: Axes = (0, 1)) -> Record:
    factor, outcome, *given = table.names(axes)
    return {
        "factor": factor,
        "level": table.levels[factor][rows[1]],
        "reference": table.levels[factor][rows[0]],
        "outcome": outcome,
        "event": table.levels[outcome][columns[1]],
        "non_event": table.levels[outcome][columns[0]],
        "given": given[0] if given else None,
    }


def _ratio(ratio: association.Interval, key: str = "estimate") -> Record:
    """JSON has only null for both an infinite ratio and one that doesn't exist."""
    infinite = {"infinite": True} if math.isinf(ratio.estimate) else {}
    return {key: ratio.estimate, "ci_low": ratio.ci_low, "ci_high": ratio.ci_high, **infinite}


def _risks(counts: Array) -> Record:
    reference, risk = association.risks(counts).tolist()
    return {"risk": risk, "reference_risk": reference}


def _risk_contrasts(counts: Array, level: float) -> Record:
    return {
        "risk_ratio": _ratio(association.risk_ratio(counts, level)),
        "risk_difference": asdict(association.risk_difference(counts, level)),
    }
