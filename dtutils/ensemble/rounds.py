"""The boosting loop: each round fits a tree to the loss's derivatives, and adds it on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from dtutils.ensemble.losses import Loss
from dtutils.estimators.engine import Grower, sum_values
from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.criteria import NewtonStep
from dtutils.tree.draws import draw_subset, generator
from dtutils.tree.problem import Problem, Rules
from dtutils.tree.pruning import gamma_prune
from dtutils.tree.structure import Tree


@dataclass
class Booster:
    """The training data, and the estimator's parameters."""

    X: Floats
    y: Array
    weights: Floats  # all positive
    features: Ints
    loss: Loss
    grower: Grower
    parameters: Any

    def __post_init__(self) -> None:
        self.is_weighted = bool((self.weights != 1).any())

    def rounds(self, scores: Floats) -> Iterator[list[Tree]]:
        """Yield each round's trees, one for each output, after adding them to `scores`."""
        rng = generator(self.parameters.random_state)
        for _ in range(self.parameters.n_estimators):
            gradients, hessians = self.loss.derivatives(self.y, scores)
            trees = []
            for output, (g, h) in enumerate(zip(gradients, hessians, strict=True)):
                tree, steps = self.fit_tree(g, h, rng)
                scores[output] += steps
                trees.append(tree)
            yield trees

    def fit_tree(self, g: Floats, h: Floats, rng: np.random.Generator) -> tuple[Tree, Floats]:
        """One tree, and the step that it takes for each training row."""
        settings, weights = self.parameters, self.weights
        if settings.subsample < 1:
            weights = np.zeros(len(g))
            rows = draw_subset(np.arange(len(g)), max(1, round(settings.subsample * len(g))), rng)
            weights[rows] = self.weights[rows]
        n_features = max(1, int(settings.colsample_bytree * len(self.features)))
        features = draw_subset(self.features, n_features, rng)
        rules = Rules(
            settings.max_depth, min_gain=0.0, min_category_rows=settings.min_category_rows
        )

        problem = Problem(self.criterion(g, h), weights, features, rules)
        tree, steps = self.grower.grow_and_predict(problem)
        pruned = gamma_prune(tree, settings.gamma)
        if pruned.n_nodes < tree.n_nodes:
            return pruned, sum_values([pruned], self.X, settings.engine)[:, 0]
        return tree, steps

    def criterion(self, g: Floats, h: Floats) -> NewtonStep:
        """Weigh the derivatives, and round them so that adding them up is exact.

        Each becomes a whole number of ticks, where their total is under 2⁵² ticks. No sum then
        depends on its order, so both growers and any number of threads agree in every bit.
        """
        if self.is_weighted:
            g *= self.weights
            h *= self.weights
        g_total = float(np.abs(g).sum())
        if not g_total < 1e150:
            raise ValueError("Boosting has diverged. Lower learning_rate, or raise reg_lambda.")
        _round_to_ticks(g, g_total)
        tick = _round_to_ticks(h, float(h.sum()) + 1e-16 * self.weights[0] * len(h))
        np.maximum(h, tick, out=h)  # so that no leaf divides by zero
        settings = self.parameters
        return NewtonStep(
            g,
            h,
            settings.learning_rate,
            settings.reg_lambda,
            min_child_weight=settings.min_child_weight * (1 - TOLERANCE),
            resolution=1e-11 * g_total,
        )


def _round_to_ticks(values: Floats, total: float) -> float:
    """Round in place, to the finest power of two that keeps sums up to `total` exact."""
    tick = 2.0 ** (max(int(np.frexp(total)[1]), -900) - 51)
    shift = 1.5 * 2**52 * tick  # floats this large are one tick apart
    values += shift
    values -= shift
    return tick
