"""Categories as columns of 0 and 1, for models that take only numbers."""

import ast
import re
from collections.abc import Set
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from dtutils.tables.arrays import Array, Floats, Ints, TableLike
from dtutils.tables.cells import Doubts, category_text
from dtutils.tables.columns import Column
from dtutils.tables.display import PlainDisplay
from dtutils.tables.schema import Schema
from dtutils.tables.shapes import as_frame, column_names

MAX_INDICATOR_CELLS = 250_000_000  # 2 GB
DELIMITERS = r"[,;|、，；\n]"
COLLECTIONS = (list, tuple, Set, np.ndarray)


class _Encoder(PlainDisplay, TransformerMixin, BaseEstimator):
    """What both encoders share: each input column gives one or more named output columns."""

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The names of the output columns.

        Parameters
        ----------
        input_features : list of str, optional
            Names for the input columns, if training had none.
        """
        check_is_fitted(self)
        names = self.schema_.names
        if input_features is not None:
            given = [str(name) for name in input_features]
            if self.schema_.named and given != names:
                raise ValueError(f"input_features is not equal to feature_names_in_, {names}.")
            if len(given) != len(names):
                raise ValueError(f"input_features should have length equal to {len(names)}.")
            names = given
        pairs = zip(names, self._suffixes, strict=True)
        return np.array([name + end for name, ends in pairs for end in ends], dtype=object)

    def _remember(self, schema: Schema, suffixes: list[list[str]]) -> Self:
        self.schema_, self._suffixes = schema, suffixes
        self.n_features_in_ = len(schema.columns)
        if schema.named:
            self.feature_names_in_ = np.array(schema.names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        names = pd.Index(self.get_feature_names_out())
        if names.has_duplicates:
            raise ValueError(
                f"Two output columns would be named {names[names.duplicated()][0]!r}. Rename the "
                "input column, or give its categories one type with .astype(str)."
            )
        return self

    def _assemble(self, blocks: list[Any], index: pd.Index) -> pd.DataFrame:
        parts = [pd.DataFrame(block).reset_index(drop=True) for block in blocks]
        table = pd.concat(parts, axis=1)
        return table.set_axis(list(self.get_feature_names_out()), axis=1).set_axis(index)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = []  # a DataFrame has one for each column
        return tags


class OneHotEncoder(_Encoder):
    """One column of 0 and 1 for each category, named like ``ear_shape=pointy``.

    Text, category and boolean columns are encoded, with categories in order of first appearance.
    Number columns pass through. A column that had blanks in training also gets ``... is missing``.
    An unseen category, or a blank where training had none, is 0 in every column.

    Parameters
    ----------
    categorical_features : list of str or int, optional
        Number columns to encode as well, by name or position.

    Attributes
    ----------
    categories_ : dict
        The categories of each encoded column.

    Examples
    --------
    >>> pets = pd.DataFrame({"ears": ["pointy", "oval", None], "weight": [7.2, 8.8, 15.0]})
    >>> OneHotEncoder().fit_transform(pets)
       ears=pointy  ears=oval  ears is missing  weight
    0            1          0                0     7.2
    1            0          1                0     8.8
    2            0          0                1    15.0
    """

    def __init__(self, *, categorical_features: Any = None) -> None:
        self.categorical_features = categorical_features

    def fit(self, X: TableLike, y: Any = None) -> Self:
        """Learn each column's categories. ``y`` is ignored."""
        schema = Schema.learn(X, categorical_features=self.categorical_features)
        had_blanks = [np.isnan(values).any() for values in schema.encode(X).T]
        self.categories_ = {
            column.name: list(column.categories)
            for column in schema.columns
            if column.categories is not None
        }
        suffixes = [
            [""] if column.categories is None else _equals(column) + [" is missing"] * int(blanks)
            for column, blanks in zip(schema.columns, had_blanks, strict=True)
        ]
        return self._remember(schema, suffixes)

    def transform(self, X: TableLike) -> pd.DataFrame:
        """The encoded table, with the index of ``X``."""
        check_is_fitted(self)
        matrix = self.schema_.encode(X, model=type(self).__name__)
        frame, _ = as_frame(X)
        blocks: list[Any] = []
        for position, column in enumerate(self.schema_.columns):
            values = matrix[:, position]
            if column.categories is None:
                blocks.append(_as_given(frame.iloc[:, position], values))
                continue
            width = len(self._suffixes[position])
            codes = np.nan_to_num(values, nan=len(column.categories))
            blocks.append(_indicators(column.name, np.arange(len(frame)), codes, len(frame), width))
        return self._assemble(blocks, frame.index)


