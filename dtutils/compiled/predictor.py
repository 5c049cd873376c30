"""Predictions of binary trees through the compiled kernel.

A tree is packed when it first predicts, and its pack lives as long as it does. A model holds no
pack, so it is free to swap its trees, and none is pickled. A pack reads the tree's own arrays, so
it sees a threshold or a value that is changed in place. Only the lists of categories are copied,
into tables, and they are read-only from then on.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakKeyDictionary

import numpy as np

from dtutils.compiled.kernels.predictor import LISTED, UNLISTED, UNSURE, Questions, descend
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.structure import Tree, ranges

_GROUP = 64  # rows that walk together
CELLS_AT_ONCE = 1_000_000  # a batch of rows this large stays in the last cache from tree to tree
LEAST_BATCH = 500
# A long column's tables get this many entries in each tree, or this many for each listed category.
ENTRIES_A_TREE, ENTRIES_A_CATEGORY = 32_768, 8

_OWN_ARRAYS = Questions._fields[: Questions._fields.index("table_start")]
_packs: WeakKeyDictionary[Tree, Questions] = WeakKeyDictionary()


def _read_only(array: Array) -> Array:
    """numba compiles anew for read-only arrays, so all inputs go in as such."""
    view = np.ascontiguousarray(array).view(np.ndarray)
    view.flags.writeable = False
    return view


def _tables(tree: Tree) -> tuple[Ints, Ints, Ints]:
    """Each node's `table_start` and `table_mask`, and the `answers`: see `Questions`."""
    starts, masks = np.zeros((2, tree.n_nodes), dtype=np.uint32)
    if len(tree.categories) == 0:
        return starts, masks, np.zeros(1, dtype=np.uint8)
    nodes = np.flatnonzero(tree.n_categories)
    n_listed = tree.n_categories[nodes].astype(np.intp)
    n_codes = np.array([len(c.categories or ()) for c in tree.columns])[tree.feature[nodes]]
    room = n_listed * max(ENTRIES_A_TREE // len(tree.categories), ENTRIES_A_CATEGORY)
    sizes = 2 ** np.frexp(np.minimum(n_codes, room))[1]  # the next power of two: -1 needs an entry
    starts[nodes], masks[nodes] = 1 + np.cumsum(sizes) - sizes, sizes - 1

    answers = np.full(1 + sizes.sum(), UNLISTED, dtype=np.uint8)
    answers[0] = 0
    codes = tree.categories[ranges(tree.category_start[nodes], n_listed)]
    askers = np.repeat(nodes, n_listed)
    is_sure = np.repeat(sizes > n_codes, n_listed)
    answers[starts[askers] + (codes & masks[askers])] = np.where(is_sure, LISTED, UNSURE)
    return starts, masks, answers


def _pack(tree: Tree) -> Questions:
    if (pack := _packs.get(tree)) is not None:
        return pack
    own = [getattr(tree, name) for name in _OWN_ARRAYS]
    usual_depth = math.ceil(tree.n_rows[1:].sum() / max(tree.n_rows[0], 1))
    pack = Questions._make([*map(_read_only, own), *_tables(tree), min(usual_depth, tree.n_nodes)])
    if all(array.flags.c_contiguous for array in own):  # or the pack holds a copy
        for array in (tree.category_start, tree.n_categories, tree.categories):
            array.flags.writeable = False
        _packs[tree] = pack
    return pack


def add_values(trees: Sequence[Tree], X: Floats, totals: Floats, n_threads: int = 1) -> Ints:
    """Add each tree's values to `totals`. Return the rows' leaves in the last tree."""
    packs, leaves = [_pack(tree) for tree in trees], np.empty(len(X), dtype=np.uint32)

    def predict(batch: slice) -> None:
        rows, group = _read_only(X[batch]), np.empty((2, _GROUP), dtype=np.uint32)
        shared = rows, bool(np.isnan(rows).any()), group, leaves[batch], totals[batch]
        for pack in packs:
            descend(pack, *shared)

    batches = _batches(len(X), X.shape[1], n_threads)
    if n_threads == 1:
        for batch in batches:
            predict(batch)
    else:
        with ThreadPoolExecutor(n_threads) as threads:  # joblib's would take 10 ms to answer
            list(threads.map(predict, batches))
    return leaves


def _batches(n_rows: int, n_columns: int, n_threads: int) -> list[slice]:
    """Batches of equal size, equally many for each thread."""
    most = max(CELLS_AT_ONCE // n_columns, LEAST_BATCH)
    n = n_threads * math.ceil(n_rows / (most * n_threads))
    return [slice(n_rows * i // n, n_rows * (i + 1) // n) for i in range(n)]


def find_leaves(tree: Tree, X: Floats) -> Ints:
    return add_values([tree], X, np.empty((len(X), 0))).astype(np.intp)
