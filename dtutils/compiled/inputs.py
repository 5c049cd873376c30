"""A `Problem` as the kernels' bundles. Types never vary: numba would compile again."""

from typing import Any

import numpy as np

from dtutils.compiled.kernels import bundles
from dtutils.ensemble.bins import Bins
from dtutils.ensemble.newton import NewtonStep
from dtutils.formulas.criteria import ClassCriterion, Entropy, SquaredError
from dtutils.formulas.impurity import x_log_x
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.problem import Problem
from dtutils.tree.structure import BOOSTING, NODE_ARRAYS

_CRITERIA = {
    "entropy": bundles.ENTROPY,
    "gini": bundles.GINI,
    "gain_ratio": bundles.GAIN_RATIO,
    "error": bundles.ERROR,
    "squared_error": bundles.SQUARED_ERROR,
    BOOSTING: bundles.NEWTON_STEP,
}
_NO_LIMIT = 2**62
_FIRST_PLACES = 8  # in the waiting list: enough for the default depth of boosting
WORTH_GRADES = 1_000  # rows; a smaller node is scanned as fast as it is ruled out


def plain(array: Array) -> Array:
    """A contiguous, writable array: numba would compile everything again for another kind."""
    return np.require(array, requirements=["C", "W", "E"])


def grades(problem: Problem) -> tuple[Ints | None, bundles.Grading]:
    """Each row's grade, if the problem allows them (see `compiled/shortlist.py`)."""
    criterion, row_bits = problem.criterion, 2**bundles.GRADE_SHIFT - 1
    fits = WORTH_GRADES <= len(problem.weights) <= row_bits
    if fits and isinstance(criterion, SquaredError) and _has_equal_weights(problem):
        step = max(float(np.ptp(criterion.y)), 1e-100) / 255
        scaled = np.rint((criterion.y - criterion.y.min()) / step)
        return scaled.astype(np.uint8), bundles.Grading(row_bits, WORTH_GRADES, step, blur=0.501)
    fits &= getattr(criterion, "n_classes", 0) == 2
    if fits and isinstance(criterion, ClassCriterion) and _has_equal_weights(problem):
        return criterion.y.astype(np.uint8), bundles.Grading(row_bits, WORTH_GRADES, 1.0, blur=0.0)
    return None, bundles.Grading(bundles.ALL_BITS, _NO_LIMIT, 1.0, blur=np.inf)


def _has_equal_weights(problem: Problem) -> bool:
    return bool(((problem.weights == 1) | (problem.weights == 0)).all())


def targets(problem: Problem, grading: bundles.Grading) -> bundles.Targets:
    criterion, weights = problem.criterion, plain(problem.weights)
    labels, y, pairs = np.empty(0, np.uint32), np.empty(0), np.empty((len(weights), 2))
    if isinstance(criterion, NewtonStep):
        pairs[:, 0], pairs[:, 1] = criterion.h, criterion.g
    elif isinstance(criterion, ClassCriterion):
        labels = criterion.y.astype(np.uint32)
        pairs[:, 0], pairs[:, 1] = weights, weights * (labels == 1)
    elif isinstance(criterion, SquaredError):
        y = plain(criterion.y)
        pairs[:, 0] = weights
    return bundles.Targets(weights, labels, y, pairs, grading)


def scoring(problem: Problem) -> bundles.Scoring:
    n_classes = getattr(problem.criterion, "n_classes", 0)
    return bundles.Scoring(
        _CRITERIA[problem.criterion.name],
        n_classes,
        min(problem.rules.min_samples_leaf, _NO_LIMIT),
        min(int(problem.rules.min_category_rows or 0), _NO_LIMIT),
        float(getattr(problem.criterion, "min_child_weight", 0)),
        float(getattr(problem.criterion, "reg_lambda", 0)),
        _x_log_x_table(problem),
        counts=np.zeros((3, n_classes)),
    )


