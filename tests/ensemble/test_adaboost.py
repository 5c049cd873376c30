"""AdaBoost against Li Hang's worked example, scikit-learn, and its own error bound."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble
from sklearn.tree import DecisionTreeClassifier

import dtutils as dt
from tests.samples import messy_table, some_weights
from tests.tree.test_against_sklearn import N_ROWS, table

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("engine", ["readable", "compiled"])
def test_li_hang_example_8_1(engine):
    X, y = np.arange(10)[:, None], [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]
    model = dt.AdaBoostClassifier(3, engine=engine).fit(X, y)
    assert [stump.tree_.root.threshold for stump in model.estimators_] == [2.5, 8.5, 5.5]
    assert_allclose(model.estimator_errors_, [3 / 10, 3 / 14, 2 / 11])
    assert_allclose(model.estimator_weights_, [0.4236, 0.6496, 0.7520], atol=5e-5)
    assert list(model.staged_score(X, y)) == [0.7, 0.7, 1.0]
    assert model.decision_function([[0]]) == pytest.approx([0.4236 + 0.6496 - 0.7520], abs=2e-4)


@pytest.mark.parametrize(("max_depth", "learning_rate"), [(1, 1), (2, 0.5)])
@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_scikit_learns_predictions(criterion, n_classes, max_depth, learning_rate):
    (X, y), weights = table(0, n_classes), some_weights(2, N_ROWS)
    trees = {"max_depth": max_depth, "criterion": criterion}
    ours = dt.AdaBoostClassifier(12, learning_rate=learning_rate, **trees).fit(X, y, weights)
    theirs = ensemble.AdaBoostClassifier(
        DecisionTreeClassifier(**trees),
        n_estimators=12,
        learning_rate=learning_rate,
        random_state=0,
    ).fit(X, y, weights)
    assert_allclose(ours.estimator_errors_, theirs.estimator_errors_)
    assert_allclose(2 * ours.estimator_weights_, theirs.estimator_weights_)
    assert_array_equal(list(ours.staged_predict(X)), list(theirs.staged_predict(X)))


def test_the_exponential_loss_is_the_product_of_the_normalisers_with_text_and_blanks():
    X, y = messy_table(0)
    model = dt.AdaBoostClassifier(15).fit(X, y)
    losses = [np.exp(-(2 * y - 1) * f).mean() for f in model.staged_decision_function(X)]
    e = model.estimator_errors_
    assert_allclose(losses, np.cumprod(2 * np.sqrt(e * (1 - e))))
    assert_allclose(model.predict_proba(X)[:, 1], 1 / (1 + np.exp(-2 * model.decision_function(X))))
    assert model.estimators_[-1].tree_.class_rows[0].tolist() == [40, 40]


def test_a_tree_with_no_error_is_the_last_and_decides_alone():
    model = dt.AdaBoostClassifier().fit([[0], [1]], ["a", "b"])
    assert (model.estimator_errors_.tolist(), model.estimator_weights_.tolist()) == ([0], [1])

    X, y = [[0], [1], [2], [3], [4], [5]], [0, 0, 1, 1, 0, 0]  # the first root cuts nothing off
    model = dt.AdaBoostClassifier(max_depth=2).fit(X, y)
    assert model.estimator_errors_[0] > model.estimator_errors_[-1] == 0
    assert model.estimator_weights_[-1] > model.estimator_weights_[:-1].sum()
    assert model.score(X, y) == 1


def test_a_tree_no_better_than_chance_ends_the_fit():
    model = dt.AdaBoostClassifier().fit([[0]] * 3, [0, 1, 1])
    assert model.estimator_errors_ == pytest.approx([1 / 3])

    with pytest.warns(dt.DataWarning, match="no better than chance.*max_depth"):
        model.fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert model.predict_proba([[0, 0]]).tolist() == [[0.5, 0.5]]


def test_one_class_and_the_largest_learning_rate():
    assert dt.AdaBoostClassifier().fit([[0], [1]], ["a", "a"]).predict([[5]]).tolist() == ["a"]
    X, y = messy_table(1)
    assert np.isfinite(dt.AdaBoostClassifier(learning_rate=10).fit(X, y).predict_proba(X)).all()
    with pytest.raises(ValueError, match="at most 10"):
        dt.AdaBoostClassifier(learning_rate=11).fit(X, y)
