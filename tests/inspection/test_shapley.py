"""Shapley values against their definition, subset by subset, and against XGBoost's."""

from dataclasses import replace
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from scipy import sparse
from sklearn import ensemble, tree
from sklearn.pipeline import make_pipeline

import dtutils as dt
from dtutils.inspection import as_tree, encode_rows
from dtutils.tree.routing import STAYS, branches_at
from dtutils.tree.structure import EVERY_BRANCH
from tests.samples import messy_table, some_weights, trees_of


def worth(tree, row, known, node=0):
    """The prediction when only the `known` columns are, straight from the definition."""
    if tree.n_children[node] == 0:
        return tree.value[node, -1]
    branch = EVERY_BRANCH
    if tree.feature[node] in known:
        branch = branches_at(tree, node, row[[tree.feature[node]]])[0]
    if branch == STAYS:
        return tree.value[node, -1]
    if branch != EVERY_BRANCH:
        return worth(tree, row, known, tree.children(node)[branch])
    parts = (tree.weight[child] * worth(tree, row, known, child) for child in tree.children(node))
    return sum(parts) / tree.weight[node]


def brute_force(tree, row, players=None):
    players = players or [[j] for j in range(len(row))]
    n = len(players)
    subsets = [frozenset(s) for size in range(n + 1) for s in combinations(range(n), size)]
    v = {s: worth(tree, row, [j for k in s for j in players[k]]) for s in subsets}
    values = [
        sum((v[s | {k}] - v[s]) / (n * comb(n - 1, len(s))) for s in subsets if k not in s)
        for k in range(n)
    ]
    return np.array([*values, v[frozenset()]])


def awkward_rows(X):
    """With blanks everywhere, and a category that training never saw."""
    rows = X[:4].assign(shape=["round", "star", "flat", "long"]).drop(columns="flag")
    rows = rows.mask(np.random.default_rng(1).random(rows.shape) < 0.25)
    return rows.assign(flag=X["flag"])[X.columns]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("branching", ["binary", "multiway"])
@pytest.mark.parametrize("n_classes", [0, 3])
def test_a_tree_against_every_subset(n_classes, branching, seed):
    X, y = messy_table(seed, 50, n_classes)
    kind = dt.DecisionTreeClassifier if n_classes else dt.DecisionTreeRegressor
    model = kind(branching=branching, max_depth=7, engine="readable")
    model.fit(X, y, some_weights(seed, 50))
    rows = awkward_rows(X)
    expected = [brute_force(model.tree_, row) for row in encode_rows(model, rows)]
    np.testing.assert_allclose(dt.shap_values(model, rows), expected, atol=1e-12)


def test_a_forest_is_the_mean_of_its_trees_and_a_booster_their_sum():
    X, y = messy_table(0, 60)
    rows, options = awkward_rows(X), {"max_depth": 3, "random_state": 0, "engine": "readable"}
    forest = dt.RandomForestClassifier(3, **options).fit(X, y)
    booster = dt.GradientBoostingClassifier(3, **options).fit(X, y)
    for model, scale, start in ((forest, 1 / 3, 0), (booster, 1, booster.initial_scores_[0])):
        expected = scale * np.array(
            [sum(brute_force(t, row) for t in trees_of(model)) for row in encode_rows(model, rows)]
        )
        expected[:, -1] += start
        np.testing.assert_allclose(dt.shap_values(model, rows), expected, atol=1e-12)


def test_adaboost_is_the_sum_of_its_trees_votes():
    X, y = messy_table(0, 60)
    model, rows = (
        dt.AdaBoostClassifier(3, max_depth=2, engine="readable").fit(X, y),
        awkward_rows(X),
    )
    signs = [replace(t, value=np.where(t.value > 0.5 + 1e-9, 1, -1)) for t in trees_of(model)]
    expected = [
        model.estimator_weights_ @ [brute_force(t, row) for t in signs]
        for row in encode_rows(model, rows)
    ]
    np.testing.assert_allclose(dt.shap_values(model, rows), expected, atol=1e-12)


def test_the_parts_of_a_date_play_as_one_column():
    rng = np.random.default_rng(0)
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(rng.integers(700, size=80), "D")
    X = pd.DataFrame({"id": range(80), "day": days.strftime("%Y-%m-%d"), "kg": rng.random(80)})
    y = (days.month > 6) * (days.weekday > 2) * X["kg"]
    model = make_pipeline(dt.TableCleaner(), dt.DecisionTreeRegressor(max_depth=4)).fit(X, y)
    sources = np.array(model[0].sources_)
    players = [np.flatnonzero(sources == name).tolist() for name in X]
    assert len(players[0]) == 0 and len(players[1]) > 2
    expected = [brute_force(as_tree(model), row, players) for row in encode_rows(model, X[:5])]
    values = dt.shap_values(model, X[:5])
    assert list(values) == ["id", "day", "kg", "base value"]
    np.testing.assert_allclose(values, expected, atol=1e-12)


def predicted(model, X, k):
    if not hasattr(model, "classes_"):
        return model.predict(X)
    if not hasattr(model, "decision_function"):
        return model.predict_proba(X)[:, k]
    scores = model.decision_function(X)
    return scores[:, k] if scores.ndim == 2 else scores * (2 * k - 1)


