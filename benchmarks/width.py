"""Features other than the headline ones, each beside what an R or Python user would run instead."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from fitting import with_glum
from harness import agree, best_time, show, time_in_r
from workloads import claims, field, fitted, linear, logistic, numbers, read_in_r, term_lists, terms_of

import glmspec


def beside_r(
    workload, table, model, peer, timed, answer="deviance(m)", ours=lambda result: result["deviance"], tolerance=1e-6
):
    model = {"checks": False} | ({} if "candidates" in model else {"covariates": terms_of(table)}) | model
    seconds, result = best_time(lambda: fitted(table, **model), 2)
    with read_in_r(table) as setup:
        theirs, value = time_in_r(setup, timed, answer)
    agree(ours(result), value, tolerance)
    show(workload, seconds, f"R {peer}", theirs, 1)


def amounts(rows: int, columns: int, draw) -> pd.DataFrame:
    table, eta = numbers(rows, columns, columns, 0.2)
    table["y"] = draw(np.random.default_rng(2), np.exp(1 + eta)).astype(float)
    return table


def families() -> None:
    for rows in (1_000, 200_000):
        size = f"{rows:,} × 20"
        model = {"family": "binomial", "link": "probit"}
        beside_r(
            f"probit, {size}",
            logistic(rows, 20, 20),
            model,
            "glm",
            'm <- glm(y ~ ., binomial("probit"), d); summary(m)',
        )
        table = amounts(rows, 20, lambda random, mean: random.gamma(2, mean / 2))
        beside_r(
            f"gamma, {size}",
            table,
            {"family": "gamma", "link": "log"},
            "glm",
            'm <- glm(y ~ ., Gamma("log"), d); summary(m)',
        )
        table = amounts(rows, 20, lambda random, mean: random.negative_binomial(2, 2 / (2 + mean)))
        beside_r(
            f"negative binomial, {size}",
            table,
            {"family": "negative_binomial"},
            "glm.nb",
            "m <- MASS::glm.nb(y ~ ., d)",
            tolerance=1e-5,
        )
        table = amounts(rows, 20, lambda random, mean: random.gamma(random.poisson(np.sqrt(mean)), np.sqrt(mean)))
        beside_r(
            f"Tweedie, {size}",
            table,
            {"family": "tweedie", "power": 1.5},
            "glm, statmod",
            "m <- glm(y ~ ., statmod::tweedie(1.5, 0), d); summary(m)",
        )
    seconds, result = best_time(lambda: fitted(table, family="tweedie", covariates=terms_of(table), checks=False), 1)
    print(f"    the same with the power estimated ({result['power']:.3f}, truly 1.5): {seconds:.2f} s")


def wide() -> None:
    def beside_glum(workload: str, table: pd.DataFrame, family: str, peer_table=None, **model) -> None:
        model = {"covariates": terms_of(table)} | model
        seconds, result = best_time(lambda: fitted(table, family=family, checks=False, **model), 1)
        theirs, (estimates, _) = best_time(lambda: with_glum(table if peer_table is None else peer_table, family), 1)
        agree(field(result, "estimate")[1:3], estimates[1:3], 1e-3)
        show(workload, seconds, "glum", theirs, 1)

    beside_glum("a category of 5,000 levels, 500,000 rows", claims(500_000, 5, [5_000]), "poisson")
    table = claims(500_000, 5, [60, 50])
    cells = table.drop(columns="c1").assign(
        c0=pd.Categorical(table["c0"].cat.codes.astype(int) * 50 + table["c1"].cat.codes)
    )
    beside_glum(
        "60 × 50 interacting levels, 500,000 rows", table, "poisson", cells, covariates=[*terms_of(table), "c0:c1"]
    )
    beside_glum("logistic, 100,000 rows × 500 numbers", logistic(100_000, 500, 50, 0.2), "binomial")


def inference() -> None:
    table = logistic(200_000, 5, 5)
    curves = {"family": "binomial", "covariates": [f"spline(x{index}, 6)" for index in range(5)]}
    timed = 'm <- glm(reformulate(sprintf("splines::ns(x%d, 6)", 0:4), "y"), binomial, d); summary(m)'
    beside_r("five splines, 200,000 rows", table, curves, "glm, ns", timed)
    model, timed = {"family": "binomial", "intervals": "profile"}, "m <- glm(y ~ ., binomial, d); ends <- confint(m)"
    beside_r(
        "profile intervals, 20,000 × 15",
        logistic(20_000, 15, 8),
        model,
        "confint",
        timed,
        "unname(ends[, 1])",
        lambda result: field(result, "ci_low"),
        1e-4,
    )
    table = logistic(200_000, 20, 20)
    table["id"] = np.random.default_rng(3).integers(20_000, size=len(table))
    model = {"family": "binomial", "standard_errors": {"cluster": "id"}}
    timed = 'm <- glm(y ~ . - id, binomial, d); v <- sandwich::vcovCL(m, d$id, type = "HC0")'
    beside_r(
        "20,000 clusters, 200,000 × 20",
        table,
        model,
        "vcovCL",
        timed,
        "unname(sqrt(diag(v)))",
        lambda result: field(result, "std_error"),
    )
    beside_r(
        "Firth with profile intervals, 2,000 × 10",
        logistic(2_000, 10, 5),
        {"family": "binomial", "method": "firth"},
        "brglm, confint",
        "library(brglm); m <- brglm(y ~ ., data = d); ends <- confint(m)",
        "unname(coef(m))",
        lambda result: field(result, "estimate"),
    )


def stability() -> None:
    table = logistic(500, 10, 4)
    selection = {"criterion": "aic", "search": "backward", "stability": 200}
    model = {"family": "binomial", "candidates": terms_of(table), "selection": selection}
    timed = """m <- step(glm(y ~ ., binomial, d), trace = 0)
        for (i in 1:200) { b <- d[sample(nrow(d), replace = TRUE), ]; step(glm(y ~ ., binomial, b), trace = 0) }"""
    beside_r("stability: 200, backward AIC, 500 × 10", table, model, "step", timed)


def predictions() -> None:
    table, new = claims(5_000, 10, [20]), claims(1_000_000, 10, [20], seed=5)
    model = {"data": "d", "response": "y", "family": "poisson", "covariates": terms_of(table), "checks": False}
    spec = {"data": {"d": "d.csv", "new": "new.csv"}, "models": {"m": model | {"predict": {"all": {"data": "new"}}}}}
    with tempfile.TemporaryDirectory() as out, read_in_r(new) as read_new, read_in_r(table) as read:
        seconds, _ = best_time(lambda: glmspec.run(spec, data={"d": table, "new": new}, out=out), 1)
        timed = """p <- predict(glm(y ~ . - t, poisson, d), new, se.fit = TRUE)
            write.csv(cbind(new, exp(p$fit + outer(p$se.fit, c(0, -1.96, 1.96)))), tempfile())"""
        theirs, means = time_in_r(f"{read_new}; new <- d; {read}", timed, "unname(exp(p$fit[1:100]))")
        agree(pd.read_csv(Path(out, "predictions/m-all.csv"), nrows=100)["mean"], means)
    show("predictions for 1M rows, written to a file", seconds, "R predict, write.csv", theirs, 1)


def many_models() -> None:
    table = linear(2_000, 20, 5)
    lists = term_lists(200)
    models = {
        f"m{number}": {"response": "y", "family": "gaussian", "covariates": terms} for number, terms in enumerate(lists)
    }
    seconds, results = best_time(
        lambda: glmspec.run({"data": {"d": "d.csv"}, "models": models}, data={"d": table}).to_dict(), 2
    )
    formulas = ", ".join(f"y ~ {' + '.join(terms)}" for terms in lists)
    timed = f"""rss <- sapply(list({formulas.replace(", ", "," + chr(10))}), function(f) {{
        m <- glm(f, gaussian, d); summary(m); drop1(m, test = "F"); hatvalues(m); cooks.distance(m); deviance(m) }})"""
    with read_in_r(table) as setup:
        theirs, rss = time_in_r(setup, timed, "rss")
    agree([model["rss"] for model in results["models"].values()], rss)
    show("200 models with all checks, 2,000 rows", seconds, "R glm, drop1, ...", theirs, 1)


def groups() -> None:
    import statsmodels.formula.api as smf
    from statsmodels.genmod.families import Poisson

    table = claims(1_000_000, 5, [])
    table["store"] = pd.Categorical(np.arange(len(table)) % 2_000)
    terms = terms_of(table)
    seconds, result = best_time(lambda: fitted(table, family="poisson", covariates=terms, by="store", checks=False), 2)

    def loop() -> list[float]:
        fits = (smf.glm(f"y ~ {' + '.join(terms)}", rows, family=Poisson()).fit() for _, rows in table.groupby("store"))
        return [(fit.deviance, fit.null_deviance, fit.aic, fit.pvalues, fit.conf_int())[0] for fit in fits]

    theirs, deviances = best_time(loop, 1)
    agree([group["deviance"] for group in result["groups"].values()], deviances)
    show("2,000 groups of 500 rows", seconds, "statsmodels, in a loop", theirs, 5)
    seconds, _ = best_time(lambda: fitted(table, family="poisson", covariates=terms, by="store"), 1)
    print(f"    the same with all checks: {seconds:.2f} s")


def growth() -> None:
    """Ten times the rows may cost twelve times the time."""
    times = []
    for rows in (300_000, 3_000_000):
        table = logistic(rows, 20, 20)
        times.append(best_time(lambda table=table: fitted(table, family="binomial", covariates=terms_of(table)), 2)[0])
    print(
        f"    logistic × 20, all checks: {times[0]:.2f} s for 300,000 rows, {times[1] / times[0]:.1f} times that for 3M"
    )


PARTS = (families, wide, inference, stability, predictions, many_models, groups, growth)

if __name__ == "__main__":
    for part in PARTS:
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
