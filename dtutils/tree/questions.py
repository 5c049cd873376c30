"""Every question that can be asked of one column, with the sums that its branches would get."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from dtutils.formulas.criteria import ROWS, WEIGHT, Summary
from dtutils.formulas.rounding import ascending, outweighs
from dtutils.formulas.thresholds import sweep
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree.constants import EVERY_BRANCH, MOST_IN_A_GROUP
from dtutils.tree.problem import Rules
from dtutils.tree.routing import choose_branches

# A column with more categories than this gets no empty branches, which change no prediction:
# an identifier would otherwise add a branch for every row of the table at every node.
MOST_EMPTY_BRANCHES = 256


class Question(NamedTuple):
    """A threshold between `low` and `high`, or a list of categories (see `Tree`)."""

    low: float = np.nan  # infinite for "is it missing?"
    high: float = np.nan
    categories: Ints = np.array([], dtype=np.int32)
    blank_branch: int = 1
    saw_blanks: bool = False

    @property
    def n_branches(self) -> int:
        listed_in_turn = self.blank_branch == EVERY_BRANCH and len(self.categories) > 0
        return len(self.categories) if listed_in_turn else 2

    def branches(self, x: Floats) -> Ints:
        return choose_branches(x, self.low, self.categories, self.blank_branch)


class Candidates(NamedTuple):
    """Some questions, in the order that wins ties. Only the winner's `Question` is ever made."""

    whole: Floats  # the sums of the rows that they divide
    branches: Floats  # (questions, branches, sums)
    question: Callable[[int], Question]


def thresholds(x: Floats, node: Summary, rules: Rules) -> Iterator[Candidates]:
    """Is x at most t? There is one t between each two neighbouring values."""
    blank = node.sums_of(np.flatnonzero(np.isnan(x)))
    saw_blanks, known = bool(blank[ROWS]), node.sums - blank

    def question(low: Floats, high: Floats, cut: int, blank_branch: int) -> Question:
        if not saw_blanks and not rules.multiway:  # any later blanks will go to the heavier side
            left, right = np.bincount(x > low[cut], node.weights)
            blank_branch = 0 if outweighs(left, right) else 1
        return Question(low[cut], high[cut], blank_branch=blank_branch, saw_blanks=saw_blanks)

    for low, high, left in sweep(x, node.statistics, node.rows_at_once):
        ask = partial(question, low, high)
        if rules.multiway:  # blanks have no say in the gain, and then go down both branches
            yield _two_way(known, left, partial(ask, blank_branch=EVERY_BRANCH))
        else:
            yield _with_blanks_on_either_side(node, left, blank, ask)
    if saw_blanks and not rules.multiway:
        yield _two_way(node.sums, known[None], lambda _: Question(np.inf, np.inf, saw_blanks=True))


def every_category(x: Floats, node: Summary, n_categories: int) -> Iterator[Candidates]:
    """ID3's one question of a column of categories: which of them is it?"""
    codes, sums, blank = _sums_by_category(x, node)
    if len(codes) > 1:
        saw_blanks = bool(blank[ROWS])
        listed = codes if n_categories > MOST_EMPTY_BRANCHES else np.arange(n_categories)
        question = Question(categories=listed, blank_branch=EVERY_BRANCH, saw_blanks=saw_blanks)
        yield Candidates(node.sums - blank, sums[None], lambda _: question)


def subsets(x: Floats, node: Summary, rules: Rules) -> Iterator[Candidates]:
    """CART's questions of a column of categories: is it one of these?"""
    codes, sums, blank = _sums_by_category(x, node)
    saw_blanks = bool(blank[ROWS])

    def question(subset: Callable[[int], Ints], i: int, blank_branch: int) -> Question:
        # The categories that are listed are the side without blanks, or else the lighter side.
        listed = np.isin(codes, subset(i))
        if saw_blanks:
            listed ^= blank_branch == 0
        else:
            listed = listed == listed[0]
            other, own = np.bincount(np.isin(x, codes[listed]), node.weights)
            listed ^= outweighs(own, other)
        low = np.inf if listed.all() else np.nan
        return Question(low, low, codes[listed], blank_branch=1, saw_blanks=saw_blanks)

    def candidates(left: Floats, subset: Callable[[int], Ints]) -> Candidates:
        return _with_blanks_on_either_side(node, left, blank, partial(question, subset))

    def beginnings(order: Ints) -> Candidates:
        return candidates(sums[order].cumsum(axis=0), lambda i: codes[order[: i + 1]])

    if rules.min_category_rows is not None:
        yield candidates(sums, lambda i: codes[i : i + 1])  # each category alone
    yield from map(beginnings, _promising_orders(sums, node, rules))
    if saw_blanks:
        yield candidates(sums.sum(axis=0)[None], lambda _: codes)  # is it missing?


def _promising_orders(sums: Floats, node: Summary, rules: Rules) -> list[Ints]:
    """Orders of the categories, such that each beginning of one is a subset worth trying.

    For two classes or a number, the best of all subsets is a cut in the order of the means
    (Fisher 1958; Breiman et al. 1984). Ensembles leave rare categories out of that order,
    since a rare category's mean is mostly noise.
    """
    common = np.flatnonzero(sums[:, ROWS] >= (rules.min_category_rows or 1))
    if len(common) == 0:
        return []
    means = sums[common, node.lead] / sums[common, WEIGHT]
    order = common[ascending(means, scale=np.abs(means).max() + np.sqrt(max(node.impurity, 0)))]
    if rules.min_category_rows is None:
        return [order]
    return [order[:MOST_IN_A_GROUP], order[::-1][:MOST_IN_A_GROUP]]


def _sums_by_category(x: Floats, node: Summary) -> tuple[Ints, Floats, Floats]:
    """The categories in the node, the sums of each, and the sums of the blanks."""
    codes = np.unique(x[~np.isnan(x)])
    sums = node.sums_by_group(np.arange(len(x)), np.searchsorted(codes, x), len(codes) + 1)
    return codes.astype(np.int32), sums[:-1], sums[-1]


def _two_way(whole: Floats, left: Floats, question: Callable[[int], Question]) -> Candidates:
    return Candidates(whole, np.stack([left, whole - left], axis=1), question)


def _with_blanks_on_either_side(
    node: Summary, left: Floats, blank: Floats, question: Callable[[int, int], Question]
) -> Candidates:
    """Each question twice, if there are blanks: with them in the second branch, then the first."""
    if not blank[ROWS]:
        return _two_way(node.sums, left, lambda i: question(i, 1))
    left = left.repeat(2, axis=0)
    left[1::2] += blank
    return _two_way(node.sums, left, lambda i: question(i // 2, 1 - i % 2))
