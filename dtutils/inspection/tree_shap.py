"""Exact Shapley values of one tree, without listing the subsets of its features.

The game. A row goes down the tree. Where a node asks about a *known* feature, the row takes its
own branch. Where the feature is unknown, the row is divided among the branches as the training
weight was: in a booster's tree, as the Hessians were. The worth of a set of known features is the
prediction that results.

Three steps make that quick.

1. Let each feature be known with the same chance t. A feature's Shapley value is the difference
   that knowing it makes, averaged over t from 0 to 1 (Owen's form of the definition).
2. The share of the row that then reaches a node is a product, with a factor for each feature on
   the way: t·known + (1 − t)·unknown. `known` is the share that passes that feature's questions
   if it is known, usually 0 or 1, and `unknown` is the share of the training weight that passed.
3. So the difference is a polynomial in t, of a degree below the tree's depth. Gauss's rule finds
   its average exactly, from half that many values of t.

The time is proportional to rows × nodes × depth.
"""

from functools import cache
from itertools import pairwise

import numpy as np
from scipy.sparse import csc_array

from dtutils.tables.arrays import Floats, Ints
from dtutils.tree.routing import STAYS
from dtutils.tree.structure import EVERY_BRANCH, Tree

BLOCK = 2**16  # numbers in one working array; rows go in blocks, so that memory stays small
TINY = 1e-300  # stands for the share of a branch that no training row took, so that we may divide


class TreeGame:
    """A tree laid out level by level. A node also stands for the branch that leads to it.

    `players` gives each column's player, so that the parts of a date can play as one.
    """

    def __init__(self, tree: Tree, players: Ints) -> None:
        levels = tree.levels()
        self.tree, self.nodes = tree, np.concatenate(levels)
        ends = np.cumsum([len(level) for level in levels])
        self.levels = [slice(start, end) for start, end in pairwise(ends)]  # below the root

        self.parent = np.r_[0, np.repeat(np.arange(ends[-1]), tree.n_children[self.nodes])]
        self.families = [
            (level, above, _adder(self.parent[level] - above.start, above.stop - above.start))
            for above, level in pairwise([slice(0, 1), *self.levels])
        ]
        self.asker = self.nodes[self.parent]  # the parent, by its number in `tree`
        self.player = players[tree.feature[self.asker]]
        self.earlier = self._earlier_branches()

        weight = tree.weight[self.nodes]
        self.fraction = weight / np.maximum(weight[self.parent], TINY)
        self.unknown = np.maximum(self._multiplied(self.fraction, self.earlier), TINY)

    def base_value(self, values: Floats) -> float:
        """The prediction when no feature is known. `values` holds a number for each node."""
        return float(values[0] + self._steps(values) @ self._multiplied(self.fraction, self.parent))

    def add_shapley_values(self, values: Floats, X: Floats, totals: Floats) -> None:
        """Add the Shapley values of the rows `X` to `totals`, which is (players, rows)."""
        if not self.levels:
            return
        chances, weights = _gauss_rule(min(len(self.levels), len(np.unique(self.player))))
        size = max(BLOCK // (len(self.nodes) * len(chances)), 16)
        by_player = _adder(self.player, len(totals))
        for start in range(0, len(X), size):
            rows = slice(start, start + size)
            differences = self._differences(values, X[rows], chances[:, None])
            totals[:, rows] += by_player @ (weights @ differences)

    def _differences(self, values: Floats, X: Floats, t: Floats) -> Floats:
        """What each branch adds to the worth of knowing its feature: (nodes, chances, rows)."""
        known = self._multiplied(self._shares_taken(X), self.earlier)[:, None, :]
        unknown = self.unknown[:, None, None]
        factor = t * known + (1 - t) * unknown

        # Down the tree. A feature that is asked about again has its earlier factor replaced.
        reach = self._multiplied(factor / factor[self.earlier], self.parent)
        # Up the tree: all that a node and those below it add to the prediction.
        added = self._summed_upwards(reach * self._steps(values)[:, None, None])
        # Knowing the feature, against not knowing it, puts known − unknown in its factor's place.
        effect = (known - unknown) / factor
        return added * (effect - effect[self.earlier])

    def _steps(self, values: Floats) -> Floats:
        """Each node's change from its parent. Along a path they add up to where the row ends."""
        return values[self.nodes] - values[self.asker]

    def _multiplied(self, factors: Floats, above: Ints) -> Floats:
        """Each node's factor times those of the chain of nodes `above` it. The root's is 1."""
        products = np.ones_like(factors)
        for level in self.levels:
            products[level] = factors[level] * products[above[level]]
        return products

    def _summed_upwards(self, amounts: Floats) -> Floats:
        """Each node's amount plus those of all the nodes below it, in place."""
        flat = amounts.reshape(len(amounts), -1)
        for level, above, by_parent in reversed(self.families):
            flat[above] += by_parent @ flat[level]
        return flat.reshape(amounts.shape)

    def _earlier_branches(self) -> Ints:
        """For each branch, the nearest one above it of the same player, or else the root."""
        earlier = self.parent.copy()
        while (looking := (earlier > 0) & (self.player[earlier] != self.player)).any():
            earlier[looking] = self.parent[earlier[looking]]
        return earlier

    def _shares_taken(self, X: Floats) -> Floats:
        """The share of each row that takes each branch, if it gets that far: (nodes, rows)."""
        askers, position = np.unique(self.asker, return_inverse=True)
        taken = branches_at_every(self.tree, askers, X)[position]
        own = self.nodes - self.tree.first_child[self.asker]
        return np.where(taken == EVERY_BRANCH, self.fraction[:, None], taken == own[:, None])


def branches_at_every(tree: Tree, nodes: Ints, X: Floats) -> Ints:
    """`routing.branches_at` for many nodes at once: (nodes, rows)."""
    x = X.T[tree.feature[nodes]]
    branches = (x > tree.threshold[nodes, None]).astype(np.intp)

    listing = np.flatnonzero(tree.n_categories[nodes])
    if len(listing):
        # Lay the nodes' lists end to end, each in a range of its own, and search them all at once.
        sizes, starts = tree.n_categories[nodes[listing]], tree.category_start[nodes[listing]]
        firsts = np.cumsum(sizes) - sizes
        codes = tree.categories[np.repeat(starts - firsts, sizes) + np.arange(sizes.sum())]
        offsets = 2.0**32 * np.arange(len(listing))
        keys, sought = codes + np.repeat(offsets, sizes), x[listing] + offsets[:, None]
        found = np.searchsorted(keys, sought).clip(max=len(keys) - 1)
        listed, multiway = keys[found] == sought, tree.blank_branch[nodes[listing]] == EVERY_BRANCH
        own_branch = np.where(listed, found - firsts[:, None], STAYS)
        branches[listing] = np.where(multiway[:, None], own_branch, ~listed)
    return np.where(np.isnan(x), tree.blank_branch[nodes, None], branches)


def _adder(groups: Ints, n_groups: int) -> csc_array:
    """The matrix that adds up another matrix's rows by their `groups`."""
    size = len(groups)
    return csc_array((np.ones(size), groups, np.arange(size + 1)), shape=(n_groups, size))


@cache
def _gauss_rule(n_factors: int) -> tuple[Floats, Floats]:
    """Points between 0 and 1, and weights that average a polynomial of lower degree exactly."""
    points, weights = np.polynomial.legendre.leggauss((n_factors + 1) // 2)
    return (points + 1) / 2, weights / 2
