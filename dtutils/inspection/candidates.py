"""The questions that a fitted tree weighed at a node, scored again by the grower's own splitter."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtutils.formulas.criteria import Summary
from dtutils.formulas.rounding import ties_with
from dtutils.formulas.thresholds import midpoints
from dtutils.tables.arrays import Ints
from dtutils.tree.conditions import Condition
from dtutils.tree.questions import Question
from dtutils.tree.routing import branches_at
from dtutils.tree.splitter import Scored, Splitter
from dtutils.tree.structure import Node, Tree

MOST_QUESTIONS = 20  # about one feature; of more, only the best is listed


class Candidate(NamedTuple):
    feature: int
    conditions: list[Condition]  # one for each branch
    branches: Ints  # of the node's rows; -1 for a blank that goes down all
    score: float
    is_chosen: bool
    n_unlisted: int  # the feature's other questions, if this one stands for them all


def candidates_at(node: Node, summary: Summary, splitter: Splitter) -> list[Candidate]:
    """Every allowed question, feature by feature, in the order that wins ties."""
    features = splitter.problem.features.tolist()
    return [each for feature in features for each in _about(feature, node, summary, splitter)]


def _about(feature: int, node: Node, summary: Summary, splitter: Splitter) -> Iterator[Candidate]:
    tree, x = node.tree, splitter.X[summary.rows, feature]
    scored = list(splitter.score(feature, summary))
    if tree.columns[feature].categories and not splitter.rules.multiway:
        # By hand one tries each category against the rest, even where that cannot win.
        rules = replace(splitter.rules, min_category_rows=len(x) + 1)
        by_hand = Splitter(splitter.X, splitter.columns, replace(splitter.problem, rules=rules))
        singles = list(by_hand.score(feature, summary))
        scored += singles if len(_allowed(scored + singles)) <= 2 * MOST_QUESTIONS else []
    allowed, n_unlisted = _allowed(scored), 0

    taken = None
    if tree.feature[node.id] == feature:
        taken = branches_at(tree, node.id, x)
    if len(allowed) > MOST_QUESTIONS * (2 if tree.columns[feature].categories else 1):
        scores = np.array([some.scores[i] for some, i in allowed])
        n_unlisted = len(allowed) - 1
        allowed = [allowed[ties_with(scores.max(), scores, summary.noise).argmax()]]

    seen = set()
    for some, i in allowed:
        question = some.question(i)
        branches = question.branches(x)
        division = (branches if splitter.rules.multiway else branches != branches[0]).tobytes()
        if division not in seen:
            seen.add(division)
            conditions = _conditions(tree, feature, question)
            is_chosen = taken is not None and np.array_equal(branches, taken)
            yield Candidate(feature, conditions, branches, some.scores[i], is_chosen, n_unlisted)


def _allowed(scored: list[Scored]) -> list[tuple[Scored, int]]:
    return [(some, i) for some in scored for i in np.flatnonzero(some.scores > -np.inf).tolist()]


def _conditions(tree: Tree, feature: int, question: Question) -> list[Condition]:
    """The question's branches, in the words that a root which asked it would use."""
    low, high = np.array([question.low]), np.array([question.high])
    is_cut = np.isfinite(question.low)
    asking = replace(
        tree,
        feature=np.array([feature]),
        threshold=midpoints(low, high) if is_cut else low,
        margin=(high - low) / 2 if is_cut else np.zeros(1),
        category_start=np.array([0]),
        n_categories=np.array([len(question.categories)]),
        categories=question.categories,
        blank_branch=np.array([question.blank_branch]),
        saw_blanks=np.array([question.saw_blanks]),
    )
    return asking.root.conditions(rounded=True)
