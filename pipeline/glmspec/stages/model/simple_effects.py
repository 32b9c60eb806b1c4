"""What an interaction comes to: the effect of one of its two columns at each level of the other."""

from __future__ import annotations

from itertools import compress, product

import numpy as np

from glmspec.rows.table import Array
from glmspec.stages.model.estimates import Record, with_ratios
from glmspec.stages.model.job import Job
from glmspec.stages.model.used import Used
from glmspec.stats.design import Design
from glmspec.stats.distributions import critical_value
from glmspec.stats.inference.coefficients import uses_profile
from glmspec.stats.inference.marginal import determined_estimates
from glmspec.stats.inference.profile import Profile
from glmspec.stats.inference.uncertainty import Uncertainty
from glmspec.terms import Term

MOST_EFFECTS = 40


def simple_effects(job: Job, used: Used, uncertainty: Uncertainty) -> dict[str, Record]:
    """For each interaction of two columns that are otherwise in the model only as their main effects."""
    design, records = uncertainty.fit.design, {}
    pairs = [term for term in design.terms if len(term.columns) == 2]
    for term in pairs if design.intercept else ():
        parts = [Term((factor,)) for factor in term.factors]
        involved = {other for other in design.terms if set(other.columns) & set(term.columns)}
        straight = all(factor.transform in ("none", "log", "sqrt") for factor in term.factors)
        if involved != {term, *parts} or not straight:
            continue
        # In treatment*sex, people ask for the effect of the treatment in each sex.
        focal, by = parts if used.levels_of(parts[1].columns[0]) else parts[::-1]
        levels, names = used.levels_of(by.columns[0]), list(compress(design.names, design.mask([focal])))
        if 0 < len(levels) * len(names) <= MOST_EFFECTS and by == Term.of(*by.columns):
            effects = iter(_estimates(job, uncertainty, _weights(design, focal, term, len(levels))))
            within = {level: {name: next(effects) for name in names} for level in levels}
            records[term.name] = {"term": focal.name, "by": by.columns[0], "within": within}
    return records


def _weights(design: Design, focal: Term, interaction: Term, levels: int) -> Array:
    """The focal term's coefficients, level after level: alone at the first, then plus the interaction's."""
    own, added = (np.flatnonzero(design.mask([term])) for term in (focal, interaction))
    # The first factor's levels change fastest among an interaction's coefficients.
    is_first = interaction.factors[0] == focal.factors[0]
    grid = added.reshape(levels - 1, len(own)) if is_first else added.reshape(len(own), levels - 1).T
    weights = np.zeros((levels, len(own), design.width))
    for level, index in product(range(levels), range(len(own))):
        weights[level, index, [own[index], *([grid[level - 1, index]] if level else [])]] = 1
    return weights.reshape(-1, design.width)


def _estimates(job: Job, uncertainty: Uncertainty, weights: Array) -> list[Record]:
    estimate, std_error = determined_estimates(uncertainty, weights)
    ends = estimate + critical_value(job.level, uncertainty.df) * std_error * np.array([[-1], [1]])
    if uses_profile(uncertainty, job.plan.spec.intervals == "profile"):
        profile = Profile(uncertainty.fit)
        for index in np.flatnonzero(np.isfinite(std_error)):
            ends[:, index] = profile.interval(weights[index], job.level, uncertainty.dispersion)
    records = with_ratios(job, {"estimate": estimate, "std_error": std_error, "ci_low": ends[0], "ci_high": ends[1]})
    separated = weights[:, uncertainty.fit.infinite].any(axis=1)
    statuses = np.select([np.isfinite(estimate), separated], ["ok", "infinite"], "aliased")
    return [{"status": status, **record} for status, record in zip(statuses.tolist(), records, strict=True)]