def _x_log_x_table(problem: Problem) -> Floats:
    weights = problem.weights
    if not isinstance(problem.criterion, Entropy) or (weights != weights.round()).any():
        return np.empty(0)
    total = weights.sum()
    return x_log_x(np.arange(total + 1)) if total <= 4 * len(weights) else np.empty(0)


def limits(problem: Problem) -> bundles.Limits:
    rules = problem.rules
    return bundles.Limits(
        _NO_LIMIT if rules.max_depth is None else min(int(rules.max_depth), _NO_LIMIT),
        min(max(rules.min_samples_split, 2), _NO_LIMIT),
        -np.inf if rules.min_gain is None else float(rules.min_gain),
        float(problem.min_weighted_gain),
        rules.max_features or _NO_LIMIT,
        float(getattr(problem.criterion, "learning_rate", 1)),
        float(getattr(problem.criterion, "resolution", 0)),
        equal_weights=_has_equal_weights(problem),
    )


def work(problem: Problem) -> bundles.Work:
    """With the root on the waiting list."""
    features, n_rows = problem.features.astype(np.int64), len(problem.weights)
    takes_part, rows = problem.weights > 0, np.arange(n_rows, dtype=np.uint32)
    if not takes_part.all():
        rows = takes_part.nonzero()[0].astype(np.uint32)
    waiting, waiting_sums = np.empty((_FIRST_PLACES, 5), np.int64), np.zeros((_FIRST_PLACES, 2))
    waiting[0] = 0, 0, len(rows), 0, problem.seed
    if isinstance(problem.criterion, NewtonStep):
        chosen: Any = rows if len(rows) < n_rows else slice(None)
        waiting_sums[0] = problem.criterion.h[chosen].sum(), problem.criterion.g[chosen].sum()
    return bundles.Work(
        rows,
        spare_rows=np.empty_like(rows),
        goes_right=np.empty(n_rows // 32 + 1, dtype=np.uint32),
        features=features,
        drawn=np.empty_like(features),
        scores=np.empty(len(features)),
        waiting=waiting,
        waiting_sums=waiting_sums,
        counters=np.array([1, 1, 0, 0], dtype=np.int64),
        steps=np.empty(n_rows),
    )


def histograms(bins: Bins, numeric: Ints) -> bundles.Histograms:
    sums = np.empty((_FIRST_PLACES, len(bins.codes), 256, 2))
    no_flags = np.empty(0, dtype=np.int64)
    return bundles.Histograms(plain(bins.codes), numeric.astype(np.uint32), sums, no_flags)


def categories(most_categories: int, n_classes: int) -> bundles.Categories:
    n_codes = most_categories + 1  # with the blank
    return bundles.Categories(
        n_rows=np.zeros(n_codes, dtype=np.int64),
        pairs=np.zeros((n_codes, 2)),
        counts=np.zeros((n_codes, n_classes if n_classes > 2 else 0)),
        size=np.zeros(n_codes),
        goes_right=np.zeros(n_codes, dtype=np.uint8),
        present=np.zeros(most_categories, dtype=np.int64),
        ordered=np.zeros(most_categories, dtype=np.int64),
        lengths=np.zeros(2, dtype=np.int64),
    )


def nodes(problem: Problem, n_rows: int, n_classes: int, most_categories: int) -> bundles.Nodes:
    """Room for the largest tree possible. Memory that is never written costs nothing."""
    depth = problem.rules.max_depth
    size = 2 * n_rows if depth is None else min(2 * n_rows, 2 ** (min(int(depth), 40) + 1))
    arrays: dict[str, Any] = {
        name: np.zeros((size, max(n_classes, 1)) if name == "value" else size, dtype=dtype)
        for name, (dtype, _) in NODE_ARRAYS.items()
        if name != "margin"
    }
    return bundles.Nodes(
        **arrays,
        low=np.empty(size, dtype=np.int32),
        high=np.empty(size, dtype=np.int32),
        categories=np.empty(16 * most_categories, dtype=np.int32),
    )
