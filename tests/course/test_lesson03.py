"""Lesson 3: the student's learner against the library, and the widget's account of growth."""

import io
import math
from collections import Counter
from itertools import combinations, product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import dtutils as dt
from dtutils.course.lesson03 import exercises, figures, solutions, widget
from dtutils.course.lesson03.ties import post_prune_cutting_ties
from dtutils.course.widgets.frames import Painter
from dtutils.plots import style


def multiway(X, y, **options):
    return dt.DecisionTreeClassifier(branching="multiway", **options).fit(X, y)


@pytest.mark.parametrize("seed", range(6))
def test_the_solutions_grow_and_predict_as_the_library_does(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.choice(list("abc"), (25, 3)), columns=list("uvw"))
    y = pd.Series(rng.choice(list("pqr"), 25))
    values = {name: list(X[name].unique()) for name in X}
    tree, model = solutions.my_build(X, y, values), multiway(X, y)
    assert tree == model.to_dict()
    assert [solutions.my_predict(tree, row) for row in X.to_dict("records")] == [*model.predict(X)]
    limited = multiway(X, y, max_depth=2, min_gain=0.1, min_samples_split=7)
    assert solutions.my_limited_build(X, y, values, 2, 0.1, 7) == limited.to_dict()


@pytest.mark.parametrize("ex", [exercises.BUILD, exercises.LIMITED_BUILD], ids=lambda ex: ex.id)
def test_every_tree_that_a_check_expects_is_the_librarys(ex):
    for case in ex.all_cases():
        X, y, values, *limits = case.arguments
        # The library would cut whole numbers at a threshold, and `to_dict` writes values as text.
        X = X.map(lambda value: f"is {value}")
        values = {name: [f"is {value}" for value in values[name]] for name in values}
        options = dict(zip(["max_depth", "min_gain", "min_samples_split"], limits, strict=False))
        assert ex.answer(X, y, values, *limits) == multiway(X, y, **options).to_dict()


def entropy(labels):
    return -sum(n / len(labels) * math.log2(n / len(labels)) for n in Counter(labels).values())


def gain_by_counting(x, y):
    x, y = np.asarray(x), np.asarray(y)
    return entropy(y) - sum(np.mean(x == value) * entropy(y[x == value]) for value in Counter(x))


def gain_by_taking_away(x, y):
    x, y, gain = np.asarray(x), np.asarray(y), entropy(y)
    for value in np.unique(x):
        gain -= np.sum(x == value) / len(y) * entropy(y[x == value])
    return gain


each_gain = pytest.mark.parametrize("gain", [solutions.gain, gain_by_counting, gain_by_taking_away])


@each_gain
def test_a_best_feature_that_does_not_round_fails_however_its_gain_adds_up(gain):
    result = exercises.BEST_FEATURE.verdict(lambda X, y: max(X, key=lambda n: gain(X[n], y)))
    assert result.status == "failed"
    assert "equal on paper" in result.message


@each_gain
def test_a_tolerance_in_place_of_rounding_passes(gain):
    def first_near_the_top(X, y):
        gains = np.array([gain(X[name], y) for name in X])
        return X.columns[np.argmax(gains > gains.max() - 1e-10)]

    assert exercises.BEST_FEATURE.verdict(first_near_the_top).passed


def test_a_prediction_by_a_loop_passes():
    def walk(tree, row):
        while type(tree) is dict:
            ((feature, branches),) = tree.items()
            tree = branches[row[feature]]
        return tree

    assert exercises.PREDICT.verdict(walk).passed


def test_a_prediction_that_takes_the_tree_apart_fails():
    def walk(tree, row):
        while isinstance(tree, dict):
            feature, branches = tree.popitem()
            tree = branches[row[feature]]
        return tree

    assert "change" in exercises.PREDICT.verdict(walk).message


def test_a_prediction_that_matches_parts_of_names_fails():
    def walk(tree, row):
        while isinstance(tree, dict):
            ((feature, branches),) = tree.items()
            tree = next(sub for value, sub in branches.items() if str(value) in str(row[feature]))
        return tree

    assert exercises.PREDICT.verdict(walk).status == "failed"


def test_a_textbook_id3_that_drops_used_columns_passes():
    def id3(X, y, values):
        if len(set(y)) == 1 or len(X.drop_duplicates()) == 1 or X.shape[1] == 0:
            return min(set(y), key=lambda label: (-list(y).count(label), label))
        best = max(X, key=lambda name: round(gain_by_counting(X[name], y), 9))
        branches = dict.fromkeys(values[best], y.mode()[0])
        for value, part in X.groupby(best):
            branches[value] = id3(part.drop(columns=best), y[part.index], values)
        return {best: branches}

    assert exercises.BUILD.verdict(id3).passed


def test_the_pruning_exercise_counts_the_real_validation_melons():
    X, y = dt.datasets.load_watermelon(subset="train")
    X_val, y_val = dt.datasets.load_watermelon(subset="validation")
    hollow, reach = X["navel"] == "hollow", X_val["navel"] == "hollow"
    right = [
        multiway(X[hollow], y[hollow], max_depth=depth).predict(X_val[reach]) == y_val[reach]
        for depth in (1, 0)
    ]
    assert [each.sum() for each in right] == exercises.PRUNE_BY_HAND.answer


