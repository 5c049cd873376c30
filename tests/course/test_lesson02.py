"""Lesson 2: its figures and widget show the right numbers, and its checks are fair."""

import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

import dtutils as dt
from dtutils.course.lesson02 import figures, solutions, widget


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def mutual_information(x, y):
    return mutual_info_score(x, y) / math.log(2)


@pytest.mark.parametrize("seed", range(5))
def test_the_solutions_agree_with_scikit_learn(seed):
    x, y = np.random.default_rng(seed).integers(0, [[5], [3]], (2, 40))
    gain = mutual_information(x, y)
    assert solutions.my_gain(x, y) == pytest.approx(gain)
    assert solutions.my_gain_ratio(x, y) == pytest.approx(gain / mutual_information(x, x))
    after = mutual_information(y, y) - mutual_information(x < 2, y)
    assert solutions.my_weighted_entropy(y[x < 2], y[x >= 2]) == pytest.approx(after)


def test_a_gain_reached_another_way_passes():
    assert dt.course.exercise("02/information_gain").check(mutual_information).passed


def test_no_case_of_the_root_exercise_has_a_tie():
    for case in dt.course.exercise("02/root").all_cases():
        columns, y = case.arguments
        gains = np.array([mutual_information(x, y) for x in columns.values()])
        assert np.sum(gains > gains.max() - 0.01) == 1


def test_the_rectangles_average_to_zhous_weighted_entropy():
    melons, good = dt.datasets.load_watermelon()
    (outline,) = figures.areas(melons["color"], good).axes[0].patches
    top_left, top_right = outline.get_xy()[1::4], outline.get_xy()[2::4]
    assert (top_right - top_left).tolist() == [[6, 0], [6, 0], [5, 0]]
    assert top_left[:, 1] == pytest.approx([1, 0.918, 0.722], abs=5e-4)


def test_a_rankings_title_gives_the_marked_features_place():
    scores = pd.DataFrame({"gain": [1, 3, 2], "ratio": [3, 1, 2]}, index=["a", "b", "c"])
    left, right = figures.rankings(scores, marked="a").axes
    assert (left.get_title(), right.get_title()) == ("By gain, a is no. 3", "By ratio, a is no. 1")
    assert [label.get_text() for label in left.get_yticklabels()] == ["b", "c", "a"]


def test_the_widget_shows_zhous_numbers_and_the_id_trap():
    assert widget.caption("texture", True).splitlines() == [
        "Weighted entropy = 9/17 × 0.764 + 5/17 × 0.722 + 3/17 × 0.000 = 0.617",
        "Gain = 0.998 − 0.617 ≈ 0.381",
        "Gain ratio = gain / IV = 0.381 / 1.447 ≈ 0.263",
    ]
    winners = [widget.frame(ratio).axes[1].get_title() for ratio in (False, True)]
    assert winners == ["id wins", "texture wins"]


def test_a_variable_that_hides_the_gain_function_is_named():
    def my_gain_ratio(x, y):
        gain = gain(x, y)  # noqa: F821
        return gain / dt.entropy(x)

    assert "hides the function" in dt.course.exercise("02/gain_ratio").check(my_gain_ratio).message


@pytest.mark.parametrize("feature", ["texture", "id"])
def test_the_widgets_pinned_labels_are_whole_and_touch_nothing(feature):
    widget.draw(fig := widget.frame(ratio=True), feature, ratio=True)
    fig.draw_without_rendering()
    for ax in fig.axes:
        others = [text.get_window_extent() for text in (*ax.texts, *ax.get_yticklabels())]
        for label in (ax.title, ax.xaxis.label, ax.yaxis.label):
            box = label.get_window_extent()
            assert all(fig.bbox.contains(*corner) for corner in box.corners())
            assert not (label.get_text() and box.count_overlaps(others))
