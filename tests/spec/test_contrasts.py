import random

import pytest

from glmspec.errors import SpecError
from glmspec.spec.contrasts import Contrast, parse_contrast

NAMES = ["(Intercept)", "age", "age^2", "age:sex[M]", "sex[M]", "log(x)", "g[1-1.5l]", "g[>=3]", "g[(0,5]]", "age-gap"]
MEANINGS = {
    "age": ({"age": 1}, 0),
    "LOG( x ) == 2": ({"log(x)": 1}, 2),
    "g[1-1.5l]-g[>=3]=-1e-2": ({"g[1-1.5l]": 1, "g[>=3]": -1}, -0.01),
    "sex[M]:age + 2 age = age^2 + 1": ({"age:sex[M]": 1, "age": 2, "age^2": -1}, 1),
    "(age + g[(0,5]]) / 2 − intercept * 3 = 0": ({"age": 0.5, "g[(0,5]]": 0.5, "(Intercept)": -3}, 0),
    "age-gap - age + 1 = 4": ({"age-gap": 1, "age": -1}, 3),
    "2 = (Intercept)": ({"(Intercept)": 1}, 2),
}
ADVICE = {
    "aeg = 0": 'Did you mean "age"?',
    "sex = 0": "one for each level: sex[M]",
    "sex[M] - sex[F] = 0": "reference level",
    "age > 0": "two-sided",
    "age = 0,5": "point",
    "age = sex[M] = 0": "more than one equals",
    "age * sex[M] = 0": "a:b",
    "age / 0": "zero",
    "age - age = 1": "says nothing",
    "age = 1e999": "too large",
    "age =": "incomplete",
    "(age = 0": "not closed",
    "(" * 200 + "age" + ")" * 200: "100 levels",
}


@pytest.mark.parametrize("text", MEANINGS)
def test_meaning(text):
    assert parse_contrast(text, NAMES) == Contrast(*MEANINGS[text])


@pytest.mark.parametrize("text", ADVICE)
def test_advice(text):
    with pytest.raises(SpecError) as caught:
        parse_contrast(text, NAMES)
    assert ADVICE[text] in str(caught.value)


def test_levels_that_differ_only_in_case_or_spaces_stay_apart():
    names = ["g[AA]", "g[Aa]", "g[A A]"]
    assert parse_contrast("g[Aa] - g[A A]", names).weights == {"g[Aa]": 1, "g[A A]": -1}
    with pytest.raises(SpecError):
        parse_contrast("g[aa]", names)


def test_a_column_named_like_a_number_needs_backticks():
    assert parse_contrast("`2010` = 2010.0", ["2010"]) == Contrast({"2010": 1}, 2010)
    with pytest.raises(SpecError, match="backticks"):
        parse_contrast("2010 = 0", ["2010"])


def test_written_weights_are_read_back():
    rng = random.Random(2)
    for _ in range(500):
        weights = {name: rng.uniform(-9, 9) for name in rng.sample(NAMES, rng.randint(1, 5))}
        value, gap = rng.uniform(-9, 9), rng.choice(["", " "])
        text = gap.join(f"{weight:+}{gap}*{gap}{name}" for name, weight in weights.items())
        assert parse_contrast(f"{text}{gap}={gap}{value}", NAMES) == Contrast(weights, value)


def test_any_text_is_a_contrast_or_our_error():
    pieces = [*NAMES, *"()[]`:*+-/=,<e. 0123\n", "1e-320", "1e308"]
    rng, read = random.Random(3), 0
    for _ in range(5000):
        try:
            assert set(parse_contrast("".join(rng.choices(pieces, k=rng.randint(0, 6))), NAMES).weights) <= set(NAMES)
            read += 1
        except SpecError as error:
            assert error.problems[0].fix
    assert read > 200
