"""Lay a grid over a table of one or two columns, so that a model can be asked about each cell."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axis import Axis

from dtutils.inspection import as_tree
from dtutils.plots import style
from dtutils.plots.text import wrap
from dtutils.tables import Column, Schema, as_frame, category_text
from dtutils.tables.arrays import Floats, TableLike
from dtutils.tree.structure import Tree

MOST_CATEGORIES = 30


def single_tree(model: Any) -> Tree | None:
    """The model's tree, if it is one tree and no more."""
    return as_tree(model) if isinstance(model, Tree) or hasattr(model, "tree_") else None


@dataclass(frozen=True)
class Feature:
    """One column along one axis. A category sits at its code."""

    column: Column
    values: Floats
    edges: Floats  # of the grid's cells

    @property
    def centres(self) -> Floats:
        return (self.edges[:-1] + self.edges[1:]) / 2

    def places(self, seed: int) -> Floats:
        """Where to draw each row: categories are jittered, or their rows would coincide."""
        if self.column.categories is None:
            return self.values
        return self.values + np.random.default_rng(seed).uniform(-0.3, 0.3, len(self.values))

    def name_categories(self, axis: Axis, width: float) -> None:
        if self.column.categories is not None:
            names = [
                wrap(category_text(c), width, style.SMALL_SIZE) for c in self.column.categories
            ]
            axis.set_ticks(self.centres, names)


class Grid:
    """Cells over the columns of `X`. A single tree's thresholds are the cells' own edges."""

    def __init__(
        self,
        model: Any,
        X: TableLike,
        n_columns: int,
        cells: int,
        span: tuple[float, float] | None = None,
    ) -> None:
        self.frame, self.is_frame = as_frame(X)[0], isinstance(X, pd.DataFrame)
        if self.frame.shape[1] != n_columns:
            raise ValueError(
                f"This picture has room for {n_columns} column(s), but X has "
                f"{self.frame.shape[1]}. Fit a model on X[{list(self.frame)[:n_columns]}], say, "
                "and pass that."
            )
        schema = Schema.learn(X)
        matrix, self.tree = schema.encode(X), single_tree(model)
        self.features = [
            Feature(column, matrix[:, k], self._edges(k, column, matrix[:, k], cells, span))
            for k, column in enumerate(schema.columns)
        ]

    def _edges(
        self, k: int, column: Column, values: Floats, cells: int, span: tuple[float, float] | None
    ) -> Floats:
        if column.categories is not None:
            if not 0 < len(column.categories) <= MOST_CATEGORIES:
                raise ValueError(
                    f"Column {column.name!r} has {len(column.categories):,} categories, and an "
                    f"axis has room for 1 to {MOST_CATEGORIES}. Choose another, or group them."
                )
            return np.arange(-0.5, len(column.categories), dtype=np.float64)
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        margin = 0.04 * (high - low) or 0.5
        low, high = span or (low - margin, high + margin)
        if self.tree is not None:
            cuts = np.unique(self.tree.threshold[self.tree.feature == k])
            if len(cuts) <= cells:
                return np.array([low, *cuts[(low < cuts) & (cuts < high)], high])
        return np.linspace(low, high, cells + 1)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(feature.centres) for feature in self.features)

    def table(self) -> TableLike:
        """A row for the centre of each cell, in the form that `X` came in."""
        centres = np.meshgrid(*(feature.centres for feature in self.features), indexing="ij")
        table = pd.DataFrame({k: mesh.ravel() for k, mesh in enumerate(centres)})
        for k, feature in enumerate(self.features):
            if feature.column.categories is not None:
                # A row of X for each category, which keeps the column's own type.
                known = np.flatnonzero(feature.values >= 0)
                examples = known[np.unique(feature.values[known], return_index=True)[1]]
                rows = examples[table[k].to_numpy(dtype=int)]
                table[k] = self.frame.iloc[rows, k].reset_index(drop=True)
        table.columns = self.frame.columns
        return table if self.is_frame else table.to_numpy()
