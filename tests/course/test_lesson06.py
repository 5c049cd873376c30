"""Lesson 6's random exercises accept any right answer, and its text about the widget is true."""

import random
from collections import defaultdict

import numpy as np
import pytest

import dtutils as dt
from dtutils.course.lesson03.solutions import my_build
from dtutils.course.lesson06 import figures, solutions, widget


def shuffles_the_columns(X, y, values, m, rng):
    """Draws in another way than the solution, and of tied columns takes the last."""
    useful = [name for name in X if len(set(X[name])) > 1]
    if len(set(y)) == 1 or not useful:
        return min(y.mode())
    drawn = sorted(useful, key=lambda _: rng.random())[:m]
    best = max(drawn[::-1], key=lambda name: dt.information_gain(X[name].astype(str), y))
    branches = dict.fromkeys(values[best], min(y.mode()))
    for value in set(X[best]):
        rows = (X[best] == value).to_numpy()
        branches[value] = shuffles_the_columns(X[rows], y[rows], values, m, rng)
    return {best: branches}


def oob_by_trees(predictions, bags, y):
    votes = defaultdict(list)
    for said, bag in zip(predictions, bags, strict=True):
        for row in set(range(len(y))) - set(bag):
            votes[row].append(said[row])
    return np.mean([solutions.my_vote(votes[row]) == y[row] for row in votes])


@pytest.mark.parametrize(
    ("id", "answer"),
    [
        ("06/bootstrap", lambda n, rng: rng.choice(n, n)),
        ("06/bootstrap", lambda n, rng: sorted(int(rng.random() * n) for _ in range(n))),
        ("06/draw_features", lambda names, m, rng: rng.permutation(names)[:m]),
        ("06/draw_features", lambda names, m, rng: sorted(names, key=lambda _: rng.random())[:m]),
        ("06/draw_features", lambda names, m, rng: set(rng.permutation(names)[:m])),
        ("06/random_tree", shuffles_the_columns),
        ("06/out_of_bag", oob_by_trees),
        ("06/bootstrap", lambda n, rng: np.repeat(range(n), rng.multinomial(n, [1 / n] * n))),
        ("06/vote", lambda votes: max(sorted(votes), key=votes.count)),
    ],
)
def test_other_right_answers_pass(id, answer):
    result = dt.course.exercise(id).verdict(answer)
    assert result.passed, result.message


def keeps_old_votes(predictions, bags, y):
    right = []
    votes = []
    for row in range(len(y)):
        for said, bag in zip(predictions, bags, strict=True):
            if row not in bag:
                votes.append(said[row])
        if votes:
            right.append(solutions.vote(votes) == y[row])
    return np.mean(right)


def shuffles_in_place(names, m, rng):
    rng.shuffle(names)
    return names[:m]


def neighbours(names, m, rng):
    return np.roll(names, rng.integers(len(names)))[:m]


@pytest.mark.parametrize(
    ("id", "answer", "words"),
    [
        ("06/bootstrap", lambda n, rng: [round(rng.random() * (n - 1)) for _ in range(n)], "half"),
        ("06/bootstrap", lambda n, rng: random.choices(range(n), k=n), "same seed"),
        ("06/bootstrap", lambda n, rng: [rng.integers(n)] * n, "whatever was drawn before"),
        ("06/bootstrap", lambda n, rng: rng.integers(n, size=(2, n)).min(axis=0), "too often"),
        ("06/bootstrap", lambda n, rng: rng.integers(1, n + 1, size=n), "and no other"),
        ("06/bootstrap", lambda n, rng: np.floor(rng.random(n) * n), "whole numbers"),
        ("06/bootstrap", lambda n, rng: rng.choice(n, n, replace=False), "without replacement"),
        ("06/draw_features", shuffles_in_place, "changes `names`"),
        ("06/draw_features", neighbours, "together too often"),
        ("06/draw_features", lambda names, m, rng: rng.choice(names, m), "came up twice"),
        ("06/draw_features", lambda names, m, rng: rng.choice(names[::-1], m, False), "more names"),
        ("06/vote", lambda votes: max(sorted(votes, key=str), key=votes.count), "different answer"),
        ("06/out_of_bag", keeps_old_votes, "look at:"),
    ],
)
def test_wrong_answers_fail_with_a_true_message(id, answer, words):
    result = dt.course.exercise(id).verdict(answer)
    assert result.status == "failed"
    assert words in result.message


def test_a_random_tree_that_draws_every_column_is_lesson_3s_tree():
    X, y = figures.penguins_in_words()
    X = X[["flipper_length_mm", "bill_length_mm"]]
    values = {name: sorted(set(X[name])) for name in X}
    tree = solutions.my_random_tree(X, y, values, 2, np.random.default_rng(0))
    assert tree == my_build(X, y, values)


@pytest.mark.parametrize("n_trees", [3, 10])
def test_the_out_of_bag_solution_gives_the_forests_own_score(n_trees):
    X, y = figures.moons(80)
    forest = dt.RandomForestClassifier(n_trees, oob_score=True, random_state=0).fit(X, y)
    bags = [list(dt.bootstrap_sample(80, tree.random_state)[0]) for tree in forest.estimators_]
    predictions = [list(tree.predict(X)) for tree in forest.estimators_]
    assert solutions.my_oob_accuracy(predictions, bags, list(y)) == pytest.approx(forest.oob_score_)


def accuracy(features, drawn):
    return np.mean(widget.grown(features, drawn)[0][-1] == widget.new_rows()[1])


def test_drawing_at_every_node_wins_and_a_larger_draw_does_better():
    assert accuracy(3, "at every node") > accuracy(3, "once a tree") + 0.15
    assert (
        accuracy(1, "at every node") < accuracy(3, "at every node") < accuracy(6, "at every node")
    )


def test_the_widget_shows_what_the_forest_predicts():
    X, y = figures.hidden_xor()
    forest = dt.RandomForestClassifier(widget.MOST_TREES, random_state=0)
    expected = forest.fit(X.to_numpy(), y).predict(widget.new_rows()[0])
    assert (widget.grown(3, "at every node")[0][-1] == expected).all()


def test_one_draw_repeated_is_named_as_that():
    def draws_once(n, rng):
        return [rng.integers(n)] * n

    assert (
        "runs `rng.integers(n)` once"
        in dt.course.exercise("06/bootstrap").check(draws_once).message
    )
