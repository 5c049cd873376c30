"""Worked solutions to lesson 11. `exercise.solution()` shows them to the student."""

from collections.abc import Callable, Sequence
from itertools import permutations

import numpy as np

from dtutils.tables.arrays import Floats

Predict = Callable[[Floats], Floats]
Worth = Callable[[list[int]], float]


def my_worth(predict: Predict, X: Floats, row: Floats, known: list[int]) -> float:
    """The mean prediction when every row of X takes the known columns from `row`."""
    # A copy, so that X stays as it is; of floats, so that 2.5 is not cut down to 2.
    mixed = X.astype(float)
    for column in known:
        mixed[:, column] = row[column]
    return predict(mixed).mean()


def my_shapley(worth: Worth, d: int) -> Floats:
    """The Shapley value of each of d features."""
    orders = list(permutations(range(d)))
    totals = np.zeros(d)
    for order in orders:
        known: list[int] = []
        for feature in order:
            # What this feature adds to those that came before it in this order.
            totals[feature] += worth([*known, feature]) - worth(known)
            known.append(feature)
    return totals / len(orders)


def my_importance(values: Floats) -> Floats:
    """The mean size of each column's Shapley values."""
    # Drop the signs first, or the pushes up would cancel the pushes down.
    return np.abs(values).mean(axis=0)


def my_dependence(predict: Predict, X: Floats, column: int, values: Sequence[float]) -> list[float]:
    """For each value, the mean prediction when every row of X has it in this column."""
    changed = X.astype(float)  # a copy that can hold fractions
    means = []
    for value in values:
        changed[:, column] = value
        # Predict first and average afterwards: the mean row may be like nobody.
        means.append(predict(changed).mean())
    return means
