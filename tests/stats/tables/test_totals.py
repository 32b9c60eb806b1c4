import numpy as np
import pytest

from glmspec.stats.tables.totals import doubtful_total, find_totals

EYES = np.array([[5.0, 3, 0], [34, 40, 1], [30, 27, 1], [6, 2, 0]])


def with_sums(counts, *axes):
    for axis in axes:
        counts = np.concatenate([counts, counts.sum(axis=axis, keepdims=True)], axis)
    return counts


def names(counts, *last):
    return [[*(f"level {at}" for at in range(size - 1)), name] for size, name in zip(counts.shape, last, strict=True)]


@pytest.mark.parametrize("last", [("Total", "Total"), ("Spaltensumme", "Zeilensumme"), ("合計", "合計"), ("All", "n")])
def test_row_and_column_totals_are_found_whatever_their_name(last):
    counts = with_sums(EYES, 0, 1)
    assert find_totals(counts, names(counts, *last)) == {0: [4], 1: [3]}


def test_one_unnamed_total_is_found_by_its_sums():
    counts = with_sums(EYES, 1)
    assert find_totals(counts, names(counts, "green", "n")) == {1: [3]}


def test_a_grand_total_alone():
    counts = np.pad(EYES, (0, 1))
    counts[-1, -1] = 149
    assert find_totals(counts, names(counts, "Total", "Total")) == {0: [4], 1: [3]}


def test_subtotals_with_a_grand_total():
    counts = np.vstack([EYES, EYES[:2].sum(axis=0), EYES[2:].sum(axis=0), EYES.sum(axis=0)])
    levels = [["a", "b", "c", "d", "Subtotal north", "Subtotal south", "Total"], ["x", "y", "z"]]
    assert find_totals(counts, levels) == {0: [4, 5, 6]}


@pytest.mark.parametrize(
    ("counts", "last"),
    [
        ([[1, 2], [2, 1], [3, 3]], "small counts add up by chance"),
        ([[50, 100, 70], [50, 100, 70], [100, 200, 140]], "the double arm of a trial"),
        ([[40, 31], [22, 58], [35, 12]], "Total"),
        ([[40, 31], [40, 31]], "Total"),
    ],
)
def test_real_levels_stay(counts, last):
    counts = np.array(counts, float)
    assert find_totals(counts, names(counts, last, "x")) == {}
    assert doubtful_total(counts, names(counts, last, "x")) is None


def test_a_chance_sum_beside_a_real_total_stays():
    counts = with_sums(np.array([[2.0, 2, 4], [4, 0, 4]]), 0)
    assert find_totals(counts, names(counts, "Total", "third")) == {0: [2]}


def test_a_total_with_a_slip_is_doubtful():
    counts = with_sums(EYES, 0)
    counts[1, 0] = 43
    assert find_totals(counts, names(counts, "Total", "x")) == {}
    assert doubtful_total(counts, names(counts, "Total", "x")) == (0, 4)


@pytest.mark.parametrize("seed", range(20))
def test_exactly_the_added_totals_are_found(seed):
    rng = np.random.default_rng(seed)
    core = rng.poisson(30, rng.integers(2, 5, 3)).astype(float)
    axes = np.flatnonzero(rng.random(3) < 0.5).tolist()
    counts = with_sums(core, *axes)
    assert find_totals(counts, names(counts, "x", "y", "z")) == {axis: [core.shape[axis]] for axis in axes}
