"""What early stopping watches: the loss itself, a measure by name, or a function."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from sklearn import metrics

from dtutils.ensemble.losses import Loss
from dtutils.formulas.rounding import likeliest
from dtutils.language import later
from dtutils.tables.arrays import Array, Floats

Measure = Callable[[Array, Floats, Floats], float]  # of targets, predictions and weights


class Metric(NamedTuple):
    words: str
    measure: Measure
    higher_is_better: bool = False


def _ranking(score: Callable[..., float]) -> Measure:
    """The score of the second class; with more classes, the mean of each against the rest."""

    def measure(y: Array, p: Floats, weights: Floats) -> float:
        classes = [1] if p.shape[1] == 2 else np.unique(y)
        return float(np.mean([score(y == k, p[:, k], sample_weight=weights) for k in classes]))

    return measure


def _mean(per_row: Callable[[Array, Floats], Array]) -> Measure:
    return lambda y, predictions, weights: np.average(per_row(y, predictions), weights=weights)


_AUC = Metric("AUC", _ranking(metrics.roc_auc_score), True)
_PRECISION = Metric(later("average precision"), _ranking(metrics.average_precision_score), True)
_LOG_LOSS = Metric(
    later("log loss"), _mean(lambda y, p: -np.log(p[np.arange(len(y)), y].clip(1e-300)))
)
_ERROR = Metric(later("error rate"), _mean(lambda y, p: likeliest(p) != y))
_SQUARED = _mean(lambda y, predictions: (predictions[:, 0] - y) ** 2)

# Under scikit-learn's names and XGBoost's.
FOR_CLASSES = {
    **dict.fromkeys(["auc", "roc_auc"], _AUC),
    **dict.fromkeys(["average_precision", "aucpr"], _PRECISION),
    **dict.fromkeys(["logloss", "mlogloss"], _LOG_LOSS),
    **dict.fromkeys(["error", "merror"], _ERROR),
}
FOR_NUMBERS = {
    "rmse": Metric(later("root mean squared error"), lambda *given: _SQUARED(*given) ** 0.5),
    "mae": Metric(later("mean absolute error"), _mean(lambda y, values: np.abs(values[:, 0] - y))),
}


def own_metric(function: Callable[..., Any], y: Array, start: Floats) -> Metric:
    """A function f(y, prediction). Better is the way it moves from the `start` towards `y`."""
    name = getattr(function, "__name__", "your metric")

    def measure(y: Array, predictions: Floats, _: Any = None) -> float:
        # As in XGBoost: with two classes, only the second's probability.
        value = function(y, predictions[:, -1] if predictions.shape[1] <= 2 else predictions)
        if not isinstance(value, int | float | np.number) or np.isnan(value):
            raise ValueError(f"eval_metric {name} must return one number, but it gave {value!r}.")
        return float(value)

    truth = y[:, None] if start.shape[1] == 1 else y[:, None] == np.arange(start.shape[1])
    nearly_right = 0.999 * truth + 0.001 * start
    return Metric(name, measure, measure(y, nearly_right) > measure(y, start))


@dataclass
class Watched:
    """Rows that the booster does not learn from, and how it has done on them after each round."""

    X: Floats
    y: Array
    sample_weight: Floats
    weights: Floats  # with the class weights, which belong to the loss and to no other measure
    history: list[float] = field(default_factory=list)

    def record(self, scores: Floats, loss: Loss, metric: Metric | None) -> None:
        if metric is None:
            value = float(np.average(loss.losses(self.y, scores), weights=self.weights))
        else:
            value = metric.measure(self.y, loss.predictions(scores), self.sample_weight)
        self.history.append(float(value))
