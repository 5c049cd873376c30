"""Lesson 2: its figures and widget show the right numbers, and its checks are fair."""

import math
import re
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

import dtutils as dt
from dtutils.course.lesson02 import exercises, figures, solutions, widget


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
        "Weighted entropy = 9/17 × 0.764 + 5/17 × 0.722 + 3/17 × 0.000 ≈ 0.617",
        "Gain = 0.998 − 0.617 ≈ 0.381",
        "Gain ratio = gain / IV = 0.381 / 1.447 ≈ 0.263",
    ]
    winners = [widget.frame(ratio).axes[1].get_title() for ratio in (False, True)]
    assert winners == ["id wins", "texture wins"]


@pytest.mark.parametrize("feature", widget.FEATURES)
def test_the_widgets_arithmetic_adds_up_as_it_is_shown(feature):
    weighted, gain, ratio = widget.caption(feature, ratio=True).splitlines()
    terms = re.findall(r"(\d+)/17 × ([\d.]+)", weighted)
    assert weighted.endswith(f"≈ {sum(int(n) / 17 * float(bits) for n, bits in terms):.3f}")
    before, after, result = re.findall(r"\d\.\d+", gain)
    assert f"{float(before) - float(after):.3f}" == result
    above, below, quotient = re.findall(r"\d\.\d+", ratio)
    assert f"{float(above) / float(below):.3f}" == quotient

    widget.draw(fig := widget.frame(ratio=False), feature, ratio=False)
    in_the_picture = [text.get_text().strip() for text in fig.axes[0].texts[:3]]
    assert in_the_picture == [before, after, f"gain\n{result}"]


def test_the_gini_exercise_is_scikit_learns_split_of_the_pets():
    pets, is_cat = dt.datasets.load_pets()
    stump = DecisionTreeClassifier().fit(pets[["whiskers"]] == "present", is_cat).tree_
    index = np.average(stump.impurity[1:], weights=stump.n_node_samples[1:])
    assert exercises.GINI_BY_HAND.answer == pytest.approx([index, stump.impurity[0] - index])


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


def entropy(labels):
    return -sum(n / len(labels) * math.log2(n / len(labels)) for n in Counter(labels).values())


def from_the_joint_entropy(x, y):
    return entropy(x) + entropy(y) - entropy(list(zip(x, y, strict=True)))


def a_mean_over_the_rows(left, right):
    return np.mean([entropy(left)] * len(left) + [entropy(right)] * len(right))


def last_of_the_sorted(columns, y):
    return sorted(columns, key=lambda name: from_the_joint_entropy(columns[name], y))[-1]


def counts_the_values_first(x, y):
    return from_the_joint_entropy(x, y) / entropy(x) if len(set(x)) > 1 else 0


@pytest.mark.parametrize(
    ("id", "answer"),
    [
        ("02/weighted_entropy", a_mean_over_the_rows),
        ("02/information_gain", from_the_joint_entropy),
        ("02/root", last_of_the_sorted),
        ("02/gain_ratio", counts_the_values_first),
    ],
)
def test_an_unusual_right_answer_passes(id, answer):
    result = dt.course.exercise(id).verdict(answer)
    assert result.passed, result.message


gain = from_the_joint_entropy


def hides_the_gain_function(x, y):
    gain = gain(x, y)  # noqa: F823
    return gain / entropy(x) if entropy(x) else 0


def keeps_the_last_child(x, y):
    after = 0.0
    for value in np.unique(x):
        after = np.mean(x == value) * entropy(y[x == value])
    return entropy(y) - after


def a_child_for_each_row(x, y):
    after = 0.0
    for value in x:
        after += np.mean(x == value) * entropy(y[x == value])
    return entropy(y) - after


def matches_parts_of_names(x, y):
    children = [y[[str(value) in str(other) for other in x]] for value in np.unique(x)]
    return entropy(y) - sum(len(child) / len(y) * entropy(child) for child in children)


def returns_in_the_loop(columns, y):
    best_name, best_score = None, -1.0
    for name, x in columns.items():
        if gain(x, y) > best_score:
            best_name, best_score = name, gain(x, y)
        return best_name


def forgets_the_best_score(columns, y):
    best_name, best_score = None, -1.0
    for name, x in columns.items():
        if gain(x, y) > best_score:
            best_name = name
    return best_name


def sorts_the_callers_child(left, right):
    right.sort()
    return a_mean_over_the_rows(left, right)


@pytest.mark.parametrize(
    ("id", "answer", "words"),
    [
        ("02/gain_ratio", hides_the_gain_function, "hides"),
        ("02/information_gain", keeps_the_last_child, "+="),
        ("02/information_gain", a_child_for_each_row, "distinct"),
        ("02/information_gain", matches_parts_of_names, "contain each other"),
        ("02/root", returns_in_the_loop, "inside"),
        ("02/root", forgets_the_best_score, "Keep the best score"),
        ("02/weighted_entropy", sorts_the_callers_child, "change"),
    ],
)
def test_a_wrong_answer_fails_and_is_told_why(id, answer, words):
    result = dt.course.exercise(id).verdict(answer)
    assert result.status == "failed"
    assert words in result.message
