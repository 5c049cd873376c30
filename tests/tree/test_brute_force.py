"""At every node, trying every question finds no better one than the grower's."""

import numpy as np
import pytest

import dtutils as dt
from tests.samples import messy_table, some_weights
from tests.tree import naive

N_ROWS = 40


def check_every_node(model, X, y, weights, splits_of):
    weights = np.ones(len(X)) if weights is None else weights
    criterion, n_decisions = model.criterion, 0
    for node, w in naive.nodes_with_weights(model.fit(X, y, weights).tree_, X, weights):
        rows = w > 0
        assert (node.n_rows, node.weight) == (rows.sum(), pytest.approx(w.sum()))
        if not rows.any():
            continue
        table, labels, w = X[rows], y[rows], w[rows]
        outcomes = labels[:, None] == model.classes_ if hasattr(model, "classes_") else labels
        assert node.value == pytest.approx(np.average(outcomes, axis=0, weights=w))
        assert node.impurity == pytest.approx(naive.IMPURITIES[criterion](labels, w), abs=1e-12)
        if node.is_leaf and not node.stop_reason.startswith("no allowed question"):
            continue
        scored = [
            (naive.score(criterion, labels, w, branches), name, branches)
            for name in X
            for branches in splits_of(table[name], labels, w)
        ]
        assert node.is_leaf == (not scored)
        if scored:
            best = max(score for score, *_ in scored)
            _, name, branches = next(split for split in scored if split[0] >= best - 1e-10)
            assert node.feature == name
            assert node.gain == pytest.approx(naive.gain(criterion, labels, w, branches), abs=1e-10)
            n_decisions += 1
    assert n_decisions >= 3


def tree_for(criterion, **options):
    kind = dt.DecisionTreeRegressor if criterion == "squared_error" else dt.DecisionTreeClassifier
    return kind(criterion=criterion, **options)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("criterion", ["entropy", "gini", "error", "squared_error"])
def test_binary_splits_are_the_best_of_all_subsets(criterion, seed):
    X, y = messy_table(seed, N_ROWS, 0 if criterion == "squared_error" else 2, blanks=0.25)
    model = tree_for(criterion, max_depth=4)
    check_every_node(model, X, y, some_weights(seed, N_ROWS), lambda x, *_: naive.binary_splits(x))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("criterion", ["entropy", "gini", "error", "gain_ratio"])
def test_thresholds_are_best_for_many_classes_and_a_leaf_limit(criterion, seed):
    def roomy_splits(x, *_):
        return [pair for pair in naive.binary_splits(x) if min(map(sum, pair)) >= 3]

    X, y = messy_table(seed, N_ROWS, 4, blanks=0.25)
    model = tree_for(criterion, min_samples_leaf=3)
    X = X.drop(columns=["colour", "shape"])
    check_every_node(model, X, y, some_weights(seed, N_ROWS), roomy_splits)


@pytest.mark.parametrize("seed", range(4))
def test_many_classes_order_categories_by_the_majority_class(seed):
    def cuts_in_order(x, y, w):
        majority = np.bincount(y, w).argmax()
        share = {c: np.average(y[x == c] == majority, weights=w[x == c]) for c in x.dropna()}
        order = sorted(share, key=lambda c: (round(share[c], 9), first_seen[x.name].index(c)))
        return naive.binary_splits(x, [order[: n + 1] for n in range(len(order))])

    X, y = messy_table(seed, 120, 4)
    X, weights = X[["colour", "shape"]], np.random.default_rng(seed).exponential(size=120)
    first_seen = {name: X[name].tolist() for name in X}
    check_every_node(tree_for("entropy", max_depth=3), X, y, weights, cuts_in_order)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("criterion", ["entropy", "gini", "error", "gain_ratio", "squared_error"])
def test_multiway_splits_follow_c45(criterion, seed):
    X, y = messy_table(seed, N_ROWS, 0 if criterion == "squared_error" else 3, blanks=0.2)
    X = X.drop(columns="smooth")  # it would win too often to leave room for the categories
    model = tree_for(criterion, branching="multiway", max_depth=4)
    weights = some_weights(seed, N_ROWS)
    check_every_node(model, X, y, weights, lambda x, *_: naive.multiway_splits(x))
