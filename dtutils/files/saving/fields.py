"""Reading the fields of a document, each checked for its type, shape and range."""

from array import array
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from dtutils.tables.arrays import Array, Floats, Ints

LARGEST_INDEX = 2**31 - 1
INFINITY = "inf"  # JSON has no such number, nor NaN, which is written as null
JSON_NAMES = {dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "a flag"}


class Fields:
    """A JSON object, and where it is in the document, for messages."""

    def __init__(self, content: Any, where: str = "") -> None:
        if not isinstance(content, dict):
            raise ValueError(f"{where} must be an object")
        self.content, self.where = content, where

    def name(self, key: str) -> str:
        return f"{self.where}.{key}" if self.where else key

    def require(self, key: str, holds: Any, rule: str) -> None:
        if not np.all(holds):
            raise ValueError(f"{self.name(key)} {rule}")

    def get(self, key: str, kind: type | None = None) -> Any:
        self.require(key, key in self.content, "is missing")
        value = self.content[key]
        if kind is not None:
            found = list if isinstance(value, array) else type(value)
            self.require(key, found is kind, f"must be {JSON_NAMES[kind]}")
        return value

    def has(self, key: str) -> bool:
        return self.content.get(key) is not None

    def one_of(self, key: str, options: Sequence[Any]) -> Any:
        self.require(key, self.get(key) in options, f"must be one of {list(options)}")
        return self.get(key)

    def texts(self, key: str, size: int | None = None) -> tuple[str, ...]:
        return tuple(self._list(key, size, {str}, "text"))

    def part(self, key: str) -> "Fields":
        return Fields(self.get(key), self.name(key))

    def parts(self, key: str) -> list["Fields"]:
        items = self.get(key, list)
        return [Fields(item, f"{self.name(key)}[{i}]") for i, item in enumerate(items)]

    def integers(self, key: str, size: int | None, low: int, high: int = LARGEST_INDEX) -> Ints:
        items = self._list(key, size, {int}, "whole numbers")
        in_range = not items or low <= min(items) <= max(items) <= high
        self.require(key, in_range, f"must lie between {low} and {high}")
        return np.array(items, dtype=np.int64)

    def flags(self, key: str, size: int) -> Array:
        return np.array(self._list(key, size, {bool}, "flags"), dtype=bool)

    def floats(self, key: str, size: int | None, *, finite: bool = True) -> Floats:
        kinds = {float, int} if finite else {float, int, str, type(None)}
        items = self._list(key, size, kinds, "numbers")
        words = set() if finite else {item for item in items if isinstance(item, str)}
        self.require(key, words <= {INFINITY, f"-{INFINITY}"}, "must hold only numbers")
        try:
            numbers = np.asarray(items, dtype=np.float64 if finite else object).astype(np.float64)
        except OverflowError:
            raise ValueError(f"{self.name(key)} holds too large a number") from None
        self.require(key, not finite or np.isfinite(numbers), "must hold finite numbers")
        return numbers

    def _list(self, key: str, size: int | None, kinds: set[type], words: str) -> list[Any]:
        items = self.get(key, list)
        self.require(key, size in (None, len(items)), f"must have {size} entries, not {len(items)}")
        self.require(key, set(map(type, items)) <= kinds, f"must hold only {words}")
        return items


def pack(content: dict[str, Any]) -> dict[str, Any]:
    """Shrink a tree's lists as soon as it is parsed: a number takes 8 bytes in place of 32."""
    if "first_child" in content:
        for key, items in content.items():
            if isinstance(items, list) and (kinds := set(map(type, items))) in ({int}, {float}):
                with suppress(OverflowError):  # refused later, by name
                    content[key] = array("q" if int in kinds else "d", items)
    return content


def write_floats(numbers: Any) -> list[Any]:
    """A flat list that strict JSON can hold."""
    numbers = np.asarray(numbers, dtype=np.float64).ravel()
    items = numbers.astype(object)
    items[np.isnan(numbers)] = None
    items[numbers == np.inf] = INFINITY
    items[numbers == -np.inf] = f"-{INFINITY}"
    return items.tolist()
