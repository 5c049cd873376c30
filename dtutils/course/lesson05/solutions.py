"""Worked solutions to lesson 5. `exercise.solution()` shows them to the student."""

from typing import Any

import numpy as np

from dtutils.tables.arrays import Floats


def my_variance_reduction(x: Any, y: Floats) -> float:
    """How far the variance of y falls when the rows are split on each distinct value of x."""
    after = 0.0
    for value in np.unique(x):
        child = y[x == value]
        # A child counts as much as its share of the rows, exactly as in the information gain.
        after += len(child) / len(y) * child.var()
    return y.var() - after


def my_stump(x: Floats, y: Floats) -> tuple[float, float, float]:
    """The best single split of y on x: (threshold, left mean, right mean)."""
    values = np.unique(x)  # sorted, and each value once
    midpoints = (values[:-1] + values[1:]) / 2

    def squared_error(threshold: float) -> float:
        left, right = y[x <= threshold], y[x > threshold]
        # Rows times variance is a side's sum of squared errors, so the larger side counts more.
        return len(left) * left.var() + len(right) * right.var()

    best = min(midpoints, key=squared_error)  # on a tie, min keeps the first: the lowest
    return best, y[x <= best].mean(), y[x > best].mean()


stump = my_stump


def my_staircase(x: Floats, y: Floats, x_new: float, depth: int) -> float:
    """What a regression tree of at most this depth, fitted to x and y, predicts at x_new."""
    # A leaf: no depth is left, or no threshold can separate the rows.
    if depth == 0 or len(np.unique(x)) == 1:
        return y.mean()
    threshold, _, _ = stump(x, y)
    # Only the child that x_new falls into matters, so the other one is never grown.
    same_side = x <= threshold if x_new <= threshold else x > threshold
    return my_staircase(x[same_side], y[same_side], x_new, depth - 1)


def my_rmse(actual: Floats, predicted: Floats) -> float:
    """The root mean squared error."""
    # Read the name from right to left: error, squared, mean, root.
    return np.sqrt(np.mean((actual - predicted) ** 2))
