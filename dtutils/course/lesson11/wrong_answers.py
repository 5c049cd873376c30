"""Wrong answers that the exercises of lesson 11 recognise."""

from collections.abc import Sequence
from itertools import combinations
from math import factorial

import numpy as np

from dtutils.course.lesson11.solutions import (
    Predict,
    Worth,
    my_dependence,
    my_shapley,
    my_worth,
)
from dtutils.tables.arrays import Floats


def worth_of_mean_row(predict: Predict, X: Floats, row: Floats, known: list[int]) -> float:
    return my_worth(predict, X.mean(axis=0, keepdims=True), row, known)


def worth_of_the_others(predict: Predict, X: Floats, row: Floats, known: list[int]) -> float:
    return my_worth(predict, X, row, [j for j in range(len(row)) if j not in known])


def worth_without_fractions(predict: Predict, X: Floats, row: Floats, known: list[int]) -> float:
    return my_worth(predict, X, row.astype(X.dtype), known)


def one_order(worth: Worth, d: int) -> Floats:
    return np.diff([worth(list(range(size))) for size in range(d + 1)])


def always_first(worth: Worth, d: int) -> list[float]:
    return [worth([feature]) - worth([]) for feature in range(d)]


def sum_over_orders(worth: Worth, d: int) -> Floats:
    return my_shapley(worth, d) * factorial(d)


def divided_by_d(worth: Worth, d: int) -> Floats:
    return sum_over_orders(worth, d) / d


def sets_count_equally(worth: Worth, d: int) -> list[float]:
    sets = [known for size in range(d) for known in combinations(range(d), size)]
    return [
        float(np.mean([worth([*known, j]) - worth([*known]) for known in sets if j not in known]))
        for j in range(d)
    ]


def dependence_of_mean_row(
    predict: Predict, X: Floats, column: int, values: Sequence[float]
) -> list[float]:
    return my_dependence(predict, X.mean(axis=0, keepdims=True), column, values)


def dependence_without_fractions(
    predict: Predict, X: Floats, column: int, values: Sequence[float]
) -> list[float]:
    return my_dependence(predict, X, column, np.array(values).astype(X.dtype).tolist())


def dependence_summed(predict: Predict, X: Floats, column: int, values: Sequence[float]) -> Floats:
    return len(X) * np.array(my_dependence(predict, X, column, values))
