import enum
import re

import pytest
from numpy.testing import assert_array_equal
from sklearn import tree as sklearn_tree
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier, VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import RFECV
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    RandomizedSearchCV,
    TunedThresholdClassifierCV,
)
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import dtutils as dt

X, y = dt.datasets.load_pets()
OURS, THEIRS = dt.DecisionTreeClassifier(max_depth=1), sklearn_tree.DecisionTreeClassifier()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "模型.json"


@pytest.fixture
def stump():
    return dt.DecisionTreeClassifier(max_depth=1).fit(X, y)


@pytest.mark.parametrize(
    ("thing", "mend"),
    [
        (make_pipeline(OURS), r"save\(pipeline\[-1\]"),
        (make_pipeline(OneHotEncoder(), OURS), "repeat the earlier steps"),
        (make_pipeline(dt.TableCleaner(), THEIRS), "not one of ours"),
        (make_pipeline(dt.TableCleaner(), TunedThresholdClassifierCV(OURS)), "not one of ours"),
        (dt.TableCleaner(), "make_pipeline"),
        (GridSearchCV(OURS, {}, cv=2).fit(X, y), r"winner: save\(search.best_estimator_"),
        (RandomizedSearchCV(make_pipeline(dt.TableCleaner(), OURS), {}), "refit=True"),
        (GridSearchCV(THEIRS, {}), r"GridSearchCV\. joblib"),
        (GridSearchCV(TunedThresholdClassifierCV(OURS), {}), r"GridSearchCV\. joblib"),
        (FixedThresholdClassifier(OURS), "keeps no threshold"),
        (CalibratedClassifierCV(OURS), "predict differently"),
        (RFECV(OURS), "predict differently"),
        (BaggingClassifier(OURS), "predict differently"),
        (OneVsRestClassifier(OURS), "predict differently"),
        (VotingClassifier([("tree", OURS)]), r"VotingClassifier\. joblib"),
        (THEIRS, r"sklearn\.DecisionTreeClassifier\. joblib"),
        ("model.json", "model comes first"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_cannot_be_saved_is_refused_with_the_mend(thing, mend, path):
    with pytest.raises(TypeError, match=mend):
        dt.save(thing, path)


def test_the_advice_for_a_tuned_threshold_keeps_the_predictions(path):
    X, y = dt.datasets.load_penguins()
    y = y == "Chinstrap"
    tuned = TunedThresholdClassifierCV(OURS, cv=2).fit(X, y)
    with pytest.raises(TypeError, match=r"save\(model.estimator_, path\)"):
        dt.save(tuned, path)
    dt.save(tuned.estimator_, path)
    again = FixedThresholdClassifier(
        FrozenEstimator(dt.load(path)), threshold=tuned.best_threshold_
    )
    assert_array_equal(again.predict(X), tuned.predict(X))


def test_a_model_that_would_not_load_is_not_written(stump, path):
    for unfitted in (dt.RandomForestClassifier(), make_pipeline(dt.TableCleaner(), OURS)):
        with pytest.raises(NotFittedError):
            dt.save(unfitted, path)
    with pytest.raises(ValueError, match="columns that the estimator was fitted on"):
        dt.save(make_pipeline(dt.TableCleaner().fit(X.iloc[:, :1]), stump), path)
    with pytest.raises(ValueError, match="max_depth"):
        dt.save(stump.set_params(max_depth=-1), path)
    stump.set_params(max_depth=1).tree_.first_child[0] = 0
    with pytest.raises(ValueError, match="first_child"):
        dt.save(stump, path)
    with pytest.raises(ValueError, match=r"astype\(str\)"):
        dt.save(stump.fit([[0], [1]], list(enum.Enum("Pet", "cat dog"))), path)
    assert list(path.parent.iterdir()) == []


def test_a_path_that_cannot_be_written_is_named_and_left_alone(stump, path, monkeypatch):
    monkeypatch.chdir(path.parent)
    path.write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match=r"to 模型\.json: the file is read-only"):
        dt.save(stump, "模型.json")
    with pytest.raises(FileNotFoundError, match=re.escape("to models/a.json: there is no folder")):
        dt.save(stump, "models/a.json")
    with pytest.raises(ValueError, match="is a folder"):
        dt.save(stump, path.parent)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == b"old"
