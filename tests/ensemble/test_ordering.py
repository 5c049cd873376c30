import numpy as np
import pytest

from dtutils.ensemble.ordering import sort_column

AWKWARD = [0.0, -0.0, 5e-324, -5e-324, 1e150, -1e150, np.nan, -np.nan]


@pytest.mark.parametrize("seed", range(100))
def test_the_order_is_numpys(seed, monkeypatch):
    monkeypatch.setattr("dtutils.ensemble.ordering._ROWS_AT_ONCE", [1, 64, 1_000][seed % 3])
    rng = np.random.default_rng(seed)
    neighbours = 1 + np.spacing(1) * rng.integers(300, size=40)  # apart only in their last bits
    pools = [rng.normal(size=500), np.r_[neighbours, -neighbours], AWKWARD, [np.nan], [3.0]]
    values = np.concatenate([pools[i] for i in rng.integers(5, size=rng.integers(1, 4))])
    x = rng.choice(values, rng.choice([1, 2, 63, 64, 65, 300]))
    given, expected = x.copy(), np.sort(x)
    order, rises = sort_column(x)
    assert sorted(order) == list(range(len(x)))
    np.testing.assert_array_equal(x[order], expected)
    np.testing.assert_array_equal(rises, expected[1:] > expected[:-1])
    assert x.tobytes() == given.tobytes()
