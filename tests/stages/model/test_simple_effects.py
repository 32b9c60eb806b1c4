"""Effects within the levels of an interaction, against R's nested formulas, which estimate them directly."""

import pytest
from stages.model.simulated import BINARY, NORMAL, SPREAD, close, fit, pick, sample


def within(result, *keys):
    [found] = result["simple_effects"].values()
    return [pick(record, *keys) for records in found["within"].values() for record in records.values()]


def test_a_category_within_another_with_a_separated_cell():
    """glm(binary ~ factor(fold) / a + x, binomial)"""
    rows = sample()
    result = fit(rows.assign(band=rows.fold.map("abcd".__getitem__)), BINARY, "a*band", "x")
    expected = [[-0.710471, 0.975989], [-1.272541, 0.913470], [-0.841106, 0.878428], [0.257423, 1.087289]]
    expected += [[1.355727, 0.912618], [-0.807186, 1.111097], [1.577836, 0.860793], [None, None]]
    assert within(result, "estimate", "std_error") == close(expected)
    assert within(result, "status")[-1] == ["infinite"]


@pytest.mark.parametrize("term", ["a*log(z)", "log(z)*a"])
def test_a_slope_within_a_category_is_corrected_for_overdispersion(term):
    """glm(spread ~ a / log(z) + x, quasipoisson)"""
    found = within(fit(sample(), SPREAD, term, "x")["corrected"], "estimate", "std_error")
    assert found == close([[0.1258723, 0.4678594], [0.1100741, 0.2874849], [-0.7084331, 0.5461147]])


def test_an_empty_cell_has_no_effect_and_leaves_the_others_differences_of_means():
    rows = sample().query("a != 'p' or b == 'u'")
    means = rows.groupby(["a", "b"]).normal.mean()
    expected = [["aliased", None], *(["ok", float(means[level, "v"] - means[level, "u"])] for level in "qr")]
    assert within(fit(rows, NORMAL, "b*a"), "status", "estimate") == close(expected)


def test_profile_intervals_apply_here_too():
    """confint(glm(binary ~ b / x, binomial)), which interpolates"""
    found = within(fit(sample(), BINARY, "x*b", intervals="profile"), "ci_low", "ci_high")
    assert found == close([[-0.326775, 0.824206], [-0.023916, 1.337764]], rel=2e-3)


@pytest.mark.parametrize("terms", [["x*z"], ["x*a", "x*b"], ["a", "a:x"], ["poly(x, 2)*a"]])
def test_none_are_given_where_they_would_depend_on_something_else(terms):
    assert "simple_effects" not in fit(sample(), BINARY, *terms)
