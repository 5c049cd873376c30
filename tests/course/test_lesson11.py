"""Lesson 11's solutions against other methods, its checks, and what its text says of the widget."""

from functools import partial
from itertools import combinations
from math import factorial

import numpy as np
import pytest
from scipy.special import expit
from sklearn.inspection import partial_dependence
from sklearn.tree import DecisionTreeRegressor

import dtutils as dt
from dtutils.course.lesson11 import data, exercises, solutions, widget


def by_the_formula(worth, d):
    values = [0.0] * d
    for size in range(d):
        share = factorial(size) * factorial(d - size - 1) / factorial(d)
        for known in combinations(range(d), size):
            for j in set(range(d)) - set(known):
                values[j] += share * (worth({j, *known}) - worth(known))
    return values


def test_the_formula_over_sets_passes_for_the_mean_over_orders():
    assert exercises.SHAPLEY.verdict(by_the_formula).passed


def test_brute_force_gives_the_librarys_values_for_every_flat():
    X, rent = data.flats()
    tree = dt.DecisionTreeRegressor().fit(X, rent)
    for row, values in zip(X.to_numpy(), dt.shap_values(tree, X).to_numpy(), strict=True):
        worth = partial(solutions.my_worth, tree.predict, X.to_numpy(), row)
        assert [*solutions.my_shapley(worth, 3), worth([])] == pytest.approx(values)


def test_the_answers_by_hand_are_the_trees():
    X, rent = data.flats()
    tree = dt.DecisionTreeRegressor().fit(X, rent)
    assert exercises.SHAPLEY_BY_HAND.verdict(dt.shap_values(tree, X).iloc[7, 1:3].tolist()).passed
    node, steps = tree.tree_.root, {}
    while not node.is_leaf:
        child = node.children[X.loc[6, node.feature]]
        steps[node.feature], node = child.value - node.value, child
    assert exercises.PATH.verdict([steps[name] for name in X]).passed


def test_partial_dependence_is_scikit_learns():
    X, marks = data.pupils(by_lottery=False)
    X = X.to_numpy(dtype=float)
    tree = DecisionTreeRegressor(max_depth=5, random_state=0).fit(X, marks)
    for column in range(3):
        theirs = partial_dependence(tree, X, [column], method="brute")
        ours = solutions.my_dependence(tree.predict, X, column, theirs["grid_values"][0])
        assert ours == pytest.approx(theirs["average"][0])


def test_writing_into_the_callers_table_fails():
    def in_place(predict, X, column, values):
        means = solutions.my_dependence(predict, X, column, values)
        X[:, column] = values[-1]
        return means

    assert "`X`" in exercises.DEPENDENCE.verdict(in_place).message


def test_a_copy_of_integers_is_named():
    def plain_copy(predict, X, row, known):
        mixed = X.copy()
        mixed[:, known] = row[known]
        return np.mean(predict(mixed))

    assert "astype(float)" in exercises.WORTH.verdict(plain_copy).message


def test_a_worth_computed_row_by_row_passes():
    def row_by_row(predict, X, row, known):
        mixed = [[row[j] if j in known else cell for j, cell in enumerate(other)] for other in X]
        return sum(predict(mixed)) / len(X)

    assert exercises.WORTH.verdict(row_by_row).passed


@pytest.mark.parametrize("by_lottery", [False, True])
def test_a_tutor_adds_five_points_and_only_the_lottery_ignores_the_level(by_lottery):
    X, marks = data.pupils(by_lottery=by_lottery)
    slopes = np.linalg.lstsq(X.assign(one=1), marks)[0]
    assert slopes[2] == pytest.approx(5, abs=0.3)
    assert X["tutor"].corr(X["level"]) == pytest.approx(0 if by_lottery else -0.57, abs=0.05)


def test_the_widget_opens_on_the_lessons_person_and_adds_up_to_his_probability():
    booster, person = widget.booster_and_person()
    opening = [control.value for control in widget.WIDGET.controls]
    assert opening == person[widget.CHANGED].iloc[0].tolist()
    assert expit(widget.shares(*opening).sum()) == pytest.approx(
        booster.predict_proba(person)[0, 1]
    )


def test_what_the_lesson_says_of_the_widget():
    own, young = widget.shares(53, 60, 0), widget.shares(23, 60, 0)
    assert young["age"] < -1 < 0 < own["age"]
    assert young["hours_per_week"] > own["hours_per_week"] + 0.1
    assert widget.shares(53, 60, 3000).sum() < own.sum() < widget.shares(53, 60, 6000).sum()
