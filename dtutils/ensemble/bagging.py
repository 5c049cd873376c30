"""A random forest: each tree gets its own bootstrap sample and its own draws of features."""

from dataclasses import dataclass, replace

import numpy as np

from dtutils.ensemble.bootstrap import draw_with_replacement
from dtutils.tables.arrays import Floats
from dtutils.tree.draws import draw_subset, generator
from dtutils.tree.problem import Grower, Problem
from dtutils.tree.pruning import best_first, cost_complexity_prune
from dtutils.tree.structure import Tree


@dataclass(frozen=True)
class Bagging:
    """How each tree of a forest is made to differ from the others, and how it is cut back."""

    bag_size: int | None  # None: no bootstrap, so every tree gets every row once
    features_per_tree: bool
    max_leaf_nodes: int | None
    ccp_alpha: float


def times_drawn(weights: Floats, bag_size: int | None, seed: int) -> Floats:
    """How often each row is in the bag of the tree with this seed. Weightless rows never are."""
    rows = np.flatnonzero(weights)
    in_bag = rows if bag_size is None else rows[draw_with_replacement(len(rows), bag_size, seed)]
    return np.bincount(in_bag, minlength=len(weights)).astype(float)


def grow_member(grower: Grower, problem: Problem, bagging: Bagging) -> Tree:
    """One tree of the forest. A row drawn three times is that row with three times the weight."""
    weights = problem.weights * times_drawn(problem.weights, bagging.bag_size, problem.seed)
    features = problem.features  # each node draws max_features of these
    if bagging.features_per_tree and problem.rules.max_features:
        rng = generator([problem.seed, 1])  # a stream apart from the bootstrap's
        features = draw_subset(features, problem.rules.max_features, rng)
    tree = grower.grow(replace(problem, weights=weights, features=features))
    return cost_complexity_prune(best_first(tree, bagging.max_leaf_nodes), bagging.ccp_alpha)