@pytest.mark.parametrize(
    ("model", "n_classes"),
    [
        (dt.DecisionTreeClassifier(branching="multiway"), 3),
        (dt.DecisionTreeClassifier(ccp_alpha=0.02, class_weight="balanced", engine="readable"), 2),
        (dt.RandomForestClassifier(3, engine="readable"), 3),
        (dt.RandomForestRegressor(3, engine="readable"), 0),
        (dt.GradientBoostingClassifier(3, engine="readable"), 2),
        (dt.GradientBoostingClassifier(3, subsample=0.7, engine="readable"), 3),
        (dt.GradientBoostingRegressor(3, gamma=2, engine="readable"), 0),
        (dt.AdaBoostClassifier(4, max_depth=2, engine="readable"), 2),
        (dt.AdaBoostClassifier(4, engine="readable"), 3),
        (tree.DecisionTreeClassifier(), 3),
        (ensemble.ExtraTreesRegressor(3), 0),
        (ensemble.GradientBoostingClassifier(n_estimators=3), 3),
        (ensemble.GradientBoostingClassifier(n_estimators=3, loss="exponential"), 2),
        (ensemble.GradientBoostingRegressor(n_estimators=3, loss="absolute_error"), 0),
    ],
    ids=lambda value: type(value).__name__,
)
def test_each_row_adds_up_to_its_prediction(model, n_classes):
    X, y = messy_table(1, 120, n_classes)
    if type(model).__module__.startswith("sklearn"):
        X = X.select_dtypes("number").fillna(0)
    model.set_params(random_state=0).fit(X[:80], y[:80])
    for k in range(n_classes) or [None]:
        values = dt.shap_values(model, X, for_class=k)
        np.testing.assert_allclose(values.sum(axis=1), predicted(model, X, k), atol=1e-12)
    pd.testing.assert_frame_equal(values, dt.shap_values(model, X))
    assert np.ptp(values["base value"]) < 1e-12


@pytest.mark.parametrize(
    ("model", "n_classes"),
    [
        (xgb.XGBRegressor(max_depth=9), 0),
        (xgb.XGBRegressor(objective="count:poisson", missing=2.0), 4),
        (xgb.XGBClassifier(), 2),
        (xgb.XGBClassifier(num_parallel_tree=3, subsample=0.7), 3),
    ],
    ids=["deep", "poisson", "logistic", "parallel"],
)
def test_xgboosts_own_contributions(model, n_classes):
    X, y = messy_table(2, 300, n_classes)
    X = X.astype({"colour": "category", "shape": "category", "flag": int})
    if model.missing == 2:
        X = X.select_dtypes("number").fillna(2)
    model.set_params(n_estimators=4, enable_categorical=True).fit(X, y)
    matrix = xgb.DMatrix(X, enable_categorical=True, missing=model.missing)
    theirs = model.get_booster().predict(matrix, pred_contribs=True)
    ours = dt.shap_values(model, X, for_class=1 if theirs.ndim == 3 else None)
    np.testing.assert_allclose(ours, theirs[:, 1] if theirs.ndim == 3 else theirs, atol=2e-5)


def test_what_a_sparse_matrix_leaves_out_is_blank_to_xgboost_and_zero_to_scikit_learn():
    dense = np.random.default_rng(0).integers(-2, 3, (200, 4)).astype(float)
    X, y = sparse.csr_array(dense), (dense[:, 0] == 0) + dense[:, 1]
    booster = xgb.train({}, xgb.DMatrix(X, y), 3)
    theirs = booster.predict(xgb.DMatrix(X), pred_contribs=True)
    np.testing.assert_allclose(dt.shap_values(booster, X), theirs, atol=1e-5)
    model = tree.DecisionTreeRegressor().fit(X, y)
    np.testing.assert_allclose(dt.shap_values(model, X).sum(axis=1), model.predict(X), atol=1e-12)


def test_a_path_of_forty_features_is_still_exact():
    # Row k is the first with a 1 in column k, and each question peels off one row.
    X = np.vstack([np.eye(40), np.zeros(40)])
    model = dt.DecisionTreeRegressor(engine="readable").fit(X, np.r_[3.0 ** -np.arange(40), 0])
    assert model.get_depth() == 40
    values = dt.shap_values(model, X)
    np.testing.assert_allclose(values.sum(axis=1), model.predict(X), atol=1e-13)


def test_huge_targets_keep_their_small_differences():
    model = dt.DecisionTreeRegressor().fit([[0], [1]], [1e12, 1e12 + 1])
    assert dt.shap_values(model, [[0], [1]])["x0"].tolist() == [-0.5, 0.5]


def test_the_table_has_the_users_names_and_index():
    X = pd.DataFrame({7: [1, 2], "base value": ["a", "a"]}, index=["甲", "乙"])
    model = dt.DecisionTreeClassifier().fit(X, ["no", "yes"])
    values = dt.shap_values(model, X)
    assert values.to_dict("split") == {
        "index": ["甲", "乙"],
        "columns": [7, "base value", "base value_"],
        "data": [[-0.5, 0, 0.5], [0.5, 0, 0.5]],
    }
    assert dt.shap_values(as_tree(model), X.iloc[1]).loc["乙"].tolist() == [0.5, 0, 0.5]


def test_a_lone_leaf_gives_only_its_base_value():
    model = dt.DecisionTreeRegressor().fit([[1], [2]], [3, 3])
    assert dt.shap_values(model, [5]).to_numpy().tolist() == [[0, 3]]


def test_a_wrong_class_is_refused_with_the_choices():
    with pytest.raises(ValueError, match=r"Choose from \['a', 'b'\]"):
        dt.shap_values(dt.DecisionTreeClassifier().fit([[0], [1]], ["a", "b"]), [0], for_class=1)
    with pytest.raises(ValueError, match="Leave for_class out"):
        dt.shap_values(dt.DecisionTreeRegressor().fit([[0], [1]], [0, 1]), [0], for_class=1)
