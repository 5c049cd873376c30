"""Trees read from scikit-learn and XGBoost send every row where the originals do."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from sklearn import ensemble, linear_model, model_selection, tree
from sklearn.exceptions import NotFittedError

from dtutils.inspection import as_tree, encode_rows
from dtutils.inspection.models import trees_of
from dtutils.tree.routing import predict_values


def table(seed=0, blanks=0.1):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "smooth": rng.normal(size=300),
            "tenths": rng.normal(size=300).round(1),
            "date": 20240300.0 + rng.integers(0, 30, 300),
            "small": rng.normal(size=300) * 1e-4,
        }
    )
    y = X.smooth + X.tenths + (X.date - 20240315) / 10 + X.small * 1e4
    X = X.mask(rng.random(X.shape) < blanks)
    return X, y + 3 * X.smooth.isna()


def at_the_thresholds(model, X):
    """The rows of X, then copies with one value on and just beside each threshold."""
    trees, rows = trees_of(model), [X]
    for converted in map(trees.get, range(trees.count)):
        for node in converted.walk():
            if node.threshold is not None:
                near = [node.threshold, np.nextafter(node.threshold, np.inf)]
                values = [*near, *np.float32(near).tolist(), round(node.threshold, 2)]
                rows.append(X.iloc[:40].assign(**{node.feature: np.repeat(values, 8)}))
    return pd.concat(rows, ignore_index=True)


def summed(model, X):
    trees, encoded = trees_of(model), encode_rows(model, X)
    return np.array([predict_values(as_tree(model, i), encoded) for i in range(trees.count)])


@pytest.mark.parametrize(
    "model",
    [
        tree.DecisionTreeClassifier(criterion="entropy", max_depth=6),
        tree.DecisionTreeClassifier(max_leaf_nodes=12, class_weight="balanced"),
        tree.DecisionTreeRegressor(max_depth=6),
        ensemble.RandomForestClassifier(3, max_depth=4),
        ensemble.ExtraTreesRegressor(3, max_depth=4),
    ],
    ids=repr,
)
def test_scikit_learn_predicts_the_same(model):
    X, y = table()
    classifies = hasattr(model, "predict_proba")
    model.set_params(random_state=0).fit(X, pd.qcut(y, 3, list("cab")) if classifies else y)
    rows = at_the_thresholds(model, X)
    theirs = model.predict_proba(rows) if classifies else model.predict(rows)[:, None]
    np.testing.assert_allclose(summed(model, rows).mean(axis=0), theirs, atol=1e-12)


def test_scikit_learn_boosting_and_gains():
    X, y = table(blanks=0)
    booster = ensemble.GradientBoostingRegressor(n_estimators=3, random_state=0).fit(X, y)
    np.testing.assert_allclose(y.mean() + 0.1 * summed(booster, X).sum(0)[:, 0], booster.predict(X))
    model = tree.DecisionTreeClassifier(random_state=0).fit(X, y > 0)
    gains = as_tree(model).total_gains()
    np.testing.assert_allclose(gains / gains.sum(), model.feature_importances_)
    assert not as_tree(model).saw_blanks.any()


def test_a_forests_trees_get_its_names_and_labels():
    X = pd.DataFrame({"重量": [1.9, 1.9, 3.0, 3.0]})
    forest = ensemble.RandomForestClassifier(2, bootstrap=False).fit(X, ["猫", "猫", "狗", "狗"])
    root = as_tree(forest, -1).root
    assert [child.prediction for child in root.children] == ["猫", "狗"]
    assert str(root.conditions(rounded=True)[0]) == "重量 <= 2.45"


@pytest.mark.parametrize(
    "options",
    [
        {"tree_method": "hist"},
        {"tree_method": "exact", "gamma": 30},
        {"grow_policy": "lossguide", "max_leaves": 7},
        {"booster": "dart", "rate_drop": 0.5},
        {"missing": 0.0},
    ],
    ids=str,
)
def test_xgboost_predicts_the_same(options):
    X, y = table()
    model = xgb.XGBRegressor(n_estimators=3, max_depth=4, base_score=0, **options).fit(X, y)
    rows = at_the_thresholds(model, X)
    np.testing.assert_allclose(summed(model, rows).sum(0)[:, 0], model.predict(rows), atol=1e-5)


@pytest.mark.parametrize("names", [list("abcdefg"), list("甲乙丙丁戊己"), [5, 30, 10], ["é", "ab"]])
def test_xgboost_categories_and_blanks(names):
    rng = np.random.default_rng(0)
    codes = rng.integers(-1, len(names), 300)
    X = pd.DataFrame({"kind": pd.Categorical.from_codes(codes, names), "x": rng.normal(size=300)})
    y = rng.normal(size=len(names) + 1)[codes] * 3 + X.x
    model = xgb.XGBRegressor(n_estimators=4, base_score=0, enable_categorical=True).fit(X, y)
    assert as_tree(model).n_categories.any()
    np.testing.assert_allclose(summed(model, X).sum(0)[:, 0], model.predict(X), atol=1e-5)
    for kept, name in zip(as_tree(model).columns[0].categories, names, strict=True):
        assert kept == name or ("category" in str(kept) and not str(names).isascii())


def test_a_booster_keeps_its_cover_and_gain():
    X, y = table()
    booster = xgb.XGBClassifier(n_estimators=2, max_depth=2).fit(X, pd.qcut(y, 3, False))
    theirs = booster.get_booster().trees_to_dataframe().query("Tree == 4")
    ours = as_tree(booster.get_booster(), 4)
    np.testing.assert_allclose(sorted(ours.weight), sorted(theirs.Cover), rtol=1e-6)
    assert ours.root.gain == pytest.approx(theirs.Gain.iloc[0])
    assert ours.root.feature == theirs.Feature.iloc[0]


def test_one_row_in_any_container():
    X, y = table()
    model = tree.DecisionTreeRegressor(max_depth=1).fit(X, y)
    row = X.iloc[3]
    for given in (row, row[::-1], row.to_dict(), list(row), row.to_numpy(), X.iloc[[3]]):
        np.testing.assert_array_equal(encode_rows(model, given), X.iloc[[3]])
    with pytest.raises(ValueError, match=r"lacks.*'small'"):
        encode_rows(model, row.drop("small"))


def test_what_cannot_be_read_is_refused_with_a_mend():
    X, y = table(blanks=0)
    model = tree.DecisionTreeRegressor(max_depth=1)
    for unfitted in (model, xgb.XGBRegressor()):
        with pytest.raises(NotFittedError):
            as_tree(unfitted)
    with pytest.raises(ValueError, match="no tree 1"):
        as_tree(model.fit(X, y), 1)
    with pytest.raises(TypeError, match="best_estimator_"):
        as_tree(model_selection.GridSearchCV(model, {}))
    with pytest.raises(TypeError, match="LinearRegression"):
        as_tree(linear_model.LinearRegression().fit(X, y))
    with pytest.raises(ValueError, match="several targets"):
        as_tree(model.fit(X, np.c_[y, y]))


def test_xgboost_is_not_imported():
    code = "import sys, dtutils.inspection; sys.exit('xgboost' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
