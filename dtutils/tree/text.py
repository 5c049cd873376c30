"""A tree as indented rules, and as nested dictionaries."""

from dataclasses import replace
from typing import Any

import numpy as np

from dtutils.formulas.thresholds import shorten
from dtutils.language import tr, tr_count
from dtutils.tables import category_text
from dtutils.tree.conditions import Condition
from dtutils.tree.structure import BOOSTING, Node, Tree

COUNTED_CLASSES = 4  # with more classes than this, only the largest share is given


def rules_text(tree: Tree, *, max_depth: int | None = None, reasons: bool = False) -> str:
    """One line for each branch. In English it is plain ASCII, which any console can take."""
    lines = []
    for node in tree.walk(max_depth):
        line = "|   " * (node.depth - 1) + (
            condition_words(node.condition) if node.condition else tr("always")
        )
        if node.is_leaf:
            why = f"  [{tr(str(node.stop_reason))}]" if reasons else ""
            lines.append(f"{line} -> {_outcome(node)}{why}")
        elif node.depth == max_depth:
            lines.append(
                tr(
                    "{line} ... mostly {outcome}, cut at depth {max_depth}",
                    line=line,
                    outcome=_outcome(node),
                    max_depth=max_depth,
                )
            )
        elif node.condition:
            lines.append(line)
    return "\n".join(line.replace("\n", "\\n") for line in lines)


def answer_words(condition: Condition) -> str:
    """`condition.answer` in the chosen language. That itself is a key, and stays English."""
    if condition.or_missing:
        return tr("{answer} or missing", answer=answer_words(replace(condition, or_missing=False)))
    categories = "{" + ", ".join(map(category_text, condition.categories)) + "}"
    return {
        "in": tr("in {categories}", categories=categories),
        "not in": tr("not in {categories}", categories=categories),
        "is missing": tr("is missing"),
        "is not missing": tr("is not missing"),
    }.get(condition.operator, condition.answer)


def condition_words(condition: Condition) -> str:
    """`str(condition)` in the chosen language."""
    return str(condition).removesuffix(condition.answer) + answer_words(condition)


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
    size = tr_count("{n} row", "{n} rows", node.n_rows)
    if tree.criterion == BOOSTING:
        return f"{node.value:+.6g}  " + tr("(cover {cover:.6g})", cover=node.weight)
    if tree.classes is None:
        # Six digits, and more if the targets differ only further down.
        value, spread = float(node.value), np.sqrt(tree.impurity[0])
        mean = shorten(value, min(1e-5 * abs(value), 1e-3 * spread))
        note = tr("({size}, weighted mean)", size=size) if is_weighted(node) else f"({size})"
        return f"{mean!r}  {note}"
    share = f"{min(np.max(node.value), 0.99):.0%}"
    if np.count_nonzero(node.value) == 1 or node.n_rows == 0:
        return f"{node.prediction}  ({size})"
    if not is_weighted(node):
        return f"{node.prediction}  ({size}, {share})"
    if (counts := class_counts(node)) and len(counts) <= COUNTED_CLASSES:
        size = tr("{counts} rows", counts=" + ".join(map(str, counts)))
    return f"{node.prediction}  " + tr("({size}, weighted {share})", size=size, share=share)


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
