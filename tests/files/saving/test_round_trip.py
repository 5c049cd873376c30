import datetime
import enum
import json
import os
import pickle
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal, assert_equal
from sklearn import tree as sklearn_tree
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import dtutils as dt
from dtutils.files.saving import files
from dtutils.tree.structure import Tree

DATA = Path(__file__).parent / "data"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "模型.json"


@pytest.fixture
def stump():
    return dt.DecisionTreeClassifier(max_depth=1).fit(*dt.datasets.load_pets())


def reloaded(model, path):
    dt.save(model, path)
    json.loads(path.read_text(encoding="utf-8"), parse_constant=pytest.fail)
    return dt.load(path)


def assert_same(loaded, original):
    """Every attribute at every depth, so a new one that is not saved fails here."""
    assert type(loaded) is type(original)
    if isinstance(original, Tree) or hasattr(original, "get_params"):
        assert vars(loaded).keys() == vars(original).keys()
        for name, value in vars(original).items():
            assert_same(vars(loaded)[name], value)
    elif isinstance(original, np.ndarray):
        assert (loaded.dtype, loaded.shape) == (original.dtype, original.shape)
        if original.dtype == object:
            assert_same(list(loaded.flat), list(original.flat))
        else:
            assert_array_equal(loaded, original)
    elif isinstance(original, list):
        for ours, theirs in zip(loaded, original, strict=True):
            assert_same(ours, theirs)
    else:
        assert repr(loaded) == repr(original)


@pytest.mark.parametrize("engine", ["readable", "compiled"])
@pytest.mark.parametrize(
    ("model", "target"),
    [
        (dt.DecisionTreeClassifier(class_weight={"Adelie": 2}, tie_class="Gentoo"), "species"),
        (dt.DecisionTreeClassifier(criterion="gini", ccp_alpha=0.01), "island"),
        (dt.DecisionTreeRegressor(max_depth=5, categorical_features=["bill_depth_mm"]), "year"),
        (dt.RandomForestClassifier(3, oob_score=True, class_weight="balanced"), "species"),
        (dt.RandomForestRegressor(3, max_depth=4, oob_score=True, random_state=1), "year"),
        (dt.RandomForestRegressor(2, max_depth=2, bootstrap=False), "year"),
        (dt.GradientBoostingClassifier(3, base_score=[0.2, 0.3, 0.5], gamma=1), "species"),
        (dt.GradientBoostingClassifier(3, subsample=0.5, random_state=0), "is_adelie"),
        (dt.GradientBoostingRegressor(50, max_depth=3, early_stopping_rounds=2), "year"),
    ],
)
def test_the_whole_model_comes_back(model, target, engine, path):
    X, species = dt.datasets.load_penguins()
    X = X.assign(species=species, is_adelie=species == "Adelie", empty=np.nan)
    y = X.pop(target)
    watched = {"eval_set": [(X[1::2], y[1::2])]} if hasattr(model, "gamma") else {}
    model = clone(model).set_params(engine=engine).fit(X[::2], y[::2], **watched)
    loaded = reloaded(model, path)
    assert_same(loaded, model)
    assert_same(loaded.predict(X), model.predict(X))
    assert_same(loaded.feature_importances_, model.feature_importances_)


@pytest.mark.parametrize("version", ["2.0", "2.0a", "3.0"])
def test_multiway_and_pruned_trees(version, path):
    X, y = dt.datasets.load_watermelon(version, language="zh")
    model = dt.DecisionTreeClassifier(branching="multiway", criterion="gain_ratio").fit(X, y)
    for original in (model, model.prune(X[:9], y[::-1][:9])):
        assert_same(reloaded(original, path), original)
    assert "纹理" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "y",
    [
        ["是", "否"],
        ["1", "true"],
        [-1, 1],
        [1.0, 2.0],
        [True, False],
        [1, "1"],
        [2**70, 1],
        [b"a", b"\xff"],
        [Decimal("1.10"), Decimal(2)],
        [datetime.date(2024, 1, 2), datetime.date(2024, 1, 3)],
        *(np.array([0, 1], dtype=kind) for kind in ("int8", "uint64", "float32", "bool", "U1")),
        pd.Series([(1, "a"), (2, "b")]),
        pd.Series([1, 2], dtype="Int64"),
        pd.Series([1, 2], dtype="category"),
        pd.to_datetime(["2024-01-02", "2024-01-03"]),
        pd.cut([1, 5], [-np.inf, 2.5, np.inf]),
    ],
    ids=lambda y: ascii(list(y)),
)
@pytest.mark.parametrize(
    "model", [dt.DecisionTreeClassifier(), dt.GradientBoostingClassifier(1, min_child_weight=0)]
)
def test_labels_keep_their_types(model, y, path):
    model = clone(model).fit([[0], [1]], y)
    assert_same(reloaded(model, path).predict([[0], [1]]), model.predict([[0], [1]]))


@pytest.mark.filterwarnings("ignore::dtutils.DataWarning")
def test_categories_and_column_names_keep_their_types(path):
    X = pd.DataFrame(
        {
            0: pd.Series([1, "1", 2.5, '["\\' * 40], dtype=object),
            1: [True, False, True, False],
            2: pd.Categorical([10, 20, None, 10]),
        }
    )
    model = dt.DecisionTreeRegressor().fit(X, [1e9, 1e9 + 1, 1e-9, 0.1 + 0.2])
    loaded = reloaded(model, path)
    assert_same(loaded, model)
    assert loaded.predict(X).tolist() == [1e9, 1e9 + 1, 1e-9, 0.1 + 0.2]


