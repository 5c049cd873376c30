"""Single values, and how messages name them."""

import datetime
import os
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

_PACKAGE = str(Path(__file__).parents[1]) + os.sep


class DataWarning(UserWarning):
    """The table can be used, but probably not in the way that was meant."""


def plain(value: Any) -> Any:
    """The Python value behind a NumPy scalar."""
    return value.item() if isinstance(value, np.generic) else value


def category_text(category: Any) -> str:
    """A category as rules print it."""
    return str(category).lower() if isinstance(category, bool) else str(category)


def cell_text(value: Any) -> str:
    """A cell as a CSV file would hold it."""
    value = plain(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))  # one blank makes pandas store whole numbers as floats
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    return category_text(value).strip()


def some(names: list[str], most: int = 20) -> str:
    """A list for a message, cut short if it is long."""
    return repr(names) if len(names) <= most else f"{repr(names[:most])[:-1]}, ...]"


def first_row(column: pd.Series, faulty: Any) -> str:
    """Name the first faulty row by position, and by its index label where that differs."""
    position = int(np.argmax(faulty))
    label = plain(column.index[position])
    same = isinstance(label, int) and label == position
    return f"row {position}" if same else f"row {position} (index {label!r})"


def warn(message: str, category: type[Warning] = DataWarning) -> None:
    """Warn from the user's own line, however deep in the package we are."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


class Doubts:
    """What there is to say about a table's columns: one message for each kind of trouble."""

    def __init__(self) -> None:
        self._found: dict[str, dict[str, str]] = {}

    def add(self, trouble: str, column: str, message: str) -> None:
        self._found.setdefault(trouble, {})[column] = message

    def messages(self) -> list[str]:
        """The first column's message in full, and then the names of the others."""
        messages = []
        for found in self._found.values():
            first, *others = found
            also = f" These columns have the same trouble: {some(others, 100)}." if others else ""
            messages.append(found[first] + also)
        return messages

    def warn(self) -> None:
        for message in self.messages():
            warn(message)