class MultiHotEncoder(_Encoder):
    """One column of 0 and 1 for each item, where a cell may hold several items.

    A cell is a list, a set, or text such as ``"basketball, football"``. Spaces round an item do
    not count. A blank cell lists nothing, and items unseen in training are ignored. ``X`` may be
    a table, or a single column: a Series, a list of texts, or a list of lists of items.

    Parameters
    ----------
    columns : list of str, optional
        The columns to encode; the others pass through. By default, all that hold text or lists.
    sep : str, optional
        What stands between items. By default, any of ``, ; | 、 ， ；`` or a line break.

    Attributes
    ----------
    categories_ : dict
        The items of each encoded column, in order of first appearance.

    Examples
    --------
    >>> students = pd.DataFrame({"likes": ["chess, tea", ["tea"], None], "age": [19, 20, 22]})
    >>> MultiHotEncoder().fit_transform(students)
       likes=chess  likes=tea  age
    0            1          1   19
    1            0          1   20
    2            0          0   22
    """

    def __init__(self, *, columns: Any = None, sep: str | None = None) -> None:
        self.columns = columns
        self.sep = sep

    def fit(self, X: TableLike, y: Any = None) -> Self:
        """Learn each column's items. ``y`` is ignored."""
        if self.sep is not None and not (isinstance(self.sep, str) and self.sep):
            raise ValueError(f"sep must be text such as '/', or None; got {self.sep!r}.")
        self._took_one_column = _is_one_column(X)
        frame, named = _as_table(X, self._took_one_column)
        self._items = {
            position: Column.learn(
                column_names(frame)[position],
                self._list_items(frame.iloc[:, position]),
                Doubts(),
                categorical=True,
            )
            for position in self._choose_columns(frame)
        }
        self.categories_ = {c.name: list(c.categories or ()) for c in self._items.values()}
        rest = self._without_items(frame)
        schema = Schema(Schema.learn(rest).columns, named)
        schema.encode(rest)  # refuse now what transform would refuse
        suffixes = [
            _equals(self._items[position]) if position in self._items else [""]
            for position in range(frame.shape[1])
        ]
        return self._remember(schema, suffixes)

    def transform(self, X: TableLike) -> pd.DataFrame:
        """The encoded table, with the index of ``X``."""
        check_is_fitted(self)
        is_list = isinstance(X, list | tuple)
        frame, named = _as_table(X, self._took_one_column if is_list else _is_one_column(X))
        rest = self._without_items(frame)
        self.schema_.encode(rest if named else rest.to_numpy(), model=type(self).__name__)
        blocks: list[Any] = []
        for position, (name, values) in enumerate(frame.items()):
            if position not in self._items:
                blocks.append(values.infer_objects())
                continue
            items, width = self._list_items(values), len(self._suffixes[position])
            codes = self._items[position].encode(items)
            blocks.append(_indicators(str(name), items.index.to_numpy(), codes, len(frame), width))
        return self._assemble(blocks, frame.index)

    def _choose_columns(self, frame: pd.DataFrame) -> list[int]:
        labels = list(frame.columns)
        if self.columns is None:
            return [i for i in range(len(labels)) if _holds_items(frame.iloc[:, i])]
        wanted = list(self.columns) if pd.api.types.is_list_like(self.columns) else [self.columns]
        if unknown := [name for name in wanted if name not in labels]:
            raise ValueError(f"columns names {unknown}, which X lacks. Choose from {labels}.")
        return sorted({labels.index(name) for name in wanted})

    def _without_items(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The table with its encoded columns zeroed, so that a `Schema` can check the others."""
        rest = frame.copy(deep=False)
        for position in self._items.keys() & range(frame.shape[1]):
            rest.isetitem(position, np.zeros(len(frame)))
        return rest

    def _list_items(self, cells: pd.Series) -> pd.Series:
        """Every item of every cell, indexed by its row's position."""
        delimiters = DELIMITERS if self.sep is None else re.escape(self.sep)
        lists = pd.Series([_split(cell, delimiters) for cell in cells], dtype=object)
        return lists.explode().dropna().rename(cells.name)


def _equals(column: Column) -> list[str]:
    return [f"={category_text(category)}" for category in column.categories or ()]


def _as_given(given: pd.Series, checked: Floats) -> Any:
    """Plain number columns keep their type; others become floats, with NaN for blanks."""
    given = given.infer_objects()
    return given if isinstance(given.dtype, np.dtype) and given.dtype.kind in "iuf" else checked


def _indicators(name: str, rows: Ints, codes: Floats, n_rows: int, width: int) -> Ints:
    """Zeros, with a 1 at each (row, code) that has a column."""
    if n_rows * width > MAX_INDICATOR_CELLS:
        raise ValueError(
            f"Column {name!r} would become {width:,} columns of {n_rows:,} rows; the limit is "
            f"{MAX_INDICATOR_CELLS:,} cells. Drop it, or group its rare values."
        )
    indicators = np.zeros((n_rows, width), dtype=np.int64)
    known = (codes >= 0) & (codes < width)
    indicators[rows[known], codes[known].astype(int)] = 1
    return indicators


def _split(cell: Any, delimiters: str) -> list[Any]:
    if isinstance(cell, str):
        cell = _list_written_as_text(cell) or re.split(delimiters, cell.removeprefix("[]"))
    if isinstance(cell, Set):
        cell = sorted(cell, key=str)  # a set's own order changes from run to run
    items = list(cell) if isinstance(cell, COLLECTIONS) else [cell]
    stripped = (item.strip() if isinstance(item, str) else item for item in items)
    return [item for item in stripped if not isinstance(item, str) or item]


def _list_written_as_text(text: str) -> list[Any]:
    """A column of lists comes back from a CSV file as "['a', 'b']"."""
    if not (text.startswith("[") and text.endswith("]")):
        return []
    try:
        items = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return []
    return items if isinstance(items, list) else []


def _holds_items(values: pd.Series) -> bool:
    return values.dtype.kind == "O" and any(isinstance(v, (str, *COLLECTIONS)) for v in values)


def _is_one_column(X: Any) -> bool:
    """Whether ``X`` is one column of cells. Lists of equal length with numbers are table rows."""
    if isinstance(X, pd.Series):
        return True
    if isinstance(X, np.ndarray):
        return X.ndim == 1 and X.dtype.kind in "OU"
    if not isinstance(X, list | tuple) or not X:
        return False
    if not all(isinstance(row, list | tuple) for row in X):
        return any(isinstance(row, (str, *COLLECTIONS)) for row in X)
    only_text = all(isinstance(item, str) for row in X for item in row)
    lengths = {len(row) for row in X}
    return len(lengths) > 1 or (only_text and not any(map(_has_delimiter, X)))


def _has_delimiter(row: Any) -> bool:
    return any(re.search(DELIMITERS, text) for text in row)


def _as_table(X: Any, one_column: bool) -> tuple[pd.DataFrame, bool]:
    if not one_column:
        return as_frame(X)
    cells = X if isinstance(X, pd.Series) else pd.Series(list(X), dtype=object)
    named = cells.name is not None
    return as_frame(cells.to_frame(cells.name if named else "x0"))[0], named
