"""The pictures of Shapley values and of partial dependence draw those numbers."""

import numpy as np
import pytest

import dtutils as dt

X, y = dt.datasets.load_penguins()


@pytest.fixture(scope="module")
def model():
    return dt.GradientBoostingClassifier(4, max_depth=3, engine="readable").fit(X, y == "Adelie")


def names(ax):
    return [text.get_text() for text in ax.get_yticklabels()]


def test_one_rows_steps_lead_from_the_base_value_to_its_score(model):
    values = dt.shap_values(model, X.iloc[0]).iloc[0]
    order = values[:-1].abs().sort_values(ascending=False).index
    ax = dt.plot_shap(model, X.iloc[0], top=2)
    settings = [f"{name} = {X.loc[0, name]}".removesuffix(".0") for name in order[:2]]
    assert names(ax) == ["base value", *settings, "5 other features", "this row"]
    starts, widths = np.array([(bar.get_x(), bar.get_width()) for bar in ax.patches]).T
    assert widths[:2] == pytest.approx(values[order[:2]].to_numpy())
    assert starts == pytest.approx([values["base value"], *(starts + widths)[:-1]])
    assert starts[-1] + widths[-1] == pytest.approx(model.decision_function(X[:1])[0])
    assert ax.get_xlabel() == "log-odds of true"


def test_many_rows_get_a_dot_each_coloured_by_their_value(model):
    rows = X.dropna()
    ax = dt.plot_shap(model, rows, top=3)
    values = dt.shap_values(model, rows).iloc[:, :-1]
    assert names(ax) == values.abs().mean().nlargest(3).index.tolist()
    for name, dots in zip(names(ax), ax.collections, strict=True):
        assert np.sort(dots.get_offsets()[:, 0]).tolist() == pytest.approx(sorted(values[name]))
    # Short bills speak for Adelie: the dots on the right are the blue ones.
    dots = ax.collections[names(ax).index("bill_length_mm")]
    assert np.corrcoef(dots.get_offsets()[:, 0], dots.get_facecolors()[:, 0])[0, 1] < -0.7


def test_a_model_that_asks_nothing_says_so():
    leaf = dt.DecisionTreeRegressor().fit([[1], [2]], [3, 3])
    for rows in ([1], [[1], [2]]):
        assert dt.plot_shap(leaf, rows).get_title() == "No feature moves the prediction"


def test_partial_dependence_draws_numbers_categories_and_blanks(model):
    means = dt.partial_dependence(model, X, "bill_length_mm")
    curve, blank = dt.plot_partial_dependence(model, X, "bill_length_mm").lines[:2]
    assert curve.get_xydata() == pytest.approx(means.iloc[:-1].reset_index().to_numpy())
    assert blank.get_ydata()[0] == means.iloc[-1]
    ax = dt.plot_partial_dependence(model, X, "sex")
    means = dt.partial_dependence(model, X, "sex").set_axis(["male", "female", "(blank)"])
    assert dict(zip(names(ax), ax.lines[0].get_xdata(), strict=True)) == means.to_dict()
