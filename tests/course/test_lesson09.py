"""Lesson 9's solutions against Li's example and the libraries, and its text about the widget."""

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier

import dtutils as dt
from dtutils.course.lesson09 import data, exercises, solutions, widget

POINTS, LABELS = dt.datasets.load_adaboost_example()
X, Y = POINTS["x"].to_numpy(), LABELS.to_numpy()


def arguments(exercise):
    return [case.arguments for case in exercise.all_cases()]


def test_the_table_of_three_rounds_is_lis():
    table = [
        ([1 / 10, 1 / 10, 1 / 10], [6, 7, 8], 3 / 10),
        ([1 / 14, 1 / 14, 1 / 6], [3, 4, 5], 3 / 14),
        ([1 / 22, 1 / 6, 7 / 66], [0, 1, 2, 9], 2 / 11),
    ]
    voters, weights = solutions.my_adaboost(X, Y, 3), np.full(10, 0.1)
    for (threshold, left, alpha), (groups, wrong, error) in zip(voters, table, strict=True):
        said = np.where(threshold >= X, left, -left)
        assert weights == pytest.approx(np.take(groups, [0, 0, 0, 1, 1, 1, 2, 2, 2, 0]))
        assert X[said != Y].tolist() == wrong
        assert weights[wrong].sum() == pytest.approx(error)
        weights = solutions.my_reweight(weights, Y, said, alpha)
        assert weights[wrong].sum() == pytest.approx(0.5)
    assert solutions.my_score(voters, X)[4] == pytest.approx(-0.526, abs=5e-4)


def test_scikit_learn_finds_the_same_three_stumps():
    theirs = AdaBoostClassifier(n_estimators=3, random_state=0).fit(POINTS, Y)
    assert [stump.tree_.threshold[0] for stump in theirs.estimators_] == [2.5, 8.5, 5.5]


def test_each_alpha_minimises_the_exponential_loss():
    for x, y, rounds in arguments(exercises.ADABOOST):
        *earlier, (threshold, left, alpha) = solutions.my_adaboost(x, y, rounds)
        assert 0 < alpha < np.inf  # as the task promises
        below, best, above = (
            np.exp(-y * solutions.my_score([*earlier, (threshold, left, alpha + nudge)], x)).sum()
            for nudge in (-1e-3, 0, 1e-3)
        )
        assert best < min(below, above)


def test_the_derivatives_are_the_measured_slopes():
    for y, scores in arguments(exercises.EXPONENTIAL):
        below, at, above = (np.exp(-y * (scores + nudge)) for nudge in (-1e-3, 0, 1e-3))
        g, h = solutions.my_exponential(y, scores)
        assert g == pytest.approx((above - below) / 2e-3, rel=1e-5)
        assert h == pytest.approx((above - 2 * at + below) / 1e-6, rel=1e-5)


def test_an_update_that_changes_the_callers_weights_fails():
    def in_place(weights, y, predicted, alpha):
        weights *= np.exp(-alpha * y * predicted)
        return weights / weights.sum()

    assert not exercises.REWEIGHT.verdict(in_place).passed


def test_scikit_learns_form_of_the_update_passes():
    def wrong_rows_only(weights, y, predicted, alpha):
        new = [
            w * np.exp(2 * alpha * (a != b)) for w, a, b in zip(weights, y, predicted, strict=True)
        ]
        return [w / sum(new) for w in new]

    assert exercises.REWEIGHT.verdict(wrong_rows_only).passed


def test_the_widget_shows_what_the_lesson_says():
    first, second, third, *_, seventh = widget.history().steps[:7]
    assert first.stump_wrong.sum() == 3
    assert second.weights[first.stump_wrong] == pytest.approx(1 / 6)
    assert round(second.alpha, 2) < round(first.alpha, 2)
    assert (second.vote_ground == first.vote_ground).all()
    assert len(np.unique(third.vote_ground, axis=0)) > 2  # a corner
    assert (seventh.stump_wrong.sum(), seventh.vote_wrong.sum()) == (4, 0)
    assert not seventh.stump_wrong[np.argsort(seventh.weights)[-2:]].any()


def test_noise_flips_labels_and_moves_no_point():
    points, truth, _ = data.disc(300, seed=0)
    same_points, labels, flipped = data.disc(300, seed=0, noise=0.1)
    assert (points == same_points).all()
    assert flipped.sum() == 30
    assert (flipped == (labels != truth)).all()


def test_an_adaboost_that_rounds_its_error_passes():
    def rounding(x, y, rounds):
        weights, voters = np.ones(len(y)) / len(y), []
        for _ in range(rounds):
            threshold, left = solutions.my_weighted_stump(x, y, weights)
            predicted = np.where(x <= threshold, left, -left)
            error = round(weights[predicted != y].sum(), 9)
            voters.append((threshold, left, np.log((1 - error) / error) / 2))
            weights = solutions.my_reweight(weights, y, predicted, voters[-1][2])
        return voters

    assert dt.course.exercise("09/adaboost").check(rounding).passed


def test_a_stump_that_prefers_a_side_to_the_smallest_threshold_fails():
    def sides_first(x, y, weights):
        stumps = [(t, left) for left in (1, -1) for t in solutions.candidates(x)]
        errors = [weights[np.where(x <= t, left, -left) != y].sum() for t, left in stumps]
        return stumps[np.argmin(np.round(errors, 9))]

    result = dt.course.exercise("09/weighted_stump").check(sides_first)
    assert not result.passed and "smallest threshold" in result.message
