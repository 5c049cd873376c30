"""XGBoost's leaf weight and gain, as the criterion of a booster's tree."""

from dataclasses import dataclass

import numpy as np

from dtutils.formulas.criteria import TARGET, WEIGHT, Criterion, Summary
from dtutils.formulas.rounding import COST_NOISE
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree.structure import BOOSTING


def leaf_weight(G: Floats, H: Floats, reg_lambda: float) -> Floats:
    """The best step for rows whose gradients add up to G and whose Hessians add up to H."""
    return -G / (H + reg_lambda)


def quality(G: Floats, H: Floats, reg_lambda: float) -> Floats:
    """Twice what that step saves of the loss. A split gains its children's less its own."""
    return G**2 / (H + reg_lambda)


@dataclass
class NewtonStep(Criterion):
    """A row's weight is its Hessian h, and its target is its gradient g."""

    name = BOOSTING
    g: Floats
    h: Floats
    learning_rate: float
    reg_lambda: float
    min_child_weight: float
    resolution: float  # a gradient sum smaller than this is rounding

    def impurity(self, sums: Floats) -> Floats:
        return -quality(sums[..., TARGET], sums[..., WEIGHT], self.reg_lambda)

    def gains(self, node: Summary, whole: Floats, branches: Floats) -> Floats:
        # The children need no shares of the rows here: sums already grow with the rows.
        gains = self.impurity(whole) - self.impurity(branches).sum(axis=1)
        heavy_enough = (branches[..., WEIGHT] >= self.min_child_weight).all(axis=1)
        return np.where(heavy_enough, gains, -np.inf)

    def summarise(self, rows: Ints, weights: Floats) -> Summary:
        table = np.column_stack([np.ones(len(rows)), self.h[rows], self.g[rows]])
        _, H, G = sums = table.sum(axis=0)
        step = leaf_weight(G, H, self.reg_lambda) if self.min_child_weight <= H else 0.0
        value = np.array([self.learning_rate * step + 0.0])
        noise = (COST_NOISE * G**2 + self.resolution**2) / (H + self.reg_lambda)
        impurity = float(self.impurity(sums))
        return Summary(rows, weights, table.__getitem__, sums, value, impurity, False, noise)
