"""Worked solutions to lesson 2. `exercise.solution()` shows them to the student."""

import numpy as np

from dtutils.course.lesson01.solutions import my_entropy as entropy
from dtutils.tables.arrays import ColumnLike


def my_weighted_entropy(left: ColumnLike, right: ColumnLike) -> float:
    """The entropy that remains after a split into these two groups of labels."""
    n_rows = len(left) + len(right)
    # Each weight is the chance that a row goes to that side, so the two add up to 1.
    w_left, w_right = len(left) / n_rows, len(right) / n_rows
    return w_left * entropy(left) + w_right * entropy(right)


def my_gain(x: ColumnLike, y: ColumnLike) -> float:
    """The information gain of splitting the labels y on each distinct value of x."""
    x, y = np.asarray(x), np.asarray(y)
    after = 0.0
    for value in np.unique(x):
        child = y[x == value]
        # A child counts as much as its share of the rows.
        after += len(child) / len(y) * entropy(child)
    # The gain is the entropy that the question takes away.
    return entropy(y) - after


gain = my_gain


def my_root(columns: dict[str, ColumnLike], y: ColumnLike) -> str:
    """The name of the column with the highest information gain."""
    best_name, best_score = "", -1.0  # below every gain, so the first feature always beats it
    for name, x in columns.items():
        score = gain(x, y)
        if score > best_score:
            best_name, best_score = name, score
    # Only after the loop have we seen every feature.
    return best_name


def my_gain_ratio(x: ColumnLike, y: ColumnLike) -> float:
    """The information gain of x, divided by the entropy of x itself."""
    # The children's shares are the shares of x's values, so their entropy is the entropy of x.
    intrinsic_value = entropy(x)
    # A column with one value splits nothing. Its gain is 0 too, and 0 / 0 has no answer.
    if intrinsic_value == 0:
        return 0.0
    return gain(x, y) / intrinsic_value
