"""Seeded simulations: robustness beside statsmodels, the coverage of intervals, and false alarms on sound models."""

from __future__ import annotations

import argparse
import warnings
from collections import Counter, defaultdict
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm

import glmspec
from glmspec.catalog import FAMILIES, LINKS, VARIANCES
from glmspec.errors import GlmspecError
from glmspec.stats import likelihood_of

SHAPES = {"tweedie": {"power": 1.5}, "negative_binomial": {"theta": 2.0}}
PEER_LINKS = {
    "identity": sm.families.links.Identity,
    "log": sm.families.links.Log,
    "logit": sm.families.links.Logit,
    "probit": sm.families.links.Probit,
    "cloglog": sm.families.links.CLogLog,
    "cauchit": sm.families.links.Cauchy,
    "inverse": sm.families.links.InversePower,
    "inverse_squared": sm.families.links.InverseSquared,
    "sqrt": sm.families.links.Sqrt,
}
PEER_FAMILIES = {
    "Gaussian": sm.families.Gaussian,
    "Binomial": sm.families.Binomial,
    "Poisson": sm.families.Poisson,
    "Gamma": sm.families.Gamma,
    "InverseGaussian": sm.families.InverseGaussian,
    "NegativeBinomial": lambda link: sm.families.NegativeBinomial(link, alpha=0.5),
    "Tweedie": lambda link: sm.families.Tweedie(link, var_power=1.5),
}


def every_pair() -> list[dict[str, Any]]:
    families = [{"family": name, **SHAPES.get(name, {})} for name in FAMILIES if name != "quasi"]
    families += [{"family": "quasi", "variance": variance} for variance in VARIANCES]
    return [
        family | {"link": name}
        for family in families
        for name, link in LINKS.items()
        if not link.for_probabilities
        or FAMILIES[VARIANCES.get(family.get("variance", ""), family["family"])].for_probabilities
    ]


def invent(
    random: np.random.Generator, keys: dict[str, Any], n: int, awkward: bool
) -> tuple[pd.DataFrame, dict, float]:
    """Data that follow the model, its spec, and the true slope of x0."""
    likelihood = likelihood_of(**keys)
    family, numbers = likelihood.family, int(random.integers(1, 5))
    x, level = random.uniform(-1, 1, (n, numbers)), random.integers(3, size=n)
    slopes = random.normal(size=numbers)
    signal = x @ slopes + 0.5 * (level - 1)
    shares = family.mean_range == (0, 1)
    centre = 0.4 if shares else random.choice([0.5, 3, 50] if awkward else [3, 20])
    width = random.choice([1.5, 2.4] if shares else [1.5, 4, 30]) if awkward else 1.8
    low, high = likelihood.link.predictor(np.array([centre / width, centre * width]))
    stretch = (high - low) / 2 / (np.abs(slopes).sum() + 0.5)
    mean = likelihood.mean((low + high) / 2 + stretch * signal)
    trials = random.integers(2, 20, n) if shares and keys["family"] != "quasi" and random.random() < 0.5 else np.ones(n)
    noise = random.choice([0.05, 0.3, 1.0]) if awkward else 0.25
    dispersion = 1 / trials if family.discrete else np.full(n, noise**2 * centre**2 / family.variance(np.array(centre)))
    y = family.draw(random, mean, dispersion)
    units = 10.0 ** random.integers(-6, 7, numbers) if awkward else np.ones(numbers)
    shifts = random.choice([0, 0, 2000], numbers) if awkward else np.zeros(numbers)
    table = pd.DataFrame((x + shifts) * units, columns=[f"x{index}" for index in range(numbers)])
    table["g"] = pd.Categorical.from_codes(level, ["a", "b", "c"])
    model = keys | {"response": "y", "covariates": list(table.columns)}
    scale = 10.0 ** random.integers(-5, 6) if awkward and not family.discrete else 1
    table["y"], table["trials"] = np.rint(y * trials) if family.discrete else y * scale, trials
    return table, model | ({"trials": "trials"} if trials.max() > 1 else {}), stretch * slopes[0]


def run(table: pd.DataFrame, model: dict[str, Any]) -> dict[str, Any]:
    return glmspec.run({"data": {"d": "d.csv"}, "models": {"m": model}}, data={"d": table}).to_dict()["models"]["m"]


