"""How the best-subset exercise is judged, and how its wrong answers show."""

from collections.abc import Collection, Iterable
from itertools import combinations
from typing import Any

import numpy as np

from dtutils.course.authoring import contents
from dtutils.formulas.impurity import binary_entropy
from dtutils.language import tr
from dtutils.tables.arrays import Array

Group = Collection[str]


def gain_of(group: Group, x: Array, y: Array) -> float:
    inside = np.isin(x, list(group))
    sides = [side for side in (y[inside], y[~inside]) if len(side)]
    bits = binary_entropy(np.array([part.mean() for part in (y, *sides)]))
    return float(bits[0] - bits[1:] @ [len(side) / len(y) for side in sides])


def best_of(groups: Iterable[Group], x: Array, y: Array) -> Group:
    return max(groups, key=lambda group: gain_of(group, x, y))


def judge(got: Any, x: Array, y: Array) -> str | None:
    """Either side of any best split is right. The best is found by trying every subset."""
    group, names = contents(got), sorted(set(x))
    if not isinstance(group, list | set) or not set(group) <= set(names):
        return tr("Return a list of categories: those on one side of the split.")
    if len(set(group)) in (0, len(names)):
        return tr("Your split leaves one side empty. Each side needs at least one category.")
    sizes = range(1, len(names) // 2 + 1)
    best = max(gain_of(subset, x, y) for size in sizes for subset in combinations(names, size))
    if gain_of(group, x, y) < best - 1e-9:
        return tr("Another group has a higher gain: {best:.3f} bits is possible.", best=best)
    return None


def _cuts(order: list[str]) -> list[list[str]]:
    return [order[:size] for size in range(1, len(order))]


def _as_good(got: Group, other: Group, x: Array, y: Array) -> bool:
    return abs(gain_of(got, x, y) - gain_of(other, x, y)) < 1e-9


def by_name(x: Array, y: Array) -> Group:
    return best_of(_cuts(sorted(set(x))), x, y)


def shows_by_name(got: Group, x: Array, y: Array) -> bool:
    return _as_good(got, by_name(x, y), x, y)


def one_against_the_rest(x: Array, y: Array) -> Group:
    return best_of(([name] for name in sorted(set(x))), x, y)


def shows_one_against_the_rest(got: Group, x: Array, y: Array) -> bool:
    return _as_good(got, one_against_the_rest(x, y), x, y)


def _ones(x: Array, y: Array) -> dict[str, int]:
    return {name: y[x == name].sum() for name in sorted(set(x))}


def by_count(x: Array, y: Array) -> Group:
    ones = _ones(x, y)
    return best_of(_cuts(sorted(ones, key=lambda name: ones[name])), x, y)


def shows_by_count(got: Group, x: Array, y: Array) -> bool:
    """Whether `got` is the best cut by the number of 1s, however equal numbers are ordered."""
    ones = _ones(x, y)
    inside, outside = ([ones[name] for name in ones if (name in got) == side] for side in (1, 0))
    if max(inside) > min(outside) and max(outside) > min(inside):
        return False
    sure_cuts = [[name for name in ones if ones[name] < count] for count in ones.values()]
    return all(gain_of(got, x, y) > gain_of(cut, x, y) - 1e-9 for cut in sure_cuts)
