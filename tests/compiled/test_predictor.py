"""The compiled predictor against routing in NumPy. These also run with NUMBA_DISABLE_JIT=1."""

import copy
import gc
import pickle
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import dtutils as dt
from dtutils.compiled import predictor
from dtutils.compiled.kernels.predictor import UNSURE
from tests.samples import messy_table

X, y = messy_table(0, 60)
ENSEMBLES = [dt.RandomForestRegressor, dt.GradientBoostingRegressor]


def fitted(kind, X=X, y=y, **parameters):
    """Grown by the readable engine, so that only the predictor has to be compiled."""
    model = kind(random_state=0, engine="readable", **parameters).fit(X, y)
    return model.set_params(engine="compiled")


def checked_predictions(model, X=X):
    predictions = model.predict(X)
    assert_array_equal(predictions, copy.copy(model).set_params(engine="readable").predict(X))
    return predictions


@pytest.mark.parametrize("n_jobs", [1, 3])
def test_batches_and_threads(n_jobs, monkeypatch):
    monkeypatch.setattr(predictor, "CELLS_AT_ONCE", 1)
    monkeypatch.setattr(predictor, "LEAST_BATCH", 150)
    monkeypatch.setattr("dtutils.estimators.engine.LEAST_ROWS_FOR_A_THREAD", 100)
    rng = np.random.default_rng(0)
    X, X_new = rng.normal(size=(60, 3)), rng.normal(size=(701, 3))
    X_new[400:410, 0] = np.nan  # in one batch only
    forest = fitted(dt.RandomForestRegressor, X, X.sum(axis=1), n_estimators=2, n_jobs=n_jobs)
    checked_predictions(forest, X_new)


@pytest.mark.parametrize("n_categories", [31, 32, 33])
@pytest.mark.parametrize("is_cramped", [False, True])
def test_tables_of_categories(n_categories, is_cramped, monkeypatch):
    if is_cramped:
        monkeypatch.setattr(predictor, "ENTRIES_A_TREE", 0)
        monkeypatch.setattr(predictor, "ENTRIES_A_CATEGORY", 1)
    rng = np.random.default_rng(n_categories)
    kinds = [f"kind {i}" for i in range(n_categories)]
    X = pd.DataFrame({"kind": kinds * 2, "size": rng.choice([-1e300, 0, 1e300], 2 * n_categories)})
    model = fitted(dt.DecisionTreeRegressor, X, rng.normal(size=len(X)))
    pairs = product([*kinds, "unseen", None], [-1e300, 0, 1e300, np.nan])
    checked_predictions(model, pd.DataFrame(pairs, columns=X.columns))
    assert (UNSURE in predictor._pack(model.tree_).answers) == is_cramped


@pytest.mark.parametrize("kind", ENSEMBLES)
def test_predictions_follow_every_change_to_the_trees(kind):
    model = fitted(kind, n_estimators=4, max_depth=3)
    seen = [checked_predictions(model)]

    def check_that_they_changed():
        seen.append(checked_predictions(model))
        assert (seen[-1] != seen[-2]).any()

    model.estimators_ = model.estimators_[:3]
    check_that_they_changed()
    model.estimators_[2] = model.estimators_[1]
    check_that_they_changed()
    member = np.ravel(model.estimators_)[0]
    member.tree_.value[:] *= 2
    check_that_they_changed()
    member.tree_.threshold[np.isfinite(member.tree_.threshold)] = -1e9
    check_that_they_changed()
    member.tree_ = member.tree_.cut([0])
    check_that_they_changed()
    model.set_params(engine="readable").fit(*messy_table(1, 60)).set_params(engine="compiled")
    check_that_they_changed()


def test_values_that_are_a_slice_of_another_array_are_followed_too():
    model = fitted(dt.DecisionTreeRegressor)
    both = np.repeat(model.tree_.value, 2, axis=1)
    model.tree_ = replace(model.tree_, value=both[:, :1])
    before = model.predict(X)
    both += 1
    assert_array_equal(model.predict(X), before + 1)


def test_what_a_pack_has_copied_cannot_be_changed_behind_it():
    model = fitted(dt.DecisionTreeRegressor)
    model.predict(X)
    with pytest.raises(ValueError, match="read-only"):
        model.tree_.categories[0] = 1


@pytest.mark.parametrize("kind", ENSEMBLES)
def test_a_pack_is_made_once_is_never_stored_and_goes_with_its_tree(kind, monkeypatch):
    monkeypatch.setattr(predictor, "_packs", type(predictor._packs)())
    model = fitted(kind, n_estimators=3, max_depth=3)
    size = len(pickle.dumps(model, protocol=4))
    first = model.predict(X)
    assert len(predictor._packs) == 3
    assert len(pickle.dumps(model, protocol=4)) == size
    assert_array_equal(pickle.loads(pickle.dumps(model, protocol=5)).predict(X), first)

    monkeypatch.setattr(predictor, "_tables", None)  # packing again would fail
    assert_array_equal(model.predict(X[:1]), first[:1])
    del model
    gc.collect()
    assert len(predictor._packs) == 0
