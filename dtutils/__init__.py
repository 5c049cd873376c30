"""Decision trees, forests and boosting that you can read."""

from importlib import import_module
from typing import Any

from dtutils import datasets, old_paths
from dtutils.ensemble.bootstrap import bootstrap_sample
from dtutils.estimators.adaboost import AdaBoostClassifier
from dtutils.estimators.boosters import GradientBoostingClassifier, GradientBoostingRegressor
from dtutils.estimators.forests import RandomForestClassifier, RandomForestRegressor
from dtutils.estimators.trees import DecisionTreeClassifier, DecisionTreeRegressor
from dtutils.files.reading import read_table
from dtutils.files.saving import load, save
from dtutils.formulas.impurity import binary_entropy, entropy, gini, variance
from dtutils.formulas.rankings import best_threshold, rank_features, threshold_gains
from dtutils.formulas.splits import (
    gain_ratio,
    information_gain,
    variance_reduction,
    weighted_entropy,
)
from dtutils.inspection import explain, partial_dependence, shap_values, show_tree_work, show_work
from dtutils.inspection.rules import export_text
from dtutils.language import set_language
from dtutils.tables import DataWarning
from dtutils.tables.cleaner import TableCleaner
from dtutils.tables.encoders import MultiHotEncoder, OneHotEncoder

__all__ = [
    "AdaBoostClassifier",
    "DataWarning",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "MultiHotEncoder",
    "OneHotEncoder",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "TableCleaner",
    "best_threshold",
    "binary_entropy",
    "bootstrap_sample",
    "course",
    "datasets",
    "entropy",
    "explain",
    "export_text",
    "gain_ratio",
    "gini",
    "information_gain",
    "load",
    "partial_dependence",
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
    "rank_features",
    "read_table",
    "save",
    "set_language",
    "shap_values",
    "show_tree_work",
    "show_work",
    "threshold_gains",
    "variance",
    "variance_reduction",
    "weighted_entropy",
]

old_paths.keep_working()


def __getattr__(name: str) -> Any:
    """Load the course and the plots on first use, since matplotlib is slow to import."""
    if name in ("course", "plots"):
        return import_module(f"dtutils.{name}")
    if name.startswith("plot_"):
        return getattr(import_module("dtutils.plots"), name)
    raise AttributeError(f"module 'dtutils' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
