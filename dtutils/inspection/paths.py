"""One row's way down one tree, in words."""

import operator
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from dtutils.inspection.writing import (
    Text,
    bullets,
    counted,
    joined,
    quoted,
    sentence,
    significant,
    words,
)
from dtutils.tables import UNSEEN
from dtutils.tables.arrays import Array, Floats
from dtutils.tree.conditions import Condition
from dtutils.tree.routing import STAYS, branches_at
from dtutils.tree.structure import BOOSTING, EVERY_BRANCH, Node
from dtutils.tree.text import class_counts, is_weighted

MAX_STEPS = 24
MAX_ENDS = 8
COMPARISONS = {"<=": operator.le, ">": operator.gt, "<": operator.lt, ">=": operator.ge}


class Row:
    """One row, as the user gave it and as the trees read it."""

    def __init__(self, cells: Sequence[Any], encoded: Floats) -> None:
        self.cells, self.encoded = cells, encoded

    def branch(self, node: Node) -> int:
        """The child that the row takes, or STAYS, or EVERY_BRANCH."""
        if node.is_leaf:
            return STAYS
        return int(branches_at(node.tree, node.id, self.encoded[[node.tree.feature[node.id]]])[0])

    def value(self, node: Node) -> float:
        return float(self.encoded[node.tree.feature[node.id]])

    def follow(self, node: Node) -> list[Node]:
        """The nodes from `node` down, for as long as the row goes on in one piece."""
        path = [node]
        while (branch := self.branch(path[-1])) >= 0:
            path.append(path[-1].children[branch])
        return path

    def ends(self, node: Node) -> Iterator[tuple[float, list[Node]]]:
        """Each share of the row, with its path from `node` to where it stops."""
        waiting = [(1.0, [node])]
        while waiting:
            share, path = waiting.pop()
            path = path[:-1] + self.follow(path[-1])
            last = path[-1]
            if self.branch(last) == STAYS:
                yield share, path
                continue
            for child in reversed(last.children):
                if child.weight > 0:
                    waiting.append((share * child.weight / last.weight, [*path, child]))

    def condition(self, node: Node, child: Node) -> Condition:
        """The condition that leads to `child`: short, unless rounding would make it untrue."""
        branch = child.id - node.tree.first_child[node.id]
        short = node.conditions(rounded=True)[branch]
        return short if self.satisfies(node, short) else node.conditions()[branch]

    def satisfies(self, node: Node, condition: Condition) -> bool:
        compare, value = COMPARISONS.get(condition.operator), self.value(node)
        if compare is None or condition.threshold is None or np.isnan(value):
            return True
        return bool(compare(value, condition.threshold))

    def fact(self, node: Node) -> Text:
        """What the row holds in the column that `node` asks about."""
        assert node.column is not None
        column, value = quoted(node.column.name), self.value(node)
        if np.isnan(value):
            return sentence("{column} is blank", column=column)
        if node.column.categories is None:
            cell = repr(value).removesuffix(".0")
        elif value == UNSEEN:
            unseen = quoted(self.cells[node.tree.feature[node.id]])
            return sentence(
                "{column} is {cell}, which training never saw", column=column, cell=unseen
            )
        else:
            cell = node.column.categories[int(value)]
        return sentence("{column} is {cell}", column=column, cell=quoted(cell))


def describe_path(root: Node, row: Row) -> list[Text]:
    """A paragraph of questions and answers, then one on where the row ends."""
    path = row.follow(root)
    steps = [_step(node, child, row) for node, child in pairwise(path)]
    if len(steps) > MAX_STEPS:
        half = MAX_STEPS // 2
        steps[half:-half] = [words(f"… {len(steps) - MAX_STEPS:,} more questions …")]
    paragraphs, last = [bullets(steps)] if steps else [], path[-1]
    if last.is_leaf:
        end = "It ends in {place}." if steps else "The tree asks nothing: it is {place}."
        return [*paragraphs, sentence(end, place=_place(last))]
    if row.branch(last) == STAYS:
        end = "{fact}, and there is no branch for it. The row stays at {place}."
        return [*paragraphs, sentence(end, fact=row.fact(last), place=_place(last))]
    return paragraphs + _shared_out(last, row)


