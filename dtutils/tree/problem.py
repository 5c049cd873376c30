"""What a grower is asked to do: the rows, the criterion and the limits."""

from dataclasses import dataclass
from functools import cached_property

from dtutils.tables.arrays import Floats, Ints
from dtutils.tree.criteria import Criterion, OwnImpurity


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
