"""One `Tree` for single trees, forests, boosting and trees read from other libraries."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dtutils.formulas.rounding import likeliest
from dtutils.formulas.thresholds import shorten
from dtutils.language import later
from dtutils.tables import Column, plain
from dtutils.tables.arrays import Array, Floats, Ints, Mask
from dtutils.tree.conditions import Condition, Operator
from dtutils.tree.constants import EVERY_BRANCH, LEAF, Stop

BOOSTING = "boosting"  # the `criterion` of a booster's tree

STOP_REASONS = {
    Stop.PURE: later("pure"),
    Stop.MAX_DEPTH: later("at max_depth"),
    Stop.MIN_GAIN: later("gain too small"),
    Stop.MIN_SAMPLES_SPLIT: later("too few rows"),
    Stop.NO_QUESTION: later("no allowed question separates its rows"),
    Stop.EMPTY: later("empty branch"),
    Stop.SLIVER: later("shares add up to less than one row"),
    Stop.PRUNED: later("pruned"),
    Stop.UNKNOWN: later("not recorded"),
    Stop.MAX_LEAF_NODES: later("at max_leaf_nodes"),
}

# Each array that has an entry for every node: its type, and what a leaf holds
# where the array describes a question (None where it describes the node's rows).
NODE_ARRAYS: dict[str, tuple[type, Any]] = {
    "feature": (np.int32, LEAF),
    "threshold": (np.float64, np.nan),
    "margin": (np.float64, 0.0),
    "first_child": (np.int32, LEAF),
    "n_children": (np.int32, 0),
    "category_start": (np.int32, 0),
    "n_categories": (np.int32, 0),
    "blank_branch": (np.int8, 0),
    "saw_blanks": (np.bool_, False),
    "gain": (np.float64, 0.0),
    "n_rows": (np.int32, None),
    "weight": (np.float64, None),
    "impurity": (np.float64, None),
    "value": (np.float64, None),
    "stop": (np.int8, None),
}


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A fitted tree as flat arrays, one entry a node. `root` is the friendly view.

    Node 0 is the root. A node's children are numbered consecutively and after it, so
    counting down visits every child before its parent.

    A question takes one of three forms:

    - On numbers, `x <= threshold` leads to the first child. An infinite threshold asks
      "is it missing?".
    - On categories, binary: the node's `categories` lead to the first child, and all
      others, blanks too, to the second. An infinite threshold again marks "is it missing?".
    - On categories, multiway: the node's k-th category leads to its k-th child, and a row
      with any other category stays at the node.
    """

    feature: Ints  # the column asked about
    threshold: Floats
    margin: Floats  # from the threshold to the nearest training value of the node
    first_child: Ints
    n_children: Ints
    category_start: Ints  # where the node's categories begin in `categories`
    n_categories: Ints
    blank_branch: Ints  # 0, 1 or EVERY_BRANCH
    saw_blanks: Mask  # whether `blank_branch` was learnt from blanks in training
    gain: Floats  # the fall in impurity
    n_rows: Ints
    weight: Floats  # the rows' total weight; in a booster's tree, their Hessian sum H
    impurity: Floats  # in a booster's tree, -G²/(H+λ)
    value: Floats  # (nodes, outputs): class shares, or one number
    stop: Ints
    categories: Ints  # category codes, ascending within each node
    columns: tuple[Column, ...]
    criterion: str
    classes: Array | None = None
    tie_class: int = 0  # position in `classes`
    strict: bool = False  # read from XGBoost, which prints the same question as "x < t"
    # (nodes, classes): how many rows each class has, where row weights hide that from `value`
    class_rows: Ints | None = None
    class_weighted: bool = False  # for trees without `class_rows`, whose weights may add up to n

    @property
    def root(self) -> Node:
        return Node(self, 0)

    @property
    def n_nodes(self) -> int:
        return len(self.feature)

    @property
    def n_leaves(self) -> int:
        return int(np.count_nonzero(self.feature == LEAF))

    @property
    def depth(self) -> int:
        return len(self.levels()) - 1

    @property
    def is_weighted(self) -> bool:
        """Whether `value` comes from rows that count for more or less than one each."""
        if self.criterion == BOOSTING:  # its `weight` is a sum of Hessians
            return False
        is_told = self.class_weighted or self.class_rows is not None
        return is_told or bool((self.weight != self.n_rows).any())

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.n_children[node])

    def node_categories(self, node: int) -> Ints:
        start = self.category_start[node]
        return self.categories[start : start + self.n_categories[node]]

    def levels(self) -> list[Ints]:
        """The nodes at depth 0, at depth 1, and so on."""
        levels: list[Ints] = []
        nodes: Ints = np.array([0])
        while len(nodes):
            levels.append(nodes)
            nodes = ranges(self.first_child[nodes], self.n_children[nodes])
        return levels

    def walk(self, max_depth: int | None = None) -> Iterator[Node]:
        """Every node in reading order: a parent, then each of its subtrees."""
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            yield node
            if max_depth is None or node.depth < max_depth:
                waiting.extend(reversed(node.children))

    def cut(self, nodes: Ints | Mask | list[int], stop: Stop = Stop.PRUNED) -> Tree:
        """A new tree in which `nodes` are leaves."""
        arrays = {name: getattr(self, name).copy() for name in NODE_ARRAYS}
        for name, (_, in_a_leaf) in NODE_ARRAYS.items():
            if in_a_leaf is not None:
                arrays[name][nodes] = in_a_leaf
        arrays["stop"][arrays["feature"] != self.feature] = stop

        kept = np.sort(np.concatenate(replace(self, **arrays).levels()))
        arrays = {name: array[kept] for name, array in arrays.items()}
        asks = arrays["feature"] != LEAF
        arrays["first_child"][asks] = np.searchsorted(kept, arrays["first_child"][asks])
        if self.class_rows is not None:
            arrays["class_rows"] = self.class_rows[kept]
        return replace(self, **arrays)

    def total_gains(self) -> Floats:
        """For each column, the gains of its splits, each counted by its node's weight."""
        asks = self.feature != LEAF
        gains = self.gain if self.criterion == BOOSTING else self.gain * self.weight
        return np.bincount(self.feature[asks], gains[asks], len(self.columns)).astype(float)

    def __repr__(self) -> str:
        return f"Tree(depth={self.depth}, leaves={self.n_leaves}, criterion={self.criterion!r})"


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Several ranges laid end to end."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


