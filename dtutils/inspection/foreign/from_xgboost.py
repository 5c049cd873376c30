"""Read XGBoost's trees from its JSON, without importing XGBoost."""

import contextlib
import json
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from dtutils.inspection.foreign.conversion import (
    display_margins,
    last_float64_left,
    node_arrays,
    reading_order,
)
from dtutils.tables import Column, Schema
from dtutils.tables.arrays import Floats
from dtutils.tree.structure import BOOSTING, Tree


def is_xgboost(model: Any) -> bool:
    return any(
        base.__name__ in ("Booster", "XGBModel") and base.__module__.startswith("xgboost.")
        for base in type(model).__mro__
    )


@dataclass(frozen=True)
class Unnamed:
    """A category whose name the model has lost."""

    code: int

    def __str__(self) -> str:
        return f"category {self.code}"


class XGBoostModel:
    """An `XGBClassifier`, `XGBRegressor` or `Booster`, parsed once."""

    def __init__(self, model: Any) -> None:
        booster = model.get_booster() if hasattr(model, "get_booster") else model
        document = json.loads(booster.save_raw("json"))
        learner, self.release = document["learner"], tuple(document["version"][:2])
        method = learner["gradient_booster"]
        if method["name"] == "gblinear":
            raise ValueError("This XGBoost model is linear and has no trees. Use booster='gbtree'.")
        stored = method.get("gbtree", method)["model"]

        self.trees: list[dict[str, Any]] = stored["trees"]
        if not self.trees:
            raise ValueError(
                "This XGBoost model ran no rounds, so it has no trees. "
                "Fit it with n_estimators (or num_boost_round) of 1 or more."
            )
        self.outputs: list[int] = stored["tree_info"]  # the class that each tree scores
        self.round_starts: list[int] = stored["iteration_indptr"]
        self.scales = method.get("weight_drop") or stored.get("weight_drop")  # set by DART
        self.objective: str = learner["objective"]["name"]
        base_score = json.loads(learner["learner_model_param"]["base_score"])
        self.base_score: Floats = np.atleast_1d(np.array(base_score, dtype=float))
        self.missing = getattr(model, "missing", np.nan)

        n_features = int(learner["learner_model_param"]["num_feature"])
        names = learner["feature_names"] or [f"x{i}" for i in range(n_features)]
        kinds = learner["feature_types"] or ["q"] * n_features
        encodings = stored.get("cats", {}).get("enc") or [{}] * n_features
        columns = (
            Column(name, self._categories(encoding) if kind == "c" else None)
            for name, kind, encoding in zip(names, kinds, encodings, strict=True)
        )
        self.schema = Schema(tuple(columns), bool(learner["feature_names"]))

    def _categories(self, encoding: dict[str, Any]) -> tuple[Any, ...]:
        values, offsets = encoding.get("values"), encoding.get("offsets")
        if not values:  # fitted on bare codes; with three or more, "the rest" gets no name
            largest = max(max(tree["categories"], default=0) for tree in self.trees)
            return tuple(range(max(3, largest + 1)))
        if not offsets:
            return tuple(values)
        raw = bytes(value % 256 for value in values)
        spans = list(enumerate(pairwise(offsets)))
        # XGBoost 3.2 counts characters but keeps that many bytes, so Chinese names are cut short.
        if self.release > (3, 2):
            with contextlib.suppress(UnicodeDecodeError):
                return tuple(raw[start:end].decode("utf-8") for _, (start, end) in spans)
        text = raw.decode("utf-8", errors="ignore")
        return tuple(text[a:b] if b <= len(text) else Unnamed(k) for k, (a, b) in spans)

    def encode(self, table: Any) -> Floats:
        """Encode rows. Trees converted afterwards have any names that the table restored."""
        self.schema = self._schema_for(table)
        X = self.schema.encode(table)
        if self.missing is None or np.isnan(self.missing):
            return X
        return np.where(X.astype(np.float32) == np.float32(self.missing), np.nan, X)

    def _schema_for(self, table: Any) -> Schema:
        """The schema, with lost category names taken from the table's own dtypes."""
        columns = list(self.schema.columns)
        for position, column in enumerate(columns):
            kept = column.categories or ()
            if not any(isinstance(category, Unnamed) for category in kept):
                continue
            dtype = table.dtypes.get(column.name) if isinstance(table, pd.DataFrame) else None
            names = tuple(getattr(dtype, "categories", ()))
            if len(names) != len(kept) or any(
                ours != name and not isinstance(ours, Unnamed)
                for ours, name in zip(kept, names, strict=True)
            ):
                raise ValueError(
                    f"XGBoost did not keep the non-ASCII category names of column {column.name!r}. "
                    "Pass rows as a DataFrame with the training dtypes, such as X.iloc[[0]]."
                )
            columns[position] = Column(column.name, names)
        return Schema(tuple(columns), self.schema.named)

    def tree(self, index: int) -> Tree:
        """One tree. XGBoost keeps no row counts or impurities: they read 0 and NaN."""
        stored = self.trees[index]
        if int(stored["tree_param"]["size_leaf_vector"]) > 1:
            raise ValueError(
                "Each leaf of this model holds several values. "
                "Fit it with multi_strategy='one_output_per_tree'."
            )
        listed = {
            node: sorted(stored["categories"][start : start + size])
            for node, start, size in zip(
                stored["categories_nodes"],
                stored["categories_segments"],
                stored["categories_sizes"],
                strict=True,
            )
        }
        # XGBoost sends the listed categories right; a `Tree` sends them to the first child.
        swapped = np.array(stored["split_type"]) == 1
        left, right = np.array(stored["left_children"]), np.array(stored["right_children"])
        first, second = np.where(swapped, right, left), np.where(swapped, left, right)
        order = reading_order(first, second)

        def numbers(name: str) -> Floats:
            return np.array(stored[name], dtype=np.float32).astype(float)[order]

        limits = np.where(swapped[order], np.nan, numbers("split_conditions"))
        asks = first[order] >= 0
        codes = [listed.get(node, []) if ask else [] for node, ask in zip(order, asks, strict=True)]
        sizes = np.array([len(node_codes) for node_codes in codes])
        scale = self.scales[index] if self.scales else 1.0
        arrays = node_arrays(
            asks,
            feature=np.array(stored["split_indices"])[order],
            threshold=last_float64_left(limits, strict=True),
            category_start=np.where(sizes > 0, np.cumsum(sizes) - sizes, 0),
            n_categories=sizes,
            blank_branch=(np.array(stored["default_left"], dtype=bool) == swapped)[order],
            gain=numbers("loss_changes"),
            weight=numbers("sum_hessian"),
            impurity=np.full(len(order), np.nan),
            value=scale * numbers("split_conditions")[:, None],  # where a leaf keeps its value
        )
        arrays["margin"] = display_margins(arrays["feature"], arrays["threshold"])
        _average_leaves(arrays)
        return Tree(
            **arrays,
            categories=np.array([code for node in codes for code in node], dtype=np.int32),
            columns=self.schema.columns,
            criterion=BOOSTING,
            strict=True,
        )


def _average_leaves(arrays: dict[str, Any]) -> None:
    """Give each decision node the mean of its leaves, weighted by their cover."""
    value, cover = arrays["value"][:, 0], arrays["weight"]
    for node in np.flatnonzero(arrays["n_children"])[::-1]:
        left = arrays["first_child"][node]
        total = cover[left] + cover[left + 1]
        share = cover[left] / total if total > 0 else 0.5
        value[node] = share * value[left] + (1 - share) * value[left + 1]
