"""Lesson 5's solutions against scikit-learn, and what its text says about the widget."""

import numpy as np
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
