"""One tree in a document.

Compiled code follows a tree's indices without checking them, so every one is checked here.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from dtutils.files.saving.fields import Fields, write_floats
from dtutils.tables import Column
from dtutils.tables.arrays import Array
from dtutils.tree.constants import EVERY_BRANCH, LEAF, Stop
from dtutils.tree.structure import NODE_ARRAYS, Tree


def write_tree(tree: Tree) -> dict[str, Any]:
    """The format's fields, spelt out: a change to `Tree` must not change the file."""
    class_rows = {} if tree.class_rows is None else _write_matrix("class_rows", tree.class_rows)
    return {
        "criterion": tree.criterion,
        "feature": tree.feature.tolist(),
        "threshold": write_floats(tree.threshold),
        "margin": write_floats(tree.margin),
        "first_child": tree.first_child.tolist(),
        "n_children": tree.n_children.tolist(),
        "category_start": tree.category_start.tolist(),
        "n_categories": tree.n_categories.tolist(),
        "categories": tree.categories.tolist(),
        "blank_branch": tree.blank_branch.tolist(),
        "saw_blanks": tree.saw_blanks.tolist(),
        "gain": write_floats(tree.gain),
        "n_rows": tree.n_rows.tolist(),
        "weight": write_floats(tree.weight),
        "impurity": write_floats(tree.impurity),
        **_write_matrix("value", tree.value),
        "stop": tree.stop.tolist(),
        **class_rows,
    }


def _write_matrix(name: str, matrix: Array) -> dict[str, Any]:
    """A row for each node. With many classes most entries are zeros, which are then left out."""
    write: Any = write_floats if matrix.dtype.kind == "f" else np.ndarray.tolist
    entries, at = matrix.ravel(), np.flatnonzero(matrix)
    if matrix.shape[1] == 1 or len(at) > len(entries) / 3:
        return {name: write(entries)}
    return {name: write(entries[at]), f"{name}_at": at.tolist()}


def _read_matrix(
    fields: Fields, name: str, shape: tuple[int, int], read: Callable[[str, int], Array]
) -> Array:
    size = shape[0] * shape[1]
    if not fields.has(f"{name}_at"):
        return read(name, size).reshape(shape)
    at = fields.integers(f"{name}_at", None, 0, size - 1)
    entries = read(name, len(at))
    matrix = np.zeros(shape, entries.dtype)
    matrix.flat[at] = entries
    return matrix


def read_tree(
    fields: Fields, columns: tuple[Column, ...], classes: Array | None, tie_class: int
) -> Tree:
    """Undo `write_tree`, or raise a ValueError that names the faulty field."""
    feature = fields.integers("feature", None, LEAF, len(columns) - 1)
    n = len(feature)
    fields.require("feature", n > 0, "must have an entry for the root")
    categories = fields.integers("categories", None, 0)
    shape = n, 1 if classes is None else len(classes)
    arrays = {
        "feature": feature,
        "threshold": fields.floats("threshold", n, finite=False),
        "margin": fields.floats("margin", n),
        "first_child": fields.integers("first_child", n, LEAF, n - 1),
        "n_children": fields.integers("n_children", n, 0, n - 1),
        "category_start": fields.integers("category_start", n, 0, len(categories)),
        "n_categories": fields.integers("n_categories", n, 0, len(categories)),
        "blank_branch": fields.integers("blank_branch", n, EVERY_BRANCH, 1),
        "saw_blanks": fields.flags("saw_blanks", n),
        "gain": fields.floats("gain", n),
        "n_rows": fields.integers("n_rows", n, 0),
        "weight": fields.floats("weight", n),
        "impurity": fields.floats("impurity", n),
        "value": _read_matrix(fields, "value", shape, fields.floats),
        "stop": fields.integers("stop", n, min(Stop), max(Stop)),
    }
    typed: dict[str, Any] = {
        name: array.astype(NODE_ARRAYS[name][0], copy=False) for name, array in arrays.items()
    }
    if classes is not None and fields.has("class_rows"):
        counts = _read_matrix(fields, "class_rows", shape, partial(fields.integers, low=0))
        typed["class_rows"] = counts.astype(np.int32)
    tree = Tree(
        **typed,
        categories=categories.astype(np.int32),
        columns=columns,
        criterion=fields.get("criterion", str),
        classes=classes,
        tie_class=tie_class,
    )
    _check_shape(tree, fields)
    _check_questions(tree, fields)
    _check_categories(tree, fields)
    _check_statistics(tree, fields)
    return tree


