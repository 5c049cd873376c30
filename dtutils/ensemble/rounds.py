"""The boosting loop: each round fits a tree to the loss's derivatives, and adds it on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from dtutils.ensemble.losses import BestStep, Loss
from dtutils.ensemble.newton import NewtonStep
from dtutils.formulas.rounding import TOLERANCE
from dtutils.formulas.same_bits import make_sums_exact
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.draws import draw_subset
from dtutils.tree.problem import Grower, Problem, Rules
from dtutils.tree.pruning import gamma_prune
from dtutils.tree.routing import visits
from dtutils.tree.structure import Tree


@dataclass
class Booster:
    """The training data, and the settings under the estimator's names for them."""

    X: Floats
    y: Array
    weights: Floats  # all positive
    features: Ints
    loss: Loss
    grower: Grower
    rules: Rules
    rng: np.random.Generator
    n_estimators: int
    learning_rate: float
    reg_lambda: float
    gamma: float
    min_child_weight: float
    subsample: float
    colsample_bytree: float

    def rounds(self, scores: Floats) -> Iterator[list[Tree]]:
        """Yield each round's trees, one for each output, after adding them to `scores`."""
        for _ in range(self.n_estimators):
            g, h = self.loss.derivatives(self.y, scores)
            trees = []
            for k in range(len(scores)):  # once, unless there are more than two classes
                tree, steps = self.fit_tree(g[k], h[k], scores[k])
                scores[k] += steps  # each row's leaf weight, times the learning rate
                trees.append(tree)
            yield trees

    def fit_tree(self, g: Floats, h: Floats, scores: Floats) -> tuple[Tree, Floats]:
        """One tree, and the step that it takes for each training row."""
        weights, features = self.draw_rows(), self.draw_features()
        problem = Problem(self.criterion(g, h), weights, features, self.rules)
        grown, steps = self.grower.grow_and_predict(problem)
        tree = gamma_prune(grown, self.gamma)
        if self.loss.best_step is not None:
            tree = self.with_steps(self.loss.best_step, tree, scores, weights)
        return tree, steps if tree is grown else self.grower.predict(tree)[:, 0]

    def draw_rows(self) -> Floats:
        """The rows' weights, with 0 for those that this tree leaves out."""
        if self.subsample == 1:
            return self.weights
        n_rows = len(self.weights)
        rows = draw_subset(np.arange(n_rows), max(1, round(self.subsample * n_rows)), self.rng)
        return np.bincount(rows, self.weights[rows], minlength=n_rows).astype(float, copy=False)

    def draw_features(self) -> Ints:
        n_features = max(1, int(self.colsample_bytree * len(self.features)))
        return draw_subset(self.features, n_features, self.rng)

    def criterion(self, g: Floats, h: Floats) -> NewtonStep:
        g *= self.weights
        h *= self.weights
        resolution = make_sums_exact(g, h, self.weights[0])
        least_h = self.min_child_weight * (1 - TOLERANCE)
        return NewtonStep(g, h, self.learning_rate, self.reg_lambda, least_h, resolution)

    def with_steps(self, best_step: BestStep, tree: Tree, scores: Floats, weights: Floats) -> Tree:
        """The same questions, with the loss's own step in each node in place of −G/(H+λ)."""
        steps, drawn = np.zeros_like(tree.value), np.flatnonzero(weights)
        for node, positions, _, _ in visits(tree, self.X[drawn]):
            rows = drawn[positions]
            steps[node] = best_step(self.y[rows], scores[rows], weights[rows], self.reg_lambda)
        return replace(tree, value=self.learning_rate * steps)
