"""Compare answers by their contents, whatever holds them, and print them briefly."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from dtutils.language import tr, tr_count

MAX_SHOWN = 400  # characters of one value in a message


def contents(value: Any) -> Any:
    """The same value in Python's own numbers, strings, lists, sets and dicts.

    Examples
    --------
    >>> contents((np.array([1, 2]), pd.Series(["a"])))
    [[1, 2], ['a']]
    """
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, pd.DataFrame):
        return contents(value.to_numpy(dtype=object))
    if isinstance(value, np.ndarray):
        return contents(value.tolist())
    if isinstance(value, Mapping):
        return {_key(key): contents(item) for key, item in value.items()}
    if isinstance(value, Set):
        return {_key(item) for item in value}
    if _is_collection(value):
        return [contents(item) for item in value]
    return value


def same(got: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    """Whether two answers agree. Order counts unless `expected` is a set or a dict.

    Examples
    --------
    >>> same(np.array([1.0, 0.1 + 0.2]), (1, 0.3)), same(["b", "a"], {"a", "b"}), same([1], 1)
    (True, True, False)
    """
    got, expected = _bare(got), _bare(expected)
    if is_number(expected):
        return is_number(got) and (
            math.isclose(got, expected, rel_tol=tolerance, abs_tol=tolerance)
            or (math.isnan(got) and math.isnan(expected))
        )
    if isinstance(expected, Mapping):
        return (
            isinstance(got, Mapping | pd.Series)
            and len(got) == len(expected)
            and all(key in got and same(got[key], expected[key], tolerance) for key in expected)
        )
    if _is_collection(expected):
        if not _is_collection(got) or isinstance(got, Mapping):
            return False
        ours, theirs = _items(expected), _items(got)
        if len(ours) != len(theirs):
            return False
        if isinstance(expected, Set):
            return all(any(same(a, b, tolerance) for a in theirs) for b in ours)
        if isinstance(got, Set) and len(got) > 1:
            return False  # its order is an accident
        return all(same(a, b, tolerance) for a, b in zip(theirs, ours, strict=True))
    return not _is_collection(got) and (got == expected) is True


def is_number(value: Any) -> bool:
    return isinstance(_bare(value), Real | Decimal)


def shape_of(value: Any) -> str:
    """What kind of thing an answer is, in words that ignore the type of its container."""
    value = _bare(value)
    if isinstance(value, Mapping):
        return tr("a dict")
    if not _is_collection(value):
        return tr("a single value")
    items = _items(value)
    widths = {len(_items(item)) if _is_collection(item) else None for item in items}
    if len(widths) == 1 and None not in widths:
        return tr("a table of {rows} × {columns}", rows=len(items), columns=widths.pop())
    return tr_count("a sequence of {n} value", "a sequence of {n} values", len(items))


def brief(value: Any) -> str:
    """A value as a message shows it: the same on every machine, and never very long."""
    if isinstance(value, pd.DataFrame):
        return "\n" + textwrap.indent(value.to_string(max_rows=12, max_cols=10), "    ")
    text = _written(contents(value))
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + " …"


def _written(value: Any) -> str:
    if isinstance(value, float):
        return repr(float(f"{value:.7g}") + 0.0)  # adding 0.0 turns -0.0 into 0.0
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value[:MAX_SHOWN]))}]"
    if isinstance(value, set):
        return f"{{{', '.join(sorted(map(_written, value)))}}}" if value else "set()"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key!r}: {_written(item)}' for key, item in value.items())}}}"
    if isinstance(value, np.random.Generator):
        return tr("<a NumPy random generator>")
    if callable(value) and hasattr(value, "__name__"):
        return tr("<function {name}>", name=value.__name__)
    return repr(value)


def _bare(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic | np.ndarray) and not value.ndim else value


def _key(value: Any) -> Any:
    return tuple(map(_key, value)) if isinstance(value, tuple) else _bare(value)


def _is_collection(value: Any) -> bool:
    # A fitted forest from scikit-learn can be iterated over, yet is one thing.
    return (
        isinstance(value, Iterable)
        and not isinstance(value, str | bytes | type)
        and not hasattr(type(value), "fit")
        and getattr(value, "ndim", 1) != 0
    )


def _items(value: Any) -> list[Any]:
    if isinstance(value, pd.DataFrame):
        value = value.to_numpy(dtype=object)
    return value.tolist() if isinstance(value, np.ndarray) else list(value)
