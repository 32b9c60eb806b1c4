"""Cholesky factors, straight from LAPACK because small fits make thousands of them."""

from __future__ import annotations

import numpy as np
from scipy.linalg import lapack

from glmspec.rows.table import Array

PANEL = 96


def factor(matrix: Array) -> Array | None:
    """The lower factor, or None unless the matrix is positive definite."""
    if not matrix.size:
        return matrix
    lower, failure = lapack.dpotrf(matrix.T, lower=1)
    return None if failure or not np.isfinite(lower[-1, -1]) else lower


def damped_factor(matrix: Array) -> Array | None:
    """As `factor`, with as little added to the diagonal as rounding makes necessary."""
    lower = factor(matrix)
    for damping in (1e-14, 1e-11, 1e-8):
        if lower is not None:
            break
        lower = factor(matrix + np.diag(damping * np.diagonal(matrix) + 1e-300))
    return lower


def solve(lower: Array, right: Array) -> Array:
    return lapack.dpotrs(lower, right, lower=1)[0] if right.size else right


def forward(lower: Array, right: Array) -> Array:
    return lapack.dtrtrs(lower, right, lower=1)[0] if right.size else right


def backward(lower: Array, right: Array) -> Array:
    return lapack.dtrtrs(lower, right, lower=1, trans=1)[0] if right.size else right


def inverse_root(lower: Array) -> Array:
    """A with A Aᵀ equal to the inverse of the factored matrix."""
    return lapack.dtrtri(lower, lower=1)[0].T if lower.size else lower


def in_order(gram: Array, floors: Array) -> tuple[Array, Array, Array]:
    """Factor column by column, passing over each whose residual sum of squares is at most its floor.

    Returns the factor (zero in the columns passed over), which columns were kept, and every column's residual.
    """
    lower = factor(gram)
    if lower is not None and (np.diagonal(lower) ** 2 > floors).all():
        return lower, np.ones(len(gram), bool), np.diagonal(lower) ** 2
    size = len(gram)
    lower, kept, residuals = np.zeros((size, size)), np.zeros(size, bool), np.zeros(size)
    for start in range(0, size, PANEL):
        stop = min(start + PANEL, size)
        panel = gram[start:stop, start:] - lower[start:stop, :start] @ lower[start:, :start].T
        for row, column in enumerate(range(start, stop)):
            panel[row, row:] -= panel[:row, row] @ panel[:row, row:]
            residuals[column] = panel[row, row]
            kept[column] = residuals[column] > floors[column]
            panel[row, :row] = 0
            panel[row] *= residuals[column] ** -0.5 if kept[column] else 0
        lower[start:, start:stop] = panel.T
    return lower, kept, residuals
