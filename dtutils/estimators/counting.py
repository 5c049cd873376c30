"""Which rows pass through which nodes: true row counts for a weighted tree, and paths."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix

from dtutils.estimators import engine
from dtutils.tables.arrays import Floats, Ints, Mask
from dtutils.tree.constants import EVERY_BRANCH, LEAF
from dtutils.tree.routing import visits
from dtutils.tree.structure import Tree


def with_class_rows(tree: Tree, X: Floats, y: Ints, took_part: Mask, engine_name: str) -> Tree:
    """The tree, with how many of its training rows each class has in each node."""
    counts = np.zeros(tree.value.shape, dtype=np.int32)
    y = y[took_part]
    if tree.blank_branch[0] == EVERY_BRANCH:  # a blank row reaches several leaves
        for node, rows, _, _ in visits(tree, X[took_part]):
            counts[node] = np.bincount(y[rows], minlength=len(counts[node]))
    else:
        np.add.at(counts, (engine.last_nodes(tree, X, engine_name)[took_part], y), 1)
        for level in reversed(tree.levels()):
            parents = level[tree.feature[level] != LEAF]
            first = tree.first_child[parents]
            counts[parents] = counts[first] + counts[first + 1]
    return replace(tree, class_rows=counts)


def paths(tree: Tree, X: Floats) -> csr_matrix:
    """(rows, nodes): 1 where the row passes through the node."""
    nodes, rows = zip(*((node, rows) for node, rows, _, _ in visits(tree, X)), strict=True)
    cells = np.concatenate(rows), np.repeat(nodes, [len(some) for some in rows])
    return csr_matrix((np.ones(len(cells[0]), dtype=np.intp), cells), (len(X), tree.n_nodes))
