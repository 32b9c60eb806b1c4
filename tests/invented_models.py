"""Seeded data that follow a given family and link."""

import numpy as np

from glmspec.catalog import FAMILIES, LINKS, VARIANCES
from glmspec.stats import Design, Frame, Model, Rows, Sample, Term, likelihood_of

SHAPES = {"tweedie": {"power": 1.4}, "negative_binomial": {"theta": 2.5}}
WITH_LIKELIHOOD = [name for name, family in FAMILIES.items() if family.has_likelihood]
KINDS = [(name, SHAPES.get(name, {})) for name in FAMILIES if name != "quasi"]
KINDS += [("quasi", {"variance": variance}) for variance in VARIANCES]
PAIRS = {
    f"{name}{shape.get('variance', '')}-{link}": likelihood_of(name, link, **shape)
    for name, shape in KINDS
    for link, entry in LINKS.items()
    if not entry.for_probabilities or FAMILIES[VARIANCES.get(shape.get("variance"), name)].for_probabilities
}
LEVELS = {"g": ("a", "b", "c"), "h": ("p", "q")}


def usual(family):
    return likelihood_of(family, "log" if family in ("gamma", "inverse_gaussian") else None, **SHAPES.get(family, {}))


def invent(likelihood, n=120, seed=0):
    """The numbers x, z and u and the categories g and h, of which x, z and g matter."""
    random, family = np.random.default_rng(seed), likelihood.family
    values = {name: random.uniform(-1, 1, n) for name in "xzu"}
    values |= {name: random.permutation(np.arange(n) % len(levels)) for name, levels in LEVELS.items()}
    shares = family.mean_range == (0, 1)
    low, high = likelihood.link.predictor(np.array([0.25, 0.6] if shares else [5.0, 12.0]))
    signal = (values["x"] + 0.4 * values["z"] + 0.3 * (values["g"] - 1)) / 1.7
    mean = likelihood.mean((low + high) / 2 + signal * (high - low) / 2)
    prior = random.integers(4, 12, n) if shares else random.integers(1, 3, n)
    dispersion = 1.0 if family.discrete else 4 / family.variance(np.array(8.0))
    return Rows.of(Frame(values, np.arange(n)), family.draw(random, mean, dispersion / prior), prior)


def terms(*names):
    return [Term.of(*name.split(":")) for name in names]


def model_of(rows, likelihood, names=("x", "z", "g"), levels=LEVELS, intercept=True):
    sample = Sample.of(rows)
    chosen = [Term.of(*name.split(":")) if isinstance(name, str) else name for name in names]
    return Model(sample, Design.of(chosen, levels, intercept).learnt_on(sample), likelihood)


def table_of(y, **values):
    return Rows.of(
        Frame({name: np.asarray(column) for name, column in values.items()}, np.arange(len(y))), np.asarray(y, float)
    )


def dense(design, frame):
    return design.encode(frame).times(np.eye(design.width)).T