def is_multiway(tree: Tree) -> bool:
    return bool(tree.blank_branch[0] == EVERY_BRANCH)


def _positions(starts: Array, lengths: Array) -> Array:
    """Several ranges laid end to end."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def _check_shape(tree: Tree, fields: Fields) -> None:
    """Children come after their parent and have no other, so every descent ends at a leaf."""
    asks, n = tree.feature != LEAF, tree.n_nodes
    for name, (_, in_a_leaf) in NODE_ARRAYS.items():
        if in_a_leaf is not None:
            held = getattr(tree, name)[~asks]
            agrees = np.isnan(held) if np.isnan(in_a_leaf) else held == in_a_leaf
            fields.require(name, agrees, "describes a question at a leaf")
    fields.require("stop", (tree.stop == Stop.NOT_A_LEAF) == asks, "must be 0 except at leaves")
    firsts, counts = tree.first_child[asks], tree.n_children[asks]
    fields.require("n_children", counts >= 2, "must be at least 2 at a question")
    fields.require("n_children", counts.sum() == n - 1, "must count every node but the root")
    fields.require("first_child", firsts > np.flatnonzero(asks), "must come after its parent")
    one_parent_each = np.sort(_positions(firsts, counts)) == np.arange(1, n)
    fields.require("first_child", one_parent_each, "must give each node one parent")


def _check_questions(tree: Tree, fields: Fields) -> None:
    asks = tree.feature != LEAF
    threshold, n_listed = tree.threshold[asks], tree.n_categories[asks]
    multiway = is_multiway(tree)
    same_kind = (tree.blank_branch[asks] == EVERY_BRANCH) == multiway
    fields.require("blank_branch", same_kind, "mixes binary and multiway questions")

    features, which = np.unique(tree.feature[asks], return_inverse=True)
    numeric = np.array([tree.columns[j].categories is None for j in features], dtype=bool)[which]
    is_missing = (threshold == np.inf) & (not multiway)
    suits = is_missing | np.where(numeric, np.isfinite(threshold), np.isnan(threshold))
    fields.require("threshold", suits, "does not suit its column")
    suits = np.where(numeric, n_listed == 0, (n_listed > 0) | is_missing)
    fields.require("n_categories", suits, "does not suit its column")
    n_branches = np.where(~numeric & multiway, n_listed, 2)
    fields.require("n_children", tree.n_children[asks] == n_branches, "does not suit its question")


def _check_categories(tree: Tree, fields: Fields) -> None:
    nodes = np.flatnonzero(tree.n_categories)
    starts, counts = tree.category_start[nodes].astype(np.int64), tree.n_categories[nodes]
    fields.require("category_start", starts + counts <= len(tree.categories), "runs past the end")
    fields.require("n_categories", counts.sum() <= len(tree.categories), "lists too many")
    codes, owners = tree.categories[_positions(starts, counts)], np.repeat(nodes, counts)
    known = [len(tree.columns[j].categories or ()) for j in tree.feature[nodes]]
    fields.require("categories", codes < np.repeat(known, counts), "holds a code its column lacks")
    ascending = (np.diff(codes) > 0) | (np.diff(owners) > 0)
    fields.require("categories", ascending, "must ascend within each node")


def _check_statistics(tree: Tree, fields: Fields) -> None:
    asks = tree.feature != LEAF
    fields.require("margin", tree.margin >= 0, "must not be negative")
    fields.require("weight", tree.weight >= 0, "must not be negative")
    fields.require("weight", tree.weight[asks] > 0, "must be positive at a question")
    if is_multiway(tree):  # a blank is shared out by these weights
        parents = np.repeat(np.flatnonzero(asks), tree.n_children[asks])
        children = _positions(tree.first_child[asks], tree.n_children[asks])
        totals = np.bincount(parents, tree.weight[children], tree.n_nodes)
        adds_up = np.isclose(totals[asks], tree.weight[asks], rtol=1e-6, atol=0)
        fields.require("weight", adds_up, "must be the sum of the children's")
    if tree.classes is not None:
        fields.require("value", abs(tree.value - 0.5) <= 0.5 + 1e-6, "must hold class shares")
        fields.require("value", np.isclose(tree.value.sum(axis=1), 1), "must add up to 1 a node")
