"""Look inside a model: paths, Shapley values, worked arithmetic, and other libraries' trees."""

from dtutils.inspection.dependence import partial_dependence
from dtutils.inspection.explanation import explain
from dtutils.inspection.models import as_tree, encode_rows
from dtutils.inspection.shapley import shap_values
from dtutils.inspection.tree_work import show_tree_work
from dtutils.inspection.work import show_work

__all__ = [
    "as_tree",
    "encode_rows",
    "explain",
    "partial_dependence",
    "shap_values",
    "show_tree_work",
    "show_work",
]
