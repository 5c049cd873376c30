"""Predictions of binary trees through the compiled kernel."""

from collections.abc import Sequence

import numpy as np

from dtutils.compiled.kernels.bundles import Questions
from dtutils.compiled.kernels.predictor import descend, mark_unlisted
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.structure import Tree

_GROUP = 128  # rows that walk together
CELLS_AT_ONCE = 500_000  # a batch of rows this large stays in the last cache from tree to tree
LEAST_BATCH = 500
_LARGE_TREE = 20_000  # nodes; a forest of smaller trees stays in the cache
_CACHE_LINE = 64  # bytes


def _read_only(array: Array) -> Array:
    """numba compiles anew for read-only arrays, so all inputs go in as such."""
    view = np.ascontiguousarray(array).view(np.ndarray)
    view.flags.writeable = False
    return view


def _questions(tree: Tree, no_marks: Ints) -> Questions:
    arrays = {name: _read_only(getattr(tree, name)) for name in Questions._fields[:-1]}
    if not len(tree.categories):
        return Questions(**arrays, unlisted=no_marks)
    questions = Questions(**arrays, unlisted=np.empty(tree.n_nodes, dtype=np.int64))
    mark_unlisted(questions)
    return questions


def _bring_into_cache(tree: Questions) -> None:
    """Memory serves a tree from front to back far faster than in the order that rows ask."""
    for array in (tree.feature, tree.threshold, tree.first_child, tree.value):
        array.ravel().view(np.uint8)[::_CACHE_LINE].max()


def add_values(trees: Sequence[Tree], X: Floats, totals: Floats) -> Ints:
    """Add each tree's values to `totals`. Return the rows' leaves in the last tree."""
    no_marks = np.zeros(max((tree.n_nodes for tree in trees), default=0), dtype=np.int64)
    all_questions = [_questions(tree, no_marks) for tree in trees]
    walking, leaves = np.empty(_GROUP, np.uint32), np.empty(len(X), np.uint32)
    size = max(CELLS_AT_ONCE // X.shape[1], LEAST_BATCH)
    for batch in (slice(start, start + size) for start in range(0, len(X), size)):
        rows = _read_only(X[batch])
        has_blanks = bool(np.isnan(rows).any())
        for questions in all_questions:
            if _LARGE_TREE < len(questions.feature) < 20 * len(rows):  # few rows visit few nodes
                _bring_into_cache(questions)
            descend(questions, rows, has_blanks, walking, leaves[batch], totals[batch])
    return leaves


def find_leaves(tree: Tree, X: Floats) -> Ints:
    return add_values([tree], X, np.empty((len(X), 0))).astype(np.intp)
