"""Where float32 is exact and no best split ties, our trees are scikit-learn's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import tree as theirs

import dtutils as dt
from tests.samples import some_weights

N_ROWS = 400
SEEDS = [0, 7, 2, 3, 4, 5]  # under 1 two columns tie, and scikit-learn picks one at random
TASKS = [("entropy", 2), ("gini", 2), ("entropy", 4), ("gini", 4), ("squared_error", 0)]


def table(seed, n_classes, blanks=0.0):
    rng = np.random.default_rng(seed)
    X = rng.integers(-500, 500, size=(N_ROWS, 5)) / 256
    y = X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=N_ROWS)
    X[:, 1:][rng.random((N_ROWS, 4)) < blanks] = np.nan
    if n_classes:
        y = np.digitize(y, np.quantile(y, np.arange(1, n_classes) / n_classes))
    return X, y


def twins(criterion, engine="readable", **options):
    name = "DecisionTreeRegressor" if criterion == "squared_error" else "DecisionTreeClassifier"
    options = {"criterion": criterion, "max_depth": 4, "min_samples_leaf": 15} | options
    return getattr(dt, name)(engine=engine, **options), getattr(theirs, name)(
        random_state=0, **options
    )


def assert_same_model(ours, reference, X):
    nodes, tree = list(ours.tree_.walk()), reference.tree_  # both list a parent, then its subtrees
    features = [-2 if node.is_leaf else int(node.feature[1:]) for node in nodes]
    assert features == tree.feature.tolist()
    thresholds = [ours.tree_.threshold[node.id] for node in nodes if not node.is_leaf]
    assert thresholds == tree.threshold[tree.feature >= 0].tolist()
    assert [node.n_rows for node in nodes] == tree.n_node_samples.tolist()
    assert_allclose([node.weight for node in nodes], tree.weighted_n_node_samples)
    assert_allclose([node.impurity for node in nodes], tree.impurity, atol=1e-12)
    assert_allclose(ours.feature_importances_, reference.feature_importances_, atol=1e-12)
    assert ours.get_depth() == reference.get_depth()
    assert ours.get_n_leaves() == reference.get_n_leaves()
    assert [nodes[leaf].id for leaf in reference.apply(X)] == ours.apply(X).tolist()
    for method in ("predict", "predict_proba"):
        if hasattr(ours, method):
            assert_allclose(getattr(ours, method)(X), getattr(reference, method)(X), atol=1e-12)


@pytest.mark.parametrize("engine", ["readable", "compiled"])
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("criterion", "n_classes"), TASKS)
def test_trees(criterion, n_classes, seed, engine):
    X, y = table(seed, n_classes, blanks=0.2 * (seed in SEEDS[3:]))
    models = [model.fit(X, y, some_weights(seed, N_ROWS)) for model in twins(criterion, engine)]
    assert models[0].get_n_leaves() > 6
    assert_same_model(*models, table(100 + seed, n_classes)[0])


@pytest.mark.parametrize("seed", SEEDS[:3])
@pytest.mark.parametrize(("criterion", "n_classes"), TASKS)
def test_pruning_paths_and_the_trees_along_them(criterion, n_classes, seed):
    (X, y), weights = table(seed, n_classes), some_weights(seed, N_ROWS)
    ours, reference = (m.cost_complexity_pruning_path(X, y, weights) for m in twins(criterion))
    assert_allclose(ours.ccp_alphas, reference.ccp_alphas, atol=1e-12)
    assert_allclose(ours.impurities, reference.impurities, atol=1e-12)
    for alpha in (ours.ccp_alphas[1::3] + ours.ccp_alphas[:-1:3]) / 2:
        assert_same_model(*(m.fit(X, y, weights) for m in twins(criterion, ccp_alpha=alpha)), X)


@pytest.mark.parametrize(
    "options",
    [
        {"class_weight": "balanced"},
        {"class_weight": {0: 3.5}},
        {"min_samples_split": 90},
        {"min_samples_split": 0.3},
        {"min_samples_leaf": 0.11},
    ],
    ids=str,
)
def test_parameters_of_the_same_name_mean_the_same(options):
    X, y = table(0, 4)
    assert_same_model(*(m.fit(X, y.clip(max=2)) for m in twins("entropy", **options)), X)


@pytest.mark.parametrize(("criterion", "n_classes"), TASKS[1::3])
def test_scores(criterion, n_classes):
    X_new, y_new = table(1, n_classes)
    ours, reference = (model.fit(*table(0, n_classes)) for model in twins(criterion))
    for weights in (None, some_weights(2, N_ROWS)):
        expected = reference.score(X_new, y_new, weights)
        assert ours.score(X_new, y_new, weights) == pytest.approx(expected)


@pytest.mark.parametrize("engine", ["readable", "compiled"])
@pytest.mark.parametrize(("criterion", "n_classes"), TASKS)
@pytest.mark.parametrize(
    "limits",
    [
        {"max_leaf_nodes": 2},
        {"max_leaf_nodes": 9},
        {"max_leaf_nodes": 9, "max_depth": 3},
        {"min_impurity_decrease": 0.03},
        {"min_impurity_decrease": 0.03, "max_leaf_nodes": 6},
    ],
    ids=str,
)
def test_limits_on_leaves_and_on_weighted_gains(limits, criterion, n_classes, engine):
    (X, y), weights = table(2, n_classes), some_weights(2, N_ROWS)
    options = {"max_depth": None} | limits
    ours, reference = (m.fit(X, y, weights) for m in twins(criterion, engine, **options))
    assert ours.get_n_leaves() == reference.get_n_leaves()
    assert ours.get_n_leaves() < twins(criterion, engine, max_depth=9)[0].fit(X, y).get_n_leaves()
    assert_allclose(ours.feature_importances_, reference.feature_importances_, atol=1e-12)
    assert_allclose(ours.predict(X), reference.predict(X), atol=1e-12)


def test_decision_paths():
    ours, reference = (model.fit(*table(4, 2, blanks=0.2)) for model in twins("gini"))
    X, _ = table(9, 2, blanks=0.2)
    in_their_order = [node.id for node in ours.tree_.walk()]
    assert (ours.decision_path(X)[:, in_their_order] != reference.decision_path(X)).nnz == 0
