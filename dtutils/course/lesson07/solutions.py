"""Worked solutions to lesson 7. `exercise.solution()` shows them to the student."""

import numpy as np

from dtutils.course.lesson04.solutions import candidates
from dtutils.course.lesson05.solutions import my_stump as stump
from dtutils.tables.arrays import Array, Floats

Stump = tuple[float, float, float]


def my_boost(x: Floats, y: Floats, rounds: int, learning_rate: float) -> list[Stump]:
    """One (threshold, left step, right step) for each round, starting from a prediction of 0."""
    prediction, stumps = np.zeros(len(y)), []
    for _ in range(rounds):
        # Each stump learns only what all the earlier ones together still get wrong.
        threshold, left, right = stump(x, y - prediction)
        # The leaves shrink. The threshold is a place on the x axis, so it stays.
        left, right = learning_rate * left, learning_rate * right
        prediction = prediction + np.where(x <= threshold, left, right)
        stumps.append((threshold, left, right))
    return stumps


def my_add_up(stumps: list[Stump], x: Floats) -> Floats:
    """The booster's prediction for each value in x."""
    prediction = np.zeros(len(x))
    for threshold, left, right in stumps:
        # A sum, not a mean: each stump is a correction, not a whole answer.
        prediction += np.where(x <= threshold, left, right)
    return prediction


def my_derivatives(y: Array, scores: Floats) -> tuple[Floats, Floats]:
    """The gradient and the Hessian of each row's log loss."""
    # A score can be any number. The sigmoid turns it into a probability.
    p = 1 / (1 + np.exp(-scores))
    # g is the prediction minus the truth. h is largest where the model is least sure.
    return p - y, p * (1 - p)


def my_leaf_weight(g: Floats, h: Floats, reg_lambda: float) -> float:
    """The best step for a leaf that holds these rows."""
    # Add up first and divide once. The minus sign makes the step go downhill.
    return -g.sum() / (h.sum() + reg_lambda)


def my_split_gain(g: Floats, h: Floats, left: Array, reg_lambda: float) -> float:
    """XGBoost's gain for sending the rows where `left` is True to the left."""

    def quality(g: Floats, h: Floats) -> float:
        # Square the sum, not each gradient: rows that pull in opposite directions must cancel.
        return g.sum() ** 2 / (h.sum() + reg_lambda)

    # The children need no shares of the rows here, because sums already grow with the rows.
    return quality(g[left], h[left]) + quality(g[~left], h[~left]) - quality(g, h)


leaf_weight, split_gain = my_leaf_weight, my_split_gain


def my_xgboost_stump(x: Floats, g: Floats, h: Floats, reg_lambda: float) -> Stump:
    """The split of x with the highest gain: (threshold, left weight, right weight)."""
    gains = []
    thresholds = np.array(candidates(x))
    # The same search as in lessons 4 and 5, with a new score.
    for threshold in thresholds:
        gains.append(split_gain(g, h, x <= threshold, reg_lambda))
    best = thresholds[np.argmax(gains)]  # on a tie, the first: the smallest threshold
    left = x <= best
    # The targets never appear: g and h hold all that the tree needs to know about the loss.
    return (
        best,
        leaf_weight(g[left], h[left], reg_lambda),
        leaf_weight(g[~left], h[~left], reg_lambda),
    )
