"""How mixed a set of labels is: entropy, Gini impurity, the error rate and variance.

A function that ends in `_of` is the formula itself. It takes one group of rows, or a row of
numbers for each of many groups, so that a tree can score all of a column's questions in one call.
"""

from typing import Any

import numpy as np

from dtutils.tables import read_labels, read_targets, read_weights, warn
from dtutils.tables.arrays import Array, ColumnLike, Floats


def class_shares(y: ColumnLike, sample_weight: ColumnLike = None) -> Floats:
    """The share p of each class that occurs in `y`."""
    labels, classes = read_labels(y)
    _warn_if_shares(labels[classes])
    return shares_of(np.bincount(classes, read_weights(sample_weight, len(classes))))


def shares_of(counts: Array) -> Floats:
    return counts / counts.sum(axis=-1, keepdims=True)


def entropy(y: ColumnLike, *, sample_weight: ColumnLike = None) -> float:
    """Entropy in bits: Ent(D) = −Σ p·log₂ p, over the class shares p.

    Parameters
    ----------
    y : column
        Labels of any type.
    sample_weight : column, optional
        How much each row counts.

    Examples
    --------
    >>> entropy(["cat", "cat", "dog", "dog"])
    1.0
    >>> entropy(["cat", "cat"])
    0.0
    """
    return float(entropy_of(class_shares(y, sample_weight)))


def entropy_of(p: Floats) -> Floats:
    return 0.0 - x_log_x(p).sum(axis=-1)  # "0.0 -" gives 0.0 where "-" would give -0.0


def x_log_x(p: Floats) -> Floats:
    return p * np.log2(np.where(p > 0, p, 1))  # 0·log₂0 counts as 0, its limit


def gini(y: ColumnLike, *, sample_weight: ColumnLike = None) -> float:
    """Gini impurity, 1 − Σ p²: the chance that two rows drawn at random differ in class.

    Examples
    --------
    >>> gini(["cat", "dog", "dog", "dog"])
    0.375
    """
    return float(gini_of(class_shares(y, sample_weight)))


def gini_of(p: Floats) -> Floats:
    return 1 - (p**2).sum(axis=-1)


def error_of(p: Floats) -> Floats:
    """The share of the rows that a leaf gets wrong by naming their commonest class."""
    return 1 - p.max(axis=-1)


def variance(y: ColumnLike, ddof: int = 0, *, sample_weight: ColumnLike = None) -> float:
    """Variance: Σ (y − mean)² / (n − ddof).

    Parameters
    ----------
    y : column
        Numbers.
    ddof : {0, 1}, default 0
        0 gives the mean squared error, which trees minimise; 1 gives the sample variance
        that some textbooks use. A single row has variance 0 either way.
    sample_weight : column, optional
        How many times each row counts; n is their sum.

    Examples
    --------
    >>> variance([1, 3]), variance([1, 3], ddof=1)
    (1.0, 2.0)
    """
    targets = read_targets(y)
    return weighted_variance(targets, read_weights(sample_weight, len(targets)), ddof)


def weighted_variance(y: Floats, weights: Floats, ddof: int = 0) -> float:
    """`variance` of values that are already checked."""
    if ddof not in (0, 1):
        raise ValueError(f"ddof must be 0 or 1, not {ddof!r}.")
    squares = np.sum(weights * (y - weighted_mean(y, weights)) ** 2)
    if squares == 0:
        return 0.0
    if weights.sum() <= ddof:
        raise ValueError("With ddof=1 weights count rows, and must add up to more than 1.")
    return float(squares / (weights.sum() - ddof))


def variance_of(mean: Floats, mean_square: Floats) -> Floats:
    """The variance from two means, which running sums can give. Centre the values first."""
    return mean_square - mean**2


def weighted_mean(y: Floats, weights: Floats) -> float:
    """The mean, measured from one of the values so that equal values give exactly that value."""
    origin = y[weights.argmax()]
    return float(origin + np.sum(weights * (y - origin)) / weights.sum())


def binary_entropy(p: Any) -> Any:
    """Entropy of two classes with shares p and 1 − p. Takes a number or an array of them.

    Examples
    --------
    >>> binary_entropy(0.5)
    1.0
    >>> binary_entropy([0, 0.2, 1]).round(3).tolist()
    [0.0, 0.722, 0.0]
    """
    try:
        p = np.asarray(p, dtype=float)
    except (TypeError, ValueError):
        raise ValueError("p is a share between 0 and 1. For labels, call entropy(y).") from None
    if (outside := ~((p >= 0) & (p <= 1))).any():
        raise ValueError(
            f"p is a share between 0 and 1, but it holds {p[outside][0]}. "
            "Divide counts by their total, or call entropy(y) on the labels."
        )
    bits = entropy_of(np.stack([p, 1 - p], axis=-1))
    return float(bits) if bits.ndim == 0 else bits


def _warn_if_shares(y: Array) -> None:
    """`entropy([0.5, 0.5])` is 0, the entropy of two equal labels, which nobody means."""
    if y.dtype.kind == "f" and y.min() >= 0 and y.max() < 1 and abs(y.sum() - 1) < 0.011:
        warn(
            "y looks like class shares, but it is read as one label for each row. "
            "For shares p, pass range(len(p)) with sample_weight=p."
        )
