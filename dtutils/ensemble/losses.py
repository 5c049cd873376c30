"""The three losses that boosting lowers, each beside its first two derivatives.

A model's raw *scores* are shaped (outputs, rows): one output, or one for each of many classes.
"""

from typing import Any, Protocol

import numpy as np

from dtutils.formulas.impurity import weighted_mean
from dtutils.tables.arrays import Array, Floats

SMALLEST_SHARE = 1e-15  # keeps the logarithm of an absent class finite


class Loss(Protocol):
    def start(self, y: Array, weights: Floats, base_score: Any) -> Floats:
        """The scores before the first tree, one for each output."""

    def predictions(self, scores: Floats) -> Floats:
        """Numbers or class probabilities, shaped (rows, columns)."""

    def losses(self, y: Array, scores: Floats) -> Floats: ...

    def derivatives(self, y: Array, scores: Floats) -> tuple[Floats, Floats]:
        """The gradient g and the Hessian h of each row's loss, shaped like the scores."""


class SquaredLoss:
    """½(score − y)². Reported without the ½, as the squared error."""

    def start(self, y: Array, weights: Floats, base_score: Any) -> Floats:
        if base_score is None:
            return np.array([weighted_mean(y, weights)])
        return _checked(base_score, 1, -np.inf, np.inf, "a finite number in the target's units")

    def predictions(self, scores: Floats) -> Floats:
        return scores.T.copy()

    def losses(self, y: Array, scores: Floats) -> Floats:
        return (scores[0] - y) ** 2

    def derivatives(self, y: Array, scores: Floats) -> tuple[Floats, Floats]:
        return scores - y, np.ones_like(scores)


class LogisticLoss:
    """−ln(the probability of the true class), where the score is the log-odds of class 1."""

    def start(self, y: Array, weights: Floats, base_score: Any) -> Floats:
        if base_score is None:
            p = np.clip([np.average(y, weights=weights)], SMALLEST_SHARE, 1 - SMALLEST_SHARE)
        else:
            p = _checked(base_score, 1, 0, 1, "a probability strictly between 0 and 1")
        return np.log(p / (1 - p))

    def predictions(self, scores: Floats) -> Floats:
        return np.column_stack([sigmoid(-scores[0]), sigmoid(scores[0])])

    def losses(self, y: Array, scores: Floats) -> Floats:
        return np.logaddexp(0, np.where(y == 1, -scores[0], scores[0]))

    def derivatives(self, y: Array, scores: Floats) -> tuple[Floats, Floats]:
        p = sigmoid(scores)
        return p - y, p * (1 - p)


class SoftmaxLoss:
    """−ln(the probability of the true class), with one score for each class."""

    def __init__(self, n_classes: int) -> None:
        self.n_classes = n_classes

    def start(self, y: Array, weights: Floats, base_score: Any) -> Floats:
        if base_score is None:
            shares = np.bincount(y, weights, self.n_classes) / weights.sum()
        else:
            words = f"a probability strictly between 0 and 1, or {self.n_classes} of them"
            shares = _checked(base_score, self.n_classes, 0, 1, words)
        scores = np.log(np.maximum(shares, SMALLEST_SHARE))
        return scores - scores.mean()

    def predictions(self, scores: Floats) -> Floats:
        return softmax(scores).T

    def losses(self, y: Array, scores: Floats) -> Floats:
        return np.logaddexp.reduce(scores, axis=0) - scores[y, np.arange(len(y))]

    def derivatives(self, y: Array, scores: Floats) -> tuple[Floats, Floats]:
        p = softmax(scores)
        is_true_class = y == np.arange(self.n_classes)[:, None]
        # XGBoost doubles h, which is the safe bound when all classes step at once.
        return p - is_true_class, 2 * p * (1 - p)


def sigmoid(scores: Floats) -> Floats:
    with np.errstate(over="ignore"):  # 1 / ∞ is the right answer
        return 1 / (1 + np.exp(-scores))


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=0))
    return powers / powers.sum(axis=0)


def _checked(base_score: Any, size: int, above: float, below: float, words: str) -> Floats:
    try:
        values = np.broadcast_to(np.asarray(base_score, dtype=float), size).copy()
    except (TypeError, ValueError):
        values = np.array([np.nan])
    if not ((above < values) & (values < below)).all():
        raise ValueError(f"base_score must be {words}, or None; got {base_score!r}.")
    return values
