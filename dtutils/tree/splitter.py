"""Choose a node's best question, and divide its rows by it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables import Column
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree.criteria import OwnImpurity, SquaredError, Summary
from dtutils.tree.draws import draw_feature
from dtutils.tree.problem import Problem
from dtutils.tree.questions import (
    Candidates,
    Question,
    multiway_candidate,
    outweighs,
    subset_candidates,
    threshold_candidates,
)
from dtutils.tree.routing import group_by_branch
from dtutils.tree.structure import EVERY_BRANCH

_BLOCK_SIZE = 200_000  # sums held at once while numeric columns are scored side by side


class Sample(NamedTuple):
    """The rows at a node. A share is below 1 where a blank sent the row down several branches."""

    rows: Ints
    shares: Floats


class Split(NamedTuple):
    question: Question
    gain: float
    score: float  # the gain, or the gain ratio


class Splitter:
    """The questions that one problem can ask of one table."""

    def __init__(self, X: Floats, columns: Sequence[Column], problem: Problem) -> None:
        self.X, self.columns, self.problem = X, columns, problem
        self.is_numeric = np.array([column.categories is None for column in columns])

    def all_rows(self) -> Sample:
        rows = np.flatnonzero(self.problem.weights)
        return Sample(rows, np.ones(len(rows)))

    def weights(self, sample: Sample) -> Floats:
        return self.problem.weights[sample.rows] * sample.shares

    def summarise(self, sample: Sample) -> Summary:
        weights = self.weights(sample)
        summary = self.problem.criterion.summarise(sample.rows, weights)
        if self.problem.own_impurity is None:
            return summary
        impurity = self.problem.own_impurity(sample.rows, weights)
        return summary._replace(impurity=impurity, noise=TOLERANCE * abs(impurity))

    def best_split(self, sample: Sample, node: Summary, seed: int) -> Split | None:
        """The best split on the features drawn for this node, drawing on if they have none."""
        features, n_wanted = self.problem.features, self.problem.rules.max_features
        if n_wanted is None or n_wanted >= len(features):
            return self.best_among(features, sample, node)
        features, n_tried = features.copy(), 0
        for n_drawn in range(1, len(features) + 1):
            draw_feature(features, n_drawn - 1, seed)
            if n_drawn >= n_wanted:
                if split := self.best_among(np.sort(features[n_tried:n_drawn]), sample, node):
                    return split
                n_tried = n_drawn
        return None

    def best_among(self, features: Ints, sample: Sample, node: Summary) -> Split | None:
        """The highest score wins; among ties the earliest column, then its first candidate."""
        if len(sample.rows) == 2 and (split := self._part_two_rows(features[0], sample, node)):
            return split
        scored, best = [], -np.inf
        for candidates in self.candidates(features, sample, node):
            gains, scores = self.score(candidates, sample, node)
            scored.append((candidates.features, candidates.question, gains, scores))
            best = max(best, scores.item(scores.argmax()))  # quicker than scores.max()
        if best == -np.inf:
            return None

        good_enough = best - node.noise - TOLERANCE * abs(best)
        winners = []
        for columns, question, gains, scores in scored:
            at = divmod(int((scores >= good_enough).argmax()), scores.shape[1])
            if scores[at] >= good_enough:
                winners.append((columns[at[0]], question, at, gains[at], scores[at]))
        _, question, at, gain, score = min(winners, key=lambda winner: winner[0])
        if abs(gain) <= node.noise:
            gain = score = 0.0
        return Split(self._with_blank_branch(question(*at), sample), float(gain), float(score))

    def _part_two_rows(self, feature: int, sample: Sample, node: Summary) -> Split | None:
        """A short cut for a third of a full regression tree's questions. It changes no result.

        Any threshold between two rows removes all their error, so the first column wins the tie.
        """
        problem = self.problem
        if not isinstance(problem.criterion, SquaredError) or problem.own_impurity is not None:
            return None
        low, high = sorted(self.X[sample.rows, feature].tolist())
        is_allowed = self.is_numeric[feature] and low < high and problem.rules.min_samples_leaf == 1
        if not is_allowed or node.stats[0, 0] != node.stats[0, 1]:  # one weight may be negligible
            return None
        blank_branch = EVERY_BRANCH if problem.rules.multiway else 1
        question = Question(feature, low, high, blank_branch=blank_branch)
        return Split(question, node.impurity, node.impurity)

    def candidates(self, features: Ints, sample: Sample, node: Summary) -> Iterator[Candidates]:
        if len(sample.rows) < 2:
            return
        rules, X = self.problem.rules, self.X[sample.rows].T
        is_numeric = self.is_numeric[features]
        numeric, width = features[is_numeric], max(1, _BLOCK_SIZE // node.stats.size)
        for start in range(0, len(numeric), width):
            block = numeric[start : start + width]
            yield threshold_candidates(block, X[block], node, rules)
        for feature in features[~is_numeric]:
            if rules.multiway:
                n_categories = len(self.columns[feature].categories or ())
                yield multiway_candidate(feature, n_categories, X[feature], node, rules)
            else:
                yield subset_candidates(feature, X[feature], self.weights(sample), node, rules)

    def score(self, candidates: Candidates, sample: Sample, node: Summary) -> tuple[Floats, Floats]:
        """Each candidate's gain, and the score it is ranked by: −∞ if it is not allowed."""
        criterion, own_impurity = self.problem.criterion, self.problem.own_impurity
        if own_impurity is None:
            with np.errstate(divide="ignore", invalid="ignore"):  # in those not allowed
                gains = criterion.gains(node, candidates.whole, candidates.branches)
                scores = criterion.scores(node, gains, candidates.branches)
        else:
            gains = scores = np.zeros(candidates.allowed.shape)
            for i, j in np.argwhere(candidates.allowed):
                gains[i, j] = self._own_gain(own_impurity, candidates.question(i, j), sample)
        return gains, np.where(candidates.allowed, scores, -np.inf)

    def _own_gain(self, impurity: OwnImpurity, question: Question, sample: Sample) -> float:
        weights, branches = self.weights(sample), self._branches(question, sample)
        known = np.flatnonzero(branches != EVERY_BRANCH)
        groups = [known, *group_by_branch(branches, question.n_branches)]
        before, *after = (
            weights[group].sum() * impurity(sample.rows[group], weights[group])
            for group in groups
            if len(group)
        )
        return float((before - sum(after)) / weights.sum())

    def _branches(self, question: Question, sample: Sample) -> Ints:
        return question.branches(self.X[:, question.feature][sample.rows])

    def _with_blank_branch(self, question: Question, sample: Sample) -> Question:
        """Where a threshold met no blanks, later ones will go to its larger side."""
        if question.saw_blanks or self.problem.rules.multiway or len(question.categories):
            return question
        goes_right = self.X[:, question.feature][sample.rows] > question.low
        left, right = np.bincount(goes_right, self.weights(sample))
        return question._replace(blank_branch=0) if outweighs(left, right) else question

    def divide(self, sample: Sample, question: Question) -> list[Sample]:
        """The rows of each branch. Multiway blanks go down all, in the known rows' proportions."""
        rows, shares = sample
        branches = self._branches(question, sample)
        groups = group_by_branch(branches, question.n_branches)
        if not (question.saw_blanks and question.blank_branch == EVERY_BRANCH):
            return [Sample(rows[group], shares[group]) for group in groups]

        weights, blank = self.weights(sample), np.flatnonzero(branches == EVERY_BRANCH)
        sizes = np.array([weights[group].sum() for group in groups])
        return [
            Sample(np.r_[rows[group], rows[blank]], np.r_[shares[group], shares[blank] * fraction])
            if len(group)
            else Sample(rows[group], shares[group])
            for group, fraction in zip(groups, sizes / sizes.sum(), strict=True)
        ]
