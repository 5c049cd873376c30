"""A `Problem` as the kernels' bundles. Types never vary: numba would compile again."""

from typing import Any

import numpy as np

from dtutils.compiled.kernels import bundles
from dtutils.compiled.kernels.sorting import MOST_BUCKETS
from dtutils.ensemble.newton import NewtonStep
from dtutils.formulas.criteria import ClassCriterion, Entropy, SquaredError
from dtutils.formulas.impurity import x_log_x
from dtutils.tables.arrays import Array, Ints
from dtutils.tree.problem import Problem
from dtutils.tree.structure import BOOSTING

_CRITERIA = {
    "entropy": bundles.ENTROPY,
    "gini": bundles.GINI,
    "gain_ratio": bundles.GAIN_RATIO,
    "error": bundles.ERROR,
    "squared_error": bundles.SQUARED_ERROR,
    BOOSTING: bundles.NEWTON_STEP,
}
NO_LIMIT = 2**62
CELLS_BETWEEN_PAUSES = 30_000_000  # a fraction of a second, after which Ctrl-C is heard
FIRST_PLACES = 8  # in the waiting list: enough for the default depth of boosting


def plain(array: Array) -> Array:
    """A contiguous, writable array: numba would compile everything again for another kind."""
    return np.require(array, requirements=["C", "W", "E"])


def targets(problem: Problem) -> bundles.Targets:
    criterion, weights = problem.criterion, problem.weights
    pairs, nothing = np.empty(len(weights), bundles.PAIR), np.empty(0)
    if isinstance(criterion, NewtonStep):
        pairs["weight"], pairs["total"] = criterion.h, criterion.g
        are_equal = weights.min() == weights.max()
        return bundles.Targets(pairs, nothing, nothing if are_equal else plain(weights))
    pairs["weight"] = weights
    if isinstance(criterion, ClassCriterion):
        pairs["total"] = weights * criterion.y if criterion.n_classes == 2 else criterion.y
    y = plain(criterion.y) if isinstance(criterion, SquaredError) else nothing
    return bundles.Targets(pairs, y, nothing)


def rules(problem: Problem) -> bundles.Rules:
    return bundles.Rules(
        _CRITERIA[problem.criterion.name],
        getattr(problem.criterion, "n_classes", 0),
        min(problem.rules.min_samples_leaf, NO_LIMIT),
        min(int(problem.rules.min_category_rows or 0), NO_LIMIT),
        float(getattr(problem.criterion, "min_child_weight", 0)),
        float(getattr(problem.criterion, "reg_lambda", 0)),
    )


def limits(problem: Problem, rows_to_share: int) -> bundles.Limits:
    rules = problem.rules
    return bundles.Limits(
        NO_LIMIT if rules.max_depth is None else min(int(rules.max_depth), NO_LIMIT),
        min(max(rules.min_samples_split, 2), NO_LIMIT),
        -np.inf if rules.min_gain is None else float(rules.min_gain),
        float(problem.min_weighted_gain),
        rules.max_features or NO_LIMIT,
        float(getattr(problem.criterion, "learning_rate", 1)),
        float(getattr(problem.criterion, "resolution", 0)),
        rows_to_share,
        CELLS_BETWEEN_PAUSES,
    )


def classes(problem: Problem, n_classes: int, n_bins: int) -> bundles.Classes:
    weights, logs = problem.weights, np.empty(0)
    if isinstance(problem.criterion, Entropy) and (weights == weights.round()).all():
        total = weights.sum()
        logs = x_log_x(np.arange(total + 1)) if total <= 4 * len(weights) else logs
    by_bin = np.empty((n_bins, n_classes if n_classes > 2 else 0))
    return bundles.Classes(np.empty((3, n_classes)), by_bin, logs)


def work(problem: Problem, n_bins: int, sorts_rows: bool) -> bundles.Work:
    """Memory that is never written costs nothing, here and in `growth`."""
    n_rows, takes_part = len(problem.weights), problem.weights > 0
    if np.count_nonzero(takes_part) == n_rows:
        rows = np.arange(n_rows, dtype=np.uint32)
    else:
        rows = takes_part.nonzero()[0].astype(np.uint32)
    n_keys = max(len(rows) * sorts_rows, n_bins, len(problem.features), MOST_BUCKETS)
    return bundles.Work(
        rows,
        spare_rows=np.empty_like(rows),
        marks=np.empty(n_rows, np.uint8),
        keys=np.empty((3, n_keys), np.int64),
        bins=np.empty(n_bins, bundles.BIN),
        drawn=np.empty(len(problem.features), np.int64),
        cut=np.zeros(1, bundles.CUT),
    )


def growth(problem: Problem, rows: Ints, n_categories: int, has_histograms: bool) -> bundles.Growth:
    """With the root on the waiting list, and room for the largest tree possible."""
    criterion, depth, n_rows = problem.criterion, problem.rules.max_depth, len(rows)
    size = 2 * n_rows if depth is None else min(2 * n_rows, 2 ** (min(int(depth), 40) + 1))
    waiting = np.zeros(FIRST_PLACES, bundles.NODE)
    waiting["stop"], waiting["seed"], waiting["slot"] = n_rows, problem.seed, range(FIRST_PLACES)
    if isinstance(criterion, NewtonStep):
        chosen: Any = rows if n_rows < len(problem.weights) else slice(None)
        waiting["weight"], waiting["total"] = criterion.h[chosen].sum(), criterion.g[chosen].sum()
        has_histograms &= bool(waiting["weight"][0] >= 2 * criterion.min_child_weight)  # or no cut
    return bundles.Growth(
        np.array(
            [(1, 1, 0, 0 if has_histograms else bundles.NONE, bundles.NONE)], bundles.PROGRESS
        ),
        waiting,
        nodes=np.empty(size, bundles.GROWN),
        values=np.empty((size, getattr(criterion, "n_classes", 1))),
        categories=np.empty(16 * n_categories, np.int32),
        steps=np.empty(len(problem.weights)),
    )
