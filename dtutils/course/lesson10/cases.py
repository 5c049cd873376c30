"""The inputs that lesson 10's functions are tried on."""

from functools import cache

import numpy as np
import pandas as pd

from dtutils.course.adult import split_adult
from dtutils.course.authoring import Case, random_numbers
from dtutils.course.lesson10.data import make_rare
from dtutils.course.lesson10.solutions import my_folds
from dtutils.tables.arrays import Array, Ints

Generator = np.random.Generator


def random_predictions(rng: Generator) -> Case:
    models, points = rng.integers(2, 6, 2)
    predictions = random_numbers(rng, models * points).reshape(models, points)
    return Case(predictions, random_numbers(rng, points))


def random_rows(rng: Generator) -> Case:
    n = int(rng.integers(4, 14))
    return Case(rng.permutation(20)[:n].tolist(), int(rng.integers(2, min(n, 6) + 1)))


def _scored_rows(rng: Generator) -> tuple[Ints, Array]:
    """Labels of both classes, and unsorted scores with ties."""
    n = int(rng.integers(4, 13))
    y = (rng.permutation(n) < rng.integers(1, n)).astype(int)
    return y, rng.integers(0, 11, n) / 10


def random_threshold(rng: Generator) -> Case:
    return Case(*_scored_rows(rng), int(rng.integers(0, 11)) / 10)


def random_ranking(rng: Generator) -> Case:
    y, scores = _scored_rows(rng)
    return Case(y, scores if rng.random() < 0.5 else random_numbers(rng, len(y)))


@cache
def _people() -> tuple[pd.DataFrame, pd.Series]:
    X_train, _, _, y_train, _, _ = split_adult()
    return make_rare(X_train[["age", "education_num", "hours_per_week"]], y_train)


def _search(rng: Generator, n_rows: int, sizes: list[int], k: int) -> Case | None:
    """Some real rows, with their own index. None if a fold would hold no high earner."""
    X, y = _people()
    rows = rng.choice(len(y), n_rows, replace=False)
    X, y, folds = X.iloc[rows], y.iloc[rows], my_folds(list(range(n_rows)), k)
    if not all(y.iloc[held_out].any() for _, held_out in folds):
        return None
    return Case(X, y, sizes, folds)


def searches() -> list[Case]:
    X = pd.DataFrame({"age": [20, 25, 30, 35, 40, 45, 50, 55]})
    y, folds = pd.Series([0, 0, 0, 0, 0, 1, 1, 1]), my_folds(list(range(8)), 2)
    return [
        Case(X, y, [1], folds, note="one size to choose from"),
        Case(X, y, [4, 1], folds, note="leaves of 4 rows allow no split"),
        Case(X, y, [4, 5, 3], folds, note="no size allows a split, so all three tie"),
    ]


def random_search(rng: Generator) -> Case | None:
    sizes = rng.permutation([3, 20]).tolist()
    return _search(rng, int(rng.integers(120, 180)), sizes, 3)