def test_the_price_exercise_is_where_the_library_cuts():
    X, y = dt.datasets.load_watermelon()
    rows = X["texture"] == "slightly blurry"
    path = multiway(X, y).cost_complexity_pruning_path(X[rows], y[rows])
    assert path.ccp_alphas[-1] * rows.mean() == pytest.approx(exercises.PRICE.answer)


def test_the_price_exercise_is_not_on_the_path_because_the_root_goes_first():
    X, y = dt.datasets.load_watermelon()
    path = multiway(X, y).cost_complexity_pruning_path(X, y)
    assert path.ccp_alphas[-1] == pytest.approx((0.998 - 0.405) / 3, abs=5e-4)
    assert path.ccp_alphas[-1] < exercises.PRICE.answer
    assert "root's price" in exercises.PRICE.verdict(path.ccp_alphas[-1]).message


@pytest.mark.parametrize("seed", range(5))
def test_cutting_ties_gives_the_smallest_of_the_most_accurate_pruned_trees(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.choice(list("ab"), (60, 4)), columns=list("tuvw"))
    y = pd.Series(np.where((X["t"] == X["u"]) | (rng.random(60) < 0.3), "p", "q"))
    model, X_val, y_val = multiway(X[:40], y[:40], max_depth=3), X[40:], y[40:]
    pruned, full = post_prune_cutting_ties(model, X_val, y_val), model.tree_
    decisions, merits = np.array([node.id for node in full.walk() if node.children]), []
    for is_cut in product([False, True], repeat=len(decisions)):
        model.tree_ = full.cut(decisions[list(is_cut)])
        merits.append((model.score(X_val, y_val), -model.get_n_leaves()))
    assert (pruned.score(X_val, y_val), -pruned.get_n_leaves()) == max(merits)


def test_the_lamp_is_on_when_its_two_switches_differ():
    X, y = figures.lamp_table(50, 3, seed=0)
    assert X.shape == (50, 5)
    assert (y == "on").tolist() == (X["upstairs"] != X["downstairs"]).tolist()


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ({"max_depth": 2}, "max_depth = 2"),
        ({"min_gain": 0.3}, "min_gain = 0.3"),
        ({"min_samples_split": 4}, "min_samples_split = 4"),
    ],
)
def test_each_limit_can_stop_the_slightly_curly_node(limit, words):
    caption = widget.caption(**widget.WIDGET.defaults | {"step": 4} | limit)
    assert "root = slightly curly: 1 bad, 2 good" in caption
    assert words in caption


def test_the_last_step_shows_the_whole_tree_and_no_boxes_touch():
    last = widget.WIDGET.controls[0].high
    assert last == len(widget.visits())
    fig = widget.frame()
    fig.draw_without_rendering()
    boxes = [(text.get_bbox_patch() or text).get_window_extent() for text in fig.axes[0].texts]
    assert len(boxes) == 2 * last  # the key, each node's box, and an answer for all but the root
    assert not any(a.padded(1).overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize(
    "limit", [{}, {"max_depth": 0}, {"max_depth": 2}, {"min_gain": 0.3}, {"min_samples_split": 6}]
)
def test_the_step_slider_ends_at_the_last_node(limit):
    controls = dict(
        zip(widget.WIDGET.defaults, dt.course.widget(3).children[0].children, strict=True)
    )
    controls["step"].value = 14
    for name, value in limit.items():
        controls[name].value = value
    n_nodes = multiway(*dt.datasets.load_watermelon(), **limit).tree_.n_nodes
    assert controls["step"].value == controls["step"].max == n_nodes


def pixels_of(png):
    return plt.imread(io.BytesIO(png))[..., :3]


@pytest.mark.parametrize(
    "settings",
    [{"step": step} for step in range(1, 15)]
    + [{"step": 14, "max_depth": depth} for depth in range(4)]
    + [{"step": 14, "min_gain": 0.3}, {"step": 5, "min_samples_split": 6}],
    ids=str,
)
def test_rubbing_out_leaves_what_drawing_on_blank_paper_gives(settings):
    limits = widget.WIDGET.defaults | settings
    step = limits.pop("step")
    nodes = widget.visits(**limits)
    done = list(nodes)[:step]

    def draw_every_node(fig):
        for path, node in nodes.items():
            if not path or path[:-1] in done:
                state = {"visited": path in done, "current": path == done[-1]}
                widget._draw_node(fig.axes[0], path, node, **state)

    expected = pixels_of(Painter(widget.blank_paper(), draw_every_node).png())
    actual = pixels_of(dt.course.widget_picture(3, **settings).png)
    title = round(widget.TITLE * style.DPI)
    # Where a line is drawn twice, its soft edge comes out a little darker.
    assert abs(actual - expected[: len(actual)])[title:].max() < 0.1
    assert expected[len(actual) :].min(initial=1) == 1, "The picture is cut off too soon."


@pytest.mark.parametrize("step", [1, 4, 14])
def test_the_widgets_picture_ends_just_under_its_lowest_box(step):
    has_ink = (pixels_of(dt.course.widget_picture(3, step=step).png) < 1).any(axis=(1, 2))
    lowest = has_ink[::-1].argmax()
    assert 0 < lowest < 0.4 * style.DPI


def test_the_whole_tree_leaves_room_for_the_controls_in_a_small_window():
    assert len(pixels_of(dt.course.widget_picture(3, step=14).png)) <= 400
