"""The estimators keep scikit-learn's conventions, and work in its tools on text columns."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import dtutils as dt
from tests.samples import ESTIMATORS, assert_same_trees, messy_table, outputs

FOLDS = KFold(3, shuffle=True, random_state=0)


def small(kind, **options):
    size = {"n_estimators": 3} if "n_estimators" in kind().get_params() else {}
    return kind(random_state=0, **size | options)


# Each exemption: the parameter that brings it, why, and options under which the check must pass.
EXEMPTIONS = {
    "check_sample_weight_equivalence_on_dense_data": (
        "bootstrap",
        "A bootstrap draws n of n rows, so repeating rows changes the draw.",
        {"bootstrap": False},
    ),
    "check_class_weight_classifiers": (
        "min_gain",
        "A full tree gives the lightest row a leaf of its own. The check stops scikit-learn's "
        "trees early with min_weight_fraction_leaf, which ours lack.",
        {"min_gain": 0.01},
    ),
}


def exemptions(model):
    return {
        check: why
        for check, (name, why, _) in EXEMPTIONS.items()
        if hasattr(model, name) and ("classifiers" not in check or is_classifier(model))
    }


@estimator_checks.parametrize_with_checks(
    [
        *map(small, ESTIMATORS),
        small(dt.AdaBoostClassifier),
        dt.DecisionTreeClassifier(branching="multiway"),
    ],
    expected_failed_checks=exemptions,
)
def test_check_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("kind", "check"), [(kind, check) for kind in ESTIMATORS for check in exemptions(kind())]
)
def test_each_exemption_is_needed_and_has_only_its_stated_cause(kind, check):
    run, options = getattr(estimator_checks, check), EXEMPTIONS[check][2]
    with pytest.raises(AssertionError):
        run(kind.__name__, small(kind))
    run(kind.__name__, small(kind, **options))


@pytest.fixture(params=ESTIMATORS)
def model(request):
    return small(request.param, max_depth=3)


@pytest.fixture
def data(model):
    X, y = messy_table(0, 90, 2 * is_classifier(model))
    return X, np.array(["否", "是"])[y] if is_classifier(model) else y


def test_cross_validation_and_grid_search_score_as_a_loop_does(model, data):
    X, y = data
    by_hand = [
        clone(model).fit(X.iloc[train], y[train]).score(X.iloc[test], y[test])
        for train, test in FOLDS.split(X)
    ]
    assert cross_val_score(model, X, y, cv=FOLDS, error_score="raise").tolist() == by_hand
    scoring = "accuracy" if is_classifier(model) else "r2"
    grid = {"max_depth": np.array([1, 3])}
    search = GridSearchCV(model, grid, cv=FOLDS, scoring=scoring, error_score="raise").fit(X, y)
    assert search.cv_results_["mean_test_score"][1] == pytest.approx(np.mean(by_hand))
    assert_same_trees(search.best_estimator_, model.set_params(**search.best_params_).fit(X, y))


def test_a_pipeline_hands_on_names_and_weights(model, data):
    (X, y), weights = data, np.arange(90) % 3
    pipeline = make_pipeline(dt.OneHotEncoder(), clone(model))
    pipeline.fit(X, y, **{f"{pipeline.steps[-1][0]}__sample_weight": weights})
    encoded = dt.OneHotEncoder().fit_transform(X)
    assert list(pipeline[-1].feature_names_in_) == list(encoded)
    assert_array_equal(outputs(pipeline, X), outputs(model.fit(encoded, y, weights), encoded))


def test_permutation_importance_finds_the_text_column(model, data):
    X = data[0].assign(colour=data[0]["colour"].astype("category"))
    y = (X["shape"] == "long").astype(int)
    result = permutation_importance(model.fit(X, y), X, y, n_repeats=2, random_state=0)
    assert X.columns[result.importances_mean.argmax()] == "shape"
    assert result.importances_mean.max() > 0.2


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
@pytest.mark.parametrize("kind", ESTIMATORS[::2])
def test_calibration(kind, method):
    X, X_test, y, y_test = train_test_split(*dt.datasets.load_penguins(), random_state=0)
    model = small(kind, max_depth=3)
    calibrated = CalibratedClassifierCV(model, method=method, cv=FOLDS).fit(X, y)
    assert_allclose(calibrated.predict_proba(X).sum(axis=1), 1)
    assert calibrated.score(X_test, y_test) > 0.85


def test_pickling_and_refitting_on_a_table_without_names(model, data):
    X, y = data
    copy = pickle.loads(pickle.dumps(model.fit(X, y)))
    assert_array_equal(outputs(copy, X), outputs(model, X))
    assert list(copy.feature_names_in_) == list(X)
    assert not hasattr(copy.fit(X.to_numpy(), y), "feature_names_in_")


def test_a_notebook_shows_plain_text(model, data):
    for shown in (clone(model), model.fit(*data)):
        bundle = shown._repr_mimebundle_()
        assert list(bundle) == ["text/plain"]
        assert bundle["text/plain"].startswith(type(model).__name__)
