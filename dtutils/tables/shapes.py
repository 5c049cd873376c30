"""Lists, arrays, Series and DataFrames, brought to one shape without changing a value."""

from collections.abc import Iterator, Mapping, Set
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import DataConversionWarning

from dtutils.tables.arrays import Array, ColumnLike, TableLike
from dtutils.tables.cells import warn


def _as_array(values: Any) -> Array:
    if isinstance(values, np.ma.MaskedArray):
        cells = np.array(values.data, dtype=object)
        cells[np.ma.getmaskarray(values)] = None
        return cells
    if hasattr(values, "__array__"):
        return np.asarray(values)
    # As objects, or NumPy would turn the numbers of a mixed list into text.
    return np.array(list(values) if isinstance(values, Iterator) else values, dtype=object)


def as_frame(X: TableLike) -> tuple[pd.DataFrame, bool]:
    """`X` as a DataFrame, and whether its columns came with names."""
    if hasattr(X, "toarray"):
        raise TypeError("X is a sparse matrix, which trees here do not take. Pass X.toarray().")
    if isinstance(X, str | PathLike):
        raise ValueError(
            "X is a name, but it must be the table itself. Open a file with read_table."
        )
    if isinstance(X, Mapping):
        raise ValueError(
            "X is a dict. Pass pd.DataFrame(X) if it holds columns, or [X] if it is one row."
        )
    if isinstance(X, pd.DataFrame):
        frame, named = X, True
    elif hasattr(X, "to_pandas") and hasattr(X, "columns"):
        frame, named = X.to_pandas(), True
    elif isinstance(X, list) and X and all(map(_is_named_row, X)):
        frame, named = pd.DataFrame(X), True
    else:
        frame, named = _unnamed_frame(_as_array(X)), False

    for size, what, mend in zip(frame.shape, ("sample", "feature"), ("row", "column"), strict=True):
        if size == 0:
            raise ValueError(
                f"X has no {mend}s: 0 {what}(s) (shape={frame.shape}) while a minimum of 1 is "
                "required. Check the filter or the file that made it."
            )
    names = [str(name) for name in frame.columns.tolist()]
    if len(set(names)) < len(names):
        repeated = names[pd.Index(names).duplicated().argmax()]
        raise ValueError(f"More than one column is named {repeated!r}. Rename or drop one.")
    return frame, named


def column_names(frame: pd.DataFrame) -> list[str]:
    """The columns' names as text. The levels of a MultiIndex are joined by spaces."""
    names = [label_text(label) for label in frame.columns]
    return names if len(set(names)) == len(names) else [str(label) for label in frame.columns]


def label_text(label: Any) -> str:
    if not isinstance(label, tuple):
        return str(label)
    # pandas calls the empty cells of a two-line header "Unnamed: 0_level_1".
    return " ".join(str(part) for part in label if part != "" and "_level_" not in str(part))


def _is_named_row(row: Any) -> bool:
    if isinstance(row, pd.Series):
        return not isinstance(row.index, pd.RangeIndex)
    return isinstance(row, Mapping)


def _unnamed_frame(array: Array) -> pd.DataFrame:
    if array.shape == (0,):
        return pd.DataFrame()
    if array.ndim == 1 and all(isinstance(row, list | tuple | np.ndarray) for row in array):
        lengths = np.array([len(row) for row in array])
        if (odd := int(np.argmax(lengths != lengths[0]))) > 0:
            raise ValueError(
                f"Row {odd} of X has {lengths[odd]} values, but row 0 has {lengths[0]}. "
                "Give every row one value for each column, with None for a blank."
            )
        array = np.array([list(row) for row in array], dtype=object)
    if array.ndim != 2:
        raise ValueError(
            f"X must be a table of rows and columns, but it has {array.ndim} dimension(s). "
            "Reshape your data: df[['name']] or x.reshape(-1, 1) for one column, "
            "df.iloc[[0]] or [row] for one row."
        )
    names = [f"x{position}" for position in range(array.shape[1])]
    dtype = object if array.dtype == object else None
    return pd.DataFrame(array, columns=names, dtype=dtype, copy=False)


def as_series(values: ColumnLike, name: str, n_rows: int | None = None) -> pd.Series:
    """One column as a Series. `name` is what messages call it."""
    if values is None:
        raise ValueError(
            f"This requires {name} to be passed, but the target {name} is None. "
            "Give one value for each row."
        )
    if np.isscalar(values) or isinstance(values, Mapping | Set):
        raise ValueError(
            f"{name} is a single {type(values).__name__}, but it must hold one value for each row. "
            "Pass the column itself: a list, an array or df['name']."
        )
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        series = pd.Series(values)
    else:
        series = _flat_series(_as_array(values), name)
    if n_rows is not None and len(series) != n_rows:
        raise ValueError(
            f"The lengths differ: {name} has {len(series)} values for {n_rows} rows. "
            "Rows are matched by position, so filter or drop them in both alike."
        )
    if series.empty:
        raise ValueError(f"{name} has no rows. Check the filter or the file that made it.")
    return series


def _flat_series(array: Array, name: str) -> pd.Series:
    if array.ndim == 2 and array.shape[1] == 1:
        warn(
            f"A column-vector {name} was passed when a 1d array was expected. Use {name}.ravel().",
            DataConversionWarning,
        )
        array = array.ravel()
    if array.ndim != 1:
        raise ValueError(
            f"{name} must be one column, but its shape is {array.shape}. Pick one column."
        )
    return pd.Series(array, dtype=object if array.dtype == object else None)
