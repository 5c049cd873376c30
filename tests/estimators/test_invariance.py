"""Changes to a table that carry no information change no model."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier

import dtutils as dt
from tests.samples import ESTIMATORS, assert_same_trees, every_model, messy_table, outputs, trees_of

N_ROWS = 50
NUMBERS = ["smooth", "steps", "coarse"]


@pytest.fixture(params=range(3))
def seed(request):
    return request.param


@pytest.fixture(params=every_model())
def model(request, seed):
    model = clone(request.param).set_params(random_state=seed, max_depth=[4, 3, 3][seed])
    if hasattr(model, "n_estimators"):
        # min_category_rows is a size limit, which counts rows and not weight.
        model.set_params(n_estimators=2, min_category_rows=1)
    if is_classifier(model) and hasattr(model, "criterion"):
        model.set_params(criterion=["entropy", "gini", "gain_ratio"][seed])
    return model


@pytest.fixture
def data(model, seed):
    return messy_table(seed, N_ROWS, [2, 3, 2][seed] * is_classifier(model))


def without_row_sampling(model):
    return model.set_params(bootstrap=False) if hasattr(model, "bootstrap") else model


def assert_same_shape(first, second, names=("feature", "first_child", "blank_branch", "n_rows")):
    for one, other in zip(trees_of(first), trees_of(second), strict=True):
        for name in names:
            assert_array_equal(getattr(one, name), getattr(other, name), err_msg=name)


def test_shifting_and_scaling_columns(model, data, seed):
    X, y = data
    scale, shift = [(1e-9, 0), (1e12, -5e12), (3, 2e7)][seed]
    moved = X.assign(**{name: X[name] * scale + shift for name in NUMBERS})
    original = clone(model).fit(X, y)
    assert_same_shape(model.fit(moved, y), original, ["feature", "value", "n_rows", "categories"])
    for one, other in zip(trees_of(model), trees_of(original), strict=True):
        assert_allclose((one.threshold - shift) / scale, other.threshold, atol=1e-8)


@pytest.mark.parametrize("model", list(every_model(*ESTIMATORS[1::2])), indirect=True)
def test_shifting_and_scaling_the_target(model, data, seed):
    X, y = data
    scale, shift = [(1e-9, 0), (1e12, -5e12), (1, 1e5)][seed]
    original = clone(model).fit(X, y)
    assert_same_shape(model.fit(X, y * scale + shift), original)
    assert_allclose((model.predict(X) - shift) / scale, original.predict(X), atol=1e-8)


def test_renaming_categories_and_columns(model, data):
    X, y = data
    names = dict(zip([*"rgbkyw", "round", "long", "flat"], "zy蓝黑aB甲b1", strict=True))
    renamed = X.replace(names).set_axis(list("fedcba"), axis=1)
    assert_same_trees(clone(model).fit(renamed, y), model.fit(X, y))


def test_the_order_of_rows(model, data, seed):
    X, y = data
    # Tied categories go in order of first appearance, so each category's first row stays first.
    is_first = ~X[["colour", "shape", "flag"]].apply(lambda x: x.duplicated()).all(axis=1)
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(~is_first))
    order = np.r_[np.flatnonzero(is_first), shuffled]
    original = clone(without_row_sampling(model)).fit(X, y)
    assert_same_shape(model.fit(X.iloc[order], y[order]), original)
    X_new, _ = messy_table(99, N_ROWS)
    assert_allclose(outputs(model, X_new), outputs(original, X_new), atol=1e-10)


def test_whole_weights_are_repeated_rows(model, data, seed):
    X, y = data
    if getattr(model, "branching", "") == "multiway":  # its limit on shares counts rows
        X = X.fillna({"colour": "r", "steps": 0, "coarse": 0})
    if hasattr(model, "max_bins"):
        model.set_params(max_bins=[255, 8, None][seed])
    counts = np.random.default_rng(seed).integers(4, size=N_ROWS)
    weighted = clone(without_row_sampling(model)).fit(X, y, counts)
    model.fit(X.loc[X.index.repeat(counts)], y.repeat(counts))
    assert_same_shape(model, weighted, ["feature", "threshold", "blank_branch", "categories"])
    assert_allclose(outputs(model, X), outputs(weighted, X), atol=1e-10)


@pytest.mark.parametrize("model", list(every_model(*ESTIMATORS[:4])), indirect=True)
def test_rescaling_the_weights(model, data, seed):
    weights = np.random.default_rng(seed).integers(1, 3, N_ROWS)  # whole numbers tie most often
    original = clone(model.set_params(min_samples_leaf=2, ccp_alpha=1e-3)).fit(*data, weights)
    for scale in (1e-30, 0.1, 7e20):
        assert_same_shape(model.fit(*data, weights * scale), original)
        assert_allclose(outputs(model, data[0]), outputs(original, data[0]), atol=1e-10)


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_the_seed_alone_decides_and_the_global_generator_is_left_alone(kind):
    X, y = messy_table(0, N_ROWS)
    model = kind(max_depth=3)
    sampling = {"subsample": 0.5} if hasattr(model, "subsample") else {"max_features": 1}
    model.set_params(**sampling, **{"n_estimators": 2} if hasattr(model, "n_estimators") else {})
    state = np.random.get_bit_generator().state["state"]
    first, again, other, _ = (
        outputs(model.set_params(random_state=seed).fit(X, y), X) for seed in (1, 1, 2, None)
    )
    assert_array_equal(first, again)
    assert not np.array_equal(first, other)
    np.testing.assert_equal(np.random.get_bit_generator().state["state"], state)


@pytest.mark.parametrize("criterion", ["entropy", "gini", "gain_ratio", "squared_error"])
def test_rankings_ignore_units_spelling_and_order_and_count_weights(criterion, seed):
    X, y = messy_table(seed, N_ROWS, n_classes=3)
    rng = np.random.default_rng(seed)
    counts = rng.integers(4, size=N_ROWS)
    rows = rng.permutation(X.index.repeat(counts))
    changed = X.assign(smooth=X["smooth"] * 1e-9, colour=X["colour"].str.upper()).loc[rows]
    expected = dt.rank_features(X, y, criterion, sample_weight=counts)
    ranking = dt.rank_features(changed, y[rows] + 10**9, criterion)
    assert ranking["feature"].tolist() == expected["feature"].tolist()
    assert_allclose(ranking["score"], expected["score"])
