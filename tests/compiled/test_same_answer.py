"""Two growers, one answer. These also run with NUMBA_DISABLE_JIT=1, so tables stay small."""

from concurrent.futures import Future, ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import dtutils as dt
from tests.samples import assert_same_trees, messy_table, some_weights, trees_of


def pick(rng, **choices):
    return {name: values[rng.integers(len(values))] for name, values in choices.items()}


def tree_limits(rng, n_classes):
    return pick(
        rng,
        criterion=["entropy", "gini", "gain_ratio", "error"] if n_classes else ["squared_error"],
        max_depth=[None, None, 3],
        min_samples_split=[2, 2, 9],
        min_samples_leaf=[1, 1, 4],
        min_gain=[None, None, 0, 0.05],
        max_features=[None, 1, "sqrt"],
        ccp_alpha=[0, 0, 0.01],
        min_impurity_decrease=[0, 0, 0.01],
        max_leaf_nodes=[None, None, 7],
    )


def check_engines(model, X, y, weights=None, X_new=None, **compiled_only):
    readable = clone(model).set_params(engine="readable").fit(X, y, weights)
    compiled = clone(model).set_params(engine="compiled", **compiled_only).fit(X, y, weights)
    assert_same_trees(readable, compiled)
    X_new = X if X_new is None else X_new
    for method in ("predict", "predict_proba", "apply"):
        if hasattr(model, method):
            got, expected = (getattr(fitted, method)(X_new) for fitted in (compiled, readable))
            np.testing.assert_array_equal(got, expected)
    return readable, compiled


def new_rows(seed):
    X, _ = messy_table(1000 + seed, 40, blanks=0.3)
    X.loc[:5, "shape"], X.loc[3:9, "smooth"] = "never seen", np.nan
    return X


@pytest.mark.parametrize("seed", range(60))
def test_trees(seed):
    rng, n_classes = np.random.default_rng(seed), [0, 2, 2, 4][seed % 4]
    X, y = messy_table(seed, 90, n_classes, blanks=rng.choice([0, 0.2]))
    kind = dt.DecisionTreeClassifier if n_classes else dt.DecisionTreeRegressor
    model = kind(random_state=seed, **tree_limits(rng, n_classes))
    model.set_params(**pick(rng, min_category_rows=[None, None, None, 4]))
    check_engines(model, X, y, some_weights(seed, 90), new_rows(seed))


