"""Chance that falls the same way on every machine."""

import random
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


class Dice:
    """Draws built on `random.random` alone, the one stream that Python promises to keep."""

    def __init__(self, seed: str) -> None:
        self._stream = random.Random()
        self._stream.seed(seed, version=2)
        self._settled: dict[str, Any] = {}

    def between(self, low: int, high: int) -> int:
        """A whole number. Both ends are included."""
        return low + int(self._stream.random() * (high - low + 1))

    def below(self, limits: Iterable[int]) -> list[int]:
        """`between(0, limit - 1)` for each limit, at a fraction of the cost."""
        draw = self._stream.random
        return [int(draw() * limit) for limit in limits]

    def chance(self, percent: int) -> bool:
        return self.between(1, 100) <= percent

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._stream.random())

    def settle(self, name: str, options: Sequence[T]) -> T:
        """Pick once for all the draws of a problem, or the easiest option would usually win."""
        if name not in self._settled:
            self._settled[name] = self.pick(options)
        return self._settled[name]
