"""A tree as indented rules, and as nested dictionaries."""

from typing import Any

import numpy as np

from dtutils.formulas.thresholds import shorten
from dtutils.tree.structure import BOOSTING, Node, Tree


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


def _outcome(node: Node) -> str:
    tree = node.tree
    size = f"{node.n_rows} row{'' if node.n_rows == 1 else 's'}"
    if tree.criterion == BOOSTING:
        return f"{node.value:+.6g}  (cover {node.weight:.6g})"
    if tree.classes is None:
        # Six digits, and more if the targets differ only further down.
        value, spread = float(node.value), np.sqrt(tree.impurity[0])
        return f"{shorten(value, min(1e-5 * abs(value), 1e-3 * spread))!r}  ({size})"
    share = np.max(node.value)
    purity = f", {min(share, 0.99):.0%}" if share < 1 and node.n_rows else ""
    return f"{node.prediction}  ({size}{purity})"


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
