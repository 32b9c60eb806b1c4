import math
import random

import pytest

from glmspec.report.wording import load_wording

EN, DE = load_wording("en").numbers, load_wording("de").numbers


def spaced(text):
    return text.replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("value", "english", "german"),
    [
        (1234567.8, "1,234,568", "1.234.568"),
        (-0.012345, "−0.0123", "−0,0123"),
        (9.996, "10.0", "10,0"),
        (0, "0", "0"),
        (9.999e-7, "1.00 × 10⁻⁶", "1,00 × 10⁻⁶"),
        (-2.5e15, "−2.50 × 10¹⁵", "−2,50 × 10¹⁵"),
        (None, "–", "–"),
        (math.nan, "–", "–"),
    ],
)
def test_numbers(value, english, german):
    assert (spaced(EN.number(value)), spaced(DE.number(value))) == (english, german)


@pytest.mark.parametrize(
    ("p", "text"),
    [
        (0, "< 0.001"),
        (0.00099, "< 0.001"),
        (0.001, "0.001"),
        (0.04999, "0.0499"),
        (0.05, "0.050"),
        (0.234, "0.23"),
        (1, "> 0.99"),
    ],
)
def test_p_values(p, text):
    assert spaced(EN.p_value(p)) == text


def test_rounding_never_shows_a_negative_zero_or_a_false_all_or_none():
    assert EN.fixed(-0.001, 1) == "0.0"
    assert [spaced(EN.percent(share)) for share in (0, 0.002, 0.998, 1)] == ["0%", "< 1%", "> 99%", "100%"]


def test_an_estimate_has_the_decimals_that_its_interval_supports():
    assert EN.estimate(1.4683, 1.1980, 1.7386) == ("1.47", "1.20 to 1.74")
    assert EN.estimate(1000.1234, 1000.1201, 1000.1267) == ("1,000.123", "1,000.120 to 1,000.127")
    assert DE.estimate(-352.04, -562.1, -141.98) == ("−352", "−562 bis −142")
    assert EN.estimate(2.5, None, None) == ("2.50", "–")


def test_a_limit_is_not_rounded_onto_no_effect():
    assert EN.ratio(1.5, 1.002, 2.246) == ("1.50", "1.002 to 2.25")
    assert EN.ratio(1.002, 1.001, 1.003) == ("1.0020", "1.0010 to 1.0030")
    assert EN.estimate(1.2, -0.003, 2.403) == ("1.20", "−0.003 to 2.40")


def test_rare_events_keep_two_digits():
    assert EN.share(0.000123, 0.0001, 0.00015) == ("0.012%", "0.010% to 0.015%")


def read(text):
    mantissa, _, power = spaced(text).replace("−", "-").replace(",", "").partition(" × 10")
    return float(mantissa) * 10.0 ** int(power.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")) or 0)


def test_printed_intervals_are_close_to_the_true_ones_at_any_size():
    draw = random.Random(1)
    for _ in range(2000):
        value = draw.choice([-1, 1]) * 10 ** draw.uniform(-20, 20)
        half = abs(value) * 10 ** draw.uniform(-4, 2)
        estimate, interval = EN.estimate(value, value - half, value + half)
        printed = [read(text) for text in (estimate, *interval.split(" to "))]
        assert printed == pytest.approx([value, value - half, value + half], abs=0.06 * half, rel=0)
