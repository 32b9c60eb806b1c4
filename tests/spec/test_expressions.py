import random

import pytest

from glmspec.errors import SpecError
from glmspec.spec.expressions import parse_expression


def test_columns_as_typed():
    text = 'if_else(yield > 1 AND `body mass` in [1, "or"], log(Sepal.Length), class + 土壌 + लंबाई - yield)'
    assert parse_expression(text).columns == ("yield", "body mass", "Sepal.Length", "class", "土壌", "लंबाई")


def test_a_long_sum_is_not_deep():
    assert len(parse_expression(" + ".join(f"q{n}" for n in range(500))).columns) == 500


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("__import__('os').getcwd()", "no function"),
        ("body mass / 2", "backticks"),
        ("x > 2,5", "decimal mark"),
        ("lg(x)", '"log"'),
        ("min(x)", r"min\(a, b\)"),
        ("cut(x, [6, 3])", "rising"),
        ("g in [a, b]", "Quote"),
        ('g == "a', "never closed"),
        ("(x + 1", "missing"),
        ("1e999", "too large"),
        ("(" * 101 + "x" + ")" * 101, "100 levels"),
        ("x" + "/x" * 101, "100 levels"),
        ("-" * 100_000 + "x", "100 levels"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes(text, expected):
    with pytest.raises(SpecError, match=expected):
        parse_expression(text)


def test_random_text_gives_a_tree_or_our_own_error():
    rng = random.Random(1)
    pieces = [
        *[
            "x",
            "y",
            "1",
            "2.5",
            ".5e",
            "'a'",
            "`b`",
            "not",
            "and",
            "or",
            "in",
            "log(",
            "cut(",
            "round(",
            "if_else(",
            "[1,2]",
            "==",
            "<=",
            "**",
            "²",
            "٣",
            "\x00",
        ]
    ]
    pieces += "()[],+-*/^<>=!.\"'` \n\\"
    parsed = 0
    for _ in range(30_000):
        try:
            parse_expression(rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randint(0, 7))))
            parsed += 1
        except SpecError:
            pass
    assert parsed > 500
