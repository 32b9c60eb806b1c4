"""Expansions are those of R's terms(), as in attr(terms(y ~ a*b*c), "term.labels")."""

import random

import pytest

from glmspec.errors import SpecError
from glmspec.spec.terms import parse_response, parse_terms, possible_columns
from glmspec.terms import Factor

COLUMNS = ["a", "b", "c", "Age", "Yield (t/ha)", "x:y", "log(z)", "z", "土壌", "P+K"]
MEANINGS = {
    "AGE": ["Age"],
    "a*b*c": ["a", "b", "c", "a:b", "a:c", "b:c", "a:b:c"],
    "(a + b):c": ["a:c", "b:c"],
    "a*b:c": ["a", "b:c", "a:b:c"],
    "a + b, c": ["a", "b", "c"],
    "b : a + a:b + a:a": ["a", "b:a"],
    "POLY( age,3 ):土壌": ["poly(Age, 3):土壌"],
    "spline(a, df = 4)": ["spline(a, 4)"],
    "a ** 2 + I(b^3) + c^1": ["a^2", "b^3", "c"],
    "log(a):sqrt(b)": ["log(a):sqrt(b)"],
    "log(Yield (t/ha))*a": ["log(Yield (t/ha))", "a", "log(Yield (t/ha)):a"],
    "`P+K`:a": ["P+K:a"],
    "poly(x:y, 2)": ["poly(x:y, 2)"],
}


@pytest.mark.parametrize("text", MEANINGS)
def test_meaning(text):
    terms = parse_terms(text, COLUMNS)
    assert [term.name for term in terms] == MEANINGS[text]
    asked_for = {name.casefold() for name in possible_columns(text)}
    assert {column.casefold() for term in terms for column in term.columns} <= asked_for


@pytest.mark.parametrize("name", COLUMNS)
def test_a_columns_name_is_that_column(name):
    assert parse_terms(name, COLUMNS)[0].factors == (parse_response(name, COLUMNS),) == (Factor(name),)


ADVICE = {
    "log(Aeg)": 'Did you mean "Age"?',
    "(1|site)": "{cluster: site}",
    "(1 + a | site)": "{cluster: site}",
    "y ~ a + b": "`covariates: [a, b]`",
    "factor(a)": "type: category",
    "ns(a, 3)": "spline(COLUMN, 4)",
    "log(a + 1)": "derive",
    "log(a, 10)": "derive",
    "log10(a)": "derive",
    "a^0.5": "whole number",
    "(a + b)^2": "a*b",
    "poly(a)": "a column and a number",
    "a - 1": "intercept: false",
    "a b": "commas",
    "a:": "both sides",
    "a[x]": "one level",
    "poly(a, 99999)": "20,000",
    "(" * 101 + "a" + ")" * 101: "100 levels",
}


@pytest.mark.parametrize("text", ADVICE)
def test_advice(text):
    with pytest.raises(SpecError) as caught:
        parse_terms(text, COLUMNS)
    assert ADVICE[text] in str(caught.value)


def test_too_many_interactions():
    columns = [f"x{i}" for i in range(60)]
    with pytest.raises(SpecError, match="20,000"):
        parse_terms("*".join(columns), columns)


def test_responses():
    assert parse_response("Log( yield (t/ha) )", COLUMNS) == Factor("Yield (t/ha)", "log")
    for text, words in {"a ~ b": "formula", "a^2": "derive", "cbind(a, b)": "trials", "log(Aeg)": '"Age"'}.items():
        with pytest.raises(SpecError, match=words):
            parse_response(text, COLUMNS)


def test_any_text_is_a_term_or_our_error():
    pieces = [*COLUMNS, *"()[]`:*+^,|~- 0123.\n", "log(", "poly(", "I(", ", 2)", "**", "²"]
    rng, read = random.Random(1), 0
    for _ in range(10_000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 6)))
        asked_for = {name.casefold() for name in possible_columns(text)}
        try:
            terms = parse_terms(text, COLUMNS)
            read += 1
            assert {column.casefold() for term in terms for column in term.columns} <= asked_for, text
            parse_response(text, COLUMNS)
        except SpecError as error:
            assert error.problems[0].fix
    assert read > 300
