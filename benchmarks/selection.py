"""Selection through Python, beside R, and the largest exact searches."""

from __future__ import annotations

import numpy as np
from harness import agree, best_time, show, time_in_r
from workloads import fitted, linear, logistic, read_in_r, terms_of


def selected(table, family, **selection):
    return fitted(table, family=family, candidates=terms_of(table), selection=selection, checks=False)


def scores(result) -> list[float]:
    return [model["score"] for model in result["selection"]["ranking"]]


def stepwise() -> None:
    table = logistic(50_000, 30, 12)
    ours, result = best_time(lambda: selected(table, "binomial", criterion="aic", search="stepwise"))
    with read_in_r(table) as setup:
        timed = "m <- step(glm(y ~ 1, binomial, d), reformulate(setdiff(names(d), 'y')), trace = 0)"
        theirs, aic = time_in_r(setup, timed, "AIC(m)")
    agree(result["aic"], aic, 1e-9)
    show("stepwise AIC, logistic, 50,000 × 30", ours, "R step", theirs, 30)


def cross_validation() -> None:
    """cv.glm draws its own folds, so R is given a `sample` that deals them in turn, and we get the same ones."""
    table = logistic(20_000, 15, 8)
    table["fold"] = np.arange(len(table)) % 10
    ours, result = best_time(
        lambda: selected(table, "binomial", criterion="cv", search="forward", folds={"column": "fold"})
    )
    with read_in_r(table) as read:
        setup = f"""{read}
            cv <- boot::cv.glm
            environment(cv) <- list2env(list(sample0 = function(x, n) x[1:n]), parent = asNamespace("boot"))
            loss <- function(y, p) -2 * mean(y * log(p) + (1 - y) * log(1 - p))
            fit <- function(terms) do.call(glm, list(reformulate(terms, "y"), binomial, quote(d)))
            score <- function(terms) cv(d, fit(terms), loss, 10)$delta[1]"""
        timed = """kept <- "1"; best <- score(kept)
            repeat {
                tried <- sapply(setdiff(names(d), c("y", "fold", kept)), function(term) score(c(kept, term)))
                if (!length(tried) || min(tried) >= best) break
                best <- min(tried); kept <- c(kept, names(which.min(tried)))
            }"""
        theirs, score = time_in_r(setup, timed, "best")
    agree(result["selection"]["score"], score, 1e-7)
    show("forward selection by 10-fold CV, logistic, 20,000 × 15", ours, "R cv.glm", theirs, 30)


def best_by_cp() -> None:
    table = linear(2_000, 40, 10)
    ours, result = best_time(lambda: selected(table, "gaussian", criterion="cp"))
    with read_in_r(table) as setup:
        timed = "s <- summary(leaps::regsubsets(y ~ ., d, nbest = 10, nvmax = 40, really.big = TRUE))"
        theirs, cp = time_in_r(setup, timed, "sort(s$cp)[1:10]")
    agree(scores(result), cp)
    show("the 10 best subsets by Cp, 2,000 × 40", ours, "R leaps", theirs, 20)


def best_by_aic() -> None:
    table = logistic(5_000, 14, 6)
    ours, result = best_time(lambda: selected(table, "binomial", criterion="aic"))
    with read_in_r(table) as read:
        setup = (
            f"{read}; x <- cbind(1, as.matrix(d[1:14])); all <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), 14)))"
        )
        timed = "aic <- apply(all, 1, function(s) glm.fit(x[, c(TRUE, s), drop = FALSE], d$y, family = binomial())$aic)"
        theirs, aic = time_in_r(setup, timed, "sort(aic)[1:10]")
    agree(scores(result), aic, 1e-9)
    show("the 10 best by AIC, logistic, 5,000 × 14", ours, "R glm.fit, every subset", theirs, 200)


def largest_searches() -> None:
    for family, make, rows, columns in (("binomial", logistic, 5_000, 30), ("gaussian", linear, 5_000, 40)):
        for active in (0, columns // 3, columns):
            table = make(rows, columns, active, seed=active + 2)
            seconds, result = best_time(lambda table=table, family=family: selected(table, family, criterion="aic"), 1)
            search = result["selection"]
            print(
                f"    {family}, {active} effects among {columns}: {seconds:.2f} s, {search['fits']:,} fits,",
                "exact" if search["exact"] else "INCOMPLETE",
            )


if __name__ == "__main__":
    stepwise()
    cross_validation()
    best_by_cp()
    best_by_aic()
    largest_searches()
