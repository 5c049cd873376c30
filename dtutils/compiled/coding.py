"""A table as the kernels see it: each column's categories, bins or ranks, counted from 0."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from dtutils.compiled import inputs
from dtutils.compiled.kernels import sorting
from dtutils.compiled.kernels.bundles import BIN, COLUMN, NONE, Table
from dtutils.ensemble.bins import Bins
from dtutils.tables import Column
from dtutils.tables.arrays import Floats, Ints, Mask
from dtutils.tree.problem import Problem

FEW_VALUES = 256  # a column with no more is quickly counted or sorted in any node
SHARE_FOR_LISTS = 1 / 8  # of the features; if nodes draw fewer, each sorts only what it drew


class Coding:
    """Made once, for all the trees to come. Threads may share it."""

    def __init__(
        self, X: Floats, columns: Sequence[Column], bins: Bins | None, n_threads: int
    ) -> None:
        self.columns = np.zeros(len(columns), COLUMN)
        self.columns["is_text"] = [column.categories is not None for column in columns]
        self.columns["blank"] = [len(column.categories or ()) for column in columns]
        self.columns["first_bin"] = self.columns["line"] = NONE

        # Columns whose bins fit in a byte keep their histograms from node to node.
        self.bins: Ints = np.empty((0, 0), np.uint8)
        self.is_binned: Mask = np.zeros(len(columns), bool)
        if bins is not None and bins.codes.dtype == np.uint8:
            self.bins, self.is_binned = bins.codes, bins.n_bins <= 255
            self.columns["blank"] = bins.n_bins
        widths = self.columns["blank"][self.is_binned] + 1
        self.columns["first_bin"][self.is_binned] = widths.cumsum() - widths
        self.n_bins = int(widths.sum())

        is_ranked = ~self.columns["is_text"] & ~self.is_binned
        self.codes = np.empty((0, 0) if self.is_binned.all() else X.shape[::-1], np.uint32)
        self.sorted_rows: Ints = np.empty((np.count_nonzero(is_ranked), len(X)), np.uint32)
        self.sorted_at = is_ranked.cumsum() - 1
        with ThreadPoolExecutor(n_threads) as threads:
            each: Any = threads.map if n_threads > 1 else map  # a thread keeps the memory it frees
            list(each(lambda j: self._encode(j, X[:, j], bins), np.flatnonzero(~self.is_binned)))
        self.has_many = is_ranked & (self.columns["blank"] > FEW_VALUES)
        self.most_codes = int(self.columns["blank"].max()) + 1

    def _encode(self, j: int, x: Floats, bins: Bins | None) -> None:
        column = self.columns[j]
        if column.is_text:
            self.codes[j] = np.where(x >= 0, x, column.blank)
            return
        x = np.where(np.isnan(x), np.inf, x if bins is None else bins.codes[j])
        order, ranks = x.argsort(), np.zeros(len(x), np.uint32)
        x = x[order]
        np.cumsum(x[1:] > x[:-1], out=ranks[1:])
        self.codes[j][order] = ranks
        column.blank = int(ranks[-1]) + (x[-1] < np.inf)
        if column.blank > FEW_VALUES:
            self.sorted_rows[self.sorted_at[j]] = order

    def table(self, problem: Problem, features: Ints, n_rows: int, is_last: bool) -> Table:
        """With sorted lists of this tree's own, since growth rearranges them."""
        columns, lists = self.columns, self.sorted_rows[:0]
        listed, n_drawn = features[self.has_many[features]], problem.rules.max_features or np.inf
        if len(listed) and n_drawn >= SHARE_FOR_LISTS * len(features):
            columns = columns.copy()
            columns["line"][listed] = np.arange(len(listed))
            if is_last and (len(listed), n_rows) == self.sorted_rows.shape:
                lists, self.sorted_rows = self.sorted_rows, np.empty((0, 0), np.uint32)
            else:
                lists = np.empty((len(listed), n_rows + 1), np.uint32)
                takes_part = (problem.weights > 0).view(np.uint8)
                sorting.keep_rows(self.sorted_rows, self.sorted_at[listed], takes_part, lists)
        histograms = np.empty((inputs.FIRST_PLACES, self.n_bins), BIN)
        return Table(columns, features, self.bins, self.codes, histograms, lists)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Worker processes may be handed read-only arrays."""
        vars(self).update(state, columns=np.array(state["columns"], COLUMN))
        for name in ("bins", "codes", "sorted_rows"):
            setattr(self, name, inputs.plain(state[name]))
