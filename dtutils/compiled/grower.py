"""Between `Problem` and `Tree` on one side, and the kernels' plain arrays on the other."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from joblib import cpu_count

from dtutils.compiled import inputs
from dtutils.compiled.kernels import bundles, growth, shortlist, teamwork
from dtutils.compiled.kernels.bundles import (
    N_CATEGORIES,
    N_NODES,
    N_WAITING,
    Histograms,
    Lists,
    Nodes,
    Work,
)
from dtutils.compiled.predictor import add_values
from dtutils.ensemble.bins import Bins
from dtutils.ensemble.ordering import for_each, sort_column
from dtutils.tables import Column
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.builder import place_thresholds
from dtutils.tree.problem import Problem
from dtutils.tree.structure import NODE_ARRAYS, Tree

CELLS_FOR_A_THREAD = 50_000  # rows × features; fewer are counted before it has woken
_NODES_AT_ONCE = 50_000  # whose thresholds are worked out together, to bound the memory


class CompiledGrower:
    """Sorts or bins each column once, for all the trees to come. Threads may share it."""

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
        self.use_histograms = bins is not None and bins.codes.dtype == np.uint8
        self.most_categories = max(len(column.categories or ()) for column in columns)

        is_categorical = np.array([column.categories is not None for column in columns])
        n_counted = int(np.count_nonzero(~is_categorical)) * self.use_histograms
        # A helper keeps a core busy even while it waits.
        self.n_parts = max(
            min(n_threads, cpu_count(), n_counted, len(X) * n_counted // CELLS_FOR_A_THREAD), 1
        )
        self.table = bundles.Table(
            is_categorical,
            has_ties=np.zeros(len(columns), dtype=bool),
            codes=np.zeros(X.shape[::-1], dtype=np.uint32),
        )
        for j in np.flatnonzero(is_categorical):
            self.table.codes[j] = np.nan_to_num(X[:, j] + 1, nan=bundles.BLANK)

        numeric = np.flatnonzero(~is_categorical & (not self.use_histograms))
        self.sorted_at = np.searchsorted(numeric, np.arange(len(columns)))
        self.sorted_rows = np.empty((len(numeric), len(X)), dtype=np.uint32)
        values = X if bins is None or self.use_histograms else bins.as_table(X)
        for_each(lambda j: self._sort_column(j, values[:, j]), numeric, n_threads)

    def _sort_column(self, column: int, x: Floats) -> None:
        order, rises = sort_column(x)
        self.sorted_rows[self.sorted_at[column]] = order
        if not rises.all():
            self.table.has_ties[column], codes = True, self.table.codes[column]
            codes[order] = np.cumsum(np.r_[True, rises], dtype=np.uint32)
            codes[np.isnan(x)] = bundles.BLANK

    def grow(self, problem: Problem) -> Tree:
        return self._grow(problem)[0]

    def grow_and_predict(self, problem: Problem) -> tuple[Tree, Floats]:
        tree, steps = self._grow(problem)
        if tree.n_rows[0] < len(self.X):  # the kernel saw only the rows that took part
            steps = self.predict(tree)[:, 0]
        return tree, steps

    def predict(self, tree: Tree) -> Floats:
        values = np.zeros((len(self.X), tree.value.shape[1]))
        add_values([tree], self.X, values)
        return values

    def _grow(self, problem: Problem) -> tuple[Tree, Floats]:
        work = inputs.work(problem)
        numeric = work.features[~self.table.is_categorical[work.features]]
        grades, grading = inputs.grades(problem)
        lists = histograms = None
        if self.bins is not None and self.use_histograms:
            histograms = inputs.histograms(self.bins, numeric)
        else:
            lists = self._lists(numeric, problem.weights > 0, len(work.rows))
            if grades is not None:
                shortlist.add_grades(lists.entries, len(work.rows), grades)
        targets, scoring = inputs.targets(problem, grading), inputs.scoring(problem)
        groups = inputs.categories(self.most_categories, scoring.n_classes)
        nodes = inputs.nodes(problem, len(work.rows), scoring.n_classes, self.most_categories)
        limits = inputs.limits(problem)
        while work.counters[N_WAITING]:
            with self._helped(histograms, targets.pairs, work) as histograms:
                growth.grow(
                    self.table, targets, scoring, limits, work, groups, nodes, lists, histograms
                )
            work, histograms, nodes = _with_room(work, histograms, nodes, self.most_categories)
        counters, steps = work.counters, work.steps
        del work, targets, lists, histograms  # most of the memory, and no longer needed
        return self._finish(nodes, counters, problem), steps

    @cached_property
    def _helpers(self) -> ThreadPoolExecutor:
        """Kept from tree to tree. Its threads end when this grower is dropped."""
        return ThreadPoolExecutor(self.n_parts - 1)

    @contextmanager
    def _helped(
        self, histograms: Histograms | None, pairs: Floats, work: Work
    ) -> Iterator[Histograms | None]:
        """The histograms with flags of their own, which helpers watch until the block ends."""
        if histograms is None:
            yield None
            return
        histograms = histograms._replace(flags=np.full(self.n_parts, teamwork.IDLE, np.int64))
        try:
            for part in range(1, self.n_parts):
                self._helpers.submit(teamwork.help_fill, part, histograms, pairs, work)
            yield histograms
        finally:
            histograms.flags[:] = teamwork.DISMISSED

    def _lists(self, numeric: Ints, takes_part: Array, n_kept: int) -> Lists:
        """This tree's own, since growth rearranges them."""
        if self.is_single_use and (len(numeric), n_kept) == self.sorted_rows.shape:
            entries, self.sorted_rows = self.sorted_rows, np.empty((0, 0), dtype=np.uint32)
        else:
            entries = np.empty((len(numeric), n_kept + 1), dtype=np.uint32)
            lines = self.sorted_at[numeric]
            growth.keep_rows(self.sorted_rows, lines, takes_part.view(np.uint8), entries)
        return Lists(entries, line=np.searchsorted(numeric, np.arange(len(self.columns))))

    def _finish(self, nodes: Nodes, counters: Ints, problem: Problem) -> Tree:
        n_nodes = counters[N_NODES]
        arrays: dict[str, Any] = {
            name: _trimmed(getattr(nodes, name), n_nodes)
            for name in NODE_ARRAYS
            if name != "margin"
        }
        tree = Tree(
            **arrays,
            margin=np.zeros(n_nodes),
            categories=nodes.categories[: counters[N_CATEGORIES]].copy(),
            columns=self.columns,
            criterion=problem.criterion.name,
        )
        for start in range(0, n_nodes, _NODES_AT_ONCE):
            cuts = start + np.flatnonzero(nodes.low[:n_nodes][start : start + _NODES_AT_ONCE] >= 0)
            features, low, high = tree.feature[cuts], nodes.low[cuts], nodes.high[cuts]
            if self.bins is None:
                place_thresholds(tree, cuts, self.X[low, features], self.X[high, features])
                continue
            if not self.use_histograms:
                low, high = self.bins.codes[features, low], self.bins.codes[features, high]
            self.bins.place_thresholds(tree, cuts, low, high)
        return tree

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Worker processes may be handed read-only arrays."""
        vars(self).update(state, is_single_use=False)
        self.table = bundles.Table._make(inputs.plain(array) for array in self.table)
        self.sorted_rows = inputs.plain(self.sorted_rows)


def _trimmed(array: Array, length: int) -> Array:
    """The first entries, copied if a view would keep much unused memory alive."""
    return array[:length] if length > 0.9 * len(array) else array[:length].copy()


def _with_room(
    work: Work, histograms: Histograms | None, nodes: Nodes, most_categories: int
) -> tuple[Work, Histograms | None, Nodes]:
    """Double whichever list has no room for another split."""

    def doubled(array: Array) -> Array:
        return np.concatenate([array, array])

    if work.counters[N_WAITING] == len(work.waiting):
        work = work._replace(waiting=doubled(work.waiting), waiting_sums=doubled(work.waiting_sums))
        if histograms is not None:
            histograms = histograms._replace(sums=doubled(histograms.sums))
    if work.counters[N_CATEGORIES] + most_categories > len(nodes.categories):
        nodes = nodes._replace(categories=doubled(nodes.categories))
    return work, histograms, nodes
