"""Lesson 1: its figures and widget show the right numbers, and its checks are fair."""

import math
import re
from collections import Counter
from itertools import combinations_with_replacement

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import dtutils as dt
from dtutils.course.lesson01 import figures, solutions, widget


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture
def pet_tree():
    pets, is_cat = dt.datasets.load_pets()
    animal = is_cat.map({1: "cat", 0: "dog"})
    return dt.DecisionTreeClassifier().fit(pets.drop(columns="weight"), animal)


def test_the_walk_exercise_is_the_tree_that_the_lesson_draws(pet_tree):
    pets = [case.arguments[0] for case in dt.course.exercise("01/walk").all_cases()]
    assert len({frozenset(pet.items()) for pet in pets}) == 8
    predicted = pet_tree.predict(pd.DataFrame(pets))
    assert [solutions.my_walk(pet) for pet in pets] == list(predicted)


def test_the_tree_picture_puts_each_leaf_under_its_answer(pet_tree):
    texts = figures.tree_parts(pet_tree).axes[0].texts

    def left_to_right(height):
        level = [
            text for text in texts if text.get_position()[1] == height and text.get_bbox_patch()
        ]
        return [text.get_text() for text in sorted(level, key=lambda text: text.get_position())]

    assert left_to_right(-1) == ["face_shape?", "whiskers?"]
    leaves = dict(zip(left_to_right(-1.5), left_to_right(-2), strict=True))
    assert leaves == {"round": "cat", "not round": "dog", "present": "cat", "absent": "dog"}


def test_the_surprise_rectangles_have_the_entropy_as_their_area():
    bars = figures.surprise(["dog"] * 5 + ["cat"] * 2 + ["fox"]).axes[0].patches
    assert [bar.get_width() for bar in bars] == pytest.approx([2 / 8, 5 / 8, 1 / 8])
    area = sum(bar.get_width() * bar.get_height() for bar in bars)
    assert area == pytest.approx(stats.entropy([2, 5, 1], base=2))


def test_the_widget_works_out_the_lessons_example():
    widget.draw(fig := widget.frame(), 2, 1, 1)
    assert fig.axes[1].get_title() == "Entropy 1.500 bits, Gini 0.625"
    assert "2/4 × 1.000 + 1/4 × 2.000 + 1/4 × 2.000 ≈ 1.500" in widget.caption(2, 1, 1)
    assert "5/5 × 0.000 ≈ 0.000" in widget.caption(0, 5, 0)


def test_the_widgets_sums_add_up_as_they_are_shown():
    for counts in combinations_with_replacement(range(1, widget.MOST + 1, 2), 3):
        line = widget.caption(*counts).splitlines()[0]
        terms = re.findall(r"(\d+)/(\d+) × ([\d.]+)", line)
        by_calculator = sum(int(count) / int(total) * float(bits) for count, total, bits in terms)
        assert line.endswith(f"≈ {by_calculator:.3f}")
        assert line.endswith(f"≈ {stats.entropy(counts, base=2):.3f}")


def test_entropy_without_numpy_passes():
    def with_a_counter(labels):
        return -sum(n / len(labels) * math.log2(n / len(labels)) for n in Counter(labels).values())

    assert dt.course.exercise("01/entropy").check(with_a_counter).passed


def test_an_entropy_that_later_lessons_could_not_call_on_arrays_fails_here():
    def lists_only(labels):
        shares = [labels.count(label) / len(labels) for label in set(labels)]
        return -sum(p * math.log2(p) for p in shares)

    result = dt.course.exercise("01/entropy").check(lists_only)
    assert not result.passed
    assert "list(labels)" in result.message


def walk_by_table(pet):
    second = {"pointy": pet["face_shape"] == "round", "floppy": pet["whiskers"] == "present"}
    return ["dog", "cat"][second[pet["ear_shape"]]]


def logarithm_of_a_product(p):
    return -math.log2(p**p * (1 - p) ** (1 - p))


def mean_surprise_of_the_rows(labels):
    return np.mean([math.log2(len(labels) / list(labels).count(label)) for label in labels])


def every_pair_of_draws(labels):
    return np.mean([first != second for first in labels for second in labels])


@pytest.mark.parametrize(
    ("id", "answer"),
    [
        ("01/walk", walk_by_table),
        ("01/binary_entropy", logarithm_of_a_product),
        ("01/entropy", mean_surprise_of_the_rows),
        ("01/gini", every_pair_of_draws),
    ],
)
def test_an_unusual_right_answer_passes(id, answer):
    result = dt.course.exercise(id).verdict(answer)
    assert result.passed, result.message


def round_in_not_round(pet):
    if pet["ear_shape"] == "pointy":
        return "cat" if "round" in pet["face_shape"] else "dog"
    return "cat" if pet["whiskers"] == "present" else "dog"


def nearly_pure_counts_as_pure(p):
    return 0.0 if p == 0 or p > 0.99 else -p * math.log2(p) - (1 - p) * math.log2(1 - p)


def counts_parts_of_names(labels):
    names = [str(label) for label in labels]
    shares = [sum(name in other for other in names) / len(names) for name in set(names)]
    return -sum(p * math.log2(p) for p in shares)


def sorts_the_callers_labels(labels):
    labels.sort()
    return every_pair_of_draws(labels)


def keeps_the_last_term(labels):
    total = 0
    for count in Counter(labels).values():
        total = count / len(labels) * math.log2(len(labels) / count)
    return total


def returns_in_the_loop(labels):
    impurity = 1
    for count in Counter(labels).values():
        impurity -= (count / len(labels)) ** 2
        return impurity


def a_term_for_each_row(labels):
    total = 0
    for label in labels:
        share = list(labels).count(label) / len(labels)
        total -= share * math.log2(share)
    return total


@pytest.mark.parametrize(
    ("id", "answer", "words"),
    [
        ("01/walk", round_in_not_round, "not round"),
        ("01/binary_entropy", nearly_pure_counts_as_pure, "very few dogs"),
        ("01/entropy", counts_parts_of_names, "contain each other"),
        ("01/gini", sorts_the_callers_labels, "change"),
        ("01/entropy", keeps_the_last_term, "+="),
        ("01/gini", returns_in_the_loop, "inside"),
        ("01/entropy", a_term_for_each_row, "distinct"),
    ],
)
def test_a_wrong_answer_fails_and_is_told_why(id, answer, words):
    result = dt.course.exercise(id).verdict(answer)
    assert result.status == "failed"
    assert words in result.message
