"""Group each numeric column's values into a few bins, so that boosting has fewer cuts to try."""

from collections.abc import Sequence

import numpy as np

from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables import Column
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree.builder import place_thresholds
from dtutils.tree.structure import Tree


class Bins:
    """Each row's bin in each column. A numeric column's bins hold about equal weight.

    A column with at most `max_bins` distinct values gets a bin for each, and so the very
    thresholds that it would get without bins. Up to 255 categories are bins as they stand.
    Blanks get one more, after the column's `n_bins`.
    """

    def __init__(
        self, X: Floats, columns: Sequence[Column], weights: Floats, max_bins: int
    ) -> None:
        self.max_bins = min(max_bins, len(X))
        self.numeric = [j for j, column in enumerate(columns) if column.categories is None]
        self.n_bins = np.array([len(column.categories or ()) for column in columns])
        dtype = np.uint8 if self.max_bins <= 255 else np.uint32
        self.codes = np.empty(X.shape[::-1], dtype=dtype)  # (columns, rows)
        self.lowest, self.highest = np.zeros((2, X.shape[1], self.max_bins))
        for j, column in enumerate(columns):
            if column.categories is None:
                self._bin_column(j, X[:, j], weights)
            elif self.n_bins[j] <= 255:
                self.codes[j] = np.where(X[:, j] >= 0, X[:, j], self.n_bins[j])

    def _bin_column(self, column: int, x: Floats, weights: Floats) -> None:
        is_blank = np.isnan(x)
        known = np.where(is_blank, np.inf, x).argsort()[: len(x) - np.count_nonzero(is_blank)]
        values = x[known]
        is_new_value = np.r_[True, values[1:] > values[:-1]]
        starts = np.flatnonzero(is_new_value[: len(known)])  # none, if all are blank
        if len(starts) > self.max_bins:
            masses = weights[known]
            if len(starts) < len(known):
                masses = np.add.reduceat(masses, starts)
            starts = starts[_first_of_each_bin(masses, self.max_bins)]
        lengths = np.diff(starts, append=len(known))
        numbers = np.arange(len(starts), dtype=self.codes.dtype)
        self.codes[column] = self.n_bins[column] = len(starts)
        self.codes[column][known] = numbers.repeat(lengths)
        self.lowest[column, numbers] = values[starts]
        self.highest[column, numbers] = values[starts + lengths - 1]

    def as_table(self, X: Floats) -> Floats:
        """`X` with each number replaced by its bin's number."""
        table, codes = X.copy(), self.codes[self.numeric].T
        table[:, self.numeric] = np.where(codes == self.n_bins[self.numeric], np.nan, codes)
        return table

    def restore_thresholds(self, tree: Tree) -> None:
        """Turn the thresholds of a tree grown on bin numbers into the columns' own units."""
        nodes = np.flatnonzero(np.isfinite(tree.threshold))
        middle, margin = tree.threshold[nodes], tree.margin[nodes]
        low, high = (middle - margin).astype(int), (middle + margin).astype(int)
        self.place_thresholds(tree, nodes, low, high)

    def place_thresholds(self, tree: Tree, nodes: Ints, low: Ints, high: Ints) -> None:
        """Put each node's threshold halfway between the bins on either side of its cut."""
        features = tree.feature[nodes]
        place_thresholds(tree, nodes, self.highest[features, low], self.lowest[features, high])


def _first_of_each_bin(masses: Floats, n_bins: int) -> Ints:
    """Weighted quantiles of the distinct values, as the position at which each bin starts."""
    # A value as common as 0 in "capital gain" fills one bin, and leaves the others for the rest.
    while masses.max() > 1.5 * (fair_share := masses.sum() / n_bins):
        masses = np.minimum(masses, fair_share)
    running = np.cumsum(masses)
    targets = running[-1] * (np.arange(1, n_bins) - TOLERANCE) / n_bins
    starts = np.unique(np.r_[0, np.searchsorted(running, targets) + 1])
    return starts[starts < len(masses)]
