"""Choose between the readable and the compiled code. Both give the same answer.

"auto" starts with the readable code, and moves once that has taken as long as loading the
compiled code would. So it never takes much more than twice as long as the better choice.
"""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module

import numpy as np
from joblib import effective_n_jobs

from dtutils.ensemble.bins import Bins
from dtutils.tables import Column, warn
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree import routing
from dtutils.tree.constants import EVERY_BRANCH
from dtutils.tree.grower import grow
from dtutils.tree.problem import Grower, Problem
from dtutils.tree.structure import Tree

SECONDS_TO_LOAD = 0.5
# A single job this large would take the readable code about as long, so it is not even begun.
MUCH_TO_FIT = 15_000  # cells of the table
MUCH_TO_PREDICT = 25_000  # nodes visited; 200 rows take as long as one node
LEAST_ROWS_FOR_A_THREAD = 2_000
# A gain ratio divides by a number as small as the lightest row's share of all the weight. Below
# this share, rounding could decide a tie, and each grower its own way: so only one of them runs.
LEAST_SHARE_IN_A_RATIO = 1e-6


class Stopwatch:
    """The processor time that this process has spent in the readable code."""

    seconds = 0.0

    @classmethod
    @contextmanager
    def running(cls) -> Iterator[None]:
        start = time.thread_time()
        yield
        cls.seconds += time.thread_time() - start


@cache
def _can_compile() -> bool:
    try:
        import_module("numba")
    except Exception as error:  # a numba that does not suit NumPy or the system raises all sorts
        warn(
            f"numba could not be imported ({error}), so dtutils uses its readable engine. "
            "The models are the same, but large tables take much longer. To mend it, run "
            "python -m pip install --upgrade numba.",
            RuntimeWarning,
        )
        return False
    return True


def _is_loaded() -> bool:
    return "dtutils.compiled.predictor" in sys.modules


def _uses_compiled(engine: str, is_much_work: bool) -> bool:
    if engine == "auto":
        is_worth_it = _is_loaded() or is_much_work or Stopwatch.seconds > SECONDS_TO_LOAD
        return is_worth_it and _can_compile()
    return engine == "compiled" and _can_compile()


def engine_for(engine: str, problem: Problem) -> str:
    """The user's choice of engine, unless only the readable one can solve the problem."""
    if problem.rules.multiway or problem.own_impurity is not None:
        if engine == "compiled":
            raise ValueError(
                "engine='compiled' covers binary branching with the built-in criteria. For "
                "multiway branching or your own criterion, use engine='auto' or 'readable'."
            )
        return "readable"
    if problem.criterion.name == "gain_ratio":
        weights = problem.weights[problem.weights > 0]
        if weights.min() < min(LEAST_SHARE_IN_A_RATIO * weights.sum(), weights.max()):
            return "readable"
    return engine


def lacks_its_compiler(engine: str, X: Floats) -> bool:
    """Whether this is a job for the compiled code, which the readable code must do instead."""
    return engine != "readable" and X.size >= MUCH_TO_FIT and not _can_compile()


class ReadableGrower:
    def __init__(self, X: Floats, columns: Sequence[Column], bins: Bins | None = None) -> None:
        self.X, self.columns, self.bins = X, columns, bins
        self.table = X if bins is None else bins.as_table(X)

    def grow(self, problem: Problem) -> Tree:
        with Stopwatch.running():
            tree = grow(self.table, self.columns, problem)
        if self.bins is not None:
            self.bins.restore_thresholds(tree)
        return tree

    def grow_and_predict(self, problem: Problem) -> tuple[Tree, Floats]:
        tree = self.grow(problem)
        return tree, self.predict(tree)[:, 0]

    def predict(self, tree: Tree) -> Floats:
        return sum_values([tree], self.X, "readable")


@dataclass
class EitherGrower:
    """Gives each tree to whichever grower is by then the better choice."""

    engine: str
    X: Floats
    columns: Sequence[Column]
    bins: Bins | None = None
    is_single_use: bool = False
    n_jobs: int | None = None

    def __post_init__(self) -> None:
        self._chosen()  # now, so that a forest's workers share one copy of the sorted table

    def _chosen(self) -> Grower:
        is_much_work = self.X.size >= MUCH_TO_FIT
        return self._compiled if _uses_compiled(self.engine, is_much_work) else self._readable

    @cached_property
    def _readable(self) -> Grower:
        return ReadableGrower(self.X, self.columns, self.bins)

    @cached_property
    def _compiled(self) -> Grower:
        from dtutils.compiled.grower import CompiledGrower

        n_threads = effective_n_jobs(self.n_jobs)
        return CompiledGrower(self.X, self.columns, self.bins, self.is_single_use, n_threads)

    def grow(self, problem: Problem) -> Tree:
        return self._chosen().grow(problem)

    def grow_and_predict(self, problem: Problem) -> tuple[Tree, Floats]:
        return self._chosen().grow_and_predict(problem)

    def predict(self, tree: Tree) -> Floats:
        return sum_values([tree], self.X, self.engine)


def _predicts_compiled(engine: str, trees: Sequence[Tree], n_rows: int) -> bool:
    if trees[0].blank_branch[0] == EVERY_BRANCH:
        return False
    if _uses_compiled(engine, is_much_work=False):
        return True
    work = sum(n_rows // 200 + min(tree.n_nodes, 10 * n_rows) for tree in trees)
    return _uses_compiled(engine, is_much_work=work >= MUCH_TO_PREDICT)


def add_values(
    trees: Sequence[Tree], X: Floats, totals: Floats, engine: str, n_jobs: int | None = None
) -> None:
    """Add each tree's values to `totals`, (rows, outputs), one tree after another.

    Threads take different rows, so the order of additions never depends on their number.
    """
    if not _predicts_compiled(engine, trees, len(X)):
        with Stopwatch.running():
            for tree in trees:
                totals += routing.predict_values(tree, X)
        return
    from dtutils.compiled import predictor

    most_threads = len(X) // LEAST_ROWS_FOR_A_THREAD
    n_threads = min(effective_n_jobs(n_jobs), most_threads) if most_threads > 1 else 1
    predictor.add_values(trees, X, totals, n_threads)


def sum_values(trees: Sequence[Tree], X: Floats, engine: str, n_jobs: int | None = None) -> Floats:
    totals = np.zeros((len(X), trees[0].value.shape[1]))
    add_values(trees, X, totals, engine, n_jobs)
    return totals


def last_nodes(tree: Tree, X: Floats, engine: str) -> Ints:
    if not _predicts_compiled(engine, [tree], len(X)):
        with Stopwatch.running():
            return routing.last_nodes(tree, X)
    from dtutils.compiled import predictor

    return predictor.find_leaves(tree, X)
