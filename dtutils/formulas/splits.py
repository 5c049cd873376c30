"""How good a split is: weighted entropy, gain, gain ratio and variance reduction."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from dtutils.formulas.impurity import entropy_of, shares_of, weighted_variance
from dtutils.tables import as_series, read_column, read_labels, read_targets, read_weights
from dtutils.tables.arrays import Array, ColumnLike, Floats, Ints

Impurity = Callable[[Array, Floats], float]  # of some rows' targets and weights


def weighted_impurity(sizes: Floats, impurities: Floats) -> Floats:
    """The impurity left after a split: each branch counts by its share of the rows."""
    return (shares_of(sizes) * impurities).sum(axis=-1)


def gain_of(before: float | Floats, sizes: Floats, impurities: Floats) -> Floats:
    """How far a split lowers the impurity."""
    return before - weighted_impurity(sizes, impurities)


def split_information_of(sizes: Floats, blank_size: float) -> Floats:
    """IV(A), the entropy of the branches' sizes. As in C4.5, blanks count as one more branch."""
    blanks = np.full_like(sizes[..., :1], blank_size)
    return entropy_of(shares_of(np.concatenate([sizes, blanks], axis=-1)))


class Branches(NamedTuple):
    """Some rows divided into branches, and measured. Blank rows are in no branch."""

    before: float  # the impurity of all the branches' rows together
    sizes: Floats
    impurities: Floats
    blank_size: float

    @classmethod
    def measure(cls, branch: Ints, y: Array, weights: Floats, impurity: Impurity) -> "Branches":
        """`branch` holds each row's branch, counted from 0, or -1 for a blank."""
        known = branch >= 0
        if not known.any():  # nothing is split
            return cls.measure(np.zeros_like(branch), y, weights, impurity)
        groups = [rows for rows in group_by_branch(branch, branch.max() + 1) if len(rows)]
        return cls(
            before=impurity(y[known], weights[known]),
            sizes=np.array([weights[rows].sum() for rows in groups]),
            impurities=np.array([impurity(y[rows], weights[rows]) for rows in groups]),
            blank_size=float(weights[~known].sum()),
        )

    @property
    def after(self) -> float:
        return float(weighted_impurity(self.sizes, self.impurities))

    @property
    def known_share(self) -> float:
        return float(self.sizes.sum() / (self.sizes.sum() + self.blank_size))

    @property
    def gain(self) -> float:
        gain = float(gain_of(self.before, self.sizes, self.impurities))
        return self.known_share * gain if abs(gain) > 1e-14 * abs(self.before) else 0.0

    @property
    def split_information(self) -> float:
        return float(split_information_of(self.sizes, self.blank_size))

    @property
    def gain_ratio(self) -> float:
        return self.gain and self.gain / self.split_information  # one branch has neither


def group_by_branch(branches: Ints, n_branches: int) -> list[Ints]:
    """For each branch, the positions that take it."""
    order = np.argsort(branches, kind="stable")
    return list(np.split(order, np.searchsorted(branches[order], np.arange(n_branches)))[1:])


def of_classes(formula: Callable[[Floats], Floats]) -> Impurity:
    """A formula of class shares, as a function of class numbers and weights."""
    return lambda classes, weights: float(formula(shares_of(np.bincount(classes, weights))))


def split_by(x: ColumnLike, y: Array, sample_weight: ColumnLike, impurity: Impurity) -> Branches:
    """Give each distinct value of `x` a branch, and measure the checked targets `y` in each."""
    _, values = read_column(x, len(y))
    weights = read_weights(sample_weight, len(y))
    branch, _ = pd.factorize(np.where(weights > 0, values, np.nan))
    return Branches.measure(branch, y, weights, impurity)


def _entropies(x: ColumnLike, y: ColumnLike, sample_weight: ColumnLike) -> Branches:
    _, classes = read_labels(y)
    return split_by(x, classes, sample_weight, of_classes(entropy_of))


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
    return _entropies(x, y, sample_weight).after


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
    return _entropies(x, y, sample_weight).gain


def split_information(x: ColumnLike, *, sample_weight: ColumnLike = None) -> float:
    """IV(A) of a column."""
    x = as_series(x, "x")
    return _entropies(x, np.zeros(len(x)), sample_weight).split_information


def gain_ratio(x: ColumnLike, y: ColumnLike, *, sample_weight: ColumnLike = None) -> float:
    """Gain(D, A) / IV(A), where IV(A) is the entropy of the column `x` itself.

    A column with many values pays for them. The arguments are those of `weighted_entropy`.
    As in C4.5, blanks count as one more value in IV(A).

    Examples
    --------
    >>> gain_ratio([1, 2, 3, 4], [0, 0, 1, 1])
    0.5
    """
    return _entropies(x, y, sample_weight).gain_ratio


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
    return split_by(x, read_targets(y), sample_weight, partial(weighted_variance, ddof=ddof)).gain
