"""Choose between the readable and the compiled code. Both give the same answer."""

import sys
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from dtutils.tables import Column
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree import routing
from dtutils.tree.bins import Bins
from dtutils.tree.constants import EVERY_BRANCH
from dtutils.tree.grower import grow
from dtutils.tree.problem import Problem
from dtutils.tree.structure import Tree

SMALL_TABLE = 200  # rows; below this, numba is never worth its start-up
# About what NumPy does in the second or so that numba takes to load.
MUCH_TO_FIT = 60_000  # rows × trees, at up to 20 columns; a lone tree counts as ten
MUCH_TO_PREDICT = 50_000  # nodes visited; 200 rows take as long as one node
LEAST_ROWS_FOR_A_THREAD = 2_000


class Grower(Protocol):
    """A table, made ready for growing any number of trees."""

    def grow(self, problem: Problem) -> Tree: ...

    def grow_and_predict(self, problem: Problem) -> tuple[Tree, Floats]:
        """The tree, and its one number for each of the table's rows."""


class ReadableGrower:
    def __init__(self, X: Floats, columns: Sequence[Column], bins: Bins | None = None) -> None:
        self.X, self.columns, self.bins = X, columns, bins
        self.table = np.ascontiguousarray(X) if bins is None else bins.as_table(X)

    def grow(self, problem: Problem) -> Tree:
        tree = grow(self.table, self.columns, problem)
        if self.bins is not None:
            self.bins.restore_thresholds(tree)
        return tree

    def grow_and_predict(self, problem: Problem) -> tuple[Tree, Floats]:
        tree = self.grow(problem)
        return tree, routing.predict_values(tree, self.X)[:, 0]


def _is_worth_compiling(n_rows: int, is_much_work: bool) -> bool:
    already_loaded = "dtutils.compiled.kernels.growth" in sys.modules
    return n_rows >= SMALL_TABLE and (is_much_work or already_loaded)


def choose_grower(
    engine: str,
    X: Floats,
    columns: Sequence[Column],
    *,
    n_trees: int = 1,
    needs_readable: bool = False,
    bins: Bins | None = None,
    n_jobs: int | None = None,
) -> Grower:
    if engine == "compiled" and needs_readable:
        raise ValueError(
            "engine='compiled' covers binary branching with the built-in criteria. For multiway "
            "branching or your own criterion, use engine='auto' or 'readable'."
        )
    if engine == "auto" and not needs_readable:
        is_much_work = len(X) * max(n_trees, 10) * max(X.shape[1] / 20, 1) >= MUCH_TO_FIT
        engine = "compiled" if _is_worth_compiling(len(X), is_much_work) else "readable"
    if engine != "compiled":
        return ReadableGrower(X, columns, bins)
    from dtutils.compiled.grower import CompiledGrower

    return CompiledGrower(X, columns, bins, n_trees=n_trees, n_threads=effective_n_jobs(n_jobs))


def _predicts_compiled(engine: str, trees: Sequence[Tree], n_rows: int) -> bool:
    if engine == "readable" or trees[0].blank_branch[0] == EVERY_BRANCH:
        return False
    work = sum(n_rows // 200 + min(tree.n_nodes, 10 * n_rows) for tree in trees)
    return engine == "compiled" or _is_worth_compiling(
        max(n_rows, int(trees[0].n_rows[0])), work >= MUCH_TO_PREDICT
    )


def add_values(
    trees: Sequence[Tree], X: Floats, totals: Floats, engine: str, n_jobs: int | None = None
) -> None:
    """Add each tree's values to `totals`, (rows, outputs), one tree after another.

    Threads take different rows, so the order of additions never depends on their number.
    """
    if not _predicts_compiled(engine, trees, len(X)):
        for tree in trees:
            totals += routing.predict_values(tree, X)
        return
    from dtutils.compiled import predictor as compiled_predictor

    n_threads = min(effective_n_jobs(n_jobs), len(X) // LEAST_ROWS_FOR_A_THREAD)
    if n_threads <= 1:
        compiled_predictor.add_values(trees, X, totals)
        return
    parts = zip(np.array_split(X, n_threads), np.array_split(totals, n_threads), strict=True)
    Parallel(n_threads, require="sharedmem")(
        delayed(compiled_predictor.add_values)(trees, rows, out) for rows, out in parts
    )


def sum_values(trees: Sequence[Tree], X: Floats, engine: str, n_jobs: int | None = None) -> Floats:
    totals = np.zeros((len(X), trees[0].value.shape[1]))
    add_values(trees, X, totals, engine, n_jobs)
    return totals


def last_nodes(tree: Tree, X: Floats, engine: str) -> Ints:
    if not _predicts_compiled(engine, [tree], len(X)):
        return routing.last_nodes(tree, X)
    from dtutils.compiled import predictor as compiled_predictor

    return compiled_predictor.find_leaves(tree, X)
