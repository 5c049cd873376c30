"""Pictures of trees and of how they learn, in matplotlib alone."""

from dtutils.plots.curves import (
    plot_boosting_loss,
    plot_oob_error,
    plot_pruning_curve,
    plot_validation_curve,
)
from dtutils.plots.diagnosis import plot_errors, plot_importances
from dtutils.plots.effects import plot_partial_dependence, plot_shap
from dtutils.plots.regions import (
    plot_boosting_rounds,
    plot_partition,
    plot_partition_and_tree,
    plot_regression_steps,
)
from dtutils.plots.splits import plot_impurity, plot_split, plot_threshold_gains
from dtutils.plots.tree.plot import plot_tree

__all__ = [
    "plot_boosting_loss",
    "plot_boosting_rounds",
    "plot_errors",
    "plot_importances",
    "plot_impurity",
    "plot_oob_error",
    "plot_partial_dependence",
    "plot_partition",
    "plot_partition_and_tree",
    "plot_pruning_curve",
    "plot_regression_steps",
    "plot_shap",
    "plot_split",
    "plot_threshold_gains",
    "plot_tree",
    "plot_validation_curve",
]
