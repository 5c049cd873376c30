"""AdaBoost: each tree is grown on weights that stress the rows which the last one got wrong."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree.structure import Tree

LIGHTEST = np.finfo(float).eps  # a lighter row would vanish from every sum, and never come back


class Round(NamedTuple):
    tree: Tree
    error: float  # the weighted share of the rows that it gets wrong
    alpha: float  # the weight of its vote


def adaboost(
    fit_tree: Callable[[Floats], tuple[Tree, Ints]],
    y: Ints,
    weights: Floats,
    n_classes: int,
    n_rounds: int,
    learning_rate: float,
) -> Iterator[Round]:
    """Yield each round. `fit_tree` takes row weights, and gives a tree and its predictions."""
    all_votes = 0.0
    for _ in range(n_rounds):
        weights = np.maximum(weights / weights.sum(), LIGHTEST)
        tree, predicted = fit_tree(weights)
        wrong = predicted != y
        error = weights[wrong].sum()
        if error == 0:  # α would be infinite: this tree outvotes all the others
            yield Round(tree, error, all_votes + 1)
            return
        if error >= 1 - 1 / n_classes - TOLERANCE:  # no better than guessing: it gets no vote
            yield Round(tree, error, 0.0)
            return
        # With two classes the second term is 0, and this is the textbooks' ½·ln((1 − e)/e).
        alpha = learning_rate * (np.log((1 - error) / error) + np.log(n_classes - 1)) / 2
        weights = weights * np.exp(np.where(wrong, alpha, -alpha))
        all_votes += alpha
        yield Round(tree, error, alpha)