def route(path: list[Node], row: Row) -> Text:
    """The conditions along a path, in one line."""
    answers = [quoted(row.condition(*pair)) for pair in pairwise(path)]
    if len(answers) > 8:
        answers[6:] = [words(f"{len(answers) - 6:,} more")]
    return joined(", ", answers or ["no questions"])


def _step(node: Node, child: Node, row: Row) -> Text:
    condition, value = row.condition(node, child), row.value(node)
    is_unseen = value == UNSEEN and node.tree.n_categories[node.id] > 0
    step = "{fact}, so it takes the branch {answer}{rows}."
    if condition.operator in ("is missing", "is not missing"):
        pass  # the branch's name says it all
    elif np.isnan(value) and not condition.or_missing:
        step = "{fact}, so it goes where this node sends blanks, down the branch {answer}{rows}."
    elif is_unseen:
        step = "{fact}, so it goes with the rest, down the branch {answer}{rows}."
    elif condition.operator == "=" and not np.isnan(value):
        step = "{fact}, so it takes that branch{rows}."
    elif not row.satisfies(node, condition):
        step = "{fact}, which the model rounds to float32, so it takes the branch {answer}{rows}."
    rows = f" ({counted(child.n_rows, 'training row')})" if node.n_rows else ""
    return sentence(step, fact=row.fact(node), answer=quoted(condition.answer), rows=rows)


def _shared_out(node: Node, row: Row) -> list[Text]:
    assert row.branch(node) == EVERY_BRANCH
    ends = sorted(row.ends(node), key=lambda end: -round(end[0], 12))
    line = "{share} goes by {route} to {place}."
    lines = [
        sentence(line, share=f"{share:.1%}", route=route(path, row), place=_place(path[-1]))
        for share, path in ends[:MAX_ENDS]
    ]
    if rest := ends[MAX_ENDS:]:
        share = sum(share for share, _ in rest)
        lines.append(words(f"{share:.1%} ends in {counted(len(rest), 'other place')}."))
    opening = "{fact}, so the row goes down every branch, in the training rows' proportions:"
    return [
        sentence(opening, fact=row.fact(node)),
        bullets(lines),
        words("The prediction is the average of these, weighted by their shares."),
    ]


def _place(node: Node) -> Text:
    """A node, and what it predicts."""
    tree, place = node.tree, "a leaf" if node.is_leaf else "a node"
    if node.n_rows:
        rows = counted(node.n_rows, "training row")
        place = f"a leaf of {rows}" if node.is_leaf else f"a node of {rows}"
    elif tree.n_rows[0]:
        place = "an empty leaf that predicts as its parent does"
    if tree.classes is None:
        value = significant(tree.value[node.id, 0])
        if tree.criterion == BOOSTING:
            return words(f"{place}, with the score {value}")
        if is_weighted(node):
            return words(f"{place}, with the weighted mean {value}")
        return words(f"{place}, with the value {value}")

    shares = tree.value[node.id]
    mix = _largest(tree.classes, shares, [f"{100 * share:.3g}%" for share in shares])
    if not is_weighted(node):
        return sentence("{place}: {mix}", place=place, mix=mix)
    if (counts := class_counts(node)) is None:
        return sentence("{place}, whose weighted shares are {mix}", place=place, mix=mix)
    counted_mix = _largest(
        tree.classes, np.array(counts), [f"{count:,} of class" for count in counts]
    )
    template = "{place} ({counts}), whose weighted shares are {mix}"
    return sentence(template, place=place, counts=counted_mix, mix=mix)


def _largest(classes: Array, sizes: Floats, amounts: list[str]) -> Text:
    """The largest classes, as in "75% cat, 25% dog"."""
    present = [k for k in np.argsort(-sizes.round(12), kind="stable") if sizes[k] > 0]
    parts = joined(", ", [f"{amounts[k]} " + quoted(classes.tolist()[k]) for k in present[:4]])
    if len(present) <= 4:
        return parts
    return sentence("{parts} and {count} more", parts=parts, count=f"{len(present) - 4:,}")
