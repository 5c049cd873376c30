"""Every question that can be asked of a node's rows, with the sums that each would give."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables.arrays import Floats, Ints, Mask
from dtutils.tree.constants import MOST_IN_A_GROUP
from dtutils.tree.criteria import Summary
from dtutils.tree.problem import Rules
from dtutils.tree.routing import choose_branches
from dtutils.tree.structure import EVERY_BRANCH

# A column with more categories than this gets no empty branches, which change no prediction:
# an identifier would otherwise add a branch for every row of the table at every node.
MOST_EMPTY_BRANCHES = 256

_NO_CATEGORIES = np.array([], dtype=np.int32)


class Question(NamedTuple):
    """A threshold between `low` and `high`, or a list of categories (see `Tree`)."""

    feature: int
    low: float = np.nan  # infinite for "is it missing?"
    high: float = np.nan
    categories: Ints = _NO_CATEGORIES
    blank_branch: int = 1
    saw_blanks: bool = False

    @property
    def n_branches(self) -> int:
        listed_in_turn = self.blank_branch == EVERY_BRANCH and len(self.categories) > 0
        return len(self.categories) if listed_in_turn else 2

    def branches(self, x: Floats) -> Ints:
        return choose_branches(x, self.low, self.categories, self.blank_branch)


class Candidates(NamedTuple):
    """Questions on some features, laid out as (feature, candidate) in the order that wins ties."""

    features: Ints
    whole: Floats  # sums of the rows being divided: (statistics, features or 1, 1)
    branches: Floats  # (statistics, branches, features, candidates)
    allowed: Mask  # (features, candidates)
    question: Callable[[int, int], Question]


def outweighs(first: float, second: float) -> bool:
    return first > second * (1 + TOLERANCE)


def sweep(x: Floats, stats: Floats) -> tuple[Floats, Floats, Mask]:
    """Sort each feature of `x`, (features, rows), and add up the statistics left of each cut."""
    order = x.argsort(axis=1)  # blanks sort last
    x = np.sort(x, axis=1)
    left = stats.take(order[:, :-1], axis=1).cumsum(axis=2)
    allowed = x[:, :-1] < x[:, 1:]
    return x, left, allowed


def threshold_candidates(features: Ints, values: Floats, node: Summary, rules: Rules) -> Candidates:
    """A cut after each row of each sorted numeric column."""
    x, left, allowed = sweep(values, node.stats)
    n_left = np.arange(1, x.shape[1])
    n_right = n_left[::-1]
    whole = node.sums[:, None, None]
    has_blanks = np.isnan(x[:, -1])
    n_ways = 1

    if np.count_nonzero(has_blanks):
        blank = np.isnan(x)
        blank_sums = (node.stats[:, None] * np.isnan(values)).sum(axis=2, keepdims=True)
        n_blank = blank.sum(axis=1, keepdims=True)
        if rules.multiway:  # blanks have no say in the gain, then join both branches
            whole, n_left = whole - blank_sums, n_left + n_blank
        else:  # each cut twice: with the blanks to the right, then to the left
            n_ways = 2
            is_missing = ~blank[:, :-1] & blank[:, 1:]
            allowed = _alternate(allowed | is_missing, allowed & has_blanks[:, None])
            left, n_left = _alternate(left, left + blank_sums), _alternate(n_left, n_left + n_blank)
            n_right = x.shape[1] - n_left

    def question(i: int, candidate: int) -> Question:
        cut, blanks_left = divmod(candidate, n_ways)
        low, high = x[i, cut], x[i, cut + 1]
        if math.isnan(high):
            low = high = np.inf
        blank_branch = EVERY_BRANCH if rules.multiway else 1 - blanks_left
        return Question(features[i], low, high, _NO_CATEGORIES, blank_branch, has_blanks[i])

    if rules.min_samples_leaf > 1:
        allowed &= np.minimum(n_left, n_right) >= rules.min_samples_leaf
    return _two_way(features, whole, left, allowed, question)


def _alternate(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Interleave along the last axis."""
    pairs = np.stack(np.broadcast_arrays(first, second), axis=-1)
    return pairs.reshape(*pairs.shape[:-2], -1)


def _two_way(
    features: Ints,
    whole: Floats,
    left: Floats,
    allowed: Mask,
    question: Callable[[int, int], Question],
) -> Candidates:
    branches = np.empty((len(left), 2, *left.shape[1:]))
    branches[:, 0], branches[:, 1] = left, whole - left
    # A weight can vanish in the subtraction if it is 1e16 times smaller than the rest.
    return Candidates(features, whole, branches, allowed & (branches[0, 1] > 0), question)