def peer_deviance(table: pd.DataFrame, model: dict[str, Any]) -> float | None:
    """Of statsmodels' fitted means, if it returns valid ones."""
    likelihood = likelihood_of(
        **{key: model[key] for key in ("family", "link", "power", "theta", "variance") if key in model}
    )
    design = sm.add_constant(pd.get_dummies(table[model["covariates"]], drop_first=True, dtype=float)).to_numpy()
    y, trials = (table["y"] / table["trials"]).to_numpy(), table["trials"].to_numpy()
    with warnings.catch_warnings(action="ignore"):
        try:
            family = PEER_FAMILIES[type(likelihood.family).__name__](PEER_LINKS[model["link"]]())
            eta = design @ sm.GLM(y, design, family, var_weights=trials).fit().params
        except (ValueError, np.linalg.LinAlgError):
            return None
        valid = (eta > likelihood.eta_range[0]) & (eta < likelihood.eta_range[1])
        deviance = trials @ likelihood.deviance(y, eta)
    return deviance if valid.all() and np.isfinite(deviance) else None


def robustness(models: int) -> bool:
    pairs, tally = every_pair(), Counter[str]()
    for number in range(models):
        random = np.random.default_rng([1, number])
        table, model, _ = invent(random, pairs[number % len(pairs)], random.choice([10, 20, 50, 200]), awkward=True)
        theirs = peer_deviance(table, model)
        tally["statsmodels failed or left the valid means"] += theirs is None
        try:
            result = run(table, model)
        except GlmspecError as error:
            tally["refused as having no maximum"] += 1
            print(f"  model {number}, {model['family']} with {model['link']}: {str(error)[:70]}")
            continue
        tally.update(
            f"found {item['code']}" for item in result["findings"] if item["code"] in ("separation", "boundary")
        )
        if theirs is not None:
            gap = (result["deviance"] - theirs) / max(theirs, 1e-3 * result["null_deviance"], 1e-300)
            tally["deviance worse than statsmodels'"] += gap > 1e-7
            tally["deviance better than statsmodels'"] += gap < -1e-4
            if gap > 1e-7:
                print(
                    f"  model {number}, {model['family']} with {model['link']}: {result['deviance']} against {theirs}"
                )
    print(f"{models} awkward models over {len(pairs)} pairs of family and link, without a crash:")
    print(*(f"  {what}: {count}" for what, count in sorted(tally.items())), sep="\n")
    return not tally["deviance worse than statsmodels'"]


def soundness(models: int, n: int) -> None:
    pairs = every_pair()
    covered, alarms = defaultdict(list), Counter[str]()
    for number in range(models):
        table, model, truth = invent(
            np.random.default_rng([2, n, number]), pairs[number % len(pairs)], n, awkward=False
        )
        model.pop("theta", None)
        result = run(table, model)
        slope = result["coefficients"]["x0"]
        covered[model["family"]].append(slope["status"] == "ok" and slope["ci_low"] <= truth <= slope["ci_high"])
        alarms.update({item["code"] for item in result["findings"]})
    print(
        f"{models} sound models of {n} rows: 95% intervals covered {np.mean(np.concatenate([*covered.values()])):.1%}"
    )
    print("  " + ", ".join(f"{family} {np.mean(hits):.1%}" for family, hits in covered.items()))
    print("  findings: " + ", ".join(f"{code} {count / models:.2%}" for code, count in alarms.most_common()))


def count_alarms(models: int) -> None:
    """The tests for overdispersion and excess zeros, among only the models that they apply to."""
    for keys in ({"family": "poisson", "link": "log"}, {"family": "binomial", "link": "logit"}):
        alarms, tested = Counter[str](), 0
        for number in range(models):
            random = np.random.default_rng([3, number])
            result = run(*invent(random, keys, random.choice([20, 50, 200, 1000]), awkward=True)[:2])
            tested += "overdispersion" in result
            alarms.update({item["code"] for item in result["findings"]})
        rates = ", ".join(f"{code} {alarms[code] / tested:.2%}" for code in ("overdispersion", "excess_zeros"))
        print(f"{tested} sound {keys['family']} models of counts, dense and sparse: {rates}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=2100)
    models = parser.parse_args().models
    never_worse = robustness(models)
    for n in (100, 500):
        soundness(models, n)
    count_alarms(models)
    raise SystemExit(not never_worse)


if __name__ == "__main__":
    main()
