"""Worked solutions to lesson 6. `exercise.solution()` shows them to the student."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dtutils.course.lesson03.solutions import my_best_feature as best_feature
from dtutils.tables.arrays import Ints


def my_vote(votes: list[Any]) -> Any:
    """The most common label; of tied labels, the first in sorted order."""
    labels, counts = np.unique(votes, return_counts=True)
    # np.unique sorts the labels, and argmax takes the first of equal counts.
    return labels[counts.argmax()]


vote = my_vote


def my_bootstrap(n: int, rng: np.random.Generator) -> Ints:
    """n row numbers from 0 to n - 1, drawn with replacement."""
    # Each draw ignores the ones before it, so a row can come up again. The upper end is left out.
    return rng.integers(0, n, size=n)


def my_draw_features(names: list[str], m: int, rng: np.random.Generator) -> list[str]:
    """m different names, chosen at random; all of them if there are fewer than m."""
    # Deep in a tree, few useful columns may be left.
    size = min(m, len(names))
    return rng.choice(names, size=size, replace=False).tolist()


draw_features = my_draw_features


def my_random_tree(
    X: pd.DataFrame,
    y: pd.Series,
    values: Mapping[str, Sequence[Any]],
    m: int,
    rng: np.random.Generator,
) -> Any:
    """Lesson 3's tree, but every node chooses among m columns drawn at random."""
    majority = y.mode()[0]
    X = X.loc[:, X.nunique() > 1]
    if y.nunique() == 1 or len(X.columns) == 0:
        return majority
    # The draw limits this node's choice, and nothing else.
    drawn = draw_features(list(X.columns), m, rng)
    feature = best_feature(X[list(drawn)], y)
    branches = {}
    for value in values[feature]:
        rows = X[feature] == value
        # A child gets all the columns, and makes a draw of its own.
        branches[value] = (
            my_random_tree(X[rows], y[rows], values, m, rng) if rows.any() else majority
        )
    return {feature: branches}


def my_oob_accuracy(predictions: list[list[Any]], bags: list[list[int]], y: list[Any]) -> float:
    """The accuracy when each row is judged only by the trees that never saw it."""
    right = []
    for row, label in enumerate(y):
        votes = [said[row] for said, bag in zip(predictions, bags, strict=True) if row not in bag]
        # A row that was in every bag has no fair judge. It counts neither as right nor as wrong.
        if votes:
            right.append(vote(votes) == label)
    return sum(right) / len(right)
