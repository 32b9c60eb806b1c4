"""A model's `tests`, read against its terms and coefficients."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from glmspec.errors import Mistakes, Problem, SpecError, located
from glmspec.names import require_name, suggestion
from glmspec.rows.table import Array
from glmspec.spec import Test
from glmspec.spec.contrasts import Contrast, parse_contrast
from glmspec.spec.terms import parse_terms
from glmspec.stages.model.plan import Plan
from glmspec.stats.design import Design
from glmspec.terms import Term

MOST_COMPARED_LEVELS = 100


@dataclass(frozen=True)
class Question:
    """Exactly one of the contrasts, the dropped terms and the compared category is given."""

    spec: Test
    contrasts: tuple[Contrast, ...] = ()
    dropped: tuple[Term, ...] = ()
    category: str | None = None

    def weights(self, design: Design) -> Array | None:
        """One row per contrast, or None if the design lacks one of their coefficients."""
        if any(name not in design.names for contrast in self.contrasts for name in contrast.weights):
            return None
        return np.array([[contrast.weights.get(name, 0.0) for name in design.names] for contrast in self.contrasts])


def read_question(plan: Plan, design: Design, name: str, test: Test) -> Question:
    path, mistakes = (*plan.path, "tests", name), Mistakes()
    if test.pairwise:
        with located((*path, "pairwise")):
            return Question(test, category=_category(plan, design, test.pairwise))
    contrasts, dropped = [], []
    for index, text in enumerate(test.contrast):
        with mistakes.at(*path, "contrast", index):
            contrasts.append(parse_contrast(text, design.names))
    for index, text in enumerate(test.drop):
        with mistakes.at(*path, "drop", index):
            dropped += [_own_term(design, term) for term in parse_terms(text, plan.table.available)]
    mistakes.raise_any()
    question = Question(test, tuple(contrasts), tuple(dict.fromkeys(dropped)))
    with located((*path, "drop" if dropped else "contrast")):
        _check_independent(question, design) if contrasts else _check_hierarchy(question.dropped, design)
    return question


def _category(plan: Plan, design: Design, typed: str) -> str:
    column = require_name(typed, plan.table.available, "column")
    if column not in design.columns:
        raise SpecError(Problem(f'"{column}" is not in this model.', "Add it to `covariates`."))
    if column not in design.levels:
        fix = f"If its numbers stand for groups, add `columns: {{{column}: {{type: category}}}}` to the source."
        raise SpecError(Problem(f'`pairwise` compares the levels of a category, and "{column}" is a number.', fix))
    if len(design.levels[column]) > MOST_COMPARED_LEVELS:
        cause = f'"{column}" has {len(design.levels[column]):,} levels; `pairwise` takes up to {MOST_COMPARED_LEVELS}.'
        raise SpecError(Problem(cause, "Test the category as a whole with `drop`, or single pairs with `contrast`."))
    return column


def _own_term(design: Design, term: Term) -> Term:
    for own in design.terms:
        if own.parts == term.parts:
            return own
    names = [own.name for own in design.terms]
    raise SpecError(Problem(f'The model has no term "{term.name}".', suggestion(term.name, names)))


def _check_hierarchy(dropped: tuple[Term, ...], design: Design) -> None:
    for other in design.terms:
        if other not in dropped and (part := next(filter(other.contains, dropped), None)):
            cause = f'"{part.name}" can\'t be dropped while "{other.name}" stays: the answer would depend on coding.'
            raise SpecError(Problem(cause, f'Drop "{other.name}" too, or test single coefficients with `contrast`.'))


def _check_independent(question: Question, design: Design) -> None:
    weights = question.weights(design)
    assert weights is not None
    used = weights[:, weights.any(axis=0)]
    if not used.size or np.linalg.matrix_rank(used / np.abs(used).max(axis=0)) < len(used):
        cause = "One of these hypotheses says nothing, or follows from the others, or contradicts them."
        raise SpecError(Problem(cause, "Delete it: for a = b = c, two hypotheses are enough."))
