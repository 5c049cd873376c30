"""Send rows down a binary tree."""

import math

from numpy import uint32 as unsigned  # an index that numba need not check for being negative

from dtutils.compiled.kernels.bundles import Questions
from dtutils.compiled.kernels.jit import entry_point, inlined, signed
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree.constants import LEAF

_STEPS_BETWEEN_ROLL_CALLS = 3
_CODES_IN_A_WORD = 63  # its last bit stands for -1, the code of an unseen category


@entry_point
def mark_unlisted(tree: Questions) -> None:
    """Fill `tree.unlisted`: for each of the first category codes, a bit that sends it right."""
    for node in range(len(tree.feature)):
        start, listed = tree.category_start[node], 0
        for code in tree.categories[start : start + tree.n_categories[node]]:
            if code < _CODES_IN_A_WORD:
                listed |= 1 << signed(code)
        tree.unlisted[node] = ~listed if tree.n_categories[node] else 0


@entry_point
def descend(
    tree: Questions, X: Floats, has_blanks: bool, walking: Ints, leaves: Ints, totals: Floats
) -> None:
    """Write each row's leaf to `leaves`, and add the leaf's value to `totals`.

    One row alone would wait on memory at every step. So a group of rows, as many as `walking`
    holds, takes each step together, and the processor overlaps their waits.
    """
    only_numbers = not has_blanks and len(tree.categories) == 0
    for start in range(0, len(X), len(walking)):
        stop = min(start + len(walking), len(X))
        for row in range(start, stop):
            walking[row - start], leaves[row] = row, 0
        n_walking = stop - start
        while n_walking:
            for _ in range(_STEPS_BETWEEN_ROLL_CALLS):
                _step(tree, X, walking[:n_walking], leaves, only_numbers)
            n_walking = _drop_arrived(tree, walking[:n_walking], leaves)
        for k in range(totals.shape[1]):
            for row in range(start, stop):
                totals[row, k] += tree.value[leaves[row], k]


@inlined
def _step(tree: Questions, X: Floats, rows: Ints, nodes: Ints, only_numbers: bool) -> None:
    """Move each row to a child. Children come after their parent, so `max` holds a leaf's rows."""
    for row in rows:
        node = nodes[row]
        x = X[row, unsigned(max(tree.feature[node], 0))]
        branch = signed(x > tree.threshold[node])
        if not only_numbers:
            if math.isnan(x):
                branch = signed(tree.blank_branch[node])
            elif x * (tree.n_categories[node] > 0) >= _CODES_IN_A_WORD:
                branch = signed(not _is_listed(tree, node, x))
            else:  # numbers pass through here unchanged, which saves guessing the node's kind
                bit = signed(min(max(x, -1.0), _CODES_IN_A_WORD)) & _CODES_IN_A_WORD
                branch |= signed(tree.unlisted[node]) >> bit & 1
        nodes[row] = max(tree.first_child[node] + branch, signed(node))


@inlined
def _drop_arrived(tree: Questions, rows: Ints, nodes: Ints) -> int:
    """Move the rows that are not yet at a leaf to the front, and count them."""
    n_on = 0
    for row in rows:
        rows[unsigned(n_on)] = row
        n_on += signed(tree.feature[nodes[row]] != LEAF)
    return n_on


@inlined
def _is_listed(tree: Questions, node: int, code: float) -> bool:
    """Binary search among the node's categories."""
    at, n_left = tree.category_start[node], tree.n_categories[node]
    while n_left > 1:
        half = n_left // 2
        at += half * (tree.categories[at + half] <= code)
        n_left -= half
    return tree.categories[at] == code