@dataclass(frozen=True, repr=False)
class Node:
    """One node of a `Tree`, in the table's own names and labels."""

    tree: Tree
    id: int
    depth: int = 0
    condition: Condition | None = None  # what leads here from the parent

    @property
    def is_leaf(self) -> bool:
        return bool(self.tree.feature[self.id] == LEAF)

    @property
    def column(self) -> Column | None:
        return None if self.is_leaf else self.tree.columns[self.tree.feature[self.id]]

    @property
    def feature(self) -> str | None:
        """The name of the column asked about."""
        return None if self.column is None else self.column.name

    @property
    def threshold(self) -> float | None:
        threshold = float(self.tree.threshold[self.id])
        return threshold if np.isfinite(threshold) else None

    @property
    def children(self) -> list[Node]:
        branches = zip(self.tree.children(self.id), self.conditions(), strict=True)
        return [Node(self.tree, child, self.depth + 1, answer) for child, answer in branches]

    @property
    def n_rows(self) -> int:
        return int(self.tree.n_rows[self.id])

    @property
    def weight(self) -> float:
        return float(self.tree.weight[self.id])

    @property
    def impurity(self) -> float:
        return float(self.tree.impurity[self.id])

    @property
    def gain(self) -> float:
        return float(self.tree.gain[self.id])

    @property
    def value(self) -> Floats | float:
        """The class shares, or the number that the node predicts."""
        value = self.tree.value[self.id]
        return float(value[0]) if self.tree.classes is None else value

    @property
    def prediction(self) -> Any:
        if self.tree.classes is None:
            return self.value
        return plain(self.tree.classes[likeliest(self.tree.value[self.id], self.tree.tie_class)])

    @property
    def stop_reason(self) -> str | None:
        """Why a leaf was not split."""
        return STOP_REASONS.get(Stop(self.tree.stop[self.id]))

    def conditions(self, *, rounded: bool = False) -> list[Condition]:
        """One condition for each child.

        `rounded` shortens a threshold for a picture, but never past a training value.
        """
        if self.column is None:
            return []
        tree, name = self.tree, self.column.name
        threshold = float(tree.threshold[self.id])
        if threshold == np.inf:
            return [Condition(name, "is not missing"), Condition(name, "is missing")]
        if self.column.categories is None:
            below: Operator = "<" if tree.strict else "<="
            above: Operator = ">=" if tree.strict else ">"
            if tree.strict:
                threshold = float(str(np.float32(np.nextafter(threshold, np.inf))))
            threshold = shorten(threshold, tree.margin[self.id]) if rounded else threshold
            answers = [Condition(name, below, threshold), Condition(name, above, threshold)]
        else:
            answers = self._category_conditions(name, self.column.categories)
        side = tree.blank_branch[self.id]
        if tree.saw_blanks[self.id] and side != EVERY_BRANCH:
            answers[side] = replace(answers[side], or_missing=True)
        return answers

    def _category_conditions(self, name: str, categories: tuple[Any, ...]) -> list[Condition]:
        codes = self.tree.node_categories(self.id).tolist()
        if self.tree.blank_branch[self.id] != EVERY_BRANCH:
            if len(categories) != 2 or len(codes) != 1:
                listed = tuple(categories[code] for code in codes)
                return [
                    Condition(name, "in", categories=listed),
                    Condition(name, "not in", categories=listed),
                ]
            codes.append(1 - codes[0])  # of two categories, "the rest" has a name
        return [Condition(name, "=", categories=(categories[code],)) for code in codes]

    def __repr__(self) -> str:
        does = f"predicts {self.prediction!r}" if self.is_leaf else f"asks {self.feature!r}"
        return f"Node({self.condition or 'root'}: {self.n_rows} rows, {does})"
