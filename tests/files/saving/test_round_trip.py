import datetime
import json
import os
import pickle
import tracemalloc
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal, assert_equal
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

import dtutils as dt
from dtutils.ensemble.losses import Loss
from dtutils.files.saving import files, models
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
    if isinstance(original, Tree | Loss) or hasattr(original, "get_params"):
        assert vars(loaded).keys() == vars(original).keys()
        for name, value in vars(original).items():
            assert_same(vars(loaded)[name], value)
    elif isinstance(original, np.ndarray):
        assert (loaded.dtype, loaded.shape) == (original.dtype, original.shape)
        if original.dtype == object:
            assert_same(list(loaded.flat), list(original.flat))
        else:
            assert_array_equal(loaded, original)
    elif isinstance(original, list | tuple):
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
        (dt.GradientBoostingRegressor(3, loss="poisson", eval_metric="mae"), "year"),
        (dt.GradientBoostingRegressor(3, loss="absolute_error", validation_fraction=0.2), "year"),
        (dt.GradientBoostingClassifier(3, class_weight="balanced", eval_metric="auc"), "is_adelie"),
        (dt.DecisionTreeClassifier(criterion="error", max_leaf_nodes=3), "island"),
        (dt.RandomForestRegressor(2, max_samples=0.5, min_impurity_decrease=0.01), "year"),
        (dt.AdaBoostClassifier(4), "island"),
        (dt.AdaBoostClassifier(4, max_depth=None, criterion="gini"), "is_adelie"),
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
            0: pd.Series([1, "1", 2.5, '["\\' * 40 + "\udc80"], dtype=object),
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
        dt.AdaBoostClassifier(2),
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


def test_a_students_loss_and_metric_are_kept_by_name(path):
    def my_loss(y, scores):
        p = 1 / (1 + np.exp(-scores))
        return p - y, p * (1 - p)

    def my_metric(y, p):
        return float(np.mean(abs(y - p)))

    X, y = dt.datasets.load_pets()
    model = dt.GradientBoostingClassifier(
        2, loss=my_loss, eval_metric=my_metric, min_child_weight=0
    ).fit(X, y, eval_set=[(X, y)])
    loaded = reloaded(reloaded(model, path), path)
    assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    with pytest.raises(ValueError, match=r"its loss 'my_loss'.*set_params\(loss="):
        clone(loaded).fit(X, y)
    with pytest.raises(ValueError, match="its eval_metric 'my_metric'"):
        clone(loaded).set_params(loss="log_loss").fit(X, y, eval_set=[(X, y)])


def test_a_loss_changed_after_fitting_cannot_change_the_predictions(path):
    model = dt.GradientBoostingRegressor(1).fit([[0], [1]], [1, 5]).set_params(loss="poisson")
    with pytest.raises(ValueError, match="changed after fitting"):
        dt.save(model, path)


def test_many_classes_take_little_more_memory_than_the_model(path):
    rng = np.random.default_rng(0)
    X, y = rng.random((300, 2)), (np.arange(300) % 97).astype(str)
    forest = dt.RandomForestClassifier(20, class_weight="balanced", engine="compiled").fit(X, y)
    size = sum(tree.value.nbytes + tree.class_rows.nbytes for tree in forest._trees())
    tracemalloc.start()
    try:
        dt.save(forest, path)
        saving = tracemalloc.get_traced_memory()[1]
        loaded = dt.load(path)
        loading = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert saving < 0.5 * size < size < loading < 1.7 * size
    assert_same(loaded, forest)


@pytest.mark.filterwarnings("ignore::dtutils.DataWarning")
@pytest.mark.parametrize(
    "cleaner",
    [
        dt.TableCleaner(),
        dt.TableCleaner(kinds={"room": "category"}, leave_out=["id"], blanks={"age": [999, "?"]}),
        dt.TableCleaner(blanks=[999, None], leave_out="id", decimal=".", dayfirst=True),
    ],
)
def test_a_pipeline_comes_back_and_reads_a_raw_file_as_training_did(cleaner, path):
    lines = [
        f'{n},"{n % 9 + 1},200.5",{n % 28 + 1}/07/2023,0{n % 3},{n},{n % 28 > 9}' for n in range(60)
    ]
    lines[7] = "7,unknown,08/07/2023,01,999,False"
    train, new = path.with_name("train.csv"), path.with_name("new.csv")
    train.write_text("\n".join(["id,rent,day,room,age,late", *lines]), encoding="utf-8")
    new.write_text('age,room,day,rent\n5,1,01/12/2023,"1,200"\n5,2,12/01/2023,9', encoding="utf-8")
    table = dt.read_table(train)
    y = table.pop("late")
    model = make_pipeline(clone(cleaner), dt.DecisionTreeClassifier()).fit(table, y)
    loaded = reloaded(model, path)
    assert_same(loaded, model)
    assert loaded.predict(dt.read_table(new, like=loaded)).tolist() == [False, True]


def test_a_file_of_format_2_still_predicts_the_same():
    """Never regenerate this file either."""
    record = json.loads((DATA / "format_2_expected.json").read_text(encoding="utf-8"))
    values = dt.load(DATA / "format_2_pipeline.json").predict_proba(pd.DataFrame(record["rows"]))
    np.testing.assert_allclose(values, record["values"], rtol=1e-12)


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
    with pytest.raises(type(fault)) as caught:
        dt.save(stump, path)
    assert not isinstance(fault, OSError) or caught.value.filename == str(path)
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("module", "limit"), [(files, "MAX_BYTES"), (files, "MAX_NODES"), (models, "MAX_SHARES")]
)
def test_a_model_over_the_limits_is_not_written(stump, path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(ValueError, match="limit"):
        dt.save(stump, path)
    assert list(path.parent.iterdir()) == []