@pytest.mark.parametrize("seed", range(40))
def test_lists_kept_in_order_and_rows_sorted_in_each_node(seed, monkeypatch):
    monkeypatch.setattr("dtutils.compiled.coding.FEW_VALUES", 0 if seed < 20 else 90)
    rng, n_classes = np.random.default_rng(seed), [0, 2, 0, 2, 5][seed % 5]
    X, y = messy_table(seed, 90, n_classes, blanks=rng.choice([0, 0, 0.2]))
    X["twin"] = -X["smooth"]  # ties with it, and must lose
    if not n_classes:
        y = [y, np.exp(3 * y), 1e9 + y, y.round()][seed // 2 % 4]
    kind = dt.DecisionTreeClassifier if n_classes else dt.DecisionTreeRegressor
    model = kind(random_state=seed, **tree_limits(rng, n_classes))
    check_engines(model, X, y, some_weights(seed, 90))


@pytest.mark.parametrize("seed", range(24))
def test_forests(seed):
    rng, n_classes = np.random.default_rng(seed), [0, 2, 2, 3][seed % 4]
    X, y = messy_table(seed, 90, n_classes)
    kind = dt.RandomForestClassifier if n_classes else dt.RandomForestRegressor
    options = pick(rng, feature_sampling=["node", "tree"], min_category_rows=[1, 4, 10])
    model = kind(3, oob_score=True, random_state=seed, **options, **tree_limits(rng, n_classes))
    readable, compiled = check_engines(
        model, X, y, some_weights(seed, 90), new_rows(seed), n_jobs=1 + seed % 5
    )
    assert readable.oob_score_ == compiled.oob_score_


@pytest.mark.parametrize("seed", range(36))
def test_boosters(seed):
    rng, n_classes = np.random.default_rng(seed), [0, 2, 2, 3][seed % 4]
    X, y = messy_table(seed, 90, n_classes)
    options = pick(
        rng,
        max_depth=[2, 4, None],
        max_bins=[None, 255, 8],
        reg_lambda=[0, 1, 5],
        gamma=[0, 0, 0.5],
        min_child_weight=[0, 1],
        subsample=[1, 0.7],
        colsample_bytree=[1, 0.5],
        min_category_rows=[2, 10],
    )
    kind = dt.GradientBoostingClassifier if n_classes else dt.GradientBoostingRegressor
    model = kind(3, random_state=seed, **options)
    check_engines(model, X, y, some_weights(seed, 90), new_rows(seed), n_jobs=1 + seed % 5)


@pytest.mark.parametrize("n_categories", [255, 256])
def test_categories_on_either_side_of_one_byte(n_categories):
    X, y = messy_table(0, 600, n_classes=0)
    codes = np.arange(600) % (n_categories + 1) - 1  # with blanks
    X["many"], y = pd.Categorical.from_codes(codes, range(n_categories)), y + codes % 3
    model = dt.GradientBoostingRegressor(2, max_depth=5, min_category_rows=2)
    _, compiled = check_engines(model, X, y, some_weights(2, 600))
    assert compiled.feature_importances_[-1] > 0


@pytest.mark.parametrize("seed", range(8))
def test_many_classes_and_rare_categories_in_a_wide_table(seed):
    rng = np.random.default_rng(seed)
    X, y = messy_table(seed, 120, n_classes=7)
    X = X.join(pd.DataFrame(rng.normal(size=(120, 20))).add_prefix("x"))
    X["rare"] = pd.Series(rng.integers(70, size=120), dtype="category").mask(y == 3)
    criterion = ["entropy", "gini"][seed % 2]
    forest = dt.RandomForestClassifier(2, criterion=criterion, max_features=3, random_state=seed)
    check_engines(forest, X, y, some_weights(seed, 120))


@pytest.mark.parametrize("gap", [0.4, 0.7, 1.5])
def test_the_first_to_tie_with_the_best_wins_where_ties_do_not_chain(gap):
    X, y = np.eye(6)[:, :3], np.array([1, 1, 1, -1, -1, -1.0])
    y[:3] += np.arange(3) * gap * 3.6e-9  # each column's gain is `gap` of a tie above the last's
    _, compiled = check_engines(dt.DecisionTreeRegressor(max_depth=1), X, y)
    assert compiled.tree_.feature[0] == {0.4: 0, 0.7: 1, 1.5: 2}[gap]


@pytest.mark.parametrize("max_bins", [255, 256, 300])
def test_bins_on_either_side_of_one_byte(max_bins):
    X, y = messy_table(0, 400, n_classes=0)
    check_engines(dt.GradientBoostingRegressor(2, max_depth=3, max_bins=max_bins), X, y)


@pytest.mark.parametrize(
    "model",
    [dt.DecisionTreeRegressor(), dt.GradientBoostingRegressor(1, max_depth=None, reg_lambda=0)],
)
def test_growth_resumes_after_outgrowing_its_lists(model):
    x = np.arange(60.0)
    y = 3 ** (x / 3) * np.random.default_rng(0).uniform(1, 1.2, 60)  # cuts shed a few rows each
    readable, _ = check_engines(model, x[:, None], y)
    assert trees_of(readable)[0].depth > 8


@pytest.mark.parametrize("kind", [dt.RandomForestClassifier, dt.GradientBoostingClassifier])
def test_growth_resumes_after_a_pause_at_every_node(kind, monkeypatch):
    monkeypatch.setattr("dtutils.compiled.inputs.CELLS_BETWEEN_PAUSES", 1)
    check_engines(kind(2, random_state=0), *messy_table(0))


@pytest.fixture
def worth_threads(monkeypatch):
    monkeypatch.setattr("dtutils.compiled.grower.CELLS_TO_SHARE", 200)
    monkeypatch.setattr("dtutils.compiled.grower.cpu_count", lambda: 5)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 12))
    y = X @ rng.normal(size=12)
    X[rng.random(X.shape) < 0.1] = np.nan
    return X, y


