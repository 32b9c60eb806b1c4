"""Single large fits through Python, beside glum and R, and how far the dense one is from plain BLAS."""

from __future__ import annotations

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from harness import agree, best_time, in_turns, peak_megabytes, show, time_in_r
from workloads import claims, field, fitted, logistic, read_in_r, terms_of


def dense_peak() -> float:
    table = logistic(1_000_000, 50, 50, 0.25)
    fitted(table, family="binomial", covariates=terms_of(table), checks=False)
    return peak_megabytes()


def with_glum(table, family, offset=None):
    from glum import GeneralizedLinearRegressor

    x, y = table[terms_of(table)], table["y"].to_numpy()
    model = GeneralizedLinearRegressor(family=family, alpha=0, drop_first=True).fit(x, y, offset=offset)
    errors = model.std_errors(x, y, offset=offset, robust=False, dispersion=1.0, expected_information=True)
    return np.concatenate([[model.intercept_], model.coef_]), errors


def dense() -> None:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        peak = fresh.submit(dense_peak).result()
    table = logistic(1_000_000, 50, 50, 0.25)
    (ours, result), (theirs, (estimates, errors)) = in_turns(
        lambda: fitted(table, family="binomial", covariates=terms_of(table), checks=False),
        lambda: with_glum(table, "binomial"),
    )
    agree([field(result, "estimate"), field(result, "std_error")], [estimates, errors], 1e-4)
    show("logistic, 1M rows × 50 numbers", ours, "glum", theirs, 3, f"peak {peak:.0f} MB with the table")
    x = table.to_numpy()
    product, _ = best_time(lambda: x.T @ x)
    print(f"    one XᵀX in plain BLAS takes {product:.3f} s; the whole fit, {ours / product:.1f} times that")


def categories() -> None:
    table = claims(1_000_000, 10, [5, 10, 15, 20, 30, 50, 70, 100])
    (ours, result), (theirs, (estimates, errors)) = in_turns(
        lambda: fitted(table, family="poisson", exposure="t", covariates=terms_of(table), checks=False),
        lambda: with_glum(table, "poisson", np.log(table["t"].to_numpy())),
    )
    agree([field(result, "estimate"), field(result, "std_error")], [estimates, errors], 1e-4)
    show("Poisson, 1M rows, 10 numbers and 8 categories", ours, "glum", theirs, 2.5)


def all_checks() -> None:
    table = logistic(200_000, 30, 30, 0.3)
    ours, result = best_time(lambda: fitted(table, family="binomial", covariates=terms_of(table)))
    with read_in_r(table) as setup:
        timed = 'm <- glm(y ~ ., binomial, d); t <- drop1(m, test = "LRT"); h <- hatvalues(m); k <- cooks.distance(m)'
        theirs, answer = time_in_r(setup, timed, "c(t$LRT[-1], max(h), max(k))")
    diagnostics = [result["diagnostics"][name] for name in ("max_leverage", "max_cooks_distance")]
    agree([*(test["statistic"] for test in result["term_tests"].values()), *diagnostics], answer)
    show("logistic, 200,000 × 30, with all checks", ours, "R glm, drop1, ...", theirs, 20)


if __name__ == "__main__":
    dense()
    categories()
    all_checks()
