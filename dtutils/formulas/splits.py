"""How good a split is: weighted entropy, gain, gain ratio and variance reduction."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dtutils.formulas.impurity import entropy_of, weighted_variance
from dtutils.tables import as_series, read_column, read_labels, read_targets, read_weights
from dtutils.tables.arrays import ColumnLike, Floats, Ints
from dtutils.tree.routing import group_by_branch


class Branches(NamedTuple):
    """The rows of a table, divided by the distinct values of one column."""

    rows: list[Ints]  # one entry for each value
    known: Ints  # all the rows where the column is not blank
    weights: Floats

    @property
    def shares(self) -> Floats:
        """Each branch's part of the known rows."""
        sizes = np.array([self.weights[rows].sum() for rows in self.rows])
        return sizes / sizes.sum()

    @property
    def known_share(self) -> float:
        return float(self.weights[self.known].sum() / self.weights.sum())


def branches_of(x: ColumnLike, n_rows: int, sample_weight: ColumnLike) -> Branches:
    _, values = read_column(x, n_rows)
    weights = read_weights(sample_weight, n_rows)
    branch, distinct = pd.factorize(np.where(weights > 0, values, np.nan))
    rows = group_by_branch(branch, len(distinct)) if len(distinct) else []
    return Branches(rows, np.flatnonzero(branch >= 0), weights)


def _fall(before: float, after: float) -> float:
    """before − after, with a difference that is only rounding given as 0."""
    return 0.0 if abs(before - after) <= 1e-14 * before else float(before - after)


def weighted_entropy(x: ColumnLike, y: ColumnLike, *, sample_weight: ColumnLike = None) -> float:
    """The entropy left after a split: Ent(D|A) = Σ |Dᵛ|/|D| · Ent(Dᵛ).

    Parameters
    ----------
    x : column
        Each distinct value is a branch, so a boolean mask is a left/right split.
        Rows where it is blank are left out; if it is wholly blank, nothing is split.
    y : column
        Labels of any type.
    sample_weight : column, optional
        How much each row counts.

    Examples
    --------
    >>> weighted_entropy(["a", "a", "b", "b"], [0, 1, 1, 1])
    0.5
    """
    _, labels = read_labels(y)
    split = branches_of(x, len(labels), sample_weight)
    if not split.rows:
        return entropy_of(labels, split.weights)
    entropies = [entropy_of(labels[rows], split.weights[rows]) for rows in split.rows]
    return float(np.sum(split.shares * entropies))


def information_gain(x: ColumnLike, y: ColumnLike, *, sample_weight: ColumnLike = None) -> float:
    """How far a split lowers the entropy: Gain(D, A) = Ent(D) − Ent(D|A).

    The arguments are those of `weighted_entropy`. With blanks in `x`, the gain is taken on
    the known rows and scaled by their share (C4.5's rule).

    Examples
    --------
    >>> information_gain(["a", "a", "b", "b"], [0, 0, 1, 1])
    1.0
    >>> information_gain(["a", None, "b", None], [0, 0, 1, 1])
    0.5
    """
    _, labels = read_labels(y)
    split = branches_of(x, len(labels), sample_weight)
    before = entropy_of(labels[split.known], split.weights[split.known])
    after = sum(
        share * entropy_of(labels[rows], split.weights[rows])
        for share, rows in zip(split.shares, split.rows, strict=True)
    )
    return split.known_share * _fall(before, after)


def split_information(x: ColumnLike, *, sample_weight: ColumnLike = None) -> float:
    """IV(A), the entropy of the branches' sizes. As in C4.5, blanks count as one more branch."""
    _, values = read_column(x)
    branch, _ = pd.factorize(values, use_na_sentinel=False)
    return entropy_of(branch, read_weights(sample_weight, len(branch)))


def gain_ratio(x: ColumnLike, y: ColumnLike, *, sample_weight: ColumnLike = None) -> float:
    """Gain(D, A) / IV(A), where IV(A) is the entropy of the column `x` itself.

    A column with many values pays for them. The arguments are those of `weighted_entropy`.
    As in C4.5, blanks count as one more value in IV(A).

    Examples
    --------
    >>> gain_ratio([1, 2, 3, 4], [0, 0, 1, 1])
    0.5
    """
    x = as_series(x, "x")  # it is read twice, which an iterator would not survive
    gain = information_gain(x, y, sample_weight=sample_weight)
    if gain == 0:  # as for a constant column, whose IV is 0 too
        return 0.0
    return gain / split_information(x, sample_weight=sample_weight)


def variance_reduction(
    x: ColumnLike, y: ColumnLike, ddof: int = 0, *, sample_weight: ColumnLike = None
) -> float:
    """How far a split lowers the variance: Var(D) − Σ |Dᵛ|/|D| · Var(Dᵛ).

    `x` and its blanks are treated as in `information_gain`, and `ddof` as in `variance`.

    Examples
    --------
    >>> variance_reduction([True, True, False, False], [1, 1, 5, 5])
    4.0
    """
    targets = read_targets(y)
    split = branches_of(x, len(targets), sample_weight)
    if not split.rows:
        return 0.0
    before = weighted_variance(targets[split.known], split.weights[split.known], ddof)
    after = sum(
        share * weighted_variance(targets[rows], split.weights[rows], ddof)
        for share, rows in zip(split.shares, split.rows, strict=True)
    )
    return split.known_share * _fall(before, after)