@pytest.mark.parametrize("n_jobs", [1, 2, 3, 16])
def test_histograms_filled_in_threads(n_jobs, worth_threads):
    check_engines(dt.GradientBoostingRegressor(2, max_depth=4), *worth_threads, n_jobs=n_jobs)


def test_fits_in_several_threads_at_once(worth_threads):
    model = dt.GradientBoostingRegressor(2, max_depth=3, n_jobs=3, engine="compiled")
    with ThreadPoolExecutor(4) as threads:
        for fitted in threads.map(lambda twin: twin.fit(*worth_threads), clone([model] * 4)):
            assert_same_trees(fitted, model.fit(*worth_threads))


def test_the_grower_does_the_part_of_a_thread_that_never_comes(worth_threads, monkeypatch):
    offers = []

    def never_begun(*_):
        offers.append(Future())
        return offers[-1]

    monkeypatch.setattr("dtutils.compiled.grower.CompiledGrower._helpers", Mock(submit=never_begun))
    check_engines(dt.GradientBoostingRegressor(2, max_depth=4), *worth_threads, n_jobs=3)
    assert offers


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    "kind", [dt.DecisionTreeRegressor, dt.RandomForestRegressor, dt.GradientBoostingRegressor]
)
def test_a_cautious_model_groups_the_32_most_extreme_categories(kind, sign):
    codes = np.arange(300) % 100
    X, y = pd.DataFrame({"kind": pd.Categorical(codes)}), sign * (codes + 500.0 * (codes >= 55))
    model = kind(max_depth=1, min_category_rows=3)
    if kind is not dt.DecisionTreeRegressor:
        model.set_params(n_estimators=1)
    if kind is dt.RandomForestRegressor:
        model.set_params(bootstrap=False)
    _, compiled = check_engines(model, X, y**3)
    predicted = compiled.predict(X)
    assert set(codes[predicted == predicted[-1]]) == set(range(68, 100))


def test_many_category_lists():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(list("abcd"), (200, 5)))
    _, compiled = check_engines(dt.DecisionTreeRegressor(), X, rng.normal(size=200))
    assert len(compiled.tree_.categories) > 16 * 4


@pytest.mark.parametrize("criterion", ["entropy", "gini", "gain_ratio", "error"])
def test_ties_at_zero_gain(criterion):
    X = np.array(list(np.ndindex(2, 2, 2, 3)), dtype=float)
    check_engines(dt.DecisionTreeClassifier(criterion=criterion), X, X[:, :3].sum(axis=1) % 2)


def test_category_codes_on_either_side_of_one_word():
    X = pd.DataFrame({"kind": [f"kind {i % 70}" for i in range(210)]})
    y = np.tile(np.random.default_rng(0).normal(size=70), 3)
    X_new = pd.concat([X, pd.DataFrame({"kind": ["never seen", None]})])
    check_engines(dt.DecisionTreeRegressor(max_depth=4), X, y, X_new=X_new)


@pytest.mark.parametrize("criterion", ["entropy", "gini", "gain_ratio", "error"])
def test_weights_that_differ_a_millionfold_and_more(criterion):
    model = dt.DecisionTreeClassifier(criterion=criterion)
    check_engines(model, [[0], [1], [2], [3]], [0, 2, 1, 1], [1e-6, 1e-6, 1e6, 1e6])
    for seed in range(12):
        X, y = messy_table(seed, 20, n_classes=2 + seed % 2)
        check_engines(
            model, X, y, 10.0 ** (np.random.default_rng(seed).integers(2, size=20) * seed)
        )


@pytest.mark.parametrize("n_classes", [2, 3])
def test_adaboost(n_classes):
    X, y = messy_table(n_classes, 90, n_classes)
    check_engines(dt.AdaBoostClassifier(8, max_depth=2), X, y, some_weights(n_classes, 90))


@pytest.mark.parametrize("loss", ["absolute_error", "poisson"])
def test_losses_that_take_their_own_steps(loss):
    X, y = messy_table(0, 90, n_classes=6)
    model = dt.GradientBoostingRegressor(4, loss=loss, max_depth=3, subsample=0.8, random_state=0)
    check_engines(model, X, y, some_weights(1, 90))
