"""One way to reach the trees of any model, and to encode rows for them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from dtutils.estimators.base import Model
from dtutils.inspection.foreign.from_sklearn import (
    is_sklearn_trees,
    read_sklearn_tree,
    sklearn_schema,
)
from dtutils.inspection.foreign.from_xgboost import XGBoostModel, is_xgboost
from dtutils.inspection.pipelines import has_earlier_steps, last_step, prepared
from dtutils.inspection.rows import Rows, as_raw_table, as_table, unpacked
from dtutils.tables import Schema
from dtutils.tables.arrays import Floats
from dtutils.tree.structure import Tree


@dataclass(frozen=True)
class Trees:
    """A model's trees, converted only when asked for."""

    model: Any  # as the user gave it, perhaps a pipeline
    count: int
    get: Callable[[int], Tree]
    schema: Schema
    xgboost: XGBoostModel | None = None

    @property
    def estimator(self) -> Any:
        return last_step(self.model)

    def read(self, rows: Any) -> Rows:
        """The user's rows, or one row, on their way to the trees."""
        if has_earlier_steps(self.model):
            raw = as_raw_table(rows, list(getattr(self.model, "feature_names_in_", [])))
        else:
            raw = as_table(rows, self.schema.names)
        # To XGBoost, what a sparse matrix leaves out is a blank and not a zero.
        table = unpacked(prepared(self.model, raw), 0.0 if self.xgboost is None else np.nan)
        return Rows(raw, table, (self.xgboost or self.schema).encode(table))


def trees_of(model: Any) -> Trees:
    estimator = last_step(model)
    if isinstance(estimator, Tree):
        names = [column.name for column in estimator.columns]
        schema = Schema(estimator.columns, names != [f"x{i}" for i in range(len(names))])
        return Trees(model, 1, lambda _: estimator, schema)
    if is_xgboost(estimator):
        theirs = XGBoostModel(estimator)
        return Trees(model, len(theirs.trees), cache(theirs.tree), theirs.schema, theirs)

    advice = " The model that it chose is .best_estimator_." if hasattr(estimator, "refit") else ""
    if isinstance(estimator, BaseEstimator) and not advice:
        check_is_fitted(estimator)
    if isinstance(estimator, Model):
        ours = estimator._trees()
        if getattr(estimator, "class_weight", None) is not None:  # an old saved tree does not say
            ours = [replace(tree, class_weighted=True) for tree in ours]
        return Trees(model, len(ours), ours.__getitem__, estimator.schema_)
    if is_sklearn_trees(estimator):
        members, schema = _members(estimator), sklearn_schema(estimator)
        get = cache(lambda i: read_sklearn_tree(estimator, members[i]))
        return Trees(model, len(members), get, schema)
    raise TypeError(
        "Pass a fitted tree, forest or booster from dtutils, scikit-learn or XGBoost, "
        f"not this {type(estimator).__name__}.{advice}"
    )


def _members(model: Any) -> list[Any]:
    members = getattr(model, "estimators_", [model])
    return list(members.ravel() if isinstance(members, np.ndarray) else members)


def as_tree(model: Any, index: int = 0) -> Tree:
    """One tree of a model from dtutils, scikit-learn or XGBoost, as our `Tree`.

    The result sends every row where the original does, values at a threshold included.

    Parameters
    ----------
    model : fitted tree, forest or booster, XGBoost `Booster`, or `Tree`
        Or a `Pipeline` that ends in one.
    index : int, default 0
        Which tree; negative numbers count from the end. A booster with K > 2 classes
        grows K trees a round, so class k of round r is tree `r * K + k`. XGBoost's
        `num_parallel_tree=P` puts P trees in the place of each.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> model = DecisionTreeClassifier().fit([[1], [2], [4]], ["cat", "cat", "dog"])
    >>> [leaf.prediction for leaf in as_tree(model).root.children]
    ['cat', 'dog']
    """
    trees = trees_of(model)
    if not isinstance(index, Integral) or not -trees.count <= int(index) < trees.count:
        raise ValueError(
            f"There is no tree {index!r}: the model has {trees.count}. "
            f"Choose an index from 0 to {trees.count - 1}."
        )
    return trees.get(int(index) % trees.count)


def encode_rows(model: Any, rows: Any) -> Floats:
    """The matrix that `model`'s trees route: numbers, category codes, and NaN for blanks.

    Parameters
    ----------
    model : anything that `as_tree` takes
    rows : table, or one row as a dict, Series or list
        A dict or Series is matched to the columns by name, in any order.

    Examples
    --------
    >>> import pandas as pd
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> model = DecisionTreeRegressor().fit(pd.DataFrame({"a": [1, 2], "b": [3, 4]}), [0, 1])
    >>> encode_rows(model, {"b": None, "a": 5}).tolist()
    [[5.0, nan]]
    """
    return trees_of(model).read(rows).encoded
