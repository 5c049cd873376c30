"""A random forest: each tree gets its own bootstrap sample and its own draws of features."""

from dataclasses import replace

import numpy as np

from dtutils.ensemble.bootstrap import bootstrap_sample
from dtutils.estimators.engine import Grower
from dtutils.tables.arrays import Floats
from dtutils.tree.draws import draw_subset, generator
from dtutils.tree.problem import Problem
from dtutils.tree.pruning import cost_complexity_prune
from dtutils.tree.structure import Tree


def times_drawn(weights: Floats, seed: int) -> Floats:
    """How often each row is in the bag of the tree with this seed. Weightless rows never are."""
    rows = np.flatnonzero(weights)
    in_bag, _ = bootstrap_sample(len(rows), seed)
    return np.bincount(rows[in_bag], minlength=len(weights)).astype(float)


def grow_member(
    grower: Grower, problem: Problem, bootstrap: bool, features_per_tree: bool, ccp_alpha: float
) -> Tree:
    """One tree of the forest. A row drawn three times is that row with three times the weight."""
    if bootstrap:
        weights = problem.weights * times_drawn(problem.weights, problem.seed)
        problem = replace(problem, weights=weights)
    if features_per_tree and problem.rules.max_features:
        rng = generator([problem.seed, 1])  # a stream apart from the bootstrap's
        features = draw_subset(problem.features, problem.rules.max_features, rng)
        problem = replace(problem, features=features)
    return cost_complexity_prune(grower.grow(problem), ccp_alpha)
