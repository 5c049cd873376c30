"""Send encoded rows down a tree, in NumPy."""

from collections.abc import Iterator

import numpy as np

from dtutils.formulas.splits import group_by_branch
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree.structure import EVERY_BRANCH, LEAF, Tree

STAYS = -2  # the branch of a category for which a multiway node has none


def choose_branches(x: Floats, threshold: float, categories: Ints, blank_branch: int) -> Ints:
    """The branch that each value takes at one question: a number, EVERY_BRANCH or STAYS."""
    if len(categories) == 0:
        branches = (x > threshold).astype(np.intp)
    else:
        position = np.searchsorted(categories, x).clip(max=len(categories) - 1)
        listed = categories[position] == x
        multiway = blank_branch == EVERY_BRANCH
        branches = np.where(listed, position, STAYS) if multiway else np.where(listed, 0, 1)
    branches[np.isnan(x)] = blank_branch
    return branches


def branches_at(tree: Tree, node: int, x: Floats) -> Ints:
    """The branch that each value of the node's column takes."""
    return choose_branches(
        x, tree.threshold[node], tree.node_categories(node), tree.blank_branch[node]
    )


def visits(tree: Tree, X: Floats) -> Iterator[tuple[int, Ints, Floats, Ints]]:
    """Yield (node, rows, shares, branches) for each node that rows reach, parents first.

    A row's share is 1 until a multiway node finds it blank and divides it among its
    branches, in the proportions of the training rows.
    """
    waiting: list[tuple[int, Ints, Floats]] = [(0, np.arange(len(X)), np.ones(len(X)))]
    while waiting:
        node, rows, shares = waiting.pop()
        if tree.feature[node] == LEAF:
            yield node, rows, shares, np.full(len(rows), STAYS)
            continue
        branches = branches_at(tree, node, X[rows, tree.feature[node]])
        yield node, rows, shares, branches

        children = tree.children(node)
        blank = (branches == EVERY_BRANCH).nonzero()[0]
        for child, own in zip(children, group_by_branch(branches, len(children)), strict=True):
            child_rows, child_shares = rows[own], shares[own]
            if len(blank) and tree.weight[child] > 0:
                fraction = tree.weight[child] / tree.weight[node]
                child_rows = np.concatenate([child_rows, rows[blank]])
                child_shares = np.concatenate([child_shares, shares[blank] * fraction])
            if len(child_rows):
                waiting.append((child, child_rows, child_shares))


def predict_values(tree: Tree, X: Floats) -> Floats:
    """Each row's class shares, or its predicted number: (rows, outputs)."""
    values = np.zeros((len(X), tree.value.shape[1]))
    for node, rows, shares, branches in visits(tree, X):
        ends = branches == STAYS
        if ends.any():
            values[rows[ends]] += shares[ends, None] * tree.value[node]
    return values


def last_nodes(tree: Tree, X: Floats) -> Ints:
    """The last node that each row reaches whole: its leaf, unless a multiway node holds it."""
    last = np.full(len(X), -1)
    for node, rows, _, branches in visits(tree, X):
        last[rows[(branches < 0) & (last[rows] < 0)]] = node
    return last
