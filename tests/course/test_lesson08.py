"""Lesson 8's networks and solutions against independent answers, and its data's stated rules."""

import numpy as np
import pytest
from scipy.signal import correlate2d
from sklearn import metrics
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from dtutils import course
from dtutils.course.lesson08 import data, solutions, widget
from dtutils.course.lesson08.networks import dense, log_loss, new_layers, relu, scan, softmax, train


def mlp(layers, X):
    return dense(layers["out"], relu(dense(layers["hidden"], X)))


def convolutional(layers, X):
    return dense(layers["out"], relu(scan(layers["hidden"], X)))


def numbers_in(layers):
    return np.concatenate([array.ravel() for layer in layers.values() for array in layer])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_with_the_same_weights_our_mlp_is_scikit_learns():
    X, y = data.digits()
    theirs = MLPClassifier((20,), max_iter=2, random_state=0).fit(X, y)
    hidden, out = zip(theirs.coefs_, theirs.intercepts_, strict=True)
    layers = {"hidden": hidden, "out": out}
    probabilities = theirs.predict_proba(X)
    assert np.allclose(softmax(mlp(layers, X)), probabilities)
    assert log_loss(mlp(layers, X), y) == pytest.approx(metrics.log_loss(y, probabilities))
    assert course.exercise("08/count_weights").check(len(numbers_in(layers))).passed


def test_softmax_survives_huge_scores():
    assert softmax(np.array([[1000.0, 1000.0, 0.0]])).tolist() == [[0.5, 0.5, 0.0]]


def test_scan_is_the_maximum_of_a_correlation():
    rng = np.random.default_rng(0)
    pictures, weights, biases = rng.random((3, 7, 7)), rng.normal(size=(9, 2)), np.array([1, -2])
    kernels = weights.T.reshape(2, 3, 3)
    expected = [[correlate2d(p, kernel, "valid").max() for kernel in kernels] for p in pictures]
    assert np.allclose(scan((weights, biases), pictures.reshape(3, -1)), expected + biases)


def test_training_one_layer_finds_the_least_squares_line():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 3))
    y = X @ [1, -2, 0.5] + 3 + 0.1 * rng.normal(size=300)
    start = new_layers(0, line=(3, 1))
    layers = train(lambda ls, X: dense(ls["line"], X), start, X, y, loss="squared")
    line = LinearRegression().fit(X, y)
    assert numbers_in(layers) == pytest.approx([*line.coef_, line.intercept_], abs=0.02)


def test_training_changes_neither_a_frozen_layer_nor_its_argument():
    X, y = data.digits()
    start = new_layers(0, hidden=(64, 8), out=(8, 10))
    before = numbers_in(start)
    after = numbers_in(train(mlp, start, X, y, steps=5, frozen=["hidden"]))
    hidden = 8 * (64 + 1)
    assert np.array_equal(numbers_in(start), before)
    assert np.array_equal(after[:hidden], before[:hidden])
    assert not np.allclose(after[hidden:], before[hidden:])


@pytest.mark.parametrize(("network", "inputs"), [(mlp, 144), (convolutional, 36)])
def test_training_does_not_magnify_rounding_errors(network, inputs):
    X, y = data.digits(shifted=True)
    nudged = X * (1 + 1e-15 * np.random.default_rng(0).normal(size=X.shape))
    start = new_layers(0, hidden=(inputs, 12), out=(12, 10))
    first, second = (numbers_in(train(network, start, rows, y, steps=60)) for rows in (X, nudged))
    assert np.allclose(first, second, rtol=0, atol=1e-9)


def test_scaling_is_scikit_learns():
    rng = np.random.default_rng(0)
    training, test = rng.normal(5, 3, (20, 3)), rng.normal(size=(7, 3))
    training[:, 1] = 4
    scaler = StandardScaler().fit(training)
    for ours, table in zip(solutions.my_scale(training, test), (training, test), strict=True):
        assert np.allclose(ours, scaler.transform(table))


@pytest.mark.parametrize("seed", range(3))
def test_the_fair_score_is_that_of_a_grid_search_over_a_pipeline(seed):
    X, y = data.corner(20, 10, 300, seed)
    fit, validation, test = parts = np.arange(300).reshape(3, 100)
    pipeline, choices = make_pipeline(StandardScaler(), LogisticRegression()), [0.001, 0.03, 10]
    search = GridSearchCV(pipeline, {"logisticregression__C": choices}, cv=[(fit, validation)])
    pipeline.set_params(**search.fit(X, y).best_params_).fit(X[fit], y[fit])
    ours = solutions.my_fair_score([LogisticRegression(C=C) for C in choices], X, y, parts)
    assert ours == pipeline.score(X[test], y[test])


