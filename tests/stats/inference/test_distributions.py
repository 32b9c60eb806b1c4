import math

import pytest
from scipy import stats

from glmspec.stats.distributions import range_quantile, range_tail, two_sided


@pytest.mark.parametrize("df", [1, 3, 20, 500, math.inf])
@pytest.mark.parametrize("means", [3, 12, 100])
def test_the_studentised_range_matches_scipy(means, df):
    q = range_quantile(0.95, means, df)
    assert stats.studentized_range.sf(q, means, df) == pytest.approx(0.05, rel=1e-6)
    assert range_tail(2.5, means, df) == pytest.approx(stats.studentized_range.sf(2.5, means, df), rel=1e-6)


@pytest.mark.parametrize(("t", "df"), [(0.3, 2), (40, 5), (15, 200), (12, 1e6), (20, math.inf)])
def test_the_range_of_two_means_is_students_t_far_into_the_tail(t, df):
    assert range_tail(t * math.sqrt(2), 2, df) == pytest.approx(two_sided(t, df), rel=1e-7, abs=0)
