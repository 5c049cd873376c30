"""Read scikit-learn's trees."""

from typing import Any

import numpy as np

from dtutils.inspection.foreign.conversion import (
    display_margins,
    last_float64_left,
    node_arrays,
    reading_order,
)
from dtutils.tables import Column, Schema
from dtutils.tree.structure import Tree

SAME_IMPURITY = {"log_loss": "entropy", "friedman_mse": "squared_error"}
FAMILIES = {"BaseDecisionTree", "BaseForest", "BaseGradientBoosting"}


def is_sklearn_trees(model: Any) -> bool:
    return not FAMILIES.isdisjoint(_sklearn_bases(model))


def is_sklearn_booster(model: Any) -> bool:
    return "BaseGradientBoosting" in _sklearn_bases(model)


def _sklearn_bases(model: Any) -> set[str]:
    """By name, since importing scikit-learn's ensembles is slow."""
    return {base.__name__ for base in type(model).__mro__ if base.__module__.startswith("sklearn.")}


def sklearn_schema(model: Any) -> Schema:
    named = hasattr(model, "feature_names_in_")
    names = model.feature_names_in_ if named else [f"x{i}" for i in range(model.n_features_in_)]
    return Schema(tuple(Column(str(name)) for name in names), named)


def read_sklearn_tree(model: Any, member: Any) -> Tree:
    """Convert `member`: `model` itself, or one of its trees, which know no names or labels."""
    if member.n_outputs_ > 1:
        raise ValueError("This model predicts several targets at once. Fit one for each target.")
    if np.any(getattr(member, "is_categorical_", False)):
        raise ValueError(
            "scikit-learn's splits on categories cannot be read. One-hot encode those columns, "
            "or fit dtutils' own tree, which takes them as they are."
        )
    theirs = member.tree_
    order = reading_order(theirs.children_left, theirs.children_right)
    left, right = theirs.children_left[order], theirs.children_right[order]
    weight, rows = theirs.weighted_n_node_samples, theirs.n_node_samples
    is_pure = rows == 1
    if hasattr(member, "classes_"):
        is_pure = np.count_nonzero(theirs.value[:, 0], axis=1) == 1
    impurity = np.where(is_pure, 0.0, theirs.impurity.clip(min=0))  # weights leave rounding there
    spread = weight * impurity
    blanks_left = theirs.missing_go_to_left[order].astype(bool)
    arrays = node_arrays(
        left >= 0,
        feature=theirs.feature[order],
        threshold=last_float64_left(theirs.threshold[order], strict=False),
        blank_branch=~blanks_left,
        # Without blanks to learn from, scikit-learn picks the larger side.
        saw_blanks=(blanks_left != (rows[left] > rows[right])) & (rows[left] != rows[right]),
        gain=(spread[order] - spread[left] - spread[right]) / weight[order],
        n_rows=rows[order],
        weight=weight[order],
        impurity=impurity[order],
        value=theirs.value[order, 0],
    )
    arrays["margin"] = display_margins(arrays["feature"], arrays["threshold"])
    return Tree(
        **arrays,
        categories=np.zeros(0, dtype=np.int32),
        columns=sklearn_schema(model).columns,
        criterion=SAME_IMPURITY.get(member.criterion, str(member.criterion)),
        classes=model.classes_ if hasattr(member, "classes_") else None,
        class_weighted=getattr(model, "class_weight", None) is not None,
    )
