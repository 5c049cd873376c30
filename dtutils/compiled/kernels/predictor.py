"""Send rows down a binary tree."""

import math
from typing import NamedTuple

import numpy as np
from numpy import uint32 as unsigned  # an index that numba need not check for being negative

from dtutils.compiled.kernels.jit import entry_point, inlined
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree.constants import LEAF

LISTED, UNLISTED, UNSURE = 0, 1, 2  # the first two are also the branch that a category takes
_STEPS_BETWEEN_ROLL_CALLS = 3
_LARGEST_CODE = 1e9


class Questions(NamedTuple):
    """What prediction needs of a `Tree`, and tables that answer "is this category listed?".

    A node's answer for a code is `answers[table_start + (code & table_mask)]`. Where its table
    is shorter than the column has categories, codes share an entry, which may be UNSURE.
    A node that asks about a number has the table [0], so that all nodes can be treated alike.
    """

    feature: Ints
    threshold: Floats
    first_child: Ints
    blank_branch: Ints
    category_start: Ints
    n_categories: Ints
    categories: Ints
    value: Floats
    table_start: Ints
    table_mask: Ints
    answers: Ints
    usual_depth: int  # no row is expected at its leaf sooner


@entry_point
def descend(
    tree: Questions, X: Floats, has_blanks: bool, group: Ints, leaves: Ints, totals: Floats
) -> None:
    """Write each row's leaf to `leaves`, and add the leaf's value to `totals`.

    One row alone would wait on memory at every step. So a group of rows, as many as `group`
    has room for, takes each step together, and the processor overlaps their waits.
    """
    rows, nodes = group[0], group[1]
    only_numbers = not has_blanks and len(tree.categories) == 0
    for start in range(0, len(X), len(rows)):
        n_walking, n_steps = min(len(rows), len(X) - start), tree.usual_depth
        for i in range(n_walking):
            rows[i], nodes[i] = start + i, 0
        while n_walking:
            for _ in range(n_steps):
                if only_numbers:
                    _step_by_numbers(tree, X, rows, nodes, n_walking)
                else:
                    _step(tree, X, rows, nodes, n_walking)
            n_walking = _drop_arrived(tree, rows, nodes, n_walking, leaves)
            n_steps = _STEPS_BETWEEN_ROLL_CALLS
    for k in range(totals.shape[1]):
        for row in range(len(X)):
            totals[row, k] += tree.value[leaves[row], k]


@inlined
def _step_by_numbers(tree: Questions, X: Floats, rows: Ints, nodes: Ints, n_walking: int) -> None:
    """Move each row to a child. Children come after their parent, so `max` holds a leaf's rows."""
    for i in range(n_walking):
        node = nodes[i]
        x = X[rows[i], unsigned(max(tree.feature[node], 0))]
        nodes[i] = max(tree.first_child[node] + (x > tree.threshold[node]), np.int64(node))


@inlined
def _step(tree: Questions, X: Floats, rows: Ints, nodes: Ints, n_walking: int) -> None:
    """The same, with blanks and categories. Asking a node its kind would cost wrong guesses."""
    for i in range(n_walking):
        node = nodes[i]
        x = X[rows[i], unsigned(max(tree.feature[node], 0))]
        if math.isnan(x):
            branch = np.int64(tree.blank_branch[node])
        else:
            code = np.int64(min(max(x, -1.0), _LARGEST_CODE))
            entry = unsigned(tree.table_start[node] + (code & tree.table_mask[node]))
            branch = np.int64(tree.answers[entry]) | (x > tree.threshold[node])
            if branch == UNSURE:
                branch = np.int64(_search(tree, node, code))
        nodes[i] = max(tree.first_child[node] + branch, np.int64(node))


@inlined
def _search(tree: Questions, node: int, code: np.int64) -> int:
    """Binary search among the node's categories."""
    at, n_left = tree.category_start[node], tree.n_categories[node]
    while n_left > 1:
        half = n_left // 2
        at += half * (tree.categories[at + half] <= code)
        n_left -= half
    return LISTED if tree.categories[at] == code else UNLISTED


@inlined
def _drop_arrived(tree: Questions, rows: Ints, nodes: Ints, n_walking: int, leaves: Ints) -> int:
    """Note where each row is. Move those not yet at a leaf to the front, and count them."""
    n_on = 0
    for i in range(n_walking):
        row, node = rows[i], nodes[i]
        leaves[row] = node
        rows[unsigned(n_on)], nodes[unsigned(n_on)] = row, node
        n_on += int(tree.feature[node] != LEAF)
    return n_on
