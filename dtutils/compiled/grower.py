"""Between `Problem` and `Tree` on one side, and the kernels' plain arrays on the other."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from joblib import cpu_count

from dtutils.compiled import inputs
from dtutils.compiled.kernels import growth as growth_kernels
from dtutils.compiled.kernels import histograms, sorting
from dtutils.compiled.kernels.bundles import BIN, COLUMN, NONE, Categories, Growth, Table
from dtutils.compiled.predictor import add_values
from dtutils.ensemble.bins import Bins, for_each
from dtutils.tables import Column
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.builder import place_thresholds
from dtutils.tree.problem import Problem
from dtutils.tree.structure import NODE_ARRAYS, Tree

CELLS_FOR_A_THREAD = 100_000  # rows × features; fewer are counted before it has woken
FEW_VALUES = 256  # a column with no more is quickly counted or sorted in any node
SHARE_FOR_LISTS = 1 / 8  # of the features; if nodes draw fewer, each sorts only what it drew
_NODES_AT_ONCE = 50_000  # whose thresholds are worked out together, to bound the memory


class CompiledGrower:
    """Turns each column into codes once, for all the trees to come. Threads may share it."""

    def __init__(
        self,
        X: Floats,
        columns: Sequence[Column],
        bins: Bins | None,
        is_single_use: bool,
        n_threads: int,
    ) -> None:
        self.X, self.columns, self.bins = X, tuple(columns), bins
        self.is_single_use = is_single_use
        self.n_threads = min(n_threads, cpu_count()) if n_threads > 1 else 1
        self.layout = np.zeros(len(columns), COLUMN)
        self.layout["is_text"] = [column.categories is not None for column in columns]
        self.layout["blank"] = [len(column.categories or ()) for column in columns]
        self.layout["first_bin"] = self.layout["line"] = NONE
        self.is_binned = np.zeros(len(columns), dtype=bool)
        self.bytes = np.empty((0, 0), np.uint8)
        if bins is not None and bins.codes.dtype == np.uint8:
            self.bytes, self.is_binned = bins.codes, bins.n_bins <= 255
            self.layout["blank"] = bins.n_bins
        widths = self.layout["blank"][self.is_binned] + 1
        self.layout["first_bin"][self.is_binned] = widths.cumsum() - widths
        self.n_kept_bins = int(widths.sum())

        self.codes = np.empty(X.shape[::-1], np.uint32)
        numeric = ~self.layout["is_text"] & ~self.is_binned
        self.sorted_at = numeric.cumsum() - 1
        self.sorted_rows = np.empty((np.count_nonzero(numeric), len(X)), np.uint32)
        for_each(self._encode, np.flatnonzero(~self.is_binned), n_threads)
        self.has_many = numeric & (self.layout["blank"] > FEW_VALUES)
        self.most_codes = int(self.layout["blank"].max()) + 1
        self.most_categories = max(len(column.categories or ()) for column in columns)

    def _encode(self, j: int) -> None:
        x, column = self.X[:, j], self.layout[j]
        if column.is_text:
            self.codes[j] = np.where(x >= 0, x, column.blank)
            return
        x = np.where(np.isnan(x), np.inf, x if self.bins is None else self.bins.codes[j])
        self.sorted_rows[self.sorted_at[j]] = order = x.argsort()
        x = x[order]
        ranks = np.zeros(len(x), np.uint32)
        np.cumsum(x[1:] > x[:-1], out=ranks[1:])
        self.codes[j][order] = ranks
        column.blank = int(ranks[-1]) + (x[-1] < np.inf)

    def grow(self, problem: Problem) -> Tree:
        return self._finish(self._grow(problem), problem)

    def grow_and_predict(self, problem: Problem) -> tuple[Tree, Floats]:
        growth = self._grow(problem)
        tree = self._finish(growth, problem)
        saw_all_rows = tree.n_rows[0] == len(self.X)
        return tree, growth.steps if saw_all_rows else self.predict(tree)[:, 0]

    def predict(self, tree: Tree) -> Floats:
        values = np.zeros((len(self.X), tree.value.shape[1]))
        add_values([tree], self.X, values)
        return values

    def _grow(self, problem: Problem) -> Growth:
        work, targets = inputs.work(problem, self.most_codes), inputs.targets(problem)
        table = self._table(problem, len(work.rows))
        binned = table.features[self.is_binned[table.features]]
        n_parts = min(self.n_threads, len(binned))
        rows_to_share = 2 * CELLS_FOR_A_THREAD // len(binned) if n_parts > 1 else inputs.NO_LIMIT
        rules = inputs.rules(problem)
        limits = inputs.limits(problem, rows_to_share)
        classes = inputs.classes(problem, rules.n_classes, self.most_codes)
        present = np.empty(self.most_categories, np.int32)
        sides = Categories(present, goes_right=np.empty(self.most_codes, np.uint8))
        growth = inputs.growth(problem, work.rows, max(rules.n_classes, 1), len(present))
        progress = growth.progress[0]
        if len(binned):
            progress["to_count"] = 0
        while True:
            growth_kernels.grow(table, binned, targets, classes, rules, limits, sides, work, growth)
            if progress["n_waiting"] == 0:
                return growth
            if progress["to_count"] != NONE:
                self._count(binned, n_parts, table, targets.pairs, work.rows, growth)
                progress["to_count"] = NONE
            table, growth = _with_room(table, growth, len(present))

    def _table(self, problem: Problem, n_rows: int) -> Table:
        """With this tree's own sorted lists, since growth rearranges them."""
        features, layout = problem.features.astype(np.int64), self.layout
        listed, lists = features[self.has_many[features]], self.sorted_rows[:0]
        if len(listed) and (problem.rules.max_features or np.inf) >= SHARE_FOR_LISTS * len(
            features
        ):
            layout = layout.copy()
            layout["line"][listed] = np.arange(len(listed))
            if self.is_single_use and (len(listed), n_rows) == self.sorted_rows.shape:
                lists, self.sorted_rows = self.sorted_rows, np.empty((0, 0), np.uint32)
            else:
                lists = np.empty((len(listed), n_rows + 1), np.uint32)
                takes_part = (problem.weights > 0).view(np.uint8)
                sorting.keep_rows(self.sorted_rows, self.sorted_at[listed], takes_part, lists)
        sums = np.empty((inputs.FIRST_PLACES, self.n_kept_bins), BIN)
        return Table(layout, features, self.bytes, self.codes, sums, lists)

    @cached_property
    def _helpers(self) -> ThreadPoolExecutor:
        """Kept from tree to tree. Its threads end when this grower is dropped."""
        return ThreadPoolExecutor(max(self.n_threads - 1, 1))

    def _count(self, features: Ints, n_parts: int, *bundles: Any) -> None:
        """Share a node's histograms among threads. A part that none has begun is taken back."""
        ends = [part * len(features) // n_parts for part in range(n_parts + 1)]
        own, *others = (features[start:stop] for start, stop in pairwise(ends))
        offers = [self._helpers.submit(histograms.fill_part, part, *bundles) for part in others]
        histograms.fill_part(own, *bundles)
        for part, offer in zip(others, offers, strict=True):
            if offer.cancel():
                histograms.fill_part(part, *bundles)
            else:
                offer.result()

    def _finish(self, growth: Growth, problem: Problem) -> Tree:
        n_nodes, _, n_categories, _, _ = growth.progress.item()
        nodes = growth.nodes[:n_nodes]
        arrays: dict[str, Any] = {
            name: (growth.values[:n_nodes] if name == "value" else nodes[name]).copy()
            for name in NODE_ARRAYS
        }
        tree = Tree(
            **arrays,
            categories=growth.categories[:n_categories].copy(),
            columns=self.columns,
            criterion=problem.criterion.name,
        )
        all_cuts = (nodes["low"] != NONE).nonzero()[0]
        for start in range(0, len(all_cuts), _NODES_AT_ONCE):
            cuts = all_cuts[start : start + _NODES_AT_ONCE]
            features, low, high = tree.feature[cuts], nodes["low"][cuts], nodes["high"][cuts]
            if self.bins is None:
                place_thresholds(tree, cuts, self.X[low, features], self.X[high, features])
                continue
            if not self.n_kept_bins:
                low, high = self.bins.codes[features, low], self.bins.codes[features, high]
            self.bins.place_thresholds(tree, cuts, low, high)
        return tree

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Worker processes may be handed read-only arrays."""
        vars(self).update(state, is_single_use=False)
        for name in ("layout", "bytes", "codes", "sorted_rows"):
            setattr(self, name, inputs.plain(state[name]))
        self.layout = self.layout.view(COLUMN)


def _with_room(table: Table, growth: Growth, most_categories: int) -> tuple[Table, Growth]:
    """Double whichever list has no room for another split."""
    _, n_waiting, n_categories, _, _ = growth.progress.item()
    if n_waiting == len(growth.waiting):
        growth = growth._replace(waiting=_doubled(growth.waiting))
        growth.waiting["slot"][n_waiting:] += n_waiting
        table = table._replace(histograms=_doubled(table.histograms))
    if n_categories + most_categories > len(growth.categories):
        growth = growth._replace(categories=_doubled(growth.categories))
    return table, growth


def _doubled(array: Array) -> Array:
    return np.concatenate([array, array], dtype=array.dtype)
