"""The models and games that lesson 11's checks pass in. Each prints as what it computes."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from dtutils.course.authoring import Case, random_numbers
from dtutils.tables.arrays import Floats

FORMULAS = {
    "X[:, 0] + X[:, 1]": lambda X: X[:, 0] + X[:, 1],
    "X[:, 0] * X[:, 1] ** 2": lambda X: X[:, 0] * X[:, 1] ** 2,
    "X.max(axis=1)": lambda X: X.max(axis=1),
    "X.prod(axis=1)": lambda X: X.prod(axis=1),
}


@dataclass(frozen=True)
class Model:
    """A `predict` function, given by one of the `FORMULAS`."""

    formula: str

    def __call__(self, X: Any) -> Floats:
        return FORMULAS[self.formula](np.asarray(X, dtype=float))

    def __repr__(self) -> str:
        return f"lambda X: {self.formula}"


SUM, CURVED, LARGEST, PRODUCT = map(Model, FORMULAS)


class Game:
    """A `worth` function. The worths are those of (), (0,), (1,), ..., (0, 1), and so on."""

    def __init__(self, d: int, worths: list[float]) -> None:
        sets = [known for size in range(d + 1) for known in combinations(range(d), size)]
        self.worths = dict(zip(sets, worths, strict=True))

    def __call__(self, known: Any) -> float:
        return self.worths[tuple(sorted({int(feature) for feature in known}))]

    def __repr__(self) -> str:
        return ", ".join(f"{list(known)} → {worth:g}" for known, worth in self.worths.items())


def game(d: int, worths: list[float], note: str = "") -> Case:
    return Case(Game(d, worths), d, note=note)


def random_game(rng: np.random.Generator) -> Case:
    d = int(rng.integers(2, 5))
    return game(d, rng.integers(-9, 30, 2**d).tolist())


def random_table(rng: np.random.Generator) -> Floats:
    n, d = int(rng.integers(2, 6)), int(rng.integers(2, 5))
    return random_numbers(rng, n * d).reshape(n, d)


def _random_model(rng: np.random.Generator) -> Model:
    return Model(str(rng.choice(list(FORMULAS))))


def random_worth(rng: np.random.Generator) -> Case:
    X = random_table(rng)
    d = X.shape[1]
    known = rng.permutation(d)[: rng.integers(d + 1)].tolist()
    return Case(_random_model(rng), X, random_numbers(rng, d), known)


def random_dependence(rng: np.random.Generator) -> Case:
    X, values = random_table(rng), random_numbers(rng, int(rng.integers(1, 5))).tolist()
    return Case(_random_model(rng), X, int(rng.integers(X.shape[1])), values)
