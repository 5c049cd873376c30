"""Worked solutions to lesson 9. `exercise.solution()` shows them to the student."""

import numpy as np

from dtutils.course.lesson04.solutions import candidates
from dtutils.tables.arrays import Array, Floats

Voter = tuple[float, int, float]  # a stump's threshold, the class on its left, and its α


def my_reweight(weights: Floats, y: Array, predicted: Array, alpha: float) -> Floats:
    """The rows' weights for the next round."""
    # y * predicted is +1 for a right row, which shrinks, and -1 for a wrong one, which grows.
    changed = weights * np.exp(-alpha * y * predicted)
    return changed / changed.sum()


def my_weighted_stump(x: Array, y: Array, weights: Floats) -> tuple[float, int]:
    """The (threshold, left) of the stump with the lowest weighted error."""
    stumps, errors = [], []
    for threshold in candidates(x):
        for left in (1, -1):
            predicted = np.where(x <= threshold, left, -left)
            stumps.append((threshold, left))
            # Rounding keeps two equal errors equal, in whatever order they were added up.
            errors.append(round(weights[predicted != y].sum(), 9))
    return stumps[np.argmin(errors)]


reweight, weighted_stump = my_reweight, my_weighted_stump


def my_adaboost(x: Array, y: Array, rounds: int) -> list[Voter]:
    """One (threshold, left, alpha) for each round."""
    weights, voters = np.ones(len(y)) / len(y), []
    for _ in range(rounds):
        threshold, left = weighted_stump(x, y, weights)
        predicted = np.where(x <= threshold, left, -left)
        # This stump's own mistakes, measured with the weights that it was fitted to.
        error = weights[predicted != y].sum()
        alpha = np.log((1 - error) / error) / 2
        weights = reweight(weights, y, predicted, alpha)
        voters.append((threshold, left, alpha))
    return voters


def my_score(voters: list[Voter], x: Array) -> Floats:
    """The score f(x) of each value in x."""
    score = np.zeros(len(x))
    for threshold, left, alpha in voters:
        # A stump says only +1 or -1. Its alpha says how much that counts.
        score += alpha * np.where(x <= threshold, left, -left)
    return score


def my_exponential(y: Array, scores: Floats) -> tuple[Floats, Floats]:
    """The gradient and the Hessian of each row's exponential loss."""
    loss = np.exp(-y * scores)
    # Each slope brings down a factor -y, and (-y) * (-y) is 1.
    return -y * loss, loss
