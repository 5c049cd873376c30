"""What a split is to improve. Classification, regression and boosting differ only here.

A criterion gives each row a few statistics that can be added up: its weight first, then what
it says about the target. From their sums alone it finds a group's *cost*, the group's weight
times its impurity. So a running sum along a sorted column scores every threshold at once.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from dtutils.formulas.impurity import x_log_x
from dtutils.formulas.rounding import COST_NOISE, SHARE_NOISE, TOLERANCE
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.structure import BOOSTING, likeliest


class Summary(NamedTuple):
    """A node's rows, as a criterion sees them."""

    stats: Floats  # (statistics, rows)
    sums: Floats
    value: Floats
    impurity: float
    is_pure: bool
    noise: float  # gains closer than this differ by rounding alone
    lead: int = 1  # the statistic whose mean puts categories in order


def add_up(values: Floats) -> Floats:
    """Sum the last axis from first to last, as a compiled loop does, to agree in every bit."""
    return np.add.accumulate(values, axis=-1).T[-1]


class Criterion(ABC):
    name: ClassVar[str]

    @abstractmethod
    def summarise(self, rows: Ints, weights: Floats) -> Summary: ...

    @abstractmethod
    def cost(self, sums: Floats) -> Floats:
        """Weight × impurity of each group, from sums shaped (statistics, ...)."""

    def gains(self, node: Summary, whole: Floats, branches: Floats) -> Floats:
        """The fall in impurity when `whole` is split into (statistics, branches, ...).

        Where blanks are set aside, `whole` holds only the known rows; dividing by the
        node's full weight then scales the gain by their share.
        """
        return (self.cost(whole) - self.cost(branches).sum(axis=0)) / node.sums[0]

    def scores(self, node: Summary, gains: Floats, branches: Floats) -> Floats:
        """What splits are ranked by."""
        return gains


@dataclass
class ClassCriterion(Criterion):
    """Statistics: the row's weight, then that weight again under the row's class."""

    y: Ints
    n_classes: int

    def summarise(self, rows: Ints, weights: Floats) -> Summary:
        stats = np.zeros((1 + self.n_classes, len(rows)))
        stats[0] = stats[1 + self.y[rows], np.arange(len(rows))] = weights
        sums = add_up(stats)
        shares = sums[1:] / sums[0]
        is_pure = np.count_nonzero(shares) == 1
        impurity = 0.0 if is_pure else max(float(self.cost(sums) / sums[0]), 0.0)
        lead_class = 1 if self.n_classes == 2 else int(likeliest(shares))
        noise = TOLERANCE * impurity + SHARE_NOISE
        return Summary(stats, sums, shares, impurity, bool(is_pure), noise, 1 + lead_class)


class Entropy(ClassCriterion):
    name = "entropy"

    def cost(self, sums: Floats) -> Floats:
        # n·(−Σ p·log p), with p = count / n
        return x_log_x(sums[0]) - x_log_x(sums[1:]).sum(axis=0)


class Gini(ClassCriterion):
    name = "gini"

    def cost(self, sums: Floats) -> Floats:
        # n·(1 − Σ p²); an empty branch costs nothing
        return sums[0] - (sums[1:] ** 2).sum(axis=0) / (sums[0] + (sums[0] == 0))


class GainRatio(Entropy):
    name = "gain_ratio"

    def scores(self, node: Summary, gains: Floats, branches: Floats) -> Floats:
        shares = branches[0] / node.sums[0]
        blank_share = 1 - shares.sum(axis=0)  # blanks set aside count as one more branch
        split_information = -x_log_x(shares).sum(axis=0) - x_log_x(blank_share)
        return np.where(gains > node.noise, gains / split_information, 0.0)


