"""A tree as indented rules, and as nested dictionaries."""

from typing import Any

import numpy as np

from dtutils.formulas.thresholds import shorten
from dtutils.tree.structure import BOOSTING, Node, Tree

COUNTED_CLASSES = 4  # with more classes than this, only the largest share is given


def rules_text(tree: Tree, *, max_depth: int | None = None, reasons: bool = False) -> str:
    """One line for each branch. Plain ASCII, so that any console or file can take it."""
    lines = []
    for node in tree.walk(max_depth):
        line = "|   " * (node.depth - 1) + str(node.condition or "always")
        if node.is_leaf:
            why = f"  [{node.stop_reason}]" if reasons else ""
            lines.append(f"{line} -> {_outcome(node)}{why}")
        elif node.depth == max_depth:
            lines.append(f"{line} ... mostly {_outcome(node)}, cut at depth {max_depth}")
        elif node.condition:
            lines.append(line)
    return "\n".join(line.replace("\n", "\\n") for line in lines)


def class_counts(node: Node) -> list[int] | None:
    """How many of a node's rows each class has. None where row weights have hidden that."""
    tree, shares = node.tree, node.tree.value[node.id]
    if tree.class_rows is not None:
        return tree.class_rows[node.id].tolist()
    counts = shares * node.n_rows
    is_whole = np.allclose(counts, counts.round(), rtol=0, atol=1e-6)
    if np.count_nonzero(shares) == 1 or (is_whole and not tree.is_weighted):
        return counts.round().astype(int).tolist()
    return None


def is_weighted(node: Node) -> bool:
    """Whether a node's shares, or its mean, may differ from those of its rows counted once each."""
    if node.n_rows < 2 or node.tree.criterion == BOOSTING:
        return False
    if node.tree.classes is None:
        return node.tree.is_weighted and node.impurity > 0
    counts = class_counts(node)
    return counts is None or not np.allclose(np.divide(counts, node.n_rows), node.value, 1e-9, 0)


def _outcome(node: Node) -> str:
    tree = node.tree
    size = f"{node.n_rows} row{'' if node.n_rows == 1 else 's'}"
    if tree.criterion == BOOSTING:
        return f"{node.value:+.6g}  (cover {node.weight:.6g})"
    if tree.classes is None:
        # Six digits, and more if the targets differ only further down.
        value, spread = float(node.value), np.sqrt(tree.impurity[0])
        mean = shorten(value, min(1e-5 * abs(value), 1e-3 * spread))
        return f"{mean!r}  ({size}, weighted mean)" if is_weighted(node) else f"{mean!r}  ({size})"
    share = np.max(node.value)
    if np.count_nonzero(node.value) == 1 or node.n_rows == 0:
        return f"{node.prediction}  ({size})"
    if not is_weighted(node):
        return f"{node.prediction}  ({size}, {min(share, 0.99):.0%})"
    if (counts := class_counts(node)) and len(counts) <= COUNTED_CLASSES:
        size = f"{' + '.join(map(str, counts))} rows"
    return f"{node.prediction}  ({size}, weighted {min(share, 0.99):.0%})"


def nested_dict(tree: Tree) -> Any:
    """{feature: {answer: subtree}}, with a leaf as its plain prediction."""
    top: dict[str, Any] = {}
    waiting = [(tree.root, top, "root")]
    while waiting:
        node, parent, key = waiting.pop()
        if node.is_leaf:
            parent[key] = node.prediction
            continue
        branches: dict[str, Any] = {}
        parent[key] = {node.feature: branches}
        for child, condition in zip(node.children, node.conditions(), strict=True):
            answer = condition.key
            while answer in branches:  # the category 1 beside the category "1"
                answer += "'"
            branches[answer] = None
            waiting.append((child, branches, answer))
    return top["root"]
