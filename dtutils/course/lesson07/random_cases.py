"""Random inputs for lesson 7's exercises. None asks for another draw."""

import numpy as np
from numpy.random import Generator

from dtutils.course.authoring import Case, random_numbers
from dtutils.course.lesson07 import solutions
from dtutils.tables.arrays import Array

CLEAR_LEAD = 1e-4  # below this, rounding might choose between two thresholds


def boost(rng: Generator) -> Case | None:
    n, rounds = int(rng.integers(3, 10)), int(rng.integers(1, 6))
    x, y = random_numbers(rng, n), random_numbers(rng, n)
    rate = float(rng.choice([0.1, 0.3, 0.5, 1]))
    if len(np.unique(x)) < 2:
        return None
    stumps = solutions.my_boost(x, y, rounds, rate)
    for done in range(rounds):
        # With h = 1 and no penalty, the gain is the fall of the squared error.
        if not _has_clear_best(x, solutions.my_add_up(stumps[:done], x) - y, np.ones(n), 0):
            return None
    return Case(x, y, rounds, rate)


def add_up(rng: Generator) -> Case:
    thresholds = random_numbers(rng, int(rng.integers(1, 6))).tolist()
    stumps = [(t, *rng.normal(size=2).round(2).tolist()) for t in thresholds]
    return Case(stumps, random_numbers(rng, int(rng.integers(1, 9))))


def derivatives(rng: Generator) -> Case:
    n = int(rng.integers(1, 9))
    return Case(rng.integers(2, size=n), random_numbers(rng, n))


def leaf_weight(rng: Generator) -> Case:
    return Case(*_derivatives(rng, int(rng.integers(1, 9))), _penalty(rng))


def split_gain(rng: Generator) -> Case:
    n = int(rng.integers(2, 9))
    return Case(*_derivatives(rng, n), rng.permutation(n) < rng.integers(1, n), _penalty(rng))


def xgboost_stump(rng: Generator) -> Case | None:
    n = int(rng.integers(3, 12))
    x, (g, h), reg_lambda = random_numbers(rng, n), _derivatives(rng, n), _penalty(rng)
    if len(np.unique(x)) < 2 or not _has_clear_best(x, g, h, reg_lambda):
        return None
    return Case(x, g, h, reg_lambda)


def _derivatives(rng: Generator, n: int) -> tuple[Array, Array]:
    """Whole numbers, as the squared error can give, or fractions, as the log loss gives."""
    if rng.random() < 0.5:
        return rng.integers(-5, 6, n), np.ones(n, dtype=int)
    p = rng.integers(1, 10, n) / 10
    return p - rng.integers(2, size=n), p * (1 - p)


def _penalty(rng: Generator) -> float:
    return [0, 0.5, 1, 5][rng.integers(4)]


def _has_clear_best(x: Array, g: Array, h: Array, reg_lambda: float) -> bool:
    gains = [solutions.split_gain(g, h, x <= t, reg_lambda) for t in solutions.candidates(x)]
    return sum(gain > max(gains) - CLEAR_LEAD for gain in gains) == 1
