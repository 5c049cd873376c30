"""What XGBoost's exact method cannot check: categories, bins, sampling and early stopping."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax
from sklearn.metrics import log_loss, mean_squared_error

import dtutils as dt
from tests.samples import assert_same_trees, messy_table, some_weights
from tests.tree import naive


def booster(n_classes, n_estimators, **options):
    kind = dt.GradientBoostingClassifier if n_classes else dt.GradientBoostingRegressor
    return kind(n_estimators, **{"max_depth": 2, "random_state": 0} | options)


def stages(model, X):
    return list(getattr(model, "staged_predict_proba", model.staged_predict)(X))


@pytest.mark.parametrize("seed", range(3))
def test_without_lambda_a_round_is_the_best_regression_tree_of_the_residuals(seed):
    (X, y), weights = messy_table(seed, 60, n_classes=0), some_weights(seed, 60)
    options = {"reg_lambda": 0, "min_child_weight": 0, "min_category_rows": 1}
    model = booster(0, 3, learning_rate=0.5, **options).fit(X, y, weights)
    total, rows = np.average(y, weights=weights), slice(None) if weights is None else weights > 0
    for staged in model.staged_predict(X):
        total += 0.5 * dt.DecisionTreeRegressor(max_depth=2).fit(X, y - total, weights).predict(X)
        assert_allclose(staged[rows], total[rows])


@pytest.mark.parametrize("seed", range(3))
def test_every_gain_and_leaf_follows_the_formulas(seed):
    X, y = messy_table(seed, 60)
    w = np.random.default_rng(seed).exponential(size=60)
    model = booster(2, 2, max_depth=3, reg_lambda=2, min_child_weight=0.5).fit(X, y, w)
    p = stages(model, X)[0][:, 1]
    for node, inside in naive.nodes_with_weights(model.estimators_[1, 0].tree_, X, w):
        G, H = inside @ (p - y), inside @ (p * (1 - p))
        assert (node.value, node.weight) == pytest.approx((-0.3 * G / (H + 2), H))
        assert H >= 0.5
        if not node.is_leaf:
            after = sum((c.value / 0.3) ** 2 * (c.weight + 2) for c in node.children)
            assert 0 < node.gain == pytest.approx(after - G**2 / (H + 2))


@pytest.mark.parametrize(("gamma", "n_leaves"), [(1.9, 4), (2.1, 1)])
def test_gamma_prunes_from_the_bottom_up(gamma, n_leaves):
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 2, 2.1, 0.1]  # gains: 0.01 at the root, then 2
    model = booster(0, 1, reg_lambda=0, gamma=gamma).fit(X, y)
    assert model.estimators_[0, 0].get_n_leaves() == n_leaves


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_each_stage_is_the_model_of_that_many_rounds(n_classes):
    X, y = messy_table(0, 60, n_classes)
    model = booster(n_classes, 3, subsample=0.7, colsample_bytree=0.5).fit(X, y)
    assert model.estimators_.shape == (3, 3 if n_classes == 3 else 1)
    labels, values = list(model.staged_predict(X)), stages(model, X)
    for n in (3, 2, 1):
        model.set_params(n_estimators=n).fit(X, y)
        assert_array_equal(labels[n - 1], model.predict(X))
        assert_array_equal(values[n - 1], getattr(model, "predict_proba", model.predict)(X))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_scores_are_the_start_plus_every_trees_leaf(n_classes):
    X, y = messy_table(0, 60, n_classes)
    model = booster(n_classes, 3).fit(X, y)
    leaves = np.array([[tree.predict(X) for tree in trees] for trees in model.estimators_])
    scores = (model.initial_scores_ + leaves.sum(axis=0).T).squeeze()
    assert_allclose(model.decision_function(X), scores)
    expected = softmax(scores, axis=1) if n_classes == 3 else expit(np.c_[-scores, scores])
    assert_allclose(model.predict_proba(X), expected)


@pytest.mark.parametrize(
    ("n_classes", "base_score", "start"),
    [
        (0, None, 1.25),
        (0, -40, -40),
        (2, None, [0.25, 0.75]),
        (2, 0.1, [0.9, 0.1]),
        (3, None, [0.25, 0.25, 0.5]),
        (3, [0.7, 0.2, 0.1], [0.7, 0.2, 0.1]),
    ],
)
def test_a_root_that_is_too_light_leaves_the_base_score(n_classes, base_score, start):
    model = booster(n_classes, 1, base_score=base_score, min_child_weight=99)
    with pytest.warns(dt.DataWarning, match="No tree could split.*min_child_weight=99"):
        model.fit([[0], [1], [2]], [0, 1, 1 if n_classes == 2 else 2], [1, 1, 2])
    assert stages(model, [[0]])[0][0] == pytest.approx(start)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_early_stopping_watches_the_last_pair_and_keeps_the_best_round(n_classes):
    train, (X_val, y_val) = messy_table(0, 60, n_classes), messy_table(1, 60, n_classes)
    model = booster(n_classes, 50, learning_rate=0.8, early_stopping_rounds=3)
    model.fit(*train, eval_set=[train, (X_val, y_val)])
    n_run = len(model.evals_result_[1])
    assert n_run == model.best_iteration_ + 4 < 50

    unstopped = stages(booster(n_classes, n_run, learning_rate=0.8).fit(*train), X_val)
    losses = [(log_loss if n_classes else mean_squared_error)(y_val, stage) for stage in unstopped]
    assert_allclose(model.evals_result_[1], losses)
    assert model.best_iteration_ == np.argmin(losses) == len(model.estimators_) - 1
    assert_array_equal(stages(model, X_val)[-1], unstopped[model.best_iteration_])
    assert (np.diff(model.evals_result_[0]) < 0).all()


def test_watching_alone_keeps_every_round():
    model = booster(0, 8, learning_rate=1).fit(*messy_table(0), eval_set=[messy_table(1)])
    assert model.evals_result_[0].argmin() < model.best_iteration_ == 7


def test_enough_bins_give_the_exact_trees():
    X, y = messy_table(0, 60, n_classes=0)
    assert_same_trees(*(booster(0, 3, max_depth=4, max_bins=n).fit(X, y) for n in (None, 60)))


def test_few_bins_cut_at_the_quantiles():
    x = np.arange(100.0) ** 2
    model = booster(0, 5, max_bins=4, reg_lambda=0).fit(x[:, None], x)
    cuts = {node.threshold for tree in model.estimators_.flat for node in tree.tree_.walk()}
    assert cuts - {None} == {(x[n - 1] + x[n]) / 2 for n in (25, 50, 75)}


def test_each_tree_draws_its_own_rows_and_columns():
    X, y = messy_table(0, 60, n_classes=0)
    trees = booster(0, 6, max_depth=4, subsample=0.5, colsample_bytree=0.34).fit(X, y).estimators_
    assert {tree.tree_.root.n_rows for tree in trees.flat} == {30}
    used = [{node.feature for node in tree.tree_.walk()} - {None} for tree in trees.flat]
    assert max(map(len, used)) == 2 < len(set.union(*used))


@pytest.mark.parametrize(
    ("options", "eval_set", "message"),
    [
        ({"early_stopping_rounds": 2}, None, r"eval_set=\[\(X_val, y_val\)\]"),
        ({}, ([[0], [1], [2]], [0, 1, 1]), "list of pairs"),
        ({}, (np.eye(2)[:, :1], np.arange(2)), "list of pairs"),
        ({}, np.eye(2), "list of pairs"),
        ({}, [([[0], [1]], [0, 7])], "Row 1 of eval_set"),
        ({"base_score": 1}, None, "strictly between 0 and 1"),
    ],
)
def test_mistakes_name_their_mend(options, eval_set, message):
    with pytest.raises(ValueError, match=message):
        booster(2, 1, **options).fit([[0], [1]], [0, 1], eval_set=eval_set)


def test_divergence_is_an_error_not_a_model_of_nans():
    with pytest.raises(ValueError, match="Lower learning_rate"):
        booster(0, 100, learning_rate=1e9).fit([[0], [1]], [0, 1])
