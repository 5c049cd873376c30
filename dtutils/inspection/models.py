"""One way to reach the trees of any model, and to encode rows for them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from dtutils.inspection.foreign.from_sklearn import (
    is_sklearn_trees,
    read_sklearn_tree,
    sklearn_schema,
)
from dtutils.inspection.foreign.from_xgboost import XGBoostModel, is_xgboost
from dtutils.tables import Schema
from dtutils.tables.arrays import Floats, TableLike
from dtutils.tree.structure import Tree


@dataclass(frozen=True)
class Trees:
    """A model's trees, converted only when asked for."""

    count: int
    get: Callable[[int], Tree]
    schema: Schema
    encode_table: Callable[[TableLike], Floats]
    xgboost: XGBoostModel | None = None

    def encode(self, rows: Any) -> Floats:
        return self.encode_table(as_table(rows, self.schema))


def trees_of(model: Any) -> Trees:
    if isinstance(model, Tree):
        names = [column.name for column in model.columns]
        schema = Schema(model.columns, names != [f"x{i}" for i in range(len(names))])
        return Trees(1, lambda _: model, schema, schema.encode)
    if is_xgboost(model):
        theirs = XGBoostModel(model)
        return Trees(len(theirs.trees), theirs.tree, theirs.schema, theirs.encode, theirs)

    if isinstance(model, BaseEstimator) and not _wrapper_advice(model):
        check_is_fitted(model)
    members = _members(model)
    if is_sklearn_trees(model):
        schema = sklearn_schema(model)
        return Trees(
            len(members), lambda i: read_sklearn_tree(model, members[i]), schema, schema.encode
        )
    if hasattr(model, "schema_") and all(hasattr(member, "tree_") for member in members):
        return Trees(len(members), lambda i: members[i].tree_, model.schema_, model.schema_.encode)
    raise TypeError(
        "Pass a fitted tree, forest or booster from dtutils, scikit-learn or XGBoost, "
        f"not this {type(model).__name__}.{_wrapper_advice(model)}"
    )


def _members(model: Any) -> list[Any]:
    members = getattr(model, "estimators_", [model])
    return list(members.ravel() if isinstance(members, np.ndarray) else members)


def _wrapper_advice(model: Any) -> str:
    if hasattr(model, "steps"):
        return " The last step is model[-1]; it takes the rows that model[:-1].transform(X) gives."
    return " The model that it chose is .best_estimator_." if hasattr(model, "refit") else ""


def as_tree(model: Any, index: int = 0) -> Tree:
    """One tree of a model from dtutils, scikit-learn or XGBoost, as our `Tree`.

    The result sends every row where the original does, values at a threshold included.

    Parameters
    ----------
    model : fitted tree, forest or booster, XGBoost `Booster`, or `Tree`
    index : int, default 0
        Which tree; negative numbers count from the end. A booster with K > 2 classes
        grows K trees a round, so class k of round r is tree `r * K + k`.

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
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> model = DecisionTreeRegressor().fit(pd.DataFrame({"a": [1, 2], "b": [3, 4]}), [0, 1])
    >>> encode_rows(model, {"b": None, "a": 5}).tolist()
    [[5.0, nan]]
    """
    return trees_of(model).encode(rows)


def as_table(rows: Any, schema: Schema) -> TableLike:
    """A single row as a table of one row; a table as it is."""
    if isinstance(rows, pd.Series):
        by_position = isinstance(rows.index, pd.RangeIndex) and "0" not in schema.names
        rows = list(rows) if by_position else dict(rows.items())
    if isinstance(rows, Mapping):
        named = {str(name): value for name, value in rows.items()}
        if set(named) == set(schema.names):
            named = {name: named[name] for name in schema.names}
        if all(pd.api.types.is_list_like(value) for value in named.values()):
            return pd.DataFrame(named)
        return pd.DataFrame([list(named.values())], columns=list(named), dtype=object)
    if isinstance(rows, np.ndarray):
        return rows[None] if rows.ndim == 1 else rows
    if isinstance(rows, list | tuple) and rows and not pd.api.types.is_list_like(rows[0]):
        return [list(rows)]
    return rows
