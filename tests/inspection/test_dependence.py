"""Partial dependence against scikit-learn's, and on the columns that scikit-learn refuses."""

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from sklearn import inspection
from sklearn.pipeline import make_pipeline

import dtutils as dt

X, y = dt.datasets.load_penguins()


@pytest.fixture(scope="module")
def forest():
    model = dt.RandomForestClassifier(3, max_depth=4, random_state=0, engine="readable")
    return model.fit(X, y)


@pytest.mark.parametrize("column", ["bill_length_mm", "island"])
def test_scikit_learn_takes_our_models_and_gets_our_numbers(forest, column):
    options = {"categorical_features": ["island"], "grid_resolution": 5}
    theirs = inspection.partial_dependence(forest, X, [column], **options)
    grid = theirs["grid_values"][0]
    for label, expected in zip(forest.classes_, theirs["average"], strict=True):
        ours = dt.partial_dependence(forest, X, column, values=grid, for_class=label)
        np.testing.assert_allclose(ours, expected)
    shown = inspection.PartialDependenceDisplay.from_estimator(
        forest, X, [column], target="Gentoo", **options
    )
    np.testing.assert_allclose(shown.pd_results[0]["average"], theirs["average"])


@pytest.mark.parametrize(
    ("column", "values"), [("sex", ["male", "female", None]), ("year", [2007, 2008, 2009])]
)
def test_text_with_blanks_and_whole_numbers(forest, column, values):
    ours = dt.partial_dependence(forest, X, column)
    assert ours.index.dropna().tolist() == [value for value in values if value]
    expected = [forest.predict_proba(X.assign(**{column: v}))[:, -1].mean() for v in values]
    np.testing.assert_allclose(ours, expected)


def test_many_numbers_give_thirty_of_their_own_and_a_blank(forest):
    tried = dt.partial_dependence(forest, X, "bill_length_mm").index
    assert len(tried) == 31 and np.isnan(tried[-1])
    assert (tried[0], tried[-2]) == (X["bill_length_mm"].min(), X["bill_length_mm"].max())


def test_xgboost_keeps_its_categories_and_an_array_goes_by_position():
    table = X[["sex"]].astype("category")
    model = xgb.XGBRegressor(n_estimators=3, enable_categorical=True)
    model.fit(table, X["body_mass_g"].fillna(0))
    ours = dt.partial_dependence(model, table, "sex")
    np.testing.assert_allclose(ours, model.predict(table.iloc[[1, 0, 3]]), rtol=1e-6)
    rows = [["a", 1], ["b", 2]]
    model = dt.DecisionTreeRegressor().fit(rows, [5, 7])
    assert dt.partial_dependence(model, rows, 0).to_dict() == {"a": 5, "b": 7}


def test_a_wrong_column_is_refused_with_the_choices(forest):
    for column in ("Sex", ["sex"]):
        with pytest.raises(ValueError, match=r"no column .* one of \['island'"):
            dt.partial_dependence(forest, X, column)


@pytest.mark.parametrize("as_text", [False, True])
def test_dates_are_tried_in_order_from_the_first_to_the_last(as_text):
    days = pd.Series(pd.date_range("2023-01-01", "2023-12-31")).sample(frac=1, random_state=0)
    X = pd.DataFrame({"day": days.dt.strftime("%d/%m/%Y") if as_text else days})
    model = make_pipeline(dt.TableCleaner(), dt.DecisionTreeRegressor())
    means = dt.partial_dependence(model.fit(X, 100 * days.dt.month), X, "day")
    assert means.index.is_monotonic_increasing
    assert means.tolist() == (100 * means.index.month).tolist()
    assert dt.plot_partial_dependence(model, X, "day").get_title().endswith("from 100 to 1,200")
    ax = dt.plot_partial_dependence(model, X, "day", values=["2023年3月1日", "25/05/2023"])
    assert ax.get_title().endswith("from 300 to 500")
    with pytest.raises(ValueError, match="values holds 'soon'"):
        dt.partial_dependence(model, X, "day", values=["2023-03-01", "soon"])