@dataclass
class SquaredError(Criterion):
    """Statistics: the row's weight, and its weighted distance from the node's mean."""

    name = "squared_error"
    y: Floats

    def summarise(self, rows: Ints, weights: Floats) -> Summary:
        # Measuring from the first row keeps 1e9 and 1e9 + 1 apart, and a pure leaf exact.
        first = self.y[rows[0]]
        if len(rows) == 1:  # half the nodes of a full tree, so worth a short cut
            sums = np.array([weights[0], 0.0])
            return Summary(sums[:, None], sums, self.y[rows], 0.0, True, 0.0)
        offsets = self.y[rows] - first
        stats = np.array([weights, weights * offsets])
        weight, total_offset = add_up(stats)
        mean_offset = total_offset / weight
        errors = offsets - mean_offset
        stats[1] = weights * errors  # from here on, measured from the mean
        impurity = float(stats[1].dot(errors) / weight)
        value = np.array([first + mean_offset])
        is_pure = np.count_nonzero(offsets) == 0
        return Summary(stats, add_up(stats), value, impurity, is_pure, TOLERANCE * impurity)

    def cost(self, sums: Floats) -> Floats:
        # Σ e² − (Σ e)²/n, without Σ e²: a split shares that out but does not change it.
        return sums[1] ** 2 / -(sums[0] + (sums[0] == 0))


@dataclass
class NewtonStep(Criterion):
    """Boosting. Statistics: the Hessian h and the gradient g of the row's weighted loss."""

    name = BOOSTING
    g: Floats
    h: Floats
    learning_rate: float
    reg_lambda: float
    min_child_weight: float
    resolution: float  # a gradient sum smaller than this is rounding

    def summarise(self, rows: Ints, weights: Floats) -> Summary:
        stats = np.array([self.h[rows], self.g[rows]])
        H, G = sums = stats.sum(axis=1)
        step = -G / (H + self.reg_lambda) if self.min_child_weight <= H else 0.0
        noise = (COST_NOISE * G**2 + self.resolution**2) / (H + self.reg_lambda)
        value = np.array([self.learning_rate * step + 0.0])
        return Summary(stats, sums, value, float(self.cost(sums)), False, noise)

    def cost(self, sums: Floats) -> Floats:
        H, G = sums
        return -(G**2) / (H + self.reg_lambda)

    def gains(self, node: Summary, whole: Floats, branches: Floats) -> Floats:
        gains = self.cost(whole) - self.cost(branches).sum(axis=0)
        heavy_enough = (branches[0] >= self.min_child_weight).all(axis=0)
        return np.where(heavy_enough, gains, -np.inf)


@dataclass
class OwnImpurity:
    """A student's function of the labels. It cannot work from sums, so it is shown the rows."""

    function: Callable[..., float]
    labels: Array
    weights_are_counts: bool = False  # a bootstrap's weights can be had by repeating rows

    def __post_init__(self) -> None:
        self.name = getattr(self.function, "__name__", type(self.function).__name__)
        try:
            inspect.signature(self.function).bind(self.labels, sample_weight=None)
            self.takes_weights = True
        except (TypeError, ValueError):
            self.takes_weights = False

    def __call__(self, rows: Ints, weights: Floats) -> float:
        labels = self.labels[rows]
        if (weights == weights[0]).all():
            impurity = self.function(labels)
        elif self.takes_weights:
            impurity = self.function(labels, sample_weight=weights.copy())
        elif self.weights_are_counts:
            impurity = self.function(labels.repeat(weights.astype(int)))
        else:
            raise ValueError(
                f"The rows' weights differ (from sample_weight, class_weight, or blanks shared "
                f"among branches), but the criterion {self.name} cannot take weights. "
                f"Define it as {self.name}(y, sample_weight=None)."
            )
        if not isinstance(impurity, int | float | np.number) or not np.isfinite(impurity):
            raise ValueError(
                f"The criterion {self.name} must return a finite number, but it gave "
                f"{impurity!r} for the labels {labels[:10].tolist()}."
            )
        return float(impurity)


CLASS_CRITERIA: dict[str, type[ClassCriterion]] = {
    criterion.name: criterion for criterion in (Entropy, Gini, GainRatio)
}
