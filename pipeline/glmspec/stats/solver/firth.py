"""Firth's penalised deviance: the deviance less the log-determinant of the information."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from glmspec.rows.table import Array
from glmspec.stats import cholesky
from glmspec.stats.matrix import Matrix
from glmspec.stats.sample import Rows
from glmspec.stats.solver.deviance import Deviance
from glmspec.stats.solver.newton import Point


@dataclass(frozen=True)
class Penalised:
    deviance: Deviance

    def at(self, beta: Array, near: bool = False) -> Point:
        basis, likelihood = self.deviance.basis, self.deviance.likelihood
        point = replace(self.deviance, observed=False, costly=False).at(beta)
        lower = None if point.information is None else cholesky.factor(point.information)
        if lower is None:
            return replace(point, value=math.inf)
        root = cholesky.inverse_root(lower)
        padded, covariance = basis.pad(beta), basis.pad_square(root @ root.T)

        @np.errstate(all="ignore")
        def penalty_score(block: tuple[Rows, Matrix]) -> Array:
            rows, matrix = block
            eta = matrix.times(padded) + rows.offset
            log_mean, _, up, down = likelihood.link.tails(eta)
            leverage = rows.weight * up * down * matrix.quadratic(covariance)
            return matrix.sums(leverage * (likelihood.link.bend(eta, np.exp(log_mean)) + (down - up) / 2))

        score = point.score + basis.select(self.deviance.blocks.reduce(penalty_score))
        value = point.value - 2 * np.log(np.diagonal(lower)).sum()
        # The information lacks the penalty's curvature, so near the optimum the steps learn it instead.
        information = None if near else point.information
        return replace(point, value=value, score=score, information=information, noise=point.noise + 1e-12)

    def safe_information(self, beta: Array) -> Array:
        return self.deviance.safe_information(beta)
