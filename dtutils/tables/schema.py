"""The columns that a model was fitted on, and the check of every later table against them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dtutils.tables.arrays import ColumnLike, Floats, Mask, TableLike
from dtutils.tables.cells import Doubts, some
from dtutils.tables.columns import LARGEST_NUMBER, Column
from dtutils.tables.shapes import as_frame, as_series, column_names, label_text


@dataclass(frozen=True)
class Schema:
    """Turns tables into float64 matrices: numbers as they are, category codes, NaN for blanks.

    Examples
    --------
    >>> schema = Schema.learn([["round", 7.2], ["long", None]])
    >>> schema.encode([["long", 9], ["square", None]]).tolist()
    [[1.0, 9.0], [-1.0, nan]]
    """

    columns: tuple[Column, ...]
    named: bool  # whether the names are the user's, or made up as x0, x1, ...

    @classmethod
    def learn(
        cls, X: TableLike, *, categorical_features: Any = None, rows: Mask | None = None
    ) -> "Schema":
        """Find each column's kind, and its categories among `rows` (by default all)."""
        frame, named = as_frame(X)
        declared = _positions(frame, categorical_features)
        if rows is not None and not rows.all():
            frame = frame[rows]
        doubts = Doubts()
        columns = [
            Column.learn(name, frame.iloc[:, position], doubts, categorical=position in declared)
            for position, name in enumerate(column_names(frame))
        ]
        doubts.warn()
        return cls(tuple(columns), named)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def encode(self, X: TableLike, *, model: str = "the model") -> Floats:
        """Check `X` against the training columns, and encode it. `X` is never written to."""
        frame, named = as_frame(X)
        # A saved model may name a MultiIndex's columns as tuples.
        if named and self.named and list(map(str, frame.columns.tolist())) != self.names:
            self._check_names(column_names(frame))
        if frame.shape[1] != len(self.columns):
            raise ValueError(
                f"X has {frame.shape[1]} features, but {model} is expecting {len(self.columns)} "
                f"features as input. Pass the training columns: {some(self.names)}."
            )
        if self._only_numbers(frame):
            matrix = frame.to_numpy(dtype=np.float64)  # no copy if it can
            extremes = np.fmin.reduce(matrix, axis=None), np.fmax.reduce(matrix, axis=None)
            if not (np.abs(extremes) > LARGEST_NUMBER).any():
                return matrix
        matrix = np.empty(frame.shape, order="F")  # column by column, as it is written and sorted
        for position, (_, values) in enumerate(frame.items()):
            matrix[:, position] = self.columns[position].encode(values)
        return matrix

    def _only_numbers(self, frame: pd.DataFrame) -> bool:
        return all(column.categories is None for column in self.columns) and all(
            isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in frame.dtypes
        )

    def _check_names(self, names: list[str]) -> None:
        if names == self.names:
            return
        given, fitted = set(names), set(self.names)
        faults = []
        if missing := [name for name in self.names if name not in given]:
            faults.append(f"lacks the training column(s) {some(missing)}")
        if extra := [name for name in names if name not in fitted]:
            faults.append(f"has column(s) {some(extra)} that training did not")
        fault = " and ".join(faults) or f"has its columns in another order, {some(names)}"
        raise ValueError(
            f"X {fault}. Pass the columns as in training, {some(self.names)}: "
            "for instance X[X_train.columns]."
        )


def read_column(x: ColumnLike, n_rows: int | None = None) -> tuple[Column, Floats]:
    """One feature on its own: its kind, and its encoded values."""
    values = as_series(x, "x", n_rows)
    doubts = Doubts()
    column = Column.learn("x" if values.name is None else label_text(values.name), values, doubts)
    doubts.warn()
    return column, column.encode(values)


def _positions(frame: pd.DataFrame, chosen: Any) -> set[int]:
    """The columns that `categorical_features` picks: by name, by position or by a mask."""
    if chosen is None:
        return set()
    chosen = list(chosen) if isinstance(chosen, Iterable) and type(chosen) is not str else [chosen]
    labels = list(frame.columns)
    if chosen and all(isinstance(item, bool | np.bool_) for item in chosen):
        if len(chosen) != len(labels):
            raise ValueError(
                f"categorical_features is a mask of {len(chosen)} values for {len(labels)} "
                "columns. Give one for each column, or a list of names."
            )
        return set(np.flatnonzero(chosen).tolist())
    positions = set()
    for item in chosen:
        if item in labels:
            positions.add(labels.index(item))
        elif item in column_names(frame):
            positions.add(column_names(frame).index(item))
        elif isinstance(item, int | np.integer) and 0 <= item < len(labels):
            positions.add(int(item))
        else:
            raise ValueError(
                f"categorical_features names {item!r}, which is no column of X. "
                f"Choose from {some(column_names(frame))}, or give positions."
            )
    return positions
