"""Lesson 4: its solutions and experiments against brute force, scikit-learn and the library."""

import re
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import OneHotEncoder

import dtutils as dt
from dtutils.course.lesson04 import exercises, figures, solutions, widget


def test_one_hot_equals_scikit_learns():
    categories, x = ["c", "a", "b"], ["a", "z", "c", "a"]
    theirs = OneHotEncoder(categories=[categories], handle_unknown="ignore", sparse_output=False)
    assert solutions.my_one_hot(x, categories) == theirs.fit_transform(np.c_[x]).tolist()


def test_multi_hot_equals_the_librarys():
    X, _ = dt.datasets.load_hobbies()
    encoder = dt.MultiHotEncoder().fit(X)
    ours = solutions.my_multi_hot(X["hobbies"], encoder.categories_["hobbies"])
    assert ours == encoder.transform(X).to_numpy().tolist()


@pytest.mark.parametrize("seed", range(4))
def test_sorted_cuts_find_the_best_of_all_subsets(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.choice(list("abcdef"), 80), rng.integers(2, size=80)
    groups = [group for size in range(1, 6) for group in combinations("bcdef", size)]
    brute = sorted(dt.information_gain(np.isin(x, group), y) for group in groups)
    assert len(brute) == exercises.COUNT_SPLITS.answer[0]
    gains = figures.gains_of_all_subsets(pd.Series(x), pd.Series(y == 1))
    assert sorted(gains) == pytest.approx(brute)
    best = solutions.my_best_subset(x, y)
    assert dt.information_gain(np.isin(x, best), y) == pytest.approx(brute[-1])


def test_either_side_of_the_best_subset_passes_in_any_container():
    def other_side(x, y):
        names = sorted(set(x))
        groups = [group for size in range(1, len(names)) for group in combinations(names, size)]
        return set(max(groups[::-1], key=lambda group: dt.information_gain(np.isin(x, group), y)))

    assert exercises.BEST_SUBSET.verdict(other_side).passed
    assert exercises.BEST_SUBSET.verdict(lambda x, y: pd.Index(sorted(other_side(x, y)))).passed


@pytest.mark.parametrize("seed", range(6))
def test_the_sweep_equals_the_librarys(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(12, size=30) / 4, rng.integers(3, size=30)
    assert solutions.my_best_threshold(x, y) == pytest.approx(dt.best_threshold(x, y))


def test_only_rounding_changes_which_pets_go_together():
    X, y = dt.datasets.load_pets()
    pounds = X["weight"]
    replacements = [
        pounds * 0.4536,
        (pounds - pounds.mean()) / pounds.std(),
        np.log(pounds),
        5 * (pounds / 5).round(),
    ]
    lefts = [(x <= dt.best_threshold(x, y).threshold).tolist() for x in [pounds, *replacements]]
    changed = [left != lefts[0] for left in lefts[1:]]
    assert changed == [option.correct for option in exercises.CHANGE_OF_UNITS.options]


def test_the_widget_shows_the_textbooks_gains():
    assert widget.caption(0.38, "density").endswith("0.262")
    assert widget.caption(0.125, "sugar").endswith("0.349")
    assert "gains nothing" in widget.caption(0.8, "sugar")


@pytest.mark.parametrize("column", ["density", "sugar"])
def test_the_slider_stays_within_the_data_and_reaches_every_candidate(column):
    X, y = dt.datasets.load_watermelon("3.0")
    stops = widget.WIDGET.controls[0].given(column=column).stops
    assert X[column].min() <= min(stops) and max(stops) < X[column].max()
    assert all(np.isclose(stops, t).any() for t in solutions.my_candidates(X[column]))
    assert f"{dt.best_threshold(X[column], y).threshold:g}" in [f"{stop:g}" for stop in stops]


@pytest.mark.parametrize("column", ["density", "sugar"])
def test_the_captions_arithmetic_adds_up_as_shown(column):
    for stop in widget.stops(column):
        line = widget.caption(stop, column).splitlines()[-1]
        before, a, n, left, b, _, right, gain = map(float, re.findall(r"[\d.]+", line))
        assert round(before - (a / n * left + b / n * right), 3) == gain, line


@pytest.mark.parametrize("seed", range(20))
def test_no_cut_beats_the_best_class_boundary(seed):
    rng = np.random.default_rng(seed)
    y = rng.choice(3, size=25, p=[0.6, 0.3, 0.1])
    gains = dt.threshold_gains(np.arange(25), y)["gain"]
    assert gains[y[:-1] != y[1:]].max() == pytest.approx(gains.max())


@pytest.mark.parametrize("reverse", [False, True])
def test_sorting_by_count_is_named_however_its_ties_fall(reverse):
    def by_count(x, y):
        order = sorted(sorted(set(x), reverse=reverse), key=lambda name: y[x == name].sum())
        groups = [order[:size] for size in range(1, len(order))]
        return max(groups, key=lambda group: dt.information_gain(np.isin(x, group), y))

    assert "number of 1s" in exercises.BEST_SUBSET.check(by_count).message


def sorts_in_place(x):
    x.sort()
    return [(low + high) / 2 for low, high in pairwise(x) if low < high]


def shares_one_row(x, categories):
    table = [[0] * len(categories)] * len(x)
    for i, value in enumerate(x):
        if value in categories:
            table[i][categories.index(value)] = 1
    return table


def counts_repeats(cells, items):
    return [[[part.strip() for part in c.split(",")].count(item) for item in items] for c in cells]


def starts_at_zero(x, y):
    best = (None, 0)
    for t in solutions.candidates(x):
        if (score := round(solutions.gain(x <= t, y), 9)) > best[1]:
            best = (t, score)
    return best


def never_rounds(x, y):
    scored = [(t, solutions.gain(x <= t, y)) for t in solutions.candidates(x)]
    return max(scored, key=lambda pair: pair[1])


@pytest.mark.parametrize(
    ("id", "answer", "words"),
    [
        ("04/one_hot", lambda x, names: [[int(n in v) for n in names] for v in x], "with `==`"),
        ("04/one_hot", shares_one_row, "look at:"),
        ("04/multi_hot", counts_repeats, "listed twice"),
        ("04/best_subset", lambda x, y: list(set(x)), "one side empty"),
        ("04/best_subset", lambda x, y: [x[-1]], "Another group has a higher gain"),
        ("04/candidates", sorts_in_place, "changes `x`"),
        ("04/candidates", lambda x: (np.unique(x)[1:] + np.unique(x)[:-1]) // 2, "`//`"),
        ("04/best_threshold", starts_at_zero, "a gain of 0"),
        ("04/best_threshold", never_rounds, "round"),
        ("04/best_threshold", lambda x, y: dt.best_threshold(x, y), "does the work for you"),
    ],
)
def test_wrong_answers_fail_with_a_true_message(id, answer, words):
    result = dt.course.exercise(id).verdict(answer)
    assert result.status == "failed"
    assert words in result.message


def sweeps_with_the_librarys_gain(x, y):
    cuts = [(low + high) / 2 for low, high in pairwise(sorted(set(x)))]
    loss, t = min((-round(dt.information_gain(x > t, y), 9), t) for t in cuts)
    return [t, -loss]


@pytest.mark.parametrize(
    ("id", "answer"),
    [
        ("04/one_hot", lambda x, categories: np.array(x)[:, None] == np.array(categories)),
        ("04/one_hot", lambda x, names: pd.get_dummies(x).reindex(columns=names, fill_value=0)),
        (
            "04/multi_hot",
            lambda cells, items: [np.isin(items, re.split(r" *, *", c)) for c in cells],
        ),
        ("04/candidates", lambda x: [(a + b) / 2 for a, b in pairwise(sorted(set(x)))]),
        ("04/candidates", lambda x: pd.Series(np.unique(x)).rolling(2).mean().dropna()),
        ("04/best_threshold", sweeps_with_the_librarys_gain),
    ],
)
def test_other_right_answers_pass(id, answer):
    result = dt.course.exercise(id).verdict(answer)
    assert result.passed, result.message
