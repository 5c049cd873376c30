"""Lesson 1: its figures and widget show the right numbers, and its checks are fair."""

import math
from collections import Counter

import matplotlib.pyplot as plt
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
    assert len(pets) == 8
    predicted = pet_tree.predict([list(pet.values()) for pet in pets])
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
