"""A student's own function as a tree's criterion."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dtutils.tables.arrays import Array, Floats, Ints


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
