"""Between `Problem` and `Tree` on one side, and the kernels' plain arrays on the other."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from joblib import cpu_count

from dtutils.compiled import inputs
from dtutils.compiled.coding import Coding
from dtutils.compiled.kernels import growth as growth_kernels
from dtutils.compiled.kernels import histograms
from dtutils.compiled.kernels.bundles import NONE, Categories, Growth, Table
from dtutils.compiled.predictor import add_values
from dtutils.ensemble.bins import Bins
from dtutils.tables import Column
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.builder import place_thresholds
from dtutils.tree.problem import Problem
from dtutils.tree.structure import NODE_ARRAYS, Tree

CELLS_TO_SHARE = 400_000  # rows × features; fewer are counted before another thread has woken
_NODES_AT_ONCE = 50_000  # whose thresholds are worked out together, to bound the memory


class CompiledGrower:
    """A table, made ready for any number of trees. Threads may share it."""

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
        self.coding = Coding(X, columns, bins, n_threads)
        self.most_categories = max(len(column.categories or ()) for column in columns)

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
        coding, features = self.coding, problem.features.astype(np.int64)
        binned = features[coding.is_binned[features]]
        n_parts = min(self.n_threads, len(binned))
        rows_to_share = CELLS_TO_SHARE // len(binned) if n_parts > 1 else inputs.NO_LIMIT
        work = inputs.work(problem, coding.most_codes, sorts_rows=len(binned) < len(features))
        table = coding.table(problem, features, len(work.rows), is_last=self.is_single_use)
        targets = inputs.targets(problem)
        rules, limits = inputs.rules(problem), inputs.limits(problem, rows_to_share)
        classes = inputs.classes(problem, rules.n_classes, coding.most_codes)
        present = np.empty(self.most_categories, np.int32)
        sides = Categories(present, goes_right=np.empty(coding.most_codes, np.uint8))
        growth = inputs.growth(problem, work.rows, len(present), has_histograms=len(binned) > 0)
        while True:
            growth_kernels.grow(table, binned, targets, classes, rules, limits, sides, work, growth)
            _, n_waiting, _, to_count, _ = growth.progress.item()
            if n_waiting == 0:
                return growth
            if to_count != NONE and n_parts > 1:
                self._count(binned, n_parts, table, targets.pairs, work.rows, growth)
                growth.progress["to_count"] = NONE
            table, growth = _with_room(table, growth, len(present))

    @cached_property
    def _helpers(self) -> ThreadPoolExecutor:
        """Kept from tree to tree. Its threads end when this grower is dropped."""
        return ThreadPoolExecutor(self.n_threads - 1)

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
            if not self.coding.n_bins:  # the kernel named rows, and not their bins
                low, high = self.bins.codes[features, low], self.bins.codes[features, high]
            self.bins.place_thresholds(tree, cuts, low, high)
        return tree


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
