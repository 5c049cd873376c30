"""Choose a node's best question, and divide its rows by it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dtutils.formulas.criteria import ROWS, Summary
from dtutils.formulas.rounding import TOLERANCE, ties_with
from dtutils.formulas.splits import Branches, group_by_branch
from dtutils.tables import Column
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree import questions
from dtutils.tree.constants import EVERY_BRANCH
from dtutils.tree.draws import draw_feature
from dtutils.tree.own_impurity import OwnImpurity
from dtutils.tree.problem import Problem
from dtutils.tree.questions import Candidates, Question


class Sample(NamedTuple):
    """The rows at a node. A share is below 1 where a blank sent the row down several branches."""

    rows: Ints
    shares: Floats


class Scored(NamedTuple):
    """Some questions about one feature. Those that the rules forbid score −∞."""

    feature: int
    question: Callable[[int], Question]
    gains: Floats
    scores: Floats  # the gains, or the gain ratios


class Split(NamedTuple):
    feature: int
    question: Question
    gain: float


class Splitter:
    """The questions that one problem can ask of one table."""

    def __init__(self, X: Floats, columns: Sequence[Column], problem: Problem) -> None:
        self.X, self.columns, self.problem, self.rules = X, columns, problem, problem.rules

    def all_rows(self) -> Sample:
        rows = np.flatnonzero(self.problem.weights)
        return Sample(rows, np.ones(len(rows)))

    def weights(self, sample: Sample) -> Floats:
        return self.problem.weights[sample.rows] * sample.shares

    def summarise(self, sample: Sample) -> Summary:
        node = self.problem.criterion.summarise(sample.rows, self.weights(sample))
        if self.problem.own_impurity is None:
            return node
        impurity = self.problem.own_impurity(node.rows, node.weights)
        return node._replace(impurity=impurity, noise=TOLERANCE * abs(impurity))

    def best_split(self, node: Summary, seed: int) -> Split | None:
        """The best split on the features drawn for this node, drawing on if they have none."""
        features, n_wanted = self.problem.features, self.rules.max_features
        if n_wanted is None or n_wanted >= len(features):
            return self.best_among(features, node)
        features, n_tried = features.copy(), 0
        for n_drawn in range(1, len(features) + 1):
            draw_feature(features, n_drawn - 1, seed)
            if n_drawn >= n_wanted:
                if split := self.best_among(np.sort(features[n_tried:n_drawn]), node):
                    return split
                n_tried = n_drawn
        return None

    def best_among(self, features: Ints, node: Summary) -> Split | None:
        """Score every question of every feature. The highest wins; of tied ones, the first."""
        scored = [some for feature in features.tolist() for some in self.score(feature, node)]
        best = max((some.scores.max() for some in scored), default=-np.inf)
        if best == -np.inf:
            return None
        return next(
            Split(some.feature, some.question(i), some.gains[i])
            for some in scored
            for i in np.flatnonzero(ties_with(best, some.scores, node.noise)).tolist()
        )

    def score(self, feature: int, node: Summary) -> Iterator[Scored]:
        x = self.X[node.rows, feature]
        for whole, branches, question in self.candidates(feature, x, node):
            n_shared = len(x) - whole[ROWS]  # blanks that will go down every branch
            smallest = branches[..., ROWS].min(axis=1) + n_shared
            allowed = smallest >= self.rules.min_samples_leaf
            if not allowed.any():
                continue
            if (impurity := self.problem.own_impurity) is None:
                gains, scores = self.problem.criterion.score(node, whole, branches)
            else:
                gains = scores = np.zeros(len(allowed))
                for i in np.flatnonzero(allowed).tolist():
                    gains[i] = _own_gain(impurity, question(i).branches(x), node)
            yield Scored(feature, question, gains, np.where(allowed, scores, -np.inf))

    def candidates(self, feature: int, x: Floats, node: Summary) -> Iterator[Candidates]:
        categories = self.columns[feature].categories
        if categories is None:
            return questions.thresholds(x, node, self.rules)
        if self.rules.multiway:
            return questions.every_category(x, node, len(categories))
        return questions.subsets(x, node, self.rules)

    def divide(self, sample: Sample, split: Split) -> list[Sample]:
        """The rows of each branch. Multiway blanks go down all, in the known rows' proportions."""
        rows, shares = sample
        branches = split.question.branches(self.X[rows, split.feature])
        groups = group_by_branch(branches, split.question.n_branches)
        blank = np.flatnonzero(branches == EVERY_BRANCH)
        if len(blank) == 0:
            return [Sample(rows[group], shares[group]) for group in groups]

        weights = self.weights(sample)
        sizes = np.array([weights[group].sum() for group in groups])
        return [
            Sample(np.r_[rows[group], rows[blank]], np.r_[shares[group], shares[blank] * fraction])
            if len(group)
            else Sample(rows[group], shares[group])
            for group, fraction in zip(groups, sizes / sizes.sum(), strict=True)
        ]


def _own_gain(impurity: OwnImpurity, branches: Ints, node: Summary) -> float:
    gain = Branches.measure(branches, node.rows, node.weights, impurity).gain
    return gain if abs(gain) > node.noise else 0.0
