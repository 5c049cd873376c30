"""Lesson 5's solutions against scikit-learn, and what its text says about the widget."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

from dtutils import course
from dtutils.course.lesson05 import solutions, widget
from dtutils.course.lesson05.figures import noisy_wave, true_wave


@pytest.mark.parametrize("seed", range(5))
def test_the_stump_and_the_staircase_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(0, 20, 40).astype(float), rng.normal(size=40)
    stump = DecisionTreeRegressor(max_depth=1).fit(x[:, None], y).tree_
    assert solutions.my_stump(x, y) == pytest.approx((stump.threshold[0], *stump.value[1:, 0, 0]))

    new = np.arange(-1, 21, 0.5)
    expected = DecisionTreeRegressor(max_depth=3).fit(x[:, None], y).predict(new[:, None])
    assert [solutions.my_staircase(x, y, x_new, 3) for x_new in new] == pytest.approx(expected)


def test_no_case_of_the_stump_has_a_tie():
    for case in course.exercise("05/stump").all_cases():
        x, y = case.arguments
        sides = [(y[x <= value], y[x > value]) for value in np.unique(x)[:-1]]
        errors = np.array([sum(len(side) * side.var() for side in pair) for pair in sides])
        assert np.isclose(errors, errors.min()).sum() == 1


def test_the_wave_has_the_stated_noise():
    X, y = noisy_wave(5000)
    assert np.std(y - true_wave(X["x"])) == pytest.approx(widget.NOISE, rel=0.05)


def test_depth_lowers_the_training_error_but_not_always_the_error_on_new_rows():
    training, new = np.transpose([widget.errors(depth, 0, 1) for depth in range(1, 9)])
    assert (np.diff(training) < 0).all()
    assert 0 < new.argmin() < 7


def test_larger_leaves_make_the_tower_lower_and_wider():
    X, _ = noisy_wave()
    (narrow, _, row), (wide, _, _) = (widget.fitted(3, widget.HIGHEST, leaf) for leaf in (1, 5))
    narrow, wide = narrow.predict(X), wide.predict(X)
    assert np.sum(narrow == narrow[row]) == 1
    assert np.sum(wide == wide[row]) >= 5
    assert narrow[row] > wide[row] > true_wave(X["x"][row]) + 1


def never_sets_the_threshold(x, y):
    best_score = 0
    for t in solutions.candidates(x):
        if (score := solutions.reduction(x <= t, y)) > best_score:
            best, best_score = t, score
    return best, y[x <= best].mean(), y[x > best].mean()


def leaves_the_threshold_none(x, y):
    best, least = None, y.var()
    for t in solutions.candidates(x):
        if (error := np.mean(np.where(x <= t, y[x <= t].var(), y[x > t].var()))) < least:
            best, least = t, error
    return best, y[x <= best].mean(), y[x > best].mean()


def loops_over_rows(x, y):
    after = 0
    for value in x:
        after += np.mean(x == value) * y[x == value].var()
    return y.var() - after


@pytest.mark.parametrize(
    ("id", "answer", "words"),
    [
        ("05/stump", never_sets_the_threshold, "is never set"),
        ("05/stump", leaves_the_threshold_none, "still `None`"),
        ("05/stump", lambda x, y: x + None, "stopped with an error"),
        ("05/variance_reduction", loops_over_rows, "look at:"),
        ("05/rmse", lambda a, p: ((a - p) ** 2).mean(), "Take its square root"),
        ("05/rmse", lambda a, p: np.linalg.norm(a - p), "Take their mean"),
        ("05/rmse", lambda a, p: sum((a - p) ** 2), "sum of the squared errors"),
    ],
)
def test_wrong_answers_fail_with_a_true_message(id, answer, words):
    result = course.exercise(id).verdict(answer)
    assert result.status == "failed"
    assert words in result.message


def stump_by_running_totals(x, y):
    """Needs no earlier exercise, and of tied thresholds takes the last."""
    x, y = np.sort(x), y[np.argsort(x)]
    n_left, total = np.arange(1, len(y)), np.cumsum(y)[:-1]
    left, right = total / n_left, (y.sum() - total) / n_left[::-1]
    scores = np.where(x[:-1] < x[1:], n_left * n_left[::-1] * (left - right) ** 2, -1)
    i = np.flatnonzero(scores == scores.max())[-1]
    return np.array([(x[i] + x[i + 1]) / 2, left[i], right[i]])


def staircase_by_a_loop(x, y, x_new, depth):
    for _ in range(depth):
        if np.ptp(x) and np.ptp(y):
            t = stump_by_running_totals(x, y)[0]
            x, y = (column[(x > t) == (x_new > t)] for column in (x, y))
    return sum(y) / len(y)


@pytest.mark.parametrize(
    ("id", "answer"),
    [
        ("05/variance_reduction", lambda x, y: np.var([y[x == value].mean() for value in x])),
        ("05/stump", stump_by_running_totals),
        ("05/staircase", staircase_by_a_loop),
        ("05/rmse", lambda a, p: np.linalg.norm(a - p) / len(a) ** 0.5),
    ],
)
def test_other_right_answers_pass(id, answer):
    result = course.exercise(id).verdict(answer)
    assert result.passed, result.message


def test_the_stump_takes_any_right_answer_to_the_candidates(monkeypatch):
    def midpoints(x):
        return pd.Series(np.unique(x)).rolling(2).mean().dropna()  # whose index starts at 1

    monkeypatch.setattr(solutions, "candidates", midpoints)
    assert solutions.my_stump(np.array([1.0, 2, 3]), np.array([0.0, 5, 5])) == (1.5, 0, 5)
