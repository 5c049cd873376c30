"""Tree learners with one fault each, so that a check can name a student's mistake."""

from functools import partial
from typing import Any

import pandas as pd

from dtutils.course.lesson03.solutions import Values, best_feature, gain


def _gains(X: pd.DataFrame, y: pd.Series) -> pd.Series:
    return pd.Series({name: round(gain(X[name].to_numpy(), y.to_numpy()), 9) for name in X.columns})


def lowest_gain(X: pd.DataFrame, y: pd.Series) -> Any:
    return _gains(X, y).idxmin()


def gain_itself(X: pd.DataFrame, y: pd.Series) -> Any:
    return _gains(X, y).max()


def position(X: pd.DataFrame, y: pd.Series) -> Any:
    return _gains(X, y).argmax()


def last_of_tied(X: pd.DataFrame, y: pd.Series) -> Any:
    return _gains(X, y)[::-1].idxmax()


def unrounded(X: pd.DataFrame, y: pd.Series) -> Any:
    return max(X.columns, key=lambda name: gain(X[name].to_numpy(), y.to_numpy()))


def rounded_too_much(X: pd.DataFrame, y: pd.Series) -> Any:
    return _gains(X, y).round(3).idxmax()


def tie_by_name(X: pd.DataFrame, y: pd.Series) -> Any:
    return max((score, name) for name, score in _gains(X, y).items())[1]


def none_at_zero(X: pd.DataFrame, y: pd.Series) -> Any:
    gains = _gains(X, y)
    return gains.idxmax() if gains.max() > 0 else None


def _build(
    fault: str,
    X: pd.DataFrame,
    y: pd.Series,
    values: Values,
    max_depth: int = 99,
    min_gain: float = -1,
    min_rows: int = 0,
) -> Any:
    majority = y.mode()[0]
    X = X.loc[:, X.nunique() > 1]
    pure = y.nunique() == 1 and fault != "splits pure nodes"
    alike = len(X.columns) == 0 and fault != "needs a question"
    if (pure and alike) if fault == "needs both base cases" else (pure or alike):
        return majority
    feature = best_feature(X, y)
    best = gain(X[feature].to_numpy(), y.to_numpy())
    rules = [
        max_depth == (-1 if fault == "one level too deep" else 0),
        best < min_gain if fault == "splits at min_gain" else best <= min_gain,
        len(y) <= min_rows if fault == "stops at min_rows" else len(y) < min_rows,
    ]
    if fault == "needs depth and size":
        rules = [rules[0] and rules[2], rules[1]]
    if all(rules) if fault == "needs every rule" else any(rules):
        return majority

    limits: tuple[Any, ...] = ()
    if fault != "forgets the limits":
        limits = (max_depth if fault == "keeps max_depth" else max_depth - 1, min_gain, min_rows)
    branches = {}
    for value in values[feature]:
        rows = X[feature] == value
        if rows.any() and fault == "never recurs":
            branches[value] = y[rows].mode()[0]
        elif rows.any() or fault == "enters empty branches":
            branches[value] = _build(fault, X[rows], y[rows], values, *limits)
        elif fault != "skips empty branches":
            branches[value] = majority
    return branches if fault == "omits the feature" else {feature: branches}


def build_that(fault: str) -> partial[Any]:
    """A learner that is right but for the named fault."""
    return partial(_build, fault)


def one_step(tree: Any, row: dict[str, Any]) -> Any:
    if not isinstance(tree, dict):
        return tree
    feature = next(iter(tree))
    return tree[feature][row[feature]]


def root_must_ask(tree: Any, row: dict[str, Any]) -> Any:
    feature = next(iter(tree.keys()))
    child = tree[feature][row[feature]]
    return root_must_ask(child, row) if isinstance(child, dict) else child


def text_leaves_only(tree: Any, row: dict[str, Any]) -> Any:
    while not isinstance(tree, str):
        feature = next(iter(tree))
        tree = tree[feature][row[feature]]
    return tree
