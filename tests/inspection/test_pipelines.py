"""A pipeline with raw rows gives what its last step gives with cleaned rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

import dtutils as dt

rng = np.random.default_rng(0)
PRICE = rng.integers(500, 5000, 60)
RAW = pd.DataFrame(
    {"id": range(60), "price": [f"{p:,}" for p in PRICE], "city": rng.choice(["北京", "Oslo"], 60)}
)
RAW.loc[5, "price"] = "unknown"
SOLD = np.where((PRICE < 2500) ^ (rng.random(60) < 0.1), "yes", "no")
ONE = RAW[["id", "price"]]


def fitted(estimator, X=RAW, y=SOLD):
    cleaner = dt.TableCleaner(blanks={"price": "unknown"}, decimal=".")
    return make_pipeline(cleaner, clone(estimator).set_params(engine="readable")).fit(X, y)


def test_one_raw_row_in_any_container():
    model = fitted(dt.RandomForestClassifier(3, random_state=0))
    for k in (2, 5):
        row, expected = RAW.iloc[k], model.predict_proba(RAW.iloc[[k]])[0]
        extra = {"note": "x", **row.drop("id")}
        for given in (row, row[::-1], row.to_dict(), list(row), RAW.iloc[[k]], extra):
            assert dt.explain(model, given).probabilities == pytest.approx(expected)
            assert dt.shap_values(model, given).sum(axis=1).item() == pytest.approx(expected[1])


def test_rules_and_worked_answers():
    model = fitted(dt.DecisionTreeClassifier(max_depth=2))
    clean = model[0].transform(RAW)
    assert dt.export_text(model) == dt.export_text(model[-1])
    assert str(dt.explain(model, RAW.iloc[2])) == str(dt.explain(model[-1], clean.iloc[2]))
    assert str(dt.show_tree_work(model, RAW, SOLD)) == str(
        dt.show_tree_work(model[-1], clean, SOLD)
    )


TREE = dt.DecisionTreeClassifier(max_depth=2)
BOOSTER = dt.GradientBoostingRegressor(3, max_depth=1, validation_fraction=0.3, random_state=0)
FOREST = dt.RandomForestClassifier(3, oob_score=True, random_state=0)
DEPTHS = {"param_name": "max_depth", "param_range": [1, 2], "cv": 2}
PICTURES = {
    "plot_boosting_loss": (BOOSTER, lambda plot, m, X, y: plot(m)),
    "plot_boosting_rounds": (BOOSTER, lambda plot, m, X, y: plot(m, X, y)),
    "plot_errors": (TREE, lambda plot, m, X, y: plot(m, X, y)),
    "plot_importances": (TREE, lambda plot, m, X, y: plot(m)),
    "plot_oob_error": (FOREST, lambda plot, m, X, y: plot(m)),
    "plot_partial_dependence": (TREE, lambda plot, m, X, y: plot(m, X, "city")),
    "plot_partition": (TREE, lambda plot, m, X, y: plot(m, X, y)),
    "plot_partition_and_tree": (TREE, lambda plot, m, X, y: plot(m, X, y)[0]),
    "plot_pruning_curve": (TREE, lambda plot, m, X, y: plot(m, X, y, cv=2)),
    "plot_regression_steps": (BOOSTER, lambda plot, m, X, y: plot(m, X, y)),
    "plot_tree": (TREE, lambda plot, m, X, y: plot(m, X=X, y=y, row=X.iloc[2])),
    "plot_validation_curve": (TREE, lambda plot, m, X, y: plot(m, X, y, **DEPTHS)),
}


@pytest.mark.parametrize("name", PICTURES)
def test_every_picture_has_the_same_pixels(name):
    estimator, call = PICTURES[name]
    X, y = (ONE, np.log(PRICE)) if estimator is BOOSTER else (RAW, SOLD)
    model = fitted(estimator, X, y)

    def pixels(model, X):
        canvas = call(getattr(dt, name), model, X, y).figure.canvas
        canvas.figure.set_dpi(40)
        canvas.draw()
        return np.array(canvas.buffer_rgba())

    assert np.array_equal(pixels(model, X), pixels(model[-1], model[0].transform(X)))


def test_shapley_pictures_name_the_raw_cells():
    model = fitted(TREE)
    assert dt.plot_shap(model, RAW.iloc[2]).get_title().startswith(f"price = {RAW['price'][2]} ")
    assert "price moves" in dt.plot_shap(model, RAW).get_title()


def test_partial_dependence_reads_numbers_that_were_typed_as_text():
    model = fitted(TREE)
    expected = dt.partial_dependence(model[-1], model[0].transform(RAW), "price")
    pd.testing.assert_series_equal(dt.partial_dependence(model, RAW, "price"), expected)
    assert dt.plot_partial_dependence(model, RAW, "price").get_xlabel() == "price"


def test_partial_dependence_takes_categories_as_the_raw_table_spells_them():
    X = pd.DataFrame({"cheap": PRICE < 2500})
    model = make_pipeline(dt.TableCleaner(), clone(TREE)).fit(X, X["cheap"])
    means = dt.partial_dependence(model, X, "cheap", values=[True, False])
    assert means.to_dict() == {True: 1, False: 0}


def test_other_steps_give_their_own_columns():
    X = RAW[["city"]]
    model = make_pipeline(dt.OneHotEncoder(), dt.DecisionTreeClassifier()).fit(X, SOLD)
    values = dt.shap_values(model, X)
    assert list(values)[:-1] == model[0].get_feature_names_out().tolist()
    np.testing.assert_allclose(values.sum(axis=1), model.predict_proba(X)[:, 1])
