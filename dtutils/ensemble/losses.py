"""The losses that boosting lowers. Each keeps its start, its derivatives and its link together.

A model's raw *scores* are shaped (outputs, rows): one output, or one for each of many classes.
The *link* is the way from scores to predictions.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from dtutils.formulas.impurity import weighted_mean
from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables.arrays import Array, Floats

SMALLEST_SHARE = 1e-15  # keeps the logarithm of an absent class finite

# From a node's targets, scores and weights, and λ, to the step that suits them best.
BestStep = Callable[[Floats, Floats, Floats, float], float]


class Loss(ABC):
    name: str  # in words, for a figure's axis
    link: str  # "identity", "sigmoid", "softmax" or "exponential"
    best_step: BestStep | None = None  # for a loss that Newton's step, −G/H, misjudges

    @abstractmethod
    def start(self, y: Array, weights: Floats, base_score: Any) -> Floats:
        """The scores before the first tree, one for each output."""

    @abstractmethod
    def predictions(self, scores: Floats) -> Floats:
        """Numbers or class probabilities, shaped (rows, columns)."""

    @abstractmethod
    def losses(self, y: Array, scores: Floats) -> Floats: ...

    @abstractmethod
    def derivatives(self, y: Array, scores: Floats) -> tuple[Floats, Floats]:
        """The gradient g and the Hessian h of each row's loss, shaped like the scores."""

    def check(self, y: Array) -> None:  # noqa: B027
        """Refuse targets that the loss cannot take."""


class SquaredLoss(Loss):
    """½(score − y)². Reported without the ½, as the squared error."""

    name, link = "mean squared error", "identity"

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


class AbsoluteLoss(SquaredLoss):
    """|score − y|. It has no curvature, so trees split on signs, and a leaf takes a median."""

    name = "mean absolute error"

    def start(self, y: Array, weights: Floats, base_score: Any) -> Floats:
        return super().start(y, weights, median(y, weights) if base_score is None else base_score)

    def losses(self, y: Array, scores: Floats) -> Floats:
        return np.abs(scores[0] - y)

    def derivatives(self, y: Array, scores: Floats) -> tuple[Floats, Floats]:
        return np.sign(scores - y), np.ones_like(scores)

    @staticmethod
    def best_step(y: Floats, scores: Floats, weights: Floats, reg_lambda: float) -> float:
        return median(y - scores, weights)


class PoissonLoss(Loss):
    """exp(score) − y·score, for counts. Reported as the deviance, which is 0 at a perfect fit."""

    name, link = "mean Poisson deviance", "exponential"

    def check(self, y: Array) -> None:
        if y.min() < 0:
            raise ValueError(
                f"loss='poisson' is for counts, but y is {y.min():g} in row {y.argmin()}. "
                "Mend that row, or use loss='squared_error'."
            )

    def start(self, y: Array, weights: Floats, base_score: Any) -> Floats:
        if base_score is None:
            return np.log([max(weighted_mean(y, weights), SMALLEST_SHARE)])
        return np.log(_checked(base_score, 1, 0, np.inf, "a count above 0"))

    def predictions(self, scores: Floats) -> Floats:
        return np.exp(scores.T)

    def losses(self, y: Array, scores: Floats) -> Floats:
        log_y = np.log(np.where(y > 0, y, 1))
        return 2 * (y * (log_y - scores[0]) - y + np.exp(scores[0]))

    def derivatives(self, y: Array, scores: Floats) -> tuple[Floats, Floats]:
        return np.exp(scores) - y, np.exp(scores)

    @staticmethod
    def best_step(y: Floats, scores: Floats, weights: Floats, reg_lambda: float) -> float:
        """ln(1 − G/(H+λ)). Newton's step is near it when small, and overshoots wildly when not."""
        ratio = float((weights @ y + reg_lambda) / (weights @ np.exp(scores) + reg_lambda))
        return float(np.log(max(ratio, 1e-3)))  # a leaf of zeros would step to −∞


class LogisticLoss(Loss):
    """−ln(the probability of the true class), where the score is the log-odds of class 1."""

    name, link = "log loss", "sigmoid"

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


class SoftmaxLoss(Loss):
    """−ln(the probability of the true class), with one score for each class."""

    name, link = "log loss", "softmax"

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


class OwnLoss(Loss):
    """A student's derivatives, `f(y, scores) -> (g, h)`, with the usual loss's start and link."""

    def __init__(self, function: Callable[..., Any], usual: Loss) -> None:
        self.function, self.usual, self.name, self.link = function, usual, usual.name, usual.link

    def start(self, y: Array, weights: Floats, base_score: Any) -> Floats:
        return self.usual.start(y, weights, base_score)

    def predictions(self, scores: Floats) -> Floats:
        return self.usual.predictions(scores)

    def losses(self, y: Array, scores: Floats) -> Floats:
        return self.usual.losses(y, scores)

    def derivatives(self, y: Array, scores: Floats) -> tuple[Floats, Floats]:
        shown = scores[0] if len(scores) == 1 else scores.T  # as XGBoost shapes them
        answer = self.function(y.copy(), shown.copy())
        try:
            g, h = answer if isinstance(answer, tuple | list) else ()
            g, h = (np.broadcast_to(np.asarray(d, dtype=float), shown.shape) for d in (g, h))
        except (TypeError, ValueError):
            raise ValueError(
                f"loss must return (g, h): two arrays shaped like the scores, {shown.shape}. "
                f"It gave {answer!r:.80}."
            ) from None
        is_sound = np.isfinite(g) & np.isfinite(h) & (h >= 0)
        if not is_sound.all() or not h.any():
            at = np.unravel_index(is_sound.argmin(), shown.shape)
            raise ValueError(
                f"loss gave g = {g[at]:g} and h = {h[at]:g} in row {at[0]}. Both must be finite, "
                "and h positive. For a loss with no curvature, return h = 1."
            )
        return g.T.reshape(scores.shape).copy(), h.T.reshape(scores.shape).copy()


def median(values: Floats, weights: Floats) -> float:
    """The value with half the weight on either side; where there are two, their mean."""
    order = values.argsort()
    running = weights[order].cumsum()
    middles = np.searchsorted(running, running[-1] / 2 * np.array([1 - TOLERANCE, 1 + TOLERANCE]))
    return float(values[order[middles]].mean())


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
