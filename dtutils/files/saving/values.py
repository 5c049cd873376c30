"""Labels and parameters, written so that they come back with their types.

JSON's own values stand for themselves. Any other is an object of one field, which names its type.
"""

import datetime
import math
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from dtutils.files.saving.fields import Fields
from dtutils.tables import plain

# A tag -> the JSON type of its content, and what turns that into the value
Readers = Mapping[str, tuple[type, Callable[[Any], Any]]]


@dataclass
class SavedCriterion:
    """The name of a student's impurity, loss or metric, whose code a file does not hold."""

    __name__: str
    parameter: str = "criterion"

    def __call__(self, y: Any, sample_weight: Any = None) -> float:
        raise ValueError(
            f"This model was loaded from a file, which keeps only the name of its {self.parameter} "
            f"{self.__name__!r}. To fit it again, first call "
            f"set_params({self.parameter}=your_function)."
        )

    def __repr__(self) -> str:
        return f"<saved {self.parameter} {self.__name__!r}>"


def write_label(label: Any) -> Any:
    """One class or category."""
    label = plain(label)
    kind = type(label)
    if kind is float and not math.isfinite(label):
        return {"float": repr(label)}
    if kind in (str, int, float, bool):
        return label
    if kind is tuple:
        return {"tuple": [write_label(item) for item in label]}
    if kind is bytes:
        return {"bytes": label.hex()}
    if kind is Decimal:
        return {"decimal": str(label)}
    if kind is datetime.date:
        return {"date": label.isoformat()}
    if kind is pd.Timestamp and label.tz is None:
        return {"timestamp": label.isoformat()}
    if kind is pd.Interval:  # what pd.cut makes
        return {"interval": [write_label(label.left), write_label(label.right), label.closed]}
    raise ValueError(
        f"it holds {label!r}, and a {kind.__name__} has no form in a saved model. Fit on text or "
        "numbers instead, for instance y.astype(str)"
    )


def write_parameters(estimator: Any) -> dict[str, Any]:
    parameters = estimator.get_params(deep=False)
    return {name: write_parameter(value) for name, value in parameters.items()}


def with_parameters(kind: type, fields: Fields) -> Any:
    """A new estimator or cleaner, with the parameters that `write_parameters` wrote."""
    known, parameters = kind().get_params(deep=False), {}
    for key, value in fields.content.items():
        fields.require(key[:60], key in known, f"is unknown to this release's {kind.__name__}")
        parameters[key] = read_parameter(value, fields.name(key))
    return kind(**parameters)


def write_parameter(value: Any) -> Any:
    """One argument of the estimator's constructor."""
    # Fitting has moved a generator on, so its state could not repeat the fit.
    if value is None or isinstance(value, np.random.RandomState | np.random.Generator):
        return None
    if callable(value):
        return {"function": getattr(value, "__name__", type(value).__name__)}
    if isinstance(value, Mapping):
        return {"dict": [[write_label(key), write_parameter(item)] for key, item in value.items()]}
    if pd.api.types.is_list_like(value) and not isinstance(value, tuple):
        items = sorted(value, key=repr) if isinstance(value, Set) else value
        return [None if pd.isna(item) is True else write_label(item) for item in items]
    return write_label(value)


def read_label(written: Any, where: str) -> Any:
    """Undo `write_label`."""
    if type(written) in (str, int, float, bool):
        return written

    def several(items: list[Any]) -> list[Any]:
        return [read_label(item, where) for item in items]

    label = _read_tagged(
        written,
        where,
        {
            "float": (str, float),
            "tuple": (list, lambda items: tuple(several(items))),
            "bytes": (str, bytes.fromhex),
            "decimal": (str, Decimal),
            "date": (str, datetime.date.fromisoformat),
            "timestamp": (str, pd.Timestamp),
            "interval": (list, lambda items: pd.Interval(*several(items))),
        },
    )
    if label.is_nan() if isinstance(label, Decimal) else pd.isna(label):
        raise ValueError(f"{where} holds a blank")
    return label


def read_parameter(written: Any, where: str) -> Any:
    """Undo `write_parameter`."""
    if written is None:
        return None
    if isinstance(written, list):
        return [None if item is None else read_label(item, where) for item in written]

    def as_function(name: str) -> SavedCriterion:
        return SavedCriterion(name, where.rpartition(".")[2])

    def as_dict(pairs: list[Any]) -> dict[Any, Any]:
        return {read_label(key, where): read_parameter(item, where) for key, item in pairs}

    readers: Readers = {"function": (str, as_function), "dict": (list, as_dict)}
    if isinstance(written, dict) and written.keys() & readers:
        return _read_tagged(written, where, readers)
    return read_label(written, where)


def _read_tagged(written: Any, where: str, readers: Readers) -> Any:
    fault = ValueError(f"{where} holds a value that cannot be read, {written!r:.60}")
    if not isinstance(written, dict) or len(written) != 1:
        raise fault
    ((tag, content),) = written.items()
    if tag not in readers or type(content) is not readers[tag][0]:
        raise fault
    try:
        return readers[tag][1](content)
    except (ValueError, TypeError, ArithmeticError):
        raise fault from None
