"""Worked solutions to lesson 3. `exercise.solution()` shows them to the student."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from dtutils.course.lesson02.solutions import my_gain as gain

Values = Mapping[str, Sequence[Any]]


def my_best_feature(X: pd.DataFrame, y: pd.Series) -> str:
    """The name of the column with the highest gain; of tied columns, the first."""
    best_name, best_score = "", -1.0  # below every gain, so the first column always beats it
    for name in X.columns:
        # Rounding makes gains that are equal on paper equal in the computer too.
        score = round(gain(X[name].to_numpy(), y.to_numpy()), 9)
        if score > best_score:  # strictly higher, so the first of tied columns stays
            best_name, best_score = name, score
    return best_name


best_feature = my_best_feature


def my_build(X: pd.DataFrame, y: pd.Series, values: Values) -> Any:
    """A label, or {feature: {value: subtree}}."""
    majority = y.mode()[0]
    X = X.loc[:, X.nunique() > 1]  # a column with one value here separates nothing
    # The base cases come first: they are what ends the recursion.
    if y.nunique() == 1 or len(X.columns) == 0:
        return majority
    feature = best_feature(X, y)
    branches = {}
    for value in values[feature]:
        rows = X[feature] == value
        if rows.any():
            branches[value] = my_build(X[rows], y[rows], values)
        else:  # an empty branch has no labels of its own, so it takes this node's majority
            branches[value] = majority
    return {feature: branches}


def my_predict(tree: Any, row: Mapping[str, Any]) -> Any:
    """The label in the leaf that the row reaches."""
    if not isinstance(tree, dict):  # the base case: a leaf is its own answer
        return tree
    feature = next(iter(tree))  # a decision node has one key: its question
    subtree = tree[feature][row[feature]]  # the branch for this row's answer
    return my_predict(subtree, row)


def my_limited_build(
    X: pd.DataFrame, y: pd.Series, values: Values, max_depth: int, min_gain: float, min_rows: int
) -> Any:
    """`my_build`, with the three stopping rules that you set yourself."""
    majority = y.mode()[0]
    X = X.loc[:, X.nunique() > 1]
    if y.nunique() == 1 or len(X.columns) == 0:
        return majority
    # Any one rule is enough, so they are joined by `or`.
    if max_depth == 0 or len(y) < min_rows:
        return majority
    feature = best_feature(X, y)
    # This rule has to wait until we know the best question.
    if gain(X[feature].to_numpy(), y.to_numpy()) <= min_gain:
        return majority
    limits = (max_depth - 1, min_gain, min_rows)  # a child has one question fewer to spend
    branches = {}
    for value in values[feature]:
        rows = X[feature] == value
        if rows.any():
            branches[value] = my_limited_build(X[rows], y[rows], values, *limits)
        else:
            branches[value] = majority
    return {feature: branches}
