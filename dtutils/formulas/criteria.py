"""What a split is to improve. Classification, regression and boosting differ only here.

A criterion describes each row by a few *statistics* that can be added up: 1 for the row itself,
its weight, and what it says about the target. A group's impurity follows from their sums alone,
so a running sum along a sorted column is enough to score every threshold.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from dtutils.formulas.impurity import entropy_of, error_of, gini_of, variance_of
from dtutils.formulas.rounding import SHARE_NOISE, TOLERANCE, likeliest
from dtutils.formulas.same_bits import add_up
from dtutils.formulas.splits import gain_of, split_information_of
from dtutils.tables.arrays import Floats, Ints

ROWS, WEIGHT, TARGET = range(3)  # positions among the statistics; the target may take several


class Summary(NamedTuple):
    """A node's rows, as a criterion sees them."""

    rows: Ints
    weights: Floats
    statistics: Callable[[Ints], Floats]  # of some of these rows, by position: (rows, statistics)
    sums: Floats
    value: Floats  # what the node predicts as a leaf
    impurity: float
    is_pure: bool
    noise: float  # gains closer than this differ by rounding alone
    lead: int = TARGET  # the statistic whose mean puts categories in order

    @property
    def rows_at_once(self) -> int:
        return 200_000 // len(self.sums)

    def sums_of(self, positions: Ints) -> Floats:
        return self.sums_by_group(positions, np.zeros_like(positions), 1)[0]

    def sums_by_group(self, positions: Ints, groups: Ints, n_groups: int) -> Floats:
        sums = np.zeros((n_groups, len(self.sums)))
        for start in range(0, len(positions), self.rows_at_once):
            some = slice(start, start + self.rows_at_once)
            np.add.at(sums, groups[some], self.statistics(positions[some]))
        return sums


class Criterion(ABC):
    name: ClassVar[str]

    @abstractmethod
    def summarise(self, rows: Ints, weights: Floats) -> Summary: ...

    @abstractmethod
    def impurity(self, sums: Floats) -> Floats:
        """The impurity of each group of rows, from the sums of its statistics."""

    def gains(self, node: Summary, whole: Floats, branches: Floats) -> Floats:
        """The gain of each question that divides `whole` into (questions, branches, sums)."""
        gains = gain_of(self.impurity(whole), branches[..., WEIGHT], self.impurity(branches))
        known_share = whole[WEIGHT] / node.sums[WEIGHT]  # below 1 if blanks were set aside
        return known_share * gains

    def score(self, node: Summary, whole: Floats, branches: Floats) -> tuple[Floats, Floats]:
        """Each question's gain, and the score that it is ranked by."""
        with np.errstate(divide="ignore", invalid="ignore"):
            gains = self.gains(node, whole, branches)
        gains[np.abs(gains) <= node.noise] = 0.0
        # Beside weights 1e16 times larger, a branch's weight is lost in rounding.
        gains[(branches[..., WEIGHT] <= 0).any(axis=1)] = -np.inf
        return gains, gains


@dataclass
class ClassCriterion(Criterion):
    """The target's statistics are the row's weight under its own class, and 0 under the others."""

    formula: ClassVar[Callable[[Floats], Floats]]
    y: Ints
    n_classes: int

    def impurity(self, sums: Floats) -> Floats:
        shares = sums[..., TARGET:] / sums[..., [WEIGHT]]
        return type(self).formula(shares)

    def summarise(self, rows: Ints, weights: Floats) -> Summary:
        y = self.y[rows]

        def statistics(some: Ints) -> Floats:
            table = np.zeros((len(some), TARGET + self.n_classes))
            table[:, ROWS] = 1
            table[:, WEIGHT] = table[np.arange(len(some)), TARGET + y[some]] = weights[some]
            return table

        sums = np.array([len(rows), add_up(weights), *np.bincount(y, weights, self.n_classes)])
        shares = sums[TARGET:] / sums[WEIGHT]
        is_pure = bool(np.count_nonzero(shares) == 1)
        impurity = max(float(self.impurity(sums)), 0.0)
        noise = TOLERANCE * impurity + SHARE_NOISE
        lead = TARGET + (1 if self.n_classes == 2 else int(likeliest(shares)))
        return Summary(rows, weights, statistics, sums, shares, impurity, is_pure, noise, lead)


class Entropy(ClassCriterion):
    name, formula = "entropy", entropy_of


class Gini(ClassCriterion):
    name, formula = "gini", gini_of


class Error(ClassCriterion):
    name, formula = "error", error_of


class GainRatio(Entropy):
    name = "gain_ratio"

    def score(self, node: Summary, whole: Floats, branches: Floats) -> tuple[Floats, Floats]:
        gains, _ = super().score(node, whole, branches)
        blank_size = node.sums[WEIGHT] - whole[WEIGHT]
        split_information = split_information_of(branches[..., WEIGHT], blank_size)
        return gains, np.divide(gains, split_information, out=gains.copy(), where=gains > 0)


@dataclass
class SquaredError(Criterion):
    """The target's statistics are the row's weighted error and weighted squared error."""

    name = "squared_error"
    y: Floats

    def impurity(self, sums: Floats) -> Floats:
        weight = sums[..., WEIGHT]
        return variance_of(sums[..., TARGET] / weight, sums[..., TARGET + 1] / weight)

    def summarise(self, rows: Ints, weights: Floats) -> Summary:
        # Measuring from the first row keeps 1e9 and 1e9 + 1 apart, and a pure leaf exact.
        first = self.y[rows[0]]
        offsets = self.y[rows] - first
        mean_offset = add_up(weights * offsets) / add_up(weights)
        errors = offsets - mean_offset
        table = np.column_stack(
            [np.ones(len(rows)), weights, weights * errors, weights * errors**2]
        )
        sums, mean = table.sum(axis=0), np.array([first + mean_offset])
        impurity = float(sums[TARGET + 1] / sums[WEIGHT])
        is_pure, noise = not offsets.any(), TOLERANCE * impurity
        return Summary(rows, weights, table.__getitem__, sums, mean, impurity, is_pure, noise)


CLASS_CRITERIA: dict[str, type[ClassCriterion]] = {
    criterion.name: criterion for criterion in (Entropy, Gini, GainRatio, Error)
}
