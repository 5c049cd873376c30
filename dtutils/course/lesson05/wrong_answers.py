"""Wrong answers that the exercises of lesson 5 recognise."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dtutils.course.lesson05 import solutions
from dtutils.formulas.splits import variance_reduction
from dtutils.tables.arrays import Floats

Stump = tuple[float, float, float]


def _children(x: Any, y: Floats) -> list[Floats]:
    return [y[x == value] for value in np.unique(x)]


def plain_average(x: Any, y: Floats) -> float:
    return y.var() - float(np.mean([child.var() for child in _children(x, y)]))


def plain_sum(x: Any, y: Floats) -> float:
    return y.var() - sum(child.var() for child in _children(x, y))


def what_is_left(x: Any, y: Floats) -> float:
    return y.var() - variance_reduction(x, y)


def sample_variance(x: Any, y: Floats) -> float:
    return y.var(ddof=1) - sum(len(c) / len(y) * c.var(ddof=1) for c in _children(x, y))


def standard_deviation(x: Any, y: Floats) -> float:
    return y.std() - sum(len(c) / len(y) * c.std() for c in _children(x, y))


def _total_error(left: Floats, right: Floats) -> float:
    return len(left) * left.var() + len(right) * right.var()


def _stump_with(x: Floats, y: Floats, cost: Callable[[Floats, Floats], float]) -> Stump:
    best = min(solutions.candidates(x), key=lambda t: cost(y[x <= t], y[x > t]))
    return best, y[x <= best].mean(), y[x > best].mean()


def unweighted_stump(x: Floats, y: Floats) -> Stump:
    return _stump_with(x, y, lambda left, right: left.var() + right.var())


def worst_stump(x: Floats, y: Floats) -> Stump:
    return _stump_with(x, y, lambda left, right: -_total_error(left, right))


def threshold_on_a_value(x: Floats, y: Floats) -> Stump:
    threshold, left, right = solutions.my_stump(x, y)
    return x[x <= threshold].max(), left, right


def means_of_x(x: Floats, y: Floats) -> Stump:
    threshold = solutions.my_stump(x, y)[0]
    return threshold, x[x <= threshold].mean(), x[x > threshold].mean()


def keeps_repeats(x: Floats, y: Floats) -> Stump:
    values = np.sort(x)
    midpoints = [t for t in (values[:-1] + values[1:]) / 2 if t < x.max()]
    best = min(midpoints, key=lambda t: _total_error(y[x <= t], y[x > t]))
    return best, y[x <= best].mean(), y[x > best].mean()


def unsorted(x: Floats, y: Floats) -> Stump:
    midpoints = [t for t in (x[:-1] + x[1:]) / 2 if t < x.max()]
    best = min(midpoints, key=lambda t: _total_error(y[x <= t], y[x > t]))
    return best, y[x <= best].mean(), y[x > best].mean()


def _gains_something(x: Floats, y: Floats) -> bool:
    return any(solutions.reduction(x <= t, y) > 0 for t in solutions.candidates(x))


def needs_a_gain(error: type[Exception] | None) -> Callable[[Floats, Floats], Stump | None]:
    """A search that starts from a best score of 0, and so may end with no threshold at all."""

    def stump(x: Floats, y: Floats) -> Stump | None:
        if _gains_something(x, y):
            return solutions.my_stump(x, y)
        if error is None:
            return None
        raise error

    return stump


def one_split_only(x: Floats, y: Floats, x_new: float, depth: int) -> float:
    return solutions.my_staircase(x, y, x_new, min(depth, 1))


def never_counts_down(x: Floats, y: Floats, x_new: float, depth: int) -> float:
    return solutions.my_staircase(x, y, x_new, len(x) if depth else 0)


def threshold_goes_right(x: Floats, y: Floats, x_new: float, depth: int) -> float:
    return solutions.my_staircase(x, y, x_new + 1e-9, depth)


def splits_a_single_value(x: Floats, y: Floats, x_new: float, depth: int) -> float:
    if depth == 0:
        return y.mean()
    threshold = solutions.my_stump(x, y)[0]
    side = (x <= threshold) == (x_new <= threshold)
    return splits_a_single_value(x[side], y[side], x_new, depth - 1)


def no_root(actual: Floats, predicted: Floats) -> float:
    return float(np.mean((actual - predicted) ** 2))


def absolute_error(actual: Floats, predicted: Floats) -> float:
    return float(np.mean(np.abs(actual - predicted)))


def no_mean(actual: Floats, predicted: Floats) -> float:
    return np.sqrt(np.sum((actual - predicted) ** 2))


def spread_of_errors(actual: Floats, predicted: Floats) -> float:
    return float(np.std(actual - predicted))
