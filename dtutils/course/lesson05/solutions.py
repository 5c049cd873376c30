"""Worked solutions to lesson 5. `exercise.solution()` shows them to the student."""

from typing import Any

import numpy as np

from dtutils.course.lesson04.solutions import candidates
from dtutils.tables.arrays import Floats


def my_variance_reduction(x: Any, y: Floats) -> float:
    """How far the variance of y falls when the rows are split on each distinct value of x."""
    after = 0.0
    for value in np.unique(x):
        child = y[x == value]
        # A child counts as much as its share of the rows, exactly as in the information gain.
        after += len(child) / len(y) * child.var()
    return y.var() - after


reduction = my_variance_reduction


def my_stump(x: Floats, y: Floats) -> tuple[float, float, float]:
    """The best single split of y on x: (threshold, left mean, right mean)."""
    # Lesson 4's search, with the variance reduction in place of the gain.
    thresholds = np.array(candidates(x))
    scores = [reduction(x <= t, y) for t in thresholds]
    best = thresholds[np.argmax(scores)]  # there is one even if every score is 0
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
