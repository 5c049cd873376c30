"""The formulas on short lists. A fair table can take a thousand draws, so these skip all checks."""

from collections.abc import Callable, Iterable, Sequence
from math import log2

Impurity = Callable[[Sequence[int]], float]


def shares(y: Sequence[int]) -> list[float]:
    return [y.count(label) / len(y) for label in sorted(set(y))]


def entropy(y: Sequence[int]) -> float:
    return -sum(p * log2(p) for p in shares(y))


def gini(y: Sequence[int]) -> float:
    return 1 - sum(p * p for p in shares(y))


def mean(y: Sequence[float]) -> float:
    return sum(y) / len(y)


def variance(y: Sequence[int], ddof: int = 0) -> float:
    centre = mean(y)
    return sum((value - centre) ** 2 for value in y) / (len(y) - ddof)


def branches(x: Sequence[int], y: Sequence[int]) -> list[list[int]]:
    return [[b for a, b in zip(x, y, strict=True) if a == value] for value in sorted(set(x))]


def after(parts: Sequence[Sequence[int]], impurity: Impurity = entropy) -> float:
    return sum(len(part) * impurity(part) for part in parts) / sum(map(len, parts))


def gain(parts: Sequence[Sequence[int]], impurity: Impurity = entropy) -> float:
    return impurity([label for part in parts for label in part]) - after(parts, impurity)


def unweighted(parts: Sequence[Sequence[int]], impurity: Impurity = entropy) -> float:
    """What `after` comes to if the branches' sizes are forgotten."""
    return mean([impurity(part) for part in parts])


def n_mixed(parts: Iterable[Sequence[int]]) -> int:
    """How many branches need a calculator."""
    return sum(len(set(part)) > 1 for part in parts)
