"""Rows, in whatever form a user has them, as a table."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dtutils.tables import label_text
from dtutils.tables.arrays import Floats, TableLike


class Rows(NamedTuple):
    raw: TableLike  # as the user gave them
    table: TableLike  # after a pipeline's earlier steps
    encoded: Floats


def as_table(rows: Any, names: Sequence[str]) -> TableLike:
    """A single row as a table of one row; a table as it is. `names` are the model's columns."""
    label = rows.name if isinstance(rows, pd.Series) and rows.name is not None else 0
    if isinstance(rows, pd.Series):
        by_position = isinstance(rows.index, pd.RangeIndex) and "0" not in names
        rows = list(rows) if by_position else dict(rows.items())
    if isinstance(rows, Mapping):
        labels = {label_text(key): key for key in rows}
        keys = [labels[name] for name in names] if set(labels) == set(names) else list(rows)
        if all(pd.api.types.is_list_like(rows[key]) for key in keys):
            return pd.DataFrame({key: rows[key] for key in keys})
        return pd.DataFrame([[rows[key] for key in keys]], [label], pd.Index(keys), dtype=object)
    if isinstance(rows, np.ndarray):
        return rows[None] if rows.ndim == 1 else rows
    if isinstance(rows, list | tuple) and rows and not pd.api.types.is_list_like(rows[0]):
        return [list(rows)]
    return rows


def as_raw_table(rows: Any, names: Sequence[str]) -> TableLike:
    """`as_table` for a pipeline's first step, which goes by the columns' names and types."""
    table = as_table(rows, names)
    if table is rows or not len(names):
        return table
    if not isinstance(table, pd.DataFrame) and len(table[0]) == len(names):
        table = pd.DataFrame(table, columns=names, dtype=object)
    if isinstance(table, pd.DataFrame):
        table = table.infer_objects()
        table.attrs = getattr(rows, "attrs", {})  # where `read_table` notes the file's spelling
    return table


def unpacked(rows: Any, absent: float) -> Any:
    """A sparse matrix as an array, with `absent` wherever it stores nothing."""
    if not hasattr(rows, "tocoo"):
        return rows
    stored = rows.reshape((-1, rows.shape[-1])).tocsr().tocoo()  # by CSR, which adds up repeats
    table = np.full(stored.shape, absent)
    table[stored.row, stored.col] = stored.data
    return table
