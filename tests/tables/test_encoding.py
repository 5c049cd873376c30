"""However pandas stores a column, its cells get the same codes."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from dtutils.tables import Column

STORES = [object, str, "string", "category", pd.CategoricalDtype(["unused", "c", "b", "new", "a"])]


@pytest.mark.parametrize("dtype", STORES)
@pytest.mark.parametrize("cells", [["b", None, "new", "a", "b"], [None, "c"], [None], ["a"]])
def test_text_is_encoded_as_a_dict_would(cells, dtype):
    values = pd.Series(cells, dtype=dtype)
    codes = {"a": 0, "b": 1, "c": 2, "new": -1, None: np.nan}
    assert_array_equal(Column("x", ("a", "b", "c")).encode(values), [codes[c] for c in cells])


def test_categories_that_are_not_text():
    values = pd.Series([7.0, None, 2.5], dtype="category")
    assert_array_equal(Column("x", (2.5, 7)).encode(values), [1, np.nan, 0])
    bands = pd.cut(pd.Series([3, 1, 9]), [0, 2, 4])
    assert_array_equal(Column("x", ("(0, 2]", "(2, 4]")).encode(bands), [1, 0, np.nan])
