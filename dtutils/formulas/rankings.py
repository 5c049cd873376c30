"""The best threshold of a column, and the best column of a table."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dtutils.formulas.criteria import CLASS_CRITERIA, Criterion, SquaredError
from dtutils.formulas.rounding import ascending, ties_with
from dtutils.formulas.splits import Branches
from dtutils.formulas.thresholds import midpoints, sweep
from dtutils.tables import Schema, as_frame, read_classes, read_column, read_targets, read_weights
from dtutils.tables.arrays import ColumnLike, Floats, TableLike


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
    criterion : {"entropy", "gini", "gain_ratio", "error", "squared_error"}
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
    values = _numbers(x)
    return _Root(y, criterion, sample_weight, len(values)).best_threshold(values)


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
    values = _numbers(x)
    thresholds, gains = _Root(y, criterion, sample_weight, len(values)).thresholds(values)
    return pd.DataFrame({"threshold": thresholds, "gain": gains})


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
    root = _Root(y, criterion, sample_weight, len(table))
    best = [
        root.categories(x) if column.categories else root.best_threshold(x)
        for column, x in zip(schema.columns, schema.encode(table).T, strict=True)
    ]
    thresholds, scores = np.array(best).T
    ranking = pd.DataFrame({"feature": schema.names, "score": scores, "threshold": thresholds})
    return ranking.iloc[ascending(-scores, scores.max())].reset_index(drop=True)


class _Root:
    """All the rows as one node, scored by the criterion that a tree would go by."""

    def __init__(self, y: ColumnLike, name: str, sample_weight: ColumnLike, n_rows: int) -> None:
        self.criterion = _criterion(y, name, n_rows)
        weights = read_weights(sample_weight, n_rows)
        self.node = self.criterion.summarise(np.flatnonzero(weights), weights[weights > 0])

    def thresholds(self, x: Floats) -> tuple[Floats, Floats]:
        """Every threshold of a numeric column, and its score."""
        node, x = self.node, x[self.node.rows]
        known = node.sums - node.sums_of(np.flatnonzero(np.isnan(x)))
        thresholds, scores = [np.array([])], [np.array([])]
        for low, high, left in sweep(x, node.statistics, node.rows_at_once):
            thresholds.append(midpoints(low, high))
            branches = np.stack([left, known - left], axis=1)
            scores.append(self.criterion.score(node, known, branches)[1])
        return np.concatenate(thresholds), np.concatenate(scores)

    def best_threshold(self, x: Floats) -> Threshold:
        thresholds, scores = self.thresholds(x)
        if len(scores) == 0:
            return Threshold(np.nan, 0.0)
        first = ties_with(scores.max(), scores, self.node.noise).argmax()
        return Threshold(float(thresholds[first]), float(scores[first]))

    def categories(self, x: Floats) -> Threshold:
        node, criterion = self.node, self.criterion
        branch, _ = pd.factorize(x[node.rows])
        split = Branches.measure(
            branch, node.rows, node.weights, lambda *rows: criterion.summarise(*rows).impurity
        )
        score = split.gain_ratio if criterion.name == "gain_ratio" else split.gain
        return Threshold(np.nan, score if split.gain > node.noise else 0.0)


def _numbers(x: ColumnLike) -> Floats:
    column, values = read_column(x)
    if column.categories:
        raise ValueError(
            f"Column {column.name!r} holds categories such as {column.categories[0]!r}, and a "
            "threshold needs numbers. Convert it, or score it with information_gain."
        )
    return values


def _criterion(y: ColumnLike, name: str, n_rows: int) -> Criterion:
    if name == SquaredError.name:
        return SquaredError(read_targets(y, n_rows))
    if not isinstance(name, str) or name not in CLASS_CRITERIA:
        raise ValueError(
            f"criterion must be one of {[*CLASS_CRITERIA, SquaredError.name]}, not {name!r}."
        )
    classes, labels = read_classes(y, n_rows, instead="criterion='squared_error'")
    return CLASS_CRITERIA[name](labels, len(classes))
