"""What a grower is asked to do: the rows, the criterion and the limits."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from dtutils.formulas.criteria import Criterion
from dtutils.tables.arrays import Floats, Ints
from dtutils.tree.own_impurity import OwnImpurity
from dtutils.tree.structure import Tree


@dataclass(frozen=True)
class Rules:
    """The limits on growth, under the estimators' names for them."""

    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_gain: float | None = None
    min_impurity_decrease: float = 0.0
    max_features: int | None = None
    multiway: bool = False
    min_category_rows: int | None = None  # None: put all categories in order, as CART does


@dataclass(frozen=True)
class Problem:
    """One tree to grow on a grower's table."""

    criterion: Criterion
    weights: Floats  # a row of weight 0 takes no part
    features: Ints  # the columns it may ask about, ascending
    rules: Rules
    seed: int = 0
    own_impurity: OwnImpurity | None = None  # takes the place of the criterion's impurity

    @cached_property
    def min_weighted_gain(self) -> float:
        """The least that a node's weight times its gain may be."""
        return self.rules.min_impurity_decrease * self.weights.sum()


class Grower(Protocol):
    """A table, made ready for growing any number of trees."""

    def grow(self, problem: Problem) -> Tree: ...

    def grow_and_predict(self, problem: Problem) -> tuple[Tree, Floats]:
        """The tree, and its one number for each of the table's rows."""

    def predict(self, tree: Tree) -> Floats:
        """A tree's values for the table's rows: (rows, outputs)."""
