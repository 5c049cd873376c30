"""Random inputs for lesson 9's exercises."""

import numpy as np

from dtutils.course.authoring import Case, random_numbers
from dtutils.course.lesson04.solutions import candidates
from dtutils.course.lesson09.solutions import Voter, my_adaboost, my_score, my_weighted_stump
from dtutils.tables.arrays import Floats, Ints


def _signs(rng: np.random.Generator, n: int) -> Ints:
    return rng.choice([-1, 1], n)


def _weights(rng: np.random.Generator, n: int) -> Floats:
    """Twentieths that add up to 1: easy to read, and often tied."""
    return (1 + rng.multinomial(20 - n, rng.dirichlet(np.ones(n)))) / 20


def reweight(rng: np.random.Generator) -> Case:
    n = int(rng.integers(3, 9))
    return Case(_weights(rng, n), _signs(rng, n), _signs(rng, n), int(rng.integers(1, 20)) / 10)


def weighted_stump(rng: np.random.Generator) -> Case | None:
    n = int(rng.integers(4, 10))
    x, y, weights = random_numbers(rng, n), _signs(rng, n), _weights(rng, n)
    if len(set(x)) < 2 or _lowest_error(x, y, weights) > 0.49:  # at 0.5 both directions would tie
        return None
    return Case(x, y, weights)


def _lowest_error(x: Floats, y: Ints, weights: Floats) -> float:
    """The lowest weighted error that a stump can have."""
    threshold, left = my_weighted_stump(x, y, weights)
    return weights[np.where(x <= threshold, left, -left) != y].sum()


def adaboost(rng: np.random.Generator) -> Case | None:
    n, rounds = int(rng.integers(5, 10)), int(rng.integers(2, 6))
    x, y = random_numbers(rng, n), _signs(rng, n)
    if len(set(x)) < 3 or _lowest_error(x, y, np.ones(n) / n) == 0:
        return None
    voters = my_adaboost(x, y, rounds)
    if min(alpha for *_, alpha in voters) < 0.01 or _has_late_tie(x, y, voters):
        return None
    return Case(x, y, rounds)


def _has_late_tie(x: Floats, y: Ints, voters: list[Voter]) -> bool:
    """After round 1, a right answer's rounding could decide between two equal stumps."""
    wrong = np.array(
        [np.where(x <= t, left, -left) != y for t in candidates(x) for left in (1, -1)]
    )
    for n_before in range(1, len(voters)):
        weights = np.exp(-y * my_score(voters[:n_before], x))
        best, second = np.sort(wrong @ weights / weights.sum())[:2]
        if second - best < 1e-6:
            return True
    return False


def score(rng: np.random.Generator) -> Case:
    voters = [
        (int(rng.integers(-4, 8)) / 2, int(rng.choice([-1, 1])), int(rng.integers(1, 20)) / 10)
        for _ in range(rng.integers(1, 5))
    ]
    return Case(voters, random_numbers(rng, rng.integers(2, 8)))


def exponential(rng: np.random.Generator) -> Case:
    n = int(rng.integers(2, 7))
    return Case(_signs(rng, n), random_numbers(rng, n))
