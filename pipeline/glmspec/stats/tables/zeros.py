"""Cells that a log-linear model fits as zero, and the parameters that are lost with them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from scipy.linalg import lapack, solve_triangular

from glmspec.errors import Problem, SpecError
from glmspec.rows.table import Array
from glmspec.stats.tables.counting import margin
from glmspec.stats.tables.hierarchy import Axes, Hierarchy, all_terms, decomposition, n_coefficients

MOST_COEFFICIENTS = 20_000


def estimable_parameters(model: Hierarchy, support: Array) -> int:
    """The rank of the model on the cells where `support` is true."""
    if support.all():
        return n_coefficients(model, support.shape)
    if chain := decomposition(model):

        def filled(axes: Axes) -> int:
            return int(np.count_nonzero(margin(support, axes)))

        return 1 + sum(filled(term) - filled(shared) for term, shared in chain)
    return _factorised(_indicators(model, support))[2]


def reachable_cells(counts: Array, model: Hierarchy, support: Array) -> Array:
    """`support` without the empty cells that the model pushes to zero although all their margins are positive."""
    empty = support & (counts == 0)
    if not empty.any():
        return support
    upper, order, rank = _factorised(_indicators(model, counts > 0))
    # The directions in which the coefficients can move without changing the fit of any filled cell.
    free = np.vstack([-solve_triangular(upper[:rank, :rank], upper[:rank, rank:]), np.eye(len(order) - rank)])
    moves = (_indicators(model, empty) @ free[np.argsort(order)]).round(9)
    reachable = support.copy()
    reachable[empty] = ~separable_rows(moves)
    return reachable


def _indicators(model: Hierarchy, cells: Array) -> Any:
    """The model's sparse design matrix, in treatment coding, for the cells that are true."""
    from scipy import sparse

    if (size := n_coefficients(model, cells.shape)) > MOST_COEFFICIENTS:
        cause = f"This log-linear model has {size:,} coefficients. The limit is {MOST_COEFFICIENTS:,}."
        raise SpecError(Problem(cause, "Leave out a factor or an interaction, or merge levels with `recode`."))
    where = np.array(np.nonzero(cells)) - 1
    parts = [sparse.csr_array(np.ones((where.shape[1], 1)))]
    for term in all_terms(model):
        if width := math.prod(sizes := [cells.shape[axis] - 1 for axis in term]):
            levels = where[list(term)]
            coded = (levels >= 0).all(axis=0)
            columns = np.ravel_multi_index(tuple(levels[:, coded]), sizes)
            starts = np.concatenate([[0], np.cumsum(coded)])
            parts.append(sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(coded), width)))
    return sparse.hstack(parts, format="csr")


def _factorised(design: Any) -> tuple[Array, Array, int]:
    """The pivoted Cholesky factor of XᵀX, the order of its columns, and the rank."""
    gram = (design.T @ design).toarray()
    upper, order, rank, _ = lapack.dpstrf(gram, tol=1e-10 * gram[0, 0], overwrite_a=True)
    return upper, order - 1, int(rank)


def separable_rows(moves):
    from scipy import optimize, sparse

    n, d = moves.shape
    if not moves.any():
        return np.zeros(n, bool)
    r = optimize.linprog(
        np.r_[np.zeros(d), -np.ones(n)],
        A_ub=sparse.hstack([sparse.csr_array(moves), sparse.eye_array(n)]),
        b_ub=np.zeros(n),
        bounds=[(None, None)] * d + [(0, 1)] * n,
    )
    return r.x[d:] > 0.5
