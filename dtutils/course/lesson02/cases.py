"""Make the inputs on which lesson 2's functions are checked."""

import numpy as np

from dtutils.course.authoring import Case, random_labels
from dtutils.course.lesson02 import solutions
from dtutils.tables.arrays import Array


def words(text: str) -> Array:
    return np.array(text.split())


def pair(first: str, second: str, note: str = "") -> Case:
    return Case(words(first), words(second), note=note)


def _random_column(rng: np.random.Generator, n_rows: int) -> Array:
    """Names that contain each other, or whole numbers, in no order."""
    n_values = int(rng.integers(2, 5))
    if rng.random() < 0.6:
        return random_labels(rng, n_rows, n_values)
    return rng.choice([-1, 0, 3, 12][:n_values], n_rows)


def random_children(rng: np.random.Generator) -> Case:
    labels = _random_column(rng, int(rng.integers(3, 16)))
    return Case(*np.split(labels, [rng.integers(1, len(labels))]))


def random_split(rng: np.random.Generator) -> Case:
    n_rows = int(rng.integers(4, 16))
    return Case(_random_column(rng, n_rows), _random_column(rng, n_rows))


def table(labels: str, note: str, **columns: str) -> Case:
    return Case({name: words(text) for name, text in columns.items()}, words(labels), note=note)


def random_table(rng: np.random.Generator) -> Case | None:
    n_rows, names = int(rng.integers(5, 13)), rng.permutation(["ear", "ears", "tail", "coat"])
    columns = {str(name): _random_column(rng, n_rows) for name in names[: rng.integers(2, 5)]}
    y = _random_column(rng, n_rows)
    gains = sorted(solutions.my_gain(x, y) for x in columns.values())
    return Case(columns, y) if np.diff(gains).min() > 0.01 else None  # the task promises no ties
