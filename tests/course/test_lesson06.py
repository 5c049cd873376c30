"""Lesson 6's random exercises accept any right answer, and its text about the widget is true."""

import numpy as np
import pytest

import dtutils as dt
from dtutils.course.lesson03.solutions import my_build
from dtutils.course.lesson06 import figures, solutions, widget


def other_stream(X, y, values, m, rng):
    return solutions.my_random_tree(X, y, values, m, rng.spawn(1)[0])


@pytest.mark.parametrize(
    ("id", "answer"),
    [
        ("06/bootstrap", lambda n, rng: rng.choice(n, n)),
        ("06/bootstrap", lambda n, rng: sorted(int(rng.random() * n) for _ in range(n))),
        ("06/draw_features", lambda names, m, rng: rng.permutation(names)[:m]),
        ("06/draw_features", lambda names, m, rng: sorted(names, key=lambda _: rng.random())[:m]),
        ("06/draw_features", lambda names, m, rng: set(rng.permutation(names)[:m])),
        ("06/random_tree", other_stream),
        ("06/vote", lambda votes: max(sorted(votes), key=votes.count)),
    ],
)
def test_other_right_answers_pass(id, answer):
    result = dt.course.exercise(id).check(answer)
    assert result.passed, result.message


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