class CategorySums(NamedTuple):
    """The node's rows added up by category. Blanks come last, even if there are none."""

    codes: Ints
    sums: Floats  # (statistics, categories + 1)
    n_rows: Ints
    group: Ints  # each row's position in the above

    @classmethod
    def of(cls, x: Floats, node: Summary) -> "CategorySums":
        codes = np.unique(x[~np.isnan(x)])
        group = np.searchsorted(codes, x)
        sums = np.array([np.bincount(group, stat, len(codes) + 1) for stat in node.stats], float)
        n_rows = np.bincount(group, minlength=len(codes) + 1)
        return cls(codes.astype(np.int32), sums, n_rows, group)


def multiway_candidate(
    feature: int, n_categories: int, x: Floats, node: Summary, rules: Rules
) -> Candidates:
    """ID3's one question of a category column: which category?"""
    codes, sums, n_rows, _ = CategorySums.of(x, node)
    allowed = len(codes) > 1 and n_rows[:-1].min() + n_rows[-1] >= rules.min_samples_leaf
    if n_categories <= MOST_EMPTY_BRANCHES:
        codes = np.arange(n_categories, dtype=np.int32)
    question = Question(
        feature, categories=codes, blank_branch=EVERY_BRANCH, saw_blanks=n_rows[-1] > 0
    )
    known = sums[:, :-1, None, None]
    return Candidates(
        np.array([feature]), known.sum(axis=1), known, np.array([[allowed]]), lambda *_: question
    )


def subset_candidates(
    feature: int, x: Floats, weights: Floats, node: Summary, rules: Rules
) -> Candidates:
    """CART's questions of a category column: is it one of these?"""
    codes, sums, n_rows, group = CategorySums.of(x, node)
    totals = np.vstack([n_rows, sums])  # so that rows are counted along with the statistics
    subsets: list[Ints] = []
    lefts = []
    if rules.min_category_rows is not None:
        subsets += list(np.arange(len(codes))[:, None])
        lefts.append(totals[:, :-1])
    for order in _orders(sums[:, :-1], n_rows[:-1], node, rules):
        subsets += [order[:size] for size in range(1, len(order) + 1)]
        lefts.append(totals[:, order].cumsum(axis=1))
    subsets.append(np.arange(len(codes)))  # all that are known: "is it missing?"
    lefts.append(totals[:, :-1].sum(axis=1, keepdims=True))

    left, saw_blanks = np.hstack(lefts), bool(n_rows[-1])
    if saw_blanks:
        left = _alternate(left, left + totals[:, -1:])

    def question(_: int, candidate: int) -> Question:
        subset, blanks_left = divmod(candidate, 2 if saw_blanks else 1)
        goes_left = np.zeros(len(codes) + 1, dtype=bool)
        goes_left[subsets[subset]], goes_left[-1] = True, blanks_left
        # List the side without the blanks; if there are none, the smaller side.
        listed = goes_left != goes_left[-1] if saw_blanks else goes_left == goes_left[0]
        if not saw_blanks and outweighs(weights @ listed[group], weights @ ~listed[group]):
            listed = ~listed
        low = np.inf if listed[:-1].all() else np.nan
        return Question(feature, low, low, codes[listed[:-1]], 1, saw_blanks)

    allowed = np.minimum(left[:1], len(x) - left[:1]) >= rules.min_samples_leaf
    whole = node.sums[:, None, None]
    return _two_way(np.array([feature]), whole, left[1:, None], allowed, question)


def _orders(sums: Floats, n_rows: Ints, node: Summary, rules: Rules) -> list[Ints]:
    """Orders of the categories, such that each beginning of one is a subset worth trying.

    For two classes or a number, the best of all subsets is a cut in the order of the means
    (Fisher 1958; Breiman et al. 1984). Ensembles leave rare categories out of that order,
    since a rare category's mean is mostly noise.
    """
    common = np.flatnonzero(n_rows >= (rules.min_category_rows or 1))
    if len(common) == 0:
        return []
    means = sums[node.lead, common] / sums[0, common]
    step = TOLERANCE * (np.abs(means).max() + np.sqrt(max(node.impurity, 0)))
    order = common[np.argsort(np.rint(means / (step or 1)), kind="stable")]  # ties keep their order
    if rules.min_category_rows is None:
        return [order]
    return [order[:MOST_IN_A_GROUP], order[::-1][:MOST_IN_A_GROUP]]