def test_a_fair_score_written_with_scikit_learns_tools_passes():
    def my_fair_score(models, X, y, parts):
        fit, validation, test = parts
        X = StandardScaler().fit(X[fit]).transform(X)
        fitted = [clone(model).fit(X[fit], y[fit]) for model in models]
        scores = [model.score(X[validation], y[validation]) for model in fitted]
        return metrics.accuracy_score(y[test], fitted[np.argmax(scores)].predict(X[test]))

    assert course.exercise("08/fair_score").check(my_fair_score).passed


def few_by(draw, form=lambda few, rest, y: (few, rest)):
    def my_few_labels(y, k, rng):
        few = [row for label in sorted(set(y)) for row in draw(np.flatnonzero(y == label), k, rng)]
        return form(few, [row for row in range(len(y)) if row not in few], y)

    return my_few_labels


def shuffled(rows, k, rng):
    return rng.permutation(rows)[:k]


def rounded(rows, k, rng):
    start = round(rng.random() * (len(rows) - 1))
    return [rows[start], *shuffled(np.delete(rows, start), k - 1, rng)]


def places_within_the_class(rows, k, rng):
    return rng.permutation(len(rows))[:k]


def masks(few, rest, y):
    return np.isin(range(len(y)), few), np.isin(range(len(y)), rest)


@pytest.mark.parametrize(
    "answer", [few_by(shuffled), few_by(shuffled, lambda few, rest, y: (np.sort(few), set(rest)))]
)
def test_other_fair_draws_pass(answer):
    assert course.exercise("08/few_labels").verdict(answer).passed


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (few_by(lambda rows, k, rng: rows[:k]), "the same rows"),
        (few_by(rounded), "equally likely"),
        (few_by(lambda rows, k, rng: np.roll(rows, rng.integers(len(rows)))[:k]), "equally likely"),
        (few_by(places_within_the_class), "exactly `k` rows of each class"),
        (few_by(shuffled, masks), "True or False"),
        (few_by(shuffled, lambda few, rest, y: (y[few], y[rest])), "must hold"),
        (few_by(shuffled, lambda few, rest, y: (rest, few)), "exactly `k` rows of each class"),
    ],
)
def test_few_labels_names_no_mistake_that_was_not_made(answer, said):
    result = course.exercise("08/few_labels").verdict(answer)
    assert result.status == "failed"
    assert said in result.message
    assert "replacement" not in result.message
    assert "leak" not in result.message


def test_scaling_the_callers_table_in_place_fails():
    def my_scale(train, test):
        train, test = np.asarray(train, dtype=float), np.asarray(test, dtype=float)
        mean, deviation = train.mean(axis=0), train.std(axis=0)
        train -= mean
        deviation[deviation == 0] = 1
        return train / deviation, (test - mean) / deviation

    assert "changes `train`" in course.exercise("08/scale").verdict(my_scale).message


def test_shifting_moves_each_digit_and_keeps_its_ink():
    (centred, labels), (shifted, same_labels) = data.digits(), data.digits(shifted=True)
    assert np.array_equal(labels, same_labels)
    assert np.array_equal(centred[centred > 0], shifted[shifted > 0])
    assert shifted.reshape(-1, 12, 12).any(axis=(0, 2)).all()


def test_parcels_follow_the_stated_price():
    rows, prices, zones = data.parcels()
    assert np.allclose(prices, 1 + zones * rows[:, 64] / 2 + 2 * rows[:, 65])


def test_turning_the_corner_keeps_its_shape():
    (upright, y), (turned, same_y) = data.corner(0, 0, 50, 0), data.corner(30, 5, 50, 0)
    assert np.array_equal(y, (upright > -0.5).all(axis=1))
    assert np.array_equal(y, same_y)
    assert np.allclose(upright @ upright.T, turned[:, :2] @ turned[:, :2].T)


def test_in_the_widget_turning_hurts_the_tree_and_noise_hurts_the_network():
    def scores(angle, noise_columns):
        return np.array([score for score, _ in widget.contest(angle, noise_columns).values()])

    tree, network = scores(0, 0) - scores(45, 0)
    assert tree > 0.05 > abs(network)
    tree, network = scores(0, 0) - scores(0, 20)
    assert network > 0.1 > abs(tree)
