"""A model's spec with every name resolved against its data."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from glmspec import data
from glmspec.catalog import FAMILIES
from glmspec.errors import Mistakes, Problem, SpecError, SpecPath
from glmspec.names import listing, require_name
from glmspec.rows.table import Table
from glmspec.spec import Cluster, FoldColumn, FoldGroups, Model
from glmspec.spec.terms import parse_response, parse_terms
from glmspec.stats.inference.uncertainty import Errors
from glmspec.stats.likelihood import Likelihood, likelihood_of
from glmspec.terms import Factor, Term


@dataclass(frozen=True)
class Plan:
    name: str
    spec: Model
    table: Table
    likelihood: Likelihood
    response: Factor
    covariates: tuple[Term, ...]
    candidates: tuple[Term, ...]
    # The column behind each key that names one: trials, weights, frequency, by, cluster, folds, offset, exposure.
    keyed: dict[str, str]

    @classmethod
    def of(cls, name: str, spec: Model, table: Table) -> Plan:
        path, mistakes = ("models", name), Mistakes()
        shape = {key: value for key in ("theta", "power", "variance") if (value := getattr(spec, key)) is not None}
        likelihood = likelihood_of(spec.family, spec.link, **shape)
        response, keyed = Factor(""), {}
        with mistakes.at(*path, "response"):
            response = parse_response(spec.response, table.available)
            if response.transform != "none" or spec.trials or likelihood.family.mean_range != (0, 1):
                require_number(table, response.column, f"the response of the family {spec.family}")
        covariates = _terms(table, spec.covariates, (*path, "covariates"), response, (), mistakes)
        candidates = _terms(table, spec.candidates, (*path, "candidates"), response, covariates, mistakes)
        for key, at, typed in _named_columns(spec):
            with mistakes.at(*path, *at):
                keyed[key] = require_name(typed, table.available, "column")
                if key in ("trials", "weights", "frequency"):
                    require_number(table, keyed[key], f"`{key}`")
        for key in ("offset", "exposure"):
            if text := getattr(spec, key):
                with mistakes.at(*path, key):
                    keyed[key] = f"\0{key} of {name}"
                    table = data.with_expression(table, keyed[key], text)
        plan = cls(name, spec, table, likelihood, response, covariates, candidates, keyed)
        with mistakes.at(*path, "by"):
            if plan.by in (response.column, *plan.term_columns):
                cause = f'"{plan.by}" is the same in all rows of a group, so it can\'t also be in the model.'
                raise SpecError(Problem(cause, "Take it out of the model, or delete `by`."))
        with mistakes.at(*path, "candidates"):
            if spec.selection and spec.selection.ordered:
                _check_order(candidates)
        mistakes.raise_any()
        categories = filter(None, [plan.by, response.column if spec.event else None])
        return replace(plan, table=data.as_categories(table, categories)) if plan.by or spec.event else plan

    @property
    def path(self) -> SpecPath:
        return ("models", self.name)

    @property
    def by(self) -> str | None:
        return self.keyed.get("by")

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.covariates + self.candidates

    @cached_property
    def term_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column for term in self.terms for column in term.columns))

    @cached_property
    def offset_columns(self) -> dict[str, list[str]]:
        """The data's columns behind the offset and the exposure."""
        texts = {key: getattr(self.spec, key) for key in ("offset", "exposure")}
        return {key: data.expression_columns(self.table, text) for key, text in texts.items() if text}

    @property
    def errors(self) -> Errors:
        kind = self.spec.standard_errors
        return Errors("cluster", self.keyed["cluster"]) if isinstance(kind, Cluster) else Errors(kind)

    @property
    def of_probabilities(self) -> bool:
        return FAMILIES[self.spec.family].for_probabilities or self.spec.variance == "mu(1-mu)"

    def on(self, table: Table) -> Plan:
        """For other rows with the same columns."""
        for key in self.offset_columns:
            table = data.with_expression(table, self.keyed[key], getattr(self.spec, key))
        return replace(self, table=table)


def require_number(table: Table, name: str, role: str) -> None:
    column = table.columns[name]
    if column.kind == "category":
        cause = f'"{name}" is a category ({listing(column.levels)}), but {role} must be a number.'
        raise SpecError(Problem(cause, "Choose a column of numbers, or make one with `derive`."))


def _named_columns(spec: Model) -> list[tuple[str, SpecPath, str]]:
    named: list[tuple[str, SpecPath, str]] = [
        (key, (key,), getattr(spec, key)) for key in ("trials", "weights", "frequency", "by") if getattr(spec, key)
    ]
    if isinstance(spec.standard_errors, Cluster):
        named.append(("cluster", ("standard_errors", "cluster"), spec.standard_errors.cluster))
    folds = spec.selection and spec.selection.folds
    if isinstance(folds, FoldColumn):
        named.append(("folds", ("selection", "folds", "column"), folds.column))
    if isinstance(folds, FoldGroups):
        named.append(("folds", ("selection", "folds", "group"), folds.group))
    return named


def _terms(
    table: Table, texts: list[str], path: SpecPath, response: Factor, earlier: tuple[Term, ...], mistakes: Mistakes
) -> tuple[Term, ...]:
    """Without repeats: `a*b` among the candidates may bring a covariate along."""
    found: dict[frozenset[Factor], Term] = {}
    taken = {term.parts for term in earlier}
    available = dict.fromkeys(table.available)
    for index, text in enumerate(texts):
        with mistakes.at(*path, index):
            terms = parse_terms(text, available)
            if all(term.parts in taken for term in terms):
                cause = f'"{text}" is both a covariate, which is always in, and a candidate, which may be left out.'
                raise SpecError(Problem(cause, "Delete it from one of the two lists."))
            for term in terms:
                _check_term(table, term, response)
                if term.parts not in taken:
                    found.setdefault(term.parts, term)
    with mistakes.at(*path):
        _check_powers([*earlier, *found.values()])
    return tuple(found.values())


def _check_term(table: Table, term: Term, response: Factor) -> None:
    for factor in term.factors:
        if factor.column == response.column:
            cause = f'"{factor.column}" is the response, so it can\'t also explain itself.'
            raise SpecError(Problem(cause, "Take it out of this list."))
        if factor.transform != "none":
            require_number(table, factor.column, f"the column in {factor.name}")


def _check_powers(terms: list[Term]) -> None:
    """`poly(x, 3)` beside `x^2` or `x` would give two coefficients one name."""
    owners: dict[frozenset[tuple[str, int]], Term] = {}
    for term in terms:
        keys: list[frozenset[tuple[str, int]]] = [frozenset()]
        for factor in term.factors:
            powers = range(1 if factor.transform == "poly" else factor.degree, factor.degree + 1)
            name = factor.column if factor.transform in ("none", "power", "poly") else factor.name
            keys = [key | {(name, power)} for key in keys for power in powers]
        for key in keys:
            if owners.setdefault(key, term) != term:
                cause = f'"{term.name}" and "{owners[key].name}" hold the same power of a column.'
                raise SpecError(Problem(cause, "Keep one of them, or list the powers one by one: x, x^2, x^3."))


def _check_order(candidates: tuple[Term, ...]) -> None:
    for index, term in enumerate(candidates):
        if later := next(filter(term.needs, candidates[index + 1 :]), None):
            cause = f'In an ordered selection "{term.name}" can\'t come before "{later.name}", which it needs.'
            raise SpecError(Problem(cause, "Swap the two."))
