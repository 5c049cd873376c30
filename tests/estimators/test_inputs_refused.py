"""What cannot be used is refused by name, with the mend, and before any tree is grown."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError

import dtutils as dt
from dtutils.estimators.parameters import RULES
from dtutils.tables import columns
from tests.samples import ESTIMATORS, every_model, outputs

# Two tests save time with max_depth=0, of which a booster warns.
pytestmark = pytest.mark.filterwarnings("error", "ignore:max_depth=0")

X = pd.DataFrame({"age": [20.0, 30, 40, 50], "town": list("aabb")}, index=list("wxyz"))
y = [0, 0, 1, 1]
SPLIT_SCORES = [
    dt.weighted_entropy,
    dt.information_gain,
    dt.gain_ratio,
    dt.variance_reduction,
    dt.best_threshold,
    dt.threshold_gains,
]

BAD_TABLES = [
    (X.assign(age=[1, 2, np.inf, 4]), r"'age' holds infinity.*row 2 \(index 'y'\).*Replace"),
    (X.assign(age=[1, 2, -1e301, 4]), r"'age' .*beyond 1e\+300.*row 2"),
    (X.assign(age=np.array([1, 2, 10**400, 4], dtype=object)), r"'age' .*beyond 1e\+300.*row 2"),
    (X.assign(age=[1j, 2, 3, 4]), "'age' needs real numbers"),
    (X.assign(town=["a", ["a", "b"], "b", "b"]), "'town' holds a list in row 1.*MultiHotEncoder"),
    (X[:0], "no rows.*Check the filter"),
    ([], "no rows"),
    (X[[]], "no columns"),
    (X["age"], r"df\[\['name'\]\]"),
    (X.to_dict("list"), r"pd\.DataFrame\(X\)"),
    ("pets.csv", "read_table"),
    (X.set_axis(["age", "age"], axis=1), "named 'age'. Rename"),
    ([[1, "a"], [2, "a"], [3], [4, "b"]], "Row 2 of X has 1 values"),
]
BAD_LABELS = [
    ([0, None, 1, 1], "blank.*row 1.*drop"),
    (pd.array([0, 0, pd.NA, 1]), "blank.*row 2"),
    (np.array([0, 0, 1, np.nan]), "blank.*row 3"),
    ([0, 1, 1], "lengths differ: . has [34] values for [34] rows"),
    (np.eye(4), "one column"),
    ("town", "Pass the column itself"),
]
BAD_WEIGHTS = [
    ([1, -1, 1, 1], "negative or blank in row 1"),
    ([1, 1, None, 1], "negative or blank in row 2"),
    ([1, 1, 1, np.inf], "infinity.*row 3"),
    ([1, "heavy", 1, 1], "row 1 holds 'heavy'"),
    ([0, 0, 0, 0], "Every sample_weight is zero"),
    ([1, 1, 1, 1e60], "Divide the weights"),
    ([1, 1], "2 values for 4 rows"),
]


@pytest.fixture(params=every_model())
def model(request):
    model = clone(request.param)
    is_booster = hasattr(model, "min_child_weight")  # which four rows are too few for
    return model.set_params(min_child_weight=0) if is_booster else model


def refuses(message, function, *arguments, **options):
    with pytest.raises(ValueError, match=message):
        function(*arguments, **options)


def readers_of(model):
    """Every method that takes a new table, as a function of that table."""
    names = ["predict", "predict_proba", "decision_function", "apply"]
    yield from (getattr(model, name) for name in names if hasattr(model, name))
    yield lambda table: model.score(table, y)
    if hasattr(model, "prune"):
        yield lambda table: model.prune(table, y)
    if hasattr(model, "staged_predict"):
        yield lambda table: list(model.staged_predict(table))


def test_bad_training_data_leaves_the_model_as_it_was(model):
    before = outputs(model.fit(X, y), X)
    for table, message in BAD_TABLES:
        refuses(message, model.fit, table, y)
    for labels, message in BAD_LABELS:
        refuses(message, model.fit, X[["age"]], labels)
        refuses(message, model.score, X, labels)
    for weights, message in BAD_WEIGHTS:
        refuses(message, model.fit, X[["age"]], y, weights)
    with pytest.raises(TypeError, match=r"X\.toarray\(\)"):
        model.fit(sparse.eye(4), y)
    assert_array_equal(outputs(model, X), before)


def test_bad_tables_at_prediction(model):
    unlike_training = [
        (X[["town", "age"]], r"another order, \['town', 'age'\].*\['age', 'town'\]"),
        ([X.iloc[0, ::-1]], "another order"),
        (X[["town"]], r"lacks the training column\(s\) \['age'\]"),
        (X.assign(label=y), r"\['label'\] that training did not"),
        (X.assign(age=[1, "old", 3, 4]), "'age' must hold numbers.*row 1.*'old'.*to_numeric"),
        (X.assign(age=list("1234")), "'age' must hold numbers.*row 0"),
        (X.assign(town=[0, 0, 1, 1]), "'town' holds values like 0.*like 'a'"),
        ([[20]], r"1 features.*expecting 2.*\['age', 'town'\]"),
        ([["a", 20]], "'age' must hold numbers"),
    ]
    for read in readers_of(model.fit(X, y)):
        for table, message in BAD_TABLES + unlike_training:
            refuses(message, read, table)


def test_reordered_columns_are_refused_under_integer_names_too(model):
    table = pd.DataFrame(np.eye(4)[:, :2])
    refuses(r"another order, \['1', '0'\]", model.fit(table, y).predict, table[[1, 0]])


def test_an_unfitted_model_says_so(model):
    for read in readers_of(model):
        with pytest.raises(NotFittedError):
            read(X)


@pytest.mark.parametrize("score", [*SPLIT_SCORES, dt.rank_features])
def test_the_split_scores_refuse_the_same(score):
    for table, message in BAD_TABLES if score is dt.rank_features else BAD_TABLES[:4]:
        refuses(message, score, table if score is dt.rank_features else table["age"], y)
    for labels, message in BAD_LABELS:
        refuses(message, score, X[["age"]], labels)
    for weights, message in BAD_WEIGHTS:
        refuses(message, score, X[["age"]], y, sample_weight=weights)
    refuses("no rows", score, [], [])


@pytest.mark.parametrize("impurity", [dt.entropy, dt.gini, dt.variance])
def test_the_impurities_refuse_the_same(impurity):
    for labels, message in [*BAD_LABELS[:3], *BAD_LABELS[4:], ([], "no rows")]:
        refuses(message, impurity, labels)
    for weights, message in BAD_WEIGHTS:
        refuses(message, impurity, y, sample_weight=weights)


def test_the_wrong_kind_of_target(model):
    refuses("y holds infinity.*row 1", model.fit, X, [0, np.inf, 1, 1])
    if is_classifier(model):
        refuses("continuous.*Regressor", model.fit, X, [0.5, 1.5, 2.5, 3.5])
        refuses(r"blank \(''\) in row 2", model.fit, X, ["a", "b", "", "b"])
        refuses("Spell the labels as in training", model.fit(X, y).score, X, list("0011"))
        with pytest.warns(dt.DataWarning, match=r"21 classes in only 21 rows.*Regressor"):
            model.set_params(max_depth=0).fit(np.eye(21), range(21))
    else:
        refuses("row 0 .*holds 'a'.*Classifier", model.fit, X, X["town"])
        refuses(r"beyond 1e\+100 in row 1", model.fit, X, [0, 1e101, 1, 1])


BAD_PARAMETERS = [
    ("criterion", "entrpy", "one of"),
    ("branching", "multi", "Did you mean 'multiway'"),
    ("engine", "Compiled", "Did you mean 'compiled'"),
    ("max_depth", -1, "at least 0, or None"),
    ("max_depth", 2.5, "whole number"),
    ("min_samples_split", 1, "at least 2"),
    ("min_samples_leaf", 0, "at least 1"),
    ("min_gain", -0.1, "at least 0"),
    ("max_features", "auto", "sqrt"),
    ("ccp_alpha", np.nan, "at least 0"),
    ("class_weight", {0: -1}, "at least 0"),
    ("class_weight", {"cat": 2}, r"classes are \[0, 1\]"),
    ("class_weight", {0: 0, 1: 0}, "zero weight"),
    ("tie_class", "cat", r"one of \[0, 1\]"),
    ("categorical_features", ["city"], "'town'"),
    ("categorical_features", [True], "2 columns"),
    ("random_state", "42", "whole number"),
    ("n_estimators", 0, "at least 1"),
    ("n_jobs", 0, "threads"),
    ("bootstrap", "no", "True or False"),
    ("learning_rate", 0, "above 0"),
    ("subsample", 80, "share"),
    ("max_bins", 1, "at least 2"),
    ("max_leaf_nodes", 1, "at least 2"),
    ("max_samples", 1.5, "share"),
    ("validation_fraction", 1, "between 0 and 1"),
    ("loss", "huber", "one of"),
    ("eval_metric", "f1", "one of"),
]


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_bad_parameters_name_the_mend(kind):
    names = kind().get_params().keys()
    for name, value, message in BAD_PARAMETERS:
        if name in names:
            refuses(f"{name} .*{message}", kind(**{name: value}).fit, X, y)
    for name in names & RULES.keys():
        refuses(f"{name} must be", kind(**{name: "?"}).fit, X, y)
    assert names - RULES.keys() <= {name for name, *_ in BAD_PARAMETERS} | {"base_score"}


def test_a_misspelt_criterion_gets_a_suggestion():
    refuses("Did you mean 'entropy'", dt.DecisionTreeClassifier(criterion="entrpy").fit, X, y)


@pytest.mark.parametrize("kind", ESTIMATORS[::2])
def test_the_limit_on_classes(kind):
    labels = np.arange(2002) // 2
    refuses("1,001 classes; the limit is 1,000", kind().fit, labels[:, None], labels)
    model = kind(max_depth=0, engine="readable")
    model.set_params(**{"n_estimators": 1} if hasattr(model, "n_estimators") else {})
    with pytest.warns(dt.DataWarning, match=r"1000 different numbers.*Regressor"):
        assert model.fit(labels[2:, None], labels[2:]).predict_proba([[0]]).shape == (1, 1000)


@pytest.mark.parametrize("kind", [*ESTIMATORS[::2], dt.AdaBoostClassifier])
def test_counts_given_to_a_classifier_get_a_warning_before_any_tree_is_grown(kind, monkeypatch):
    monkeypatch.delattr("dtutils.estimators.engine.EitherGrower.__init__")
    hours, counts = dt.datasets.load_bike_sharing()
    with pytest.raises(dt.DataWarning, match=r"869 different numbers.*Regressor"):
        kind().fit(hours.select_dtypes("number"), counts)


def test_many_true_classes_get_no_warning():
    rows = np.arange(600)
    for labels in (rows % 100, (rows % 200).astype(str), pd.Series(rows % 200, dtype="category")):
        assert dt.DecisionTreeClassifier(max_depth=0).fit(rows[:, None], labels).get_depth() == 0


def test_the_limit_on_categories(model, monkeypatch):
    monkeypatch.setattr(columns, "MAX_CATEGORIES", 2)
    model.fit(X, y)
    refuses("'town' has 3 categories; the limit is 2", model.fit, X.assign(town=list("abcc")), y)
