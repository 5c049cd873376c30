"""The inputs on which lesson 8's exercises are checked, and the judge of the random one."""

from collections.abc import Callable
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from dtutils.course.authoring import Case, fits_chances, random_labels, random_numbers, repeated
from dtutils.language import tr
from dtutils.tables.arrays import Array, Floats, Ints

Draws = list[tuple[list[Any], list[Any]]]  # (few, rest), from many calls


def random_tables(rng: Generator) -> Case:
    n_train, n_test, width = (int(size) for size in rng.integers([2, 1, 1], [7, 5, 4]))
    table = random_numbers(rng, (n_train + n_test) * width).reshape(-1, width)
    return Case(table[:n_train], table[n_train:])


class Cut:
    """A tiny model for the checks. It puts a threshold at `cut` in the first column.

    It learns nothing but which side is class 1, so its score shows how it was scaled and chosen.
    """

    def __init__(self, cut: float) -> None:
        self.cut = cut

    def fit(self, X: Floats, y: Ints) -> Self:
        self.upper_class_ = int(np.mean((X[:, 0] > self.cut) == y) >= 0.5)
        return self

    def predict(self, X: Floats) -> Ints:
        return np.where(X[:, 0] > self.cut, self.upper_class_, 1 - self.upper_class_)

    def score(self, X: Floats, y: Ints) -> float:
        return float(np.mean(self.predict(X) == y))

    def get_params(self, deep: bool = True) -> dict[str, float]:
        """So that an answer may use scikit-learn's `clone`."""
        return {"cut": self.cut}

    def __repr__(self) -> str:
        return f"Cut({self.cut})"


def contests() -> list[Case]:
    cases = []
    for seed, size in enumerate([4, 9, 20, 40, 60]):
        rng = np.random.default_rng(seed)
        # Later rows are larger, as in data that drifts, so a leak changes the answer.
        x = rng.integers(0, 30, 3 * size) + np.repeat([0, 3, 9], size)
        y = (x + rng.integers(-9, 10, 3 * size) > 18).astype(int)
        models = [Cut(cut) for cut in (-0.5, 0.1, 0.6, 1.1)]
        parts = tuple(np.arange(3 * size).reshape(3, size))
        cases.append(Case(models, x[:, None].astype(float), y, parts))
    return cases


def random_contest(rng: Generator) -> Case:
    """Parts of unequal sizes, whose rows are mixed together."""
    n = int(rng.integers(15, 40))
    x = random_numbers(rng, n)
    y = (x + rng.normal(0, x.std(), n) > x.mean()).astype(int) ^ rng.integers(2)
    models = [Cut(round(cut, 3)) for cut in rng.uniform(-1.2, 1.2, rng.integers(2, 5)).tolist()]
    return Case(models, x[:, None], y, tuple(np.split(rng.permutation(n), [n // 2, 2 * n // 3])))


def random_scores(rng: Generator) -> Case:
    n = int(rng.integers(1, 9))
    scores = rng.integers(80, 86, (2, n))
    return Case(*(scores if rng.random() < 0.5 else scores / 100))


def random_classes(rng: Generator) -> Case | None:
    y = random_labels(rng, int(rng.integers(6, 11)))
    sizes = np.unique(y, return_counts=True)[1]
    # Small classes have few possible draws, so each comes up often enough to be counted.
    return Case(y, int(rng.integers(1, sizes.min() + 1))) if sizes.max() <= 4 else None


def many_draws(function: Callable[..., Any], y: Array, k: int) -> Draws:
    """The fewer the rows, the more calls: they are cheap there, and show a small bias."""
    return repeated(1200 // len(y))(function, y, k)


def judge_few_labels(draws: Draws, y: Array, k: int) -> str | None:
    for few, rest in _distinct(draws):
        if not _are_row_numbers(few + rest, y):
            return tr(
                "`few` and `rest` must hold row numbers: whole numbers from 0 to `len(y) - 1`."
            )
        if not _has_k_of_each(few, y, k):
            return tr("`few` must hold the row numbers of exactly `k` rows of each class.")
        if len(set(few)) < len(few):
            return tr("`few` holds the same row number twice.")
        if sorted(few + rest) != list(range(len(y))):
            return tr(
                "`rest` must hold the number of every row that is not in `few`, and no other."
            )
    for label in np.unique(y):
        rows = np.flatnonzero(y == label).tolist()
        chosen = [sorted(set(few) & set(rows)) for few, _ in draws]
        if not fits_chances(chosen, combinations(rows, k)):
            if len({frozenset(few) for few, _ in draws}) == 1:
                return tr("Every call gave the same rows. Draw them with `rng`.")
            return tr(
                "Some choices come up too often. Any `k` rows of a class must be equally likely."
            )
    return None


def shows_replacement(draws: Draws, y: Array, k: int) -> bool:
    """Whether every draw is right, but for a row that sometimes comes twice."""
    fews = [few for few, _ in _distinct(draws)]
    right_classes = all(_are_row_numbers(few, y) and _has_k_of_each(few, y, k) for few in fews)
    return right_classes and 0 < sum(len(set(few)) < len(few) for few in fews) < len(fews)


def shows_all_rows_left(draws: Draws, y: Array, k: int) -> bool:
    return all(sorted(rest) == list(range(len(y))) for _, rest in draws)


def shows_masks(draws: Draws, y: Array, k: int) -> bool:
    return all(isinstance(entry, bool) for few, rest in draws for entry in few + rest)


def _distinct(draws: Draws) -> Draws:
    pairs = dict.fromkeys((tuple(sorted(few)), tuple(sorted(rest))) for few, rest in draws)
    return [(list(few), list(rest)) for few, rest in pairs]


def _are_row_numbers(entries: list[Any], y: Array) -> bool:
    return all(type(entry) is int and 0 <= entry < len(y) for entry in entries)


def _has_k_of_each(few: list[int], y: Array, k: int) -> bool:
    return sorted(y[few].tolist()) == sorted(np.unique(y).tolist() * k)
