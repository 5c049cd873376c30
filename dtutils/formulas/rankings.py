"""The best threshold of a column, and the best column of a table."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dtutils.formulas.rounding import TOLERANCE
from dtutils.formulas.thresholds import midpoints
from dtutils.tables import (
    Column,
    Schema,
    as_frame,
    read_classes,
    read_column,
    read_targets,
    read_weights,
)
from dtutils.tables.arrays import ColumnLike, Floats, TableLike
from dtutils.tree.criteria import CLASS_CRITERIA, Criterion, SquaredError
from dtutils.tree.problem import Problem, Rules
from dtutils.tree.splitter import Splitter


class Threshold(NamedTuple):
    threshold: float
    gain: float


def best_threshold(
    x: ColumnLike, y: ColumnLike, criterion: str = "entropy", *, sample_weight: ColumnLike = None
) -> Threshold:
    """The question `x <= threshold` with the highest gain; of tied ones, the lowest.

    Parameters
    ----------
    x : column
        Numbers. With blanks, a gain is taken on the known rows and scaled by their share.
    y : column
        Labels, or numbers under "squared_error".
    criterion : {"entropy", "gini", "gain_ratio", "squared_error"}
        Under "gain_ratio", the gain reported is the ratio.
    sample_weight : column, optional

    Returns
    -------
    (threshold, gain) : named tuple
        (nan, 0.0) if `x` has fewer than two distinct values.

    Examples
    --------
    >>> best_threshold([1, 2, 4, 8], ["cat", "cat", "dog", "dog"])
    Threshold(threshold=3.0, gain=1.0)
    """
    return _best_split(_numeric_splitter(x, y, criterion, sample_weight), 0)


def threshold_gains(
    x: ColumnLike, y: ColumnLike, criterion: str = "entropy", *, sample_weight: ColumnLike = None
) -> pd.DataFrame:
    """Every candidate that `best_threshold` tries, as columns `threshold` and `gain`.

    Examples
    --------
    >>> threshold_gains([1, 2, 4, 8], ["cat", "cat", "dog", "dog"]).round(3)
       threshold   gain
    0        1.5  0.311
    1        3.0  1.000
    2        6.0  0.311
    """
    splitter = _numeric_splitter(x, y, criterion, sample_weight)
    sample = splitter.all_rows()
    node = splitter.summarise(sample)
    values = np.unique(splitter.X[sample.rows, 0])
    values = values[~np.isnan(values)]
    gains = np.array([])
    if len(values) > 1:
        (candidates,) = splitter.candidates(np.array([0]), sample, node)
        gains = splitter.score(candidates, sample, node)[1][candidates.allowed]
    gains[np.abs(gains) <= node.noise] = 0.0
    return pd.DataFrame({"threshold": midpoints(values[:-1], values[1:]), "gain": gains})


def rank_features(
    X: TableLike, y: ColumnLike, criterion: str = "entropy", *, sample_weight: ColumnLike = None
) -> pd.DataFrame:
    """Score each column as the root of a multiway tree, best first; ties keep their order.

    Categories get a branch each, and numbers score by their best threshold. The other
    arguments are those of `best_threshold`.

    Examples
    --------
    >>> pets = pd.DataFrame({"ears": ["up", "up", "up", "down"], "kg": [3, 4, 9, 20]})
    >>> rank_features(pets, ["cat", "cat", "dog", "dog"]).round(3)
      feature  score  threshold
    0      kg  1.000        6.5
    1    ears  0.311        NaN
    """
    table, _ = as_frame(X)
    schema = Schema.learn(table)
    splitter = _splitter(schema.encode(table), schema.columns, y, criterion, sample_weight)
    thresholds, scores = np.array([_best_split(splitter, j) for j in range(len(schema.names))]).T
    ranking = pd.DataFrame({"feature": schema.names, "score": scores, "threshold": thresholds})
    coarse = np.rint(scores / (scores.max() or 1) / TOLERANCE)
    return ranking.iloc[np.argsort(-coarse, kind="stable")].reset_index(drop=True)


def _best_split(splitter: Splitter, feature: int) -> Threshold:
    sample = splitter.all_rows()
    split = splitter.best_among(np.array([feature]), sample, splitter.summarise(sample))
    if split is None:
        return Threshold(np.nan, 0.0)
    low, high = np.array([[split.question.low], [split.question.high]])
    return Threshold(np.nan if np.isnan(low[0]) else float(midpoints(low, high)[0]), split.score)


def _numeric_splitter(
    x: ColumnLike, y: ColumnLike, criterion: str, sample_weight: ColumnLike
) -> Splitter:
    column, values = read_column(x)
    if column.categories:
        raise ValueError(
            f"Column {column.name!r} holds categories such as {column.categories[0]!r}, and a "
            "threshold needs numbers. Convert it, or score it with information_gain."
        )
    return _splitter(values[:, None], (Column(column.name),), y, criterion, sample_weight)


def _splitter(
    X: Floats, columns: tuple[Column, ...], y: ColumnLike, name: str, sample_weight: ColumnLike
) -> Splitter:
    """The grower's own search, so that these numbers are the ones that a tree goes by."""
    criterion: Criterion
    if name == SquaredError.name:
        criterion = SquaredError(read_targets(y, len(X)))
    elif isinstance(name, str) and name in CLASS_CRITERIA:
        classes, labels = read_classes(y, len(X), instead="criterion='squared_error'")
        criterion = CLASS_CRITERIA[name](labels, len(classes))
    else:
        raise ValueError(
            f"criterion must be one of {[*CLASS_CRITERIA, SquaredError.name]}, not {name!r}."
        )
    weights = read_weights(sample_weight, len(X))
    return Splitter(
        X, columns, Problem(criterion, weights, np.arange(X.shape[1]), Rules(multiway=True))
    )
