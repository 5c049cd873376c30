import numpy as np
import pytest

from dtutils.compiled.kernels.sorting import MOST_BUCKETS, sort_keys


@pytest.mark.parametrize("spread", [0, 3, 255, 256, 10**5, 10**9])
@pytest.mark.parametrize("n", [0, 1, 16, 17, 600])
def test_keys_sort_as_numpy_sorts_them(n, spread):
    keys = np.zeros((3, MOST_BUCKETS), np.int64)
    keys[0, :n] = (np.random.default_rng(n).integers(-spread, spread + 1, n) << 32) + np.arange(n)
    expected = np.sort(keys[0, :n])
    sort_keys(keys, n)
    np.testing.assert_array_equal(keys[0, :n], expected)