@pytest.mark.filterwarnings("ignore::dtutils.DataWarning")
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[1]], ["a"]),
        ([[1], [2]] * 5, ["a"] * 10),
        ([[1.0], [None]] * 5, ["a", "b"] * 5),
        ([["x"], [None]] * 5, ["a", "b"] * 5),
        ([["x"], ["y"], [None]] * 5, ["a", "a", "b"] * 5),
        ([[1.0], [np.nextafter(1, 2)]] * 5, ["a", "b"] * 5),
        ([[-1e300], [1e300]] * 5, ["a", "b"] * 5),
    ],
)
def test_edge_cases(X, y, path):
    for model in (
        dt.DecisionTreeClassifier(),
        dt.DecisionTreeClassifier(branching="multiway"),
        dt.RandomForestClassifier(2, oob_score=True),
        dt.GradientBoostingClassifier(2),
    ):
        assert_same(reloaded(model.fit(X, y), path), model)


def test_a_very_deep_tree(path):
    X, y = np.arange(1500)[:, None], np.arange(1500) % 2
    loaded = reloaded(dt.DecisionTreeClassifier().fit(X, y), path)
    assert loaded.get_depth() > 1000
    assert_array_equal(loaded.predict(X), y)


def test_one_member_of_an_ensemble(path):
    X, y = dt.datasets.load_penguins()
    forest, booster = dt.RandomForestClassifier(1), dt.GradientBoostingClassifier(1)
    for member in (forest.fit(X, y).estimators_[0], booster.fit(X, y).estimators_[0, 0]):
        assert_same(reloaded(member, path), member)


def test_a_students_criterion_is_kept_by_name(path):
    def my_gini(y):
        return dt.gini(y)

    X, y = dt.datasets.load_pets()
    model = dt.DecisionTreeClassifier(criterion=my_gini).fit(X, y)
    loaded = pickle.loads(pickle.dumps(reloaded(reloaded(model, path), path)))
    assert "my_gini" in repr(loaded)
    with pytest.raises(ValueError, match="only the name of its criterion 'my_gini'"):
        clone(loaded).fit(X, y)
    assert loaded.to_dict() == model.to_dict()


def test_numpy_parameters_become_plain(path):
    model = dt.DecisionTreeClassifier(
        max_depth=np.int64(2),
        categorical_features=pd.Index(["whiskers"]),
        random_state=np.random.default_rng(0),
    ).fit(*dt.datasets.load_pets())
    loaded = reloaded(model, path)
    assert_same(
        [loaded.max_depth, loaded.categorical_features, loaded.random_state],
        [2, ["whiskers"], None],
    )


@pytest.mark.parametrize("engine", ["readable", "compiled"])
@pytest.mark.parametrize("name", ["tree", "forest", "booster"])
def test_files_of_format_1_still_predict_the_same(name, engine):
    """Never regenerate these files: they stand for the ones that users have kept."""
    record = json.loads((DATA / "format_1_predictions.json").read_text(encoding="utf-8"))[name]
    model = dt.load(DATA / f"format_1_{name}.json").set_params(engine=engine)
    X = pd.DataFrame(record["rows"])
    if "labels" in record:
        assert_equal(model.predict(X).tolist(), record["labels"])
    values = model.predict_proba(X) if "labels" in record else model.predict(X)
    np.testing.assert_allclose(values, record["values"], rtol=1e-12)


@pytest.mark.parametrize("fault", [OSError("disk full"), KeyboardInterrupt()])
@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failed_save_leaves_the_old_file_whole(stump, path, monkeypatch, step, fault):
    def fail(*_):
        raise fault

    path.write_bytes(b"old")
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(type(fault)):
        dt.save(stump, path)
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_NODES"])
def test_a_model_over_the_limits_is_not_written(stump, path, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 2)
    with pytest.raises(ValueError, match="limit"):
        dt.save(stump, path)
    assert list(path.parent.iterdir()) == []


def test_what_cannot_be_saved_is_refused_with_the_mend(stump, path):
    for thing, mend in [
        (make_pipeline(stump), r"pipeline\[-1\]"),
        (GridSearchCV(stump, {}), "best_estimator_"),
        (sklearn_tree.DecisionTreeClassifier(), r"sklearn\.DecisionTreeClassifier.*joblib"),
        (path, "model comes first"),
    ]:
        with pytest.raises(TypeError, match=mend):
            dt.save(thing, path)
    with pytest.raises(NotFittedError):
        dt.save(dt.RandomForestClassifier(), path)
    with pytest.raises(FileNotFoundError, match="no folder"):
        dt.save(stump, path / "model.json")
    with pytest.raises(ValueError, match="is a folder"):
        dt.save(stump, path.parent)
    with pytest.raises(ValueError, match=r"astype\(str\)"):
        dt.save(clone(stump).fit([[0], [1]], list(enum.Enum("Pet", "cat dog"))), path)
    with pytest.raises(ValueError, match="max_depth"):
        dt.save(stump.set_params(max_depth=-1), path)
    assert not path.exists()
