"""Answers whose values are right, but which change an argument or borrow the work."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score
from sklearn.tree import DecisionTreeClassifier

import dtutils as dt
from dtutils.course.authoring import (
    Case,
    CodeExercise,
    fits_chances,
    random_labels,
    random_numbers,
    repeated,
)
from dtutils.course.lesson01 import solutions

COMMON = {"id": "t/trial", "title": "Trial", "task": "Do it.", "hints": ["one", "two"]}


@pytest.mark.parametrize(
    ("value", "change"),
    [
        ([2, 1], list.sort),
        (np.array([2.0, np.nan, 1]), np.ndarray.sort),
        ({"a": [1]}, lambda x: x["a"].append(2)),
        (pd.DataFrame({"a": ["x", None]}), lambda x: x.rename(columns=str.upper, inplace=True)),
        (pd.DataFrame({"a": ["x", "y"], "b": [1, 2]}), lambda x: x.update({"b": [1, 3]})),
        (pd.Series([2, 1]), lambda x: x.sort_values(inplace=True)),
    ],
)
@pytest.mark.parametrize("probe", [None, lambda function, x: function(x.copy())])
def test_a_changed_argument_fails(value, change, probe):
    ex = CodeExercise(**COMMON, answer=lambda x: len(x), cases=[Case(value)], probe=probe)

    def rough(x):
        change(x)
        return len(x)

    assert ex.verdict(len).passed
    assert "changes `x`" in ex.verdict(rough).prose
    assert replace(ex, may_change=["x"]).verdict(rough).passed


def test_random_cases_are_seeded_varied_and_smallest_first():
    def draw(rng):
        n = rng.integers(1, 9)
        return None if n == 4 else Case(random_numbers(rng, n), random_labels(rng, n))

    first, second = (
        CodeExercise(**COMMON, answer=max, cases=[], random_case=partial(draw)).all_cases()
        for _ in range(2)
    )
    assert [repr(case.arguments) for case in first] == [repr(case.arguments) for case in second]
    sizes = [len(case.arguments[0]) for case in first]
    assert len(sizes) == 20
    assert sizes == sorted(sizes)
    assert 4 not in sizes
    assert {case.arguments[0].dtype.kind for case in first} == {"i", "f"}


def test_a_distribution_is_tested_and_the_generator_must_be_used():
    ex = CodeExercise(
        **COMMON,
        answer=lambda n, rng: rng.integers(n),
        cases=[Case(4)],
        probe=repeated(800),
        judge=lambda got, n: None if fits_chances(got, range(n)) else "Uneven.",
    )
    assert ex.verdict(lambda n, rng: int(rng.random() * n)).passed
    assert ex.verdict(lambda n, rng: round(rng.random() * (n - 1))).prose == "Uneven."
    assert ex.verdict(lambda n, rng: rng.integers(n + 1)).prose == "Uneven."
    own = np.random.default_rng(1)
    assert "the generator that it is given" in ex.verdict(lambda n, rng: own.integers(n)).prose


def test_right_draws_fit_their_chances():
    chances = {"a": 0.7, "b": 0.2, "c": 0.1}
    for seed in range(50):
        draws = np.random.default_rng(seed).choice(list(chances), 300, p=list(chances.values()))
        assert fits_chances(draws, chances)
        assert not fits_chances(draws, "abc")


ENTROPY = CodeExercise(
    **COMMON,
    answer=solutions.my_entropy,
    reference=dt.entropy,
    cases=[Case(list("ab")), Case(list("aab"))],
)
disguised = dt.entropy


def helper(labels):
    return next(map(disguised, [labels]))


def by_a_tree(labels):
    tree = DecisionTreeClassifier(criterion="entropy").fit([[0]] * len(labels), labels)
    return tree.tree_.impurity[0]


@pytest.mark.parametrize(
    ("answer", "name"),
    [
        (dt.entropy, "entropy"),
        (partial(dt.entropy), "entropy"),
        (lambda labels: disguised(labels) + 0, "entropy"),
        (lambda labels: helper(labels), "entropy"),
        (lambda labels: pd.Series(labels).pipe(dt.entropy), "entropy"),
        (lambda labels: solutions.my_entropy(labels), "my_entropy"),
        (by_a_tree, "sklearn"),
    ],
)
def test_a_ready_made_answer_fails_with_the_reason(answer, name):
    result = ENTROPY.verdict(answer)
    assert result.status == "failed"
    assert f"they come from `{name}`" in result.prose
    assert replace(ENTROPY, allowed=["dtutils", "sklearn"]).verdict(answer).passed


def test_a_stand_in_and_an_earlier_formula_are_not_borrowing():
    for entropy in (dt.course.yours_or_ours("01/entropy"), dt.entropy):

        def my_gain(x, y, entropy=entropy):
            x, y = np.asarray(x), np.asarray(y)
            return entropy(y) - sum(np.mean(x == v) * entropy(y[x == v]) for v in set(x))

        assert dt.course.exercise("02/information_gain").verdict(my_gain).passed


def test_a_task_may_forbid_a_whole_package_but_for_one_function():
    ex = CodeExercise(
        **COMMON,
        answer=lambda labels: dt.entropy(labels) / 2,
        cases=[Case(list("ab"))],
        forbidden=["dtutils"],
        allowed=[dt.entropy],
    )
    assert ex.verdict(lambda labels: 0.5 * dt.entropy(labels)).passed
    assert "come from `dtutils`" in ex.verdict(lambda labels: dt.gini(labels)).prose


def test_what_the_solution_itself_calls_is_allowed():
    ex = CodeExercise(**COMMON, answer=lambda a, b: accuracy_score(a, b), cases=[Case([1], [1])])
    assert ex.verdict(accuracy_score).passed


def test_to_import_a_library_is_not_to_call_it():
    def mine(labels):
        import sklearn.isotonic  # noqa: F401

        shares = pd.Series(labels).value_counts(normalize=True)
        return -(shares * np.log2(shares)).sum()

    assert ENTROPY.verdict(mine).passed
