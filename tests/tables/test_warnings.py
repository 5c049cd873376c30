import numpy as np
import pandas as pd
import pytest

import dtutils as dt
from dtutils.tables import Column, Schema, read_classes

pytestmark = pytest.mark.filterwarnings("error")

NUMBERS = np.arange(1, 18)


@pytest.mark.parametrize("name", ["编号", "序号", "id", "No.", "userId", "row_id", "用户ID"])
@pytest.mark.parametrize("cells", [NUMBERS, NUMBERS[::-1] + 100.0, [f"S{n}" for n in NUMBERS]])
def test_a_column_that_numbers_the_rows_is_named(name, cells):
    with pytest.warns(dt.DataWarning, match=f"{name!r} seems to number the rows"):
        dt.DecisionTreeClassifier().fit(pd.DataFrame({name: cells}), NUMBERS % 2)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((name, NUMBERS) for name in ["age", "paid", "COVID", "price index", "No. of rooms"]),
        ("shop_id", NUMBERS % 3),
        ("NO", NUMBERS / 7),
    ],
)
def test_a_feature_of_distinct_numbers_is_not(name, cells):
    assert Schema.learn(pd.DataFrame({name: cells})).columns == (Column(name),)


@pytest.mark.parametrize("cells", [["1", "2", "?"], ["2024-01-02"], [f"n{i}" for i in range(20)]])
def test_many_columns_with_one_trouble_give_one_warning(cells):
    X = pd.DataFrame({f"q{number}": cells for number in range(35)})
    with pytest.warns(dt.DataWarning) as caught:
        dt.DecisionTreeClassifier().fit(X, np.arange(len(X)) % 2)
    assert len(caught) == 1
    assert all(repr(name) in str(caught[0].message) for name in X)


def test_a_multiindex_gives_readable_names():
    labels = [("kg", "mean"), ("kg", "max"), ("town", "")]
    X = pd.DataFrame([[1, 2, 7], [3, 2, 8]], columns=pd.MultiIndex.from_tuples(labels))
    model = dt.DecisionTreeClassifier(categorical_features=[("town", "")]).fit(X, ["a", "b"])
    assert model.schema_.columns == (Column("kg mean"), Column("kg max"), Column("town", (7, 8)))
    assert model.predict(X).tolist() == ["a", "b"]
    assert model.predict([X.iloc[0]]).tolist() == ["a"]
    assert list(dt.TableCleaner().fit_transform(X)) == ["kg mean", "kg max", "town"]
    as_tuples = Schema(tuple(Column(str(label)) for label in labels), named=True)
    assert as_tuples.encode(X).tolist() == X.to_numpy().tolist()


def test_hundreds_of_numbers_are_probably_not_classes():
    counts = pd.Series(np.arange(5000) % 869)
    with pytest.warns(dt.DataWarning, match="869 different numbers.*Regressor"):
        read_classes(counts)
    assert len(read_classes(counts.astype("category"))[0]) == 869
    assert len(read_classes(counts % 100)[0]) == 100
