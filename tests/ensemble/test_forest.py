"""A forest is single trees on bootstrap samples, averaged."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import accuracy_score, r2_score

import dtutils as dt
from tests.samples import assert_same_trees, messy_table, some_weights
from tests.tree import naive

KINDS = [(dt.RandomForestClassifier, 3), (dt.RandomForestRegressor, 0)]


def values(model, X):
    return model.predict_proba(X) if hasattr(model, "classes_") else model.predict(X)


def test_a_bootstrap_sample_and_the_rows_it_misses():
    in_bag, out_of_bag = dt.bootstrap_sample(10_000, random_state=0)
    assert len(in_bag) == 10_000
    assert out_of_bag.tolist() == sorted(set(range(10_000)) - set(in_bag))
    assert len(out_of_bag) / 10_000 == pytest.approx(1 / np.e, abs=0.01)


@pytest.mark.parametrize("n", [0, 2.5, [1, 2]])
def test_a_bootstrap_sample_needs_a_count(n):
    with pytest.raises(ValueError, match=r"pass len\(X\)"):
        dt.bootstrap_sample(n)


@pytest.mark.parametrize(("kind", "n_classes"), KINDS)
def test_each_tree_is_the_single_tree_of_its_bag(kind, n_classes):
    X, y = messy_table(0, 60, n_classes)
    X = X.select_dtypes("number")
    forest = kind(4, max_features=2, min_samples_leaf=3, ccp_alpha=0.01, random_state=0).fit(X, y)
    all_columns = kind(**forest.get_params() | {"max_features": None}).fit(X, y)
    for member in all_columns.estimators_:
        in_bag, _ = dt.bootstrap_sample(len(X), member.random_state)
        alone = type(member)(min_samples_leaf=3, ccp_alpha=0.01)
        assert_same_trees(member, alone.fit(X, y, np.bincount(in_bag, minlength=len(X))))

    assert_allclose(values(forest, X), np.mean([values(m, X) for m in forest.estimators_], axis=0))
    importances = [member.feature_importances_ for member in forest.estimators_]
    assert_allclose(forest.feature_importances_, np.mean(importances, axis=0))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("kind", "n_classes"), KINDS)
def test_out_of_bag_scores_leave_out_rows_that_were_in_every_bag(kind, n_classes, seed):
    X, y = messy_table(seed, 60, n_classes)
    weights = some_weights(seed, 60)
    forest = kind(3, oob_score=True, max_depth=3, random_state=seed).fit(X, y, weights)
    weights = np.ones(60) if weights is None else weights
    rows = np.flatnonzero(weights)

    votes = {row: [] for row in rows}
    for member, score in zip(forest.estimators_, forest.oob_curve_, strict=True):
        unseen = rows[dt.bootstrap_sample(len(rows), member.random_state)[1]]
        for row, vote in zip(unseen, values(member, X.iloc[unseen]), strict=True):
            votes[row].append(vote)
        scored = [row for row in rows if votes[row]]
        means = np.array([np.mean(votes[row], axis=0) for row in scored])
        metric, guesses = (accuracy_score, means.argmax(1)) if n_classes else (r2_score, means)
        assert score == pytest.approx(metric(y[scored], guesses, sample_weight=weights[scored]))

    assert forest.oob_score_ == forest.oob_curve_[-1]
    stored = forest.oob_decision_function_ if n_classes else forest.oob_prediction_
    assert_allclose(stored[scored], means)
    always_in = np.setdiff1d(rows, scored)
    assert len(always_in) > 0
    assert np.isnan(stored[always_in]).all()


def test_an_out_of_bag_score_needs_rows_out_of_the_bag():
    with pytest.raises(ValueError, match="bootstrap=True"):
        dt.RandomForestClassifier(oob_score=True, bootstrap=False).fit([[0], [1]], [0, 1])
    with pytest.warns(dt.DataWarning, match="Add trees or rows"):
        assert np.isnan(dt.RandomForestClassifier(2, oob_score=True).fit([[0]], [0]).oob_score_)


def test_features_are_drawn_for_each_node_or_once_a_tree():
    X, y = messy_table(0, 60)
    used = {}
    for sampling in ("node", "tree"):
        forest = dt.RandomForestClassifier(6, feature_sampling=sampling, random_state=0).fit(X, y)
        used[sampling] = [{n.feature for n in m.tree_.walk()} - {None} for m in forest.estimators_]
    assert max(map(len, used["tree"])) == 2 < min(map(len, used["node"]))
    assert len(set.union(*used["tree"])) > 2


@pytest.mark.parametrize("seed", range(8))
def test_rare_categories_split_off_alone_or_stay_with_the_rest(seed):
    X, y = messy_table(seed, 70, n_classes=0)
    x, w = X["colour"], np.ones(70)
    y = y + 4 * x.isin([["w", "y"], ["w", "r"], ["g", "b"], ["y"]][seed % 4]).to_numpy()
    common = sorted(x.value_counts()[lambda n: n >= 10].index, key=lambda c: y[x == c].mean())
    subsets = [[category] for category in x.dropna().unique()]
    subsets += [order[: n + 1] for order in (common, common[::-1]) for n in range(len(common))]
    best = max(naive.gain("squared_error", y, w, b) for b in naive.binary_splits(x, subsets))

    forest = dt.RandomForestRegressor(1, bootstrap=False, max_depth=1).fit(x.to_frame(), y)
    assert forest.estimators_[0].tree_.root.gain == pytest.approx(best)


@pytest.mark.parametrize("sign", [1, -1])
def test_common_categories_are_grouped_from_either_end(sign):
    X = np.repeat(["p", "q", "r", "rare"], [10, 10, 10, 3])[:, None]
    y = sign * np.isin(X[:, 0], ["q", "r"])
    forest = dt.RandomForestRegressor(1, bootstrap=False, max_depth=1).fit(X, y)
    assert forest.predict(X).tolist() == y.tolist()


def test_a_students_impurity_need_not_take_the_bootstraps_weights():
    def own(y):
        return naive.gini(y, np.ones(len(y)))

    X, y = messy_table(0, 30)
    forests = (dt.RandomForestClassifier(2, criterion=c, random_state=0) for c in (own, "gini"))
    assert_same_trees(*(forest.fit(X, y) for forest in forests))


@pytest.mark.parametrize(("max_samples", "n_draws"), [(None, 80), (0.26, 20), (7, 7), (0.001, 1)])
def test_max_samples_is_the_size_of_each_bag(max_samples, n_draws):
    X, y = messy_table(0, 80)
    options = {"max_samples": max_samples, "max_depth": 1, "oob_score": True, "random_state": 0}
    forest = dt.RandomForestClassifier(1, **options).fit(X, y)
    root = forest.estimators_[0].tree_.root
    assert root.weight == n_draws
    assert np.isnan(forest.oob_decision_function_[:, 0]).sum() == root.n_rows


def test_max_samples_needs_a_bootstrap():
    with pytest.raises(ValueError, match="bootstrap=True"):
        dt.RandomForestClassifier(max_samples=0.5, bootstrap=False).fit(*messy_table(0))


def test_leaves_and_paths_are_laid_out_as_in_scikit_learn():
    X, y = messy_table(0)
    forest = dt.RandomForestClassifier(3, max_leaf_nodes=5, random_state=0).fit(X, y)
    leaves, (paths, starts) = forest.apply(X), forest.decision_path(X)
    assert starts.tolist() == [0, 9, 18, 27]
    for i, member in enumerate(forest.estimators_):
        own = paths[:, starts[i] : starts[i + 1]].toarray()
        assert (own == member.decision_path(X).toarray()).all()
        assert leaves[:, i].tolist() == [np.flatnonzero(path)[-1] for path in own]
