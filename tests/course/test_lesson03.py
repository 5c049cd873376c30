"""Lesson 3: the student's learner against the library, and the widget's account of growth."""

import io
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import dtutils as dt
from dtutils.course.lesson03 import exercises, figures, solutions, widget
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


def test_a_textbook_id3_that_drops_used_columns_passes():
    def id3(X, y, values):
        if len(set(y)) == 1 or len(X.drop_duplicates()) == 1 or X.shape[1] == 0:
            return min(set(y), key=lambda label: (-list(y).count(label), label))
        best = dt.rank_features(X, y)["feature"][0]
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
    assert "root = slightly curly: 2 good, 1 bad" in caption
    assert words in caption


def test_the_last_step_shows_the_whole_tree_and_no_boxes_touch():
    last = widget.WIDGET.controls[0].high
    assert last == len(widget.visits())
    fig = widget.frame()
    fig.draw_without_rendering()
    boxes = [text.get_bbox_patch().get_window_extent() for text in fig.axes[0].texts]
    assert len(boxes) == 2 * last - 1  # a box for each node, and an answer for all but the root
    assert not any(a.padded(1).overlaps(b) for a, b in combinations(boxes, 2))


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
