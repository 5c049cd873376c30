"""A whole estimator as a document, and back."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from dtutils.estimators.adaboost import AdaBoostClassifier
from dtutils.estimators.base import Classifier, Model
from dtutils.estimators.boosters import (
    GradientBoosting,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
)
from dtutils.estimators.forests import RandomForest, RandomForestClassifier, RandomForestRegressor
from dtutils.estimators.trees import DecisionTreeClassifier, DecisionTreeRegressor
from dtutils.files.saving.fields import Fields, write_floats
from dtutils.files.saving.trees import is_multiway, read_tree, write_tree
from dtutils.files.saving.values import read_label, with_parameters, write_label, write_parameters
from dtutils.tables import Column, Schema
from dtutils.tables.arrays import Array
from dtutils.tables.columns import MAX_CATEGORIES
from dtutils.tables.labels import MAX_CLASSES
from dtutils.tree.structure import Tree

FORMAT = "dtutils-model"
VERSION = 2
MAX_SHARES = 250_000_000  # nodes × classes, 8 bytes each. A small file could ask for any number.

# A file can name nothing but these, so loading one never imports or runs anything.
ESTIMATORS: dict[str, type[Model]] = {
    "DecisionTreeClassifier": DecisionTreeClassifier,
    "DecisionTreeRegressor": DecisionTreeRegressor,
    "RandomForestClassifier": RandomForestClassifier,
    "RandomForestRegressor": RandomForestRegressor,
    "GradientBoostingClassifier": GradientBoostingClassifier,
    "GradientBoostingRegressor": GradientBoostingRegressor,
    "AdaBoostClassifier": AdaBoostClassifier,
}
CLASS_DTYPES = (
    *("object", "bool", "float16", "float32", "float64"),
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
)


def write_model(model: Model) -> dict[str, Any]:
    """The document of a fitted estimator, but for its trees."""
    document: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "estimator": type(model).__name__,
        "parameters": write_parameters(model),
        "columns": [_write_column(column) for column in model.schema_.columns],
        "columns_named": model.schema_.named,
        "feature_names_in": hasattr(model, "feature_names_in_"),
    }
    if isinstance(model, Classifier):
        document["classes"] = {
            "dtype": model.classes_.dtype.name,
            "labels": [write_label(label) for label in model.classes_],
        }
    if isinstance(model, RandomForest):
        document["forest"] = _write_forest(model)
    if isinstance(model, GradientBoosting):
        document["boosting"] = {
            "link": model.loss_.link,
            "initial_scores": write_floats(model.initial_scores_),
            "best_iteration": int(model.best_iteration_),
            "evals_result": [{"loss": write_floats(losses)} for losses in model.evals_result_],
        }
    if isinstance(model, AdaBoostClassifier):
        document["adaboost"] = {
            "errors": write_floats(model.estimator_errors_),
            "weights": write_floats(model.estimator_weights_),
        }
    return document


def write_trees(model: Model) -> Iterator[dict[str, Any]]:
    """One tree at a time, since as lists they take many times their size. Each is read back."""
    trees = model._trees()
    _check_shares(sum(tree.n_nodes for tree in trees), trees[0].classes)
    for number, tree in enumerate(trees):
        written = write_tree(tree)
        read_tree(Fields(written, f"trees[{number}]"), tree.columns, tree.classes, tree.tie_class)
        yield written


def _check_shares(n_nodes: int, classes: Array | None) -> None:
    if classes is not None and n_nodes * len(classes) > MAX_SHARES:
        raise ValueError(
            f"it has {n_nodes:,} nodes of {len(classes):,} classes each, and the limit is "
            f"{MAX_SHARES:,} shares in all. Raise min_samples_leaf, or use fewer trees"
        )


def _write_column(column: Column) -> dict[str, Any]:
    categories = None if column.categories is None else list(column.categories)
    return {"name": column.name, "categories": categories}


def _write_forest(model: RandomForest) -> dict[str, Any]:
    out_of_bag = None
    if hasattr(model, "oob_curve_"):
        out_of_bag = {
            "curve": write_floats(model.oob_curve_),
            "predictions": write_floats(getattr(model, model._oob_values_name)),
        }
    seeds = [int(member.random_state) for member in model.estimators_]
    return {"seeds": seeds, "out_of_bag": out_of_bag}


def read_model(fields: Fields, trees: list[Tree] | None = None) -> Model:
    """Undo `write_model` and, unless given the trees, `write_trees`. An error names the field."""
    model = _read_estimator(fields)
    model.schema_ = _read_schema(fields)
    model.n_features_in_ = len(model.schema_.columns)
    if fields.get("feature_names_in", bool):
        model.feature_names_in_ = np.array(model.schema_.names, dtype=object)
    classes, tie_class = None, 0
    if isinstance(model, Classifier):
        model.classes_ = _read_classes(fields.part("classes"))
        if not isinstance(model, GradientBoosting):  # whose trees predict scores
            classes, tie_class = model.classes_, model._tie_position()

    if trees is None:
        parts = fields.parts("trees")
        _check_shares(sum(len(part.get("feature", list)) for part in parts), classes)
        trees = [read_tree(part, model.schema_.columns, classes, tie_class) for part in parts]
    fields.require("trees", len(trees) > 0, "is empty")
    if isinstance(model, RandomForest | GradientBoosting | AdaBoostClassifier):
        fields.require("trees", not any(map(is_multiway, trees)), "of an ensemble must be binary")
    if isinstance(model, RandomForest):
        _read_forest(model, fields.part("forest"), trees)
    elif isinstance(model, GradientBoosting):
        _read_boosting(model, fields.part("boosting"), trees)
    elif isinstance(model, AdaBoostClassifier):
        _read_adaboost(model, fields.part("adaboost"), trees)
    else:
        fields.require("trees", len(trees) == 1, "must hold one tree")
        model.tree_ = trees[0]
    return model


def _read_estimator(fields: Fields) -> Model:
    kind = ESTIMATORS[fields.one_of("estimator", list(ESTIMATORS))]
    model = with_parameters(kind, fields.part("parameters"))
    try:
        model._check_parameters()
    except OverflowError:
        raise ValueError("parameters holds too large a number") from None
    return model


def _read_schema(fields: Fields) -> Schema:
    columns = tuple(_read_column(part) for part in fields.parts("columns"))
    distinct = len({column.name for column in columns}) == len(columns) > 0
    fields.require("columns", distinct, "must list at least one column, and each name once")
    return Schema(columns, fields.get("columns_named", bool))


def _read_column(fields: Fields) -> Column:
    name = fields.get("name", str)
    if fields.get("categories") is None:
        return Column(name)
    categories = fields.get("categories", list)
    simple = all(isinstance(category, str | int | float) for category in categories)
    fields.require("categories", simple, "must hold only text, numbers and flags")
    fields.require("categories", len(set(categories)) == len(categories), "has a repeat")
    fields.require("categories", len(categories) <= MAX_CATEGORIES, "is over the limit")
    return Column(name, tuple(categories))


def _read_classes(fields: Fields) -> Array:
    written, dtype = fields.get("labels", list), fields.one_of("dtype", CLASS_DTYPES)
    fields.require("labels", 0 < len(written) <= MAX_CLASSES, f"must number 1 to {MAX_CLASSES}")
    labels = [read_label(label, fields.name("labels")) for label in written]
    fields.require("labels", len(set(labels)) == len(labels), "has a repeat")
    try:
        with np.errstate(all="ignore"):
            classes = np.fromiter(labels, dtype=object).astype(dtype)
    except (ValueError, TypeError, OverflowError):
        classes = np.array([])
    fields.require("labels", classes.tolist() == labels, f"do not fit the dtype {dtype}")
    return classes


def _read_forest(model: RandomForest, fields: Fields, trees: list[Tree]) -> None:
    model._adopt(trees, fields.integers("seeds", len(trees), 0, 2**63 - 1).tolist())
    if fields.get("out_of_bag") is None:
        return
    out_of_bag = fields.part("out_of_bag")
    model.oob_curve_ = out_of_bag.floats("curve", len(trees), finite=False)
    model.oob_score_ = float(model.oob_curve_[-1])
    predictions = out_of_bag.floats("predictions", None, finite=False)
    if isinstance(model, Classifier):
        whole_rows = len(predictions) % len(model.classes_) == 0
        out_of_bag.require("predictions", whole_rows, "must have an entry for each class")
        predictions = predictions.reshape(-1, len(model.classes_))
    setattr(model, model._oob_values_name, predictions)


def _read_boosting(model: GradientBoosting, fields: Fields, trees: list[Tree]) -> None:
    n_classes = len(model.classes_) if isinstance(model, Classifier) else 1
    n_outputs = 1 if n_classes == 2 else n_classes
    model.initial_scores_ = fields.floats("initial_scores", n_outputs)
    model.best_iteration_ = fields.get("best_iteration", int)
    complete = (model.best_iteration_ + 1) * n_outputs == len(trees)
    fields.require("best_iteration", complete, f"does not agree with {len(trees)} trees")
    model.evals_result_ = [
        part.floats("loss", None, finite=False) for part in fields.parts("evals_result")
    ]
    model._adopt([trees[start : start + n_outputs] for start in range(0, len(trees), n_outputs)])
    agrees = not fields.has("link") or fields.get("link") == model.loss_.link
    fields.require("link", agrees, "is not that of the loss, which was changed after fitting")


def _read_adaboost(model: AdaBoostClassifier, fields: Fields, trees: list[Tree]) -> None:
    errors, weights = fields.floats("errors", len(trees)), fields.floats("weights", len(trees))
    fields.require("weights", weights >= 0, "must not be negative")
    model._adopt(trees, errors.tolist(), weights.tolist())
