"""Worked solutions to lesson 4. `exercise.solution()` shows them to the student."""

from collections.abc import Sequence

import numpy as np

from dtutils.course.lesson02.solutions import my_gain as gain
from dtutils.tables.arrays import Array, Floats


def my_one_hot(x: Sequence[str], categories: Sequence[str]) -> list[list[int]]:
    """One row for each value, and one column for each category."""
    # The columns come from `categories`, never from `x`, so new rows get the same columns as
    # the training rows. An unseen value equals no category, and its row is all 0.
    return [[int(value == category) for category in categories] for value in x]


def my_multi_hot(cells: Sequence[str], items: Sequence[str]) -> list[list[int]]:
    """One row for each cell, with a 1 for every item that the cell lists."""
    rows = []
    for cell in cells:
        # Split first. Searching the whole text would find "tennis" inside "table tennis".
        listed = [part.strip() for part in cell.split(",")]
        rows.append([int(item in listed) for item in items])
    return rows


def my_best_subset(x: Array, y: Array) -> list[str]:
    """The categories on one side of the best split into two groups."""
    # With labels of 0 and 1, a category's mean label is its share of class 1.
    shares = {category: y[x == category].mean() for category in np.unique(x)}
    order = sorted(shares, key=lambda category: shares[category])
    # Only the cuts in this order need to be tried: the first category, the first two, ...
    groups = [order[:size] for size in range(1, len(order))]
    return max(groups, key=lambda group: gain(np.isin(x, group), y))


def my_candidates(x: Floats) -> Floats:
    """The midpoints between neighbouring distinct values, from low to high."""
    values = np.unique(x)  # sorted, and each value only once
    # Pair each value but the last with the one after it.
    return (values[:-1] + values[1:]) / 2


candidates = my_candidates


def my_best_threshold(x: Floats, y: Array) -> tuple[float, float]:
    """The threshold with the highest gain, and that gain."""
    thresholds = np.array(candidates(x))
    # A threshold turns the numbers into a column of True and False, which `gain` can score.
    gains = [round(gain(x <= t, y), 9) for t in thresholds]
    best = int(np.argmax(gains))  # of tied gains the first, which is the lowest threshold
    return thresholds[best], gains[best]
