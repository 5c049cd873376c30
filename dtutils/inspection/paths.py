"""One row's way down one tree, in words."""

import operator
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from dtutils.inspection.writing import (
    Text,
    bullets,
    listing,
    quoted,
    sentence,
    significant,
    words,
)
from dtutils.language import tr, tr_as, tr_count
from dtutils.tables import UNSEEN
from dtutils.tables.arrays import Array, Floats
from dtutils.tree.conditions import Condition
from dtutils.tree.routing import STAYS, branches_at
from dtutils.tree.structure import BOOSTING, EVERY_BRANCH, Node
from dtutils.tree.text import answer_words, class_counts, condition_words, is_weighted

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
            return sentence(tr("{column} is blank"), column=column)
        if node.column.categories is None:
            cell = repr(value).removesuffix(".0")
        elif value == UNSEEN:
            unseen = quoted(self.cells[node.tree.feature[node.id]])
            return sentence(
                tr("{column} is {cell}, which training never saw"), column=column, cell=unseen
            )
        else:
            cell = node.column.categories[int(value)]
        return sentence(tr("{column} is {cell}"), column=column, cell=quoted(cell))


def describe_path(root: Node, row: Row) -> list[Text]:
    """A paragraph of questions and answers, then one on where the row ends."""
    path = row.follow(root)
    steps = [_step(node, child, row) for node, child in pairwise(path)]
    if len(steps) > MAX_STEPS:
        half = MAX_STEPS // 2
        steps[half:-half] = [words(tr("… {n:,} more questions …", n=len(steps) - MAX_STEPS))]
    paragraphs, last = [bullets(steps)] if steps else [], path[-1]
    if last.is_leaf:
        end = tr("It ends in {place}.") if steps else tr("The tree asks nothing: it is {place}.")
        return [*paragraphs, sentence(end, place=_place(last))]
    if row.branch(last) == STAYS:
        end = tr("{fact}, and there is no branch for it. The row stays at {place}.")
        return [*paragraphs, sentence(end, fact=row.fact(last), place=_place(last))]
    return paragraphs + _shared_out(last, row)


def route(path: list[Node], row: Row) -> Text:
    """The conditions along a path, in one line."""
    answers = [quoted(condition_words(row.condition(*pair))) for pair in pairwise(path)]
    if len(answers) > 8:
        answers[6:] = [words(tr_as("questions", "{n:,} more", n=len(answers) - 6))]
    return listing(answers or [tr("no questions")])


def _step(node: Node, child: Node, row: Row) -> Text:
    condition, value = row.condition(node, child), row.value(node)
    is_unseen = value == UNSEEN and node.tree.n_categories[node.id] > 0
    step = tr("{fact}, so it takes the branch {answer}{rows}.")
    if condition.operator in ("is missing", "is not missing"):
        pass  # the branch's name says it all
    elif np.isnan(value) and not condition.or_missing:
        step = tr(
            "{fact}, so it goes where this node sends blanks, down the branch {answer}{rows}."
        )
    elif is_unseen:
        step = tr("{fact}, so it goes with the rest, down the branch {answer}{rows}.")
    elif condition.operator == "=" and not np.isnan(value):
        step = tr("{fact}, so it takes that branch{rows}.")
    elif not row.satisfies(node, condition):
        step = tr(
            "{fact}, which the model rounds to float32, so it takes the branch {answer}{rows}."
        )
    aside = tr_count(" ({n:,} training row)", " ({n:,} training rows)", child.n_rows)
    rows = aside if node.n_rows else ""
    return sentence(step, fact=row.fact(node), answer=quoted(answer_words(condition)), rows=rows)


def _shared_out(node: Node, row: Row) -> list[Text]:
    assert row.branch(node) == EVERY_BRANCH
    ends = sorted(row.ends(node), key=lambda end: -round(end[0], 12))
    line = tr("{share} goes by {route} to {place}.")
    lines = [
        sentence(line, share=f"{share:.1%}", route=route(path, row), place=_place(path[-1]))
        for share, path in ends[:MAX_ENDS]
    ]
    if rest := ends[MAX_ENDS:]:
        share = sum(share for share, _ in rest)
        lines.append(
            words(
                tr_count(
                    "{share:.1%} ends in {n:,} other place.",
                    "{share:.1%} ends in {n:,} other places.",
                    len(rest),
                    share=share,
                )
            )
        )
    opening = tr("{fact}, so the row goes down every branch, in the training rows' proportions:")
    return [
        sentence(opening, fact=row.fact(node)),
        bullets(lines),
        words(tr("The prediction is the average of these, weighted by their shares.")),
    ]


def _place(node: Node) -> Text:
    """A node, and what it predicts."""
    tree, place = node.tree, tr("a leaf") if node.is_leaf else tr("a node")
    if node.n_rows:
        rows = tr_count("{n:,} training row", "{n:,} training rows", node.n_rows)
        place = (
            tr("a leaf of {rows}", rows=rows) if node.is_leaf else tr("a node of {rows}", rows=rows)
        )
    elif tree.n_rows[0]:
        place = tr("an empty leaf that predicts as its parent does")
    if tree.classes is None:
        value = significant(tree.value[node.id, 0])
        if tree.criterion == BOOSTING:
            return words(tr("{place}, with the score {value}", place=place, value=value))
        if is_weighted(node):
            return words(tr("{place}, with the weighted mean {value}", place=place, value=value))
        return words(tr("{place}, with the value {value}", place=place, value=value))

    shares = tree.value[node.id]
    percents = [f"{100 * share:.3g}%" for share in shares]
    mix = _largest(tree.classes, shares, percents, tr("{amount} {label}"))
    if not is_weighted(node):
        return sentence(tr("{place}: {mix}"), place=place, mix=mix)
    if (counts := class_counts(node)) is None:
        return sentence(tr("{place}, whose weighted shares are {mix}"), place=place, mix=mix)
    counted_mix = _largest(
        tree.classes,
        np.array(counts),
        [f"{count:,}" for count in counts],
        tr("{amount} of class {label}"),
    )
    template = tr("{place} ({counts}), whose weighted shares are {mix}")
    return sentence(template, place=place, counts=counted_mix, mix=mix)


def _largest(classes: Array, sizes: Floats, amounts: list[str], each: str) -> Text:
    """The largest classes, as in "75% cat, 25% dog"."""
    present = [k for k in np.argsort(-sizes.round(12), kind="stable") if sizes[k] > 0]
    parts = listing(
        [sentence(each, amount=amounts[k], label=quoted(classes.tolist()[k])) for k in present[:4]]
    )
    if len(present) <= 4:
        return parts
    return sentence(tr("{parts} and {count} more"), parts=parts, count=f"{len(present) - 4:,}")
