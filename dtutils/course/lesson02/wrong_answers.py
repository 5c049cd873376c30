"""Answers with one fault each, so that a check can name a student's mistake."""

import numpy as np

from dtutils.course.lesson02 import solutions
from dtutils.formulas.impurity import entropy
from dtutils.formulas.splits import information_gain, weighted_entropy
from dtutils.tables.arrays import Array, ColumnLike

Columns = dict[str, Array]


def plain_average(left: Array, right: Array) -> float:
    return (entropy(left) + entropy(right)) / 2


def plain_sum(left: Array, right: Array) -> float:
    return entropy(left) + entropy(right)


def arrays_added(left: Array, right: Array) -> float:
    return counts_as_weights(left, right) / len(left + right)


def counts_as_weights(left: Array, right: Array) -> float:
    return len(left) * entropy(left) + len(right) * entropy(right)


def weights_swapped(left: Array, right: Array) -> float:
    return (len(right) * entropy(left) + len(left) * entropy(right)) / (len(left) + len(right))


def unweighted(x: Array, y: Array) -> float:
    return entropy(y) - float(np.mean([entropy(y[x == value]) for value in np.unique(x)]))


def children_added(x: Array, y: Array) -> float:
    return entropy(y) - sum(entropy(y[x == value]) for value in np.unique(x))


def after_minus_before(x: Array, y: Array) -> float:
    return -information_gain(x, y)


def natural_logarithm(x: Array, y: Array) -> float:
    return information_gain(x, y) * np.log(2)


def two_children_only(x: Array, y: Array) -> float:
    return information_gain(x == x[0], y)


def parent_taken_as_one(x: Array, y: Array) -> float:
    return 1 - weighted_entropy(x, y)


def parent_from_x(x: Array, y: Array) -> float:
    return entropy(x) - weighted_entropy(x, y)


def lowest_gain(columns: Columns, y: ColumnLike) -> str:
    return min(columns, key=lambda name: information_gain(columns[name], y))


def none_at_zero(columns: Columns, y: ColumnLike) -> str | None:
    return solutions.my_root(columns, y) if gain_for_name(columns, y) > 0 else None


def gain_for_name(columns: Columns, y: ColumnLike) -> float:
    return max(information_gain(x, y) for x in columns.values())


def last_in_the_alphabet(columns: Columns, y: ColumnLike) -> str:
    return max(columns)


def position_for_name(columns: Columns, y: ColumnLike) -> int:
    return list(columns).index(solutions.my_root(columns, y))


def over_label_entropy(x: Array, y: Array) -> float:
    return information_gain(x, y) / entropy(y)


def over_number_of_values(x: Array, y: Array) -> float:
    return information_gain(x, y) / len(np.unique(x))


def zero_over_zero(x: Array, y: Array) -> float:
    return information_gain(x, y) / entropy(x)


def nan_for_one_value(x: Array, y: Array) -> float:
    return float(np.divide(information_gain(x, y), entropy(x)))


def upside_down(x: Array, y: Array) -> float:
    return entropy(x) / solutions.my_gain(x, y) if entropy(x) else 0.0


def last_feature(columns: Columns, y: ColumnLike) -> str:
    return list(columns)[-1]
