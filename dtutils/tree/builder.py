"""Collect nodes one at a time, then pack them into a `Tree`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dtutils.formulas.criteria import WEIGHT, Summary
from dtutils.formulas.thresholds import midpoints
from dtutils.tables import Column
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree.problem import Problem
from dtutils.tree.splitter import Split
from dtutils.tree.structure import NODE_ARRAYS, Stop, Tree


class TreeBuilder:
    root = 0

    def __init__(self) -> None:
        self.nodes: list[dict[str, Any]] = [{}]
        self.categories: list[int] = []

    def describe(self, node: int, summary: Summary) -> None:
        self.nodes[node].update(
            n_rows=len(summary.rows),
            weight=summary.sums[WEIGHT],
            impurity=summary.impurity,
            value=summary.value,
        )

    def make_leaf(self, node: int, stop: Stop) -> None:
        self.nodes[node]["stop"] = stop

    def make_empty_leaf(self, node: int) -> None:
        value = self.nodes[self.nodes[node]["parent"]]["value"]
        self.nodes[node].update(n_rows=0, weight=0.0, impurity=0.0, value=value, stop=Stop.EMPTY)

    def make_decision(self, node: int, split: Split) -> range:
        """Record the node's question, and return its new children."""
        question = split.question
        children = range(len(self.nodes), len(self.nodes) + question.n_branches)
        self.nodes[node].update(
            question._asdict(),
            feature=split.feature,
            gain=split.gain,
            stop=Stop.NOT_A_LEAF,
            first_child=children.start,
            n_children=len(children),
            category_start=len(self.categories) if len(question.categories) else 0,
            n_categories=len(question.categories),
        )
        self.categories += question.categories.tolist()
        self.nodes += [{"parent": node} for _ in children]
        return children

    def finish(self, columns: Sequence[Column], problem: Problem) -> Tree:
        arrays: dict[str, Any] = {
            name: np.array([node.get(name, in_a_leaf) for node in self.nodes], dtype=dtype)
            for name, (dtype, in_a_leaf) in NODE_ARRAYS.items()
        }
        low, high = (np.array([n.get(end, np.nan) for n in self.nodes]) for end in ("low", "high"))
        tree = Tree(
            **arrays,
            categories=np.array(self.categories, dtype=np.int32),
            columns=tuple(columns),
            criterion=(problem.own_impurity or problem.criterion).name,
        )
        tree.threshold[np.isinf(low)] = np.inf
        cuts = np.flatnonzero(np.isfinite(low))
        place_thresholds(tree, cuts, low[cuts], high[cuts])
        return tree


def place_thresholds(tree: Tree, nodes: Ints, low: Floats, high: Floats) -> None:
    """Put each node's threshold halfway between the values on either side of its cut."""
    tree.threshold[nodes] = threshold = midpoints(low, high)
    tree.margin[nodes] = np.minimum(threshold - low, high - threshold)
