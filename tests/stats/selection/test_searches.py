"""Pruned and batched searches against fitting every model, one by one."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from invented_models import KINDS, invent, model_of, terms, usual

from glmspec.catalog import CRITERIA, FAMILIES
from glmspec.stats import Sample, fit_model, likelihood_of
from glmspec.stats.selection import exhaustive
from glmspec.stats.selection.select import select
from glmspec.stats.selection.settings import Folds, Settings
from glmspec.stats.selection.splits import FOLD, cross_validation_splits
from glmspec.stats.subsets import Subsets

NAMES = ("x", "z", "g", "h", "g:x", "g:h")
SUITED = [
    (family, name)
    for family in dict(KINDS)
    for name, entry in CRITERIA.items()
    if family in (entry.families or FAMILIES)
    and (FAMILIES[family].has_likelihood or not entry.needs_likelihood)
    and "exhaustive" in entry.searches
]


def hierarchical(candidates):
    for size in range(len(candidates) + 1):
        for subset in combinations(candidates, size):
            if all(other in subset for term in subset for other in candidates if term.contains(other)):
                yield subset


def held_back_loss(model, rows, held):
    fit = fit_model(replace(model, sample=Sample.of(rows.take(~held))))
    test = rows.take(held)
    mean = fit.likelihood.mean(fit.predictor()(test.frame, test.offset))
    if model.free_theta:
        return -2 * fit.family.log_density(test.y, mean, 1 / test.prior).sum()
    return test.prior @ fit.family.unit_deviance(test.y, mean)


def by_definition(name, model, full, rows):
    if name == "cv":
        return sum(held_back_loss(model, rows, rows.frame["fold"] == fold) for fold in range(2)) / len(rows)
    if name == "holdout":
        return held_back_loss(model, rows, rows.frame["fold"] == 1) / (len(rows) / 2)
    fit = fit_model(model)
    n, k, c_hat = fit.n, fit.parameters, 1
    if name == "cp":
        return fit.deviance / full.dispersion - n + 2 * fit.rank
    if name.startswith("q"):
        k, c_hat = fit.rank + 1, max(full.pearson_chi2 / full.df_residual, 1)
        fit = fit_model(replace(model, likelihood=replace(model.likelihood, family=replace(fit.family, quasi=False))))
    penalty = np.log(n) * k if name == "bic" else 2 * k + name.endswith("cc") * 2 * k * (k + 1) / (n - k - 1)
    return -2 * fit.log_likelihood / c_hat + penalty


@pytest.mark.parametrize(("family", "name"), SUITED)
def test_the_pruned_search_equals_brute_force(family, name, monkeypatch):
    monkeypatch.setattr(exhaustive, "NODES_AT_ONCE", 2)
    drawn = likelihood_of("quasi", "log", variance="mu^2") if family == "quasi" else usual(family)
    likelihood = likelihood_of(family) if family == "negative_binomial" else drawn
    rows = invent(drawn, 120, seed=SUITED.index((family, name)))
    rows = replace(rows, frame=rows.frame.with_values({"fold": np.arange(120) % 2}))
    model, candidates = model_of(rows, likelihood, NAMES), tuple(terms(*NAMES))
    settings = Settings(candidates, name, keep=3, folds=Folds("column", column="fold"))
    training = model
    if name == "holdout":
        training, new = (replace(model, sample=Sample.of(rows.take(rows.frame["fold"] == fold))) for fold in (0, 1))
        settings = replace(settings, holdout=new.sample)
    found = select(training, settings)
    full = fit_model(model)
    truth = sorted(
        (by_definition(name, model.only(subset), full, rows), [term in subset for term in candidates])
        for subset in hierarchical(candidates)
    )[:3]
    assert found.path.exact
    assert [subset.tolist() for subset in found.ranking] == [subset for _, subset in truth]
    assert [found.criterion.score(subset) for subset in found.ranking] == pytest.approx([score for score, _ in truth])


def correlated(likelihood, n, columns, seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(columns, n)) + random.normal(size=(columns, 2)) @ random.normal(size=(2, n))
    eta = random.normal(size=columns) * random.choice([0, 0.05, 0.2], columns) @ x
    rows = invent(likelihood, n)
    names = [f"x{index}" for index in range(columns)]
    y = likelihood.family.draw(random, likelihood.mean(eta), 1 / rows.prior)
    rows = replace(rows, y=y, frame=rows.frame.with_values(dict(zip(names, x, strict=True))))
    return model_of(rows, likelihood, [*names, "g", "g:x0"]), tuple(terms(*names, "g", "g:x0"))


@pytest.mark.parametrize("seed", range(12))
def test_the_linear_bounds_cut_nothing_that_belongs_in_the_ranking(seed):
    model, candidates = correlated(usual("gaussian"), 60, 9, seed)
    name = ["cp", "aic", "aicc", "bic"][seed % 4]
    pruned, every = (select(model, Settings(candidates, name, keep=keep)) for keep in (5, None))
    assert len(every.ranking) == 2**9 * 2 + 2**8
    assert pruned.criterion.fits < len(every.ranking) / 2
    assert np.array_equal(pruned.ranking, every.ranking[:5])


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_the_floors_of_neighbours_lie_below_their_deviances_and_close_to_them(family):
    model, candidates = correlated(usual(family), 3000, 8, 1)
    subsets, current = Subsets(model, candidates), np.arange(10) % 2 == 0
    assert subsets.focus(current)
    neighbours = (current ^ np.eye(10, dtype=bool))[:9]
    deviances = np.array([subsets.fit(subset).deviance for subset in neighbours])
    floors = subsets.batch.floors(subsets.columns(neighbours))
    assert (floors <= deviances).all()
    assert (floors > deviances - 1).any()


def test_a_budget_stops_the_search_at_no_worse_than_the_stepwise_answer():
    model, candidates = correlated(usual("poisson"), 200, 12, 2)
    stepwise, stopped = (
        select(model, Settings(candidates, search="stepwise")),
        select(model, Settings(candidates, max_fits=150)),
    )
    assert not stopped.path.exact
    assert stopped.criterion.fits <= max(150, stepwise.criterion.fits)
    assert stopped.criterion.score(stopped.path.subset) <= stepwise.criterion.score(stepwise.path.subset) + 1e-7


def test_an_aliased_candidate_ties_and_loses_to_the_one_written_first():
    rows = invent(usual("poisson"))
    rows = replace(rows, frame=rows.frame.with_values({"twin": 2 * rows.frame["x"]}))
    found = select(model_of(rows, usual("poisson"), ["x", "twin"]), Settings(tuple(terms("x", "twin"))))
    assert [subset.tolist() for subset in found.ranking[:3]] == [[True, False], [False, True], [True, True]]


def test_random_folds_are_stratified_and_keep_groups_whole():
    rows = invent(usual("poisson"), 100)
    rows = replace(rows, y=(np.arange(100) < 20) * 1.0, frame=rows.frame.with_values({"id": np.arange(100.0) // 4}))
    sample = Sample.of(rows)
    splits = cross_validation_splits(sample, Settings((), folds=Folds("random", 5)))
    assert [splits.make(fold)[1].column(FOLD)[0].size for fold in range(5)] == [20] * 5
    assert [splits.make(fold)[1].at_most(100).y.sum() for fold in range(5)] == [4] * 5
    training, held = cross_validation_splits(sample, Settings((), folds=Folds("group", 5, "id"))).make(0)
    assert held.n == 20
    assert not np.intersect1d(training.levels_present("id"), held.levels_present("id")).size


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_constant_dependent_and_badly_scaled_candidates_leave_the_search_exact(family):
    rows = invent(usual(family), 60)
    x, z = rows.frame["x"], rows.frame["z"]
    awkward = {"sum": x + z, "constant": np.full(60, 0.1), "near": rows.frame["u"] + 1e-6 * (rows.y + 9 * z**2)}
    rows, names = replace(rows, frame=rows.frame.with_values(awkward)), ["x", "z", "u", "g", *awkward]
    model, candidates = model_of(rows, usual(family), names), tuple(terms(*names))
    found = select(model, Settings(candidates, keep=12))
    truth = sorted(by_definition("aic", model.only(subset), None, rows) for subset in hierarchical(candidates))
    assert [found.criterion.score(subset) for subset in found.ranking] == pytest.approx(truth[:12])
