"""How each library's booster gets from its leaves to a prediction."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dtutils.ensemble.losses import sigmoid, softmax
from dtutils.estimators.boosters import GradientBoosting
from dtutils.inspection.foreign.from_sklearn import is_sklearn_booster
from dtutils.inspection.foreign.from_xgboost import XGBoostModel
from dtutils.inspection.models import Trees
from dtutils.tables.arrays import Array, Floats, Ints

# The other libraries' links, from one row's scores to its class probabilities or its number.
LINKS: dict[str, Callable[[Floats], Floats]] = {
    "identity": lambda scores: scores,
    "exponential": np.exp,
    "sigmoid": lambda scores: sigmoid(np.r_[-scores, scores]),
    "doubled sigmoid": lambda scores: sigmoid(2 * np.r_[-scores, scores]),
    "softmax": softmax,
}
SKLEARN_LINKS = {"exponential": "doubled sigmoid", "log_loss": "sigmoid"} | dict.fromkeys(
    ["squared_error", "absolute_error", "huber", "quantile"], "identity"
)
XGBOOST_LINKS = {
    "reg:squarederror": "identity",
    "reg:squaredlogerror": "identity",
    "reg:absoluteerror": "identity",
    "reg:pseudohubererror": "identity",
    "reg:quantileerror": "identity",
    "reg:logistic": "sigmoid",
    "binary:logistic": "sigmoid",
    "multi:softmax": "softmax",
    "multi:softprob": "softmax",
    "count:poisson": "exponential",
    "reg:gamma": "exponential",
    "reg:tweedie": "exponential",
}
XGBOOST_SMALLEST_SHARE = 1e-6  # where it starts a class that training lacked


@dataclass(frozen=True)
class Scoring:
    """prediction = link(base + scale × the sum of the leaves), with a sum for each output."""

    base: Floats  # (outputs, rows), or (outputs, 1) if all rows start alike
    outputs: Ints  # for each tree that counts, the score that it adds to
    link: str
    predictions: Callable[[Floats], Floats]  # the link itself, for one row's scores
    classes: Array | None
    scale: float = 1.0


def scoring_of(trees: Trees, X: Floats) -> Scoring | None:
    """How the model adds up its leaves for the encoded rows `X`, or None if it is no booster."""
    model = trees.estimator
    if trees.xgboost is not None:
        return _xgboost_scoring(model, trees.xgboost)
    if is_sklearn_booster(model):
        return _sklearn_scoring(model, trees, X)
    if not isinstance(model, GradientBoosting):
        return None
    loss, base = model.loss_, model.initial_scores_[:, None]
    return Scoring(
        base,
        np.arange(trees.count) % len(base),
        loss.link,
        lambda scores: loss.predictions(scores[:, None])[0],
        getattr(model, "classes_", None),
    )


def _sklearn_scoring(model: Any, trees: Trees, X: Floats) -> Scoring:
    link, classes = SKLEARN_LINKS.get(model.loss), getattr(model, "classes_", None)
    if link is None:
        raise ValueError(_not_covered(f"loss={model.loss!r}"))
    if model.loss == "log_loss" and model.n_classes_ > 2:
        link = "softmax"

    # scikit-learn starts from another estimator's prediction, and does not publish that score.
    table = pd.DataFrame(X, columns=trees.schema.names) if trees.schema.named else X
    scores = getattr(model, "decision_function", model.predict)(table).reshape(len(X), -1).T
    leaves = np.array([sum(tree.predict(X) for tree in own) for own in model.estimators_.T])
    base = scores - model.learning_rate * leaves
    base[np.abs(base) < 1e-12 * np.abs(leaves).max()] = 0.0
    outputs = np.arange(trees.count) % len(base)
    return Scoring(base, outputs, link, LINKS[link], classes, model.learning_rate)


def _xgboost_scoring(model: Any, stored: XGBoostModel) -> Scoring:
    link, n_outputs = XGBOOST_LINKS.get(stored.objective), max(stored.outputs) + 1
    if link is None or (n_outputs > 1 and link != "softmax"):
        raise ValueError(_not_covered(f"{stored.objective!r} with {n_outputs} output(s)"))
    base = np.broadcast_to(stored.base_score, n_outputs)[:, None]
    if link == "sigmoid":
        share = base.clip(XGBOOST_SMALLEST_SHARE, 1 - XGBOOST_SMALLEST_SHARE)
        base = np.log(share / (1 - share))
    elif link == "exponential":
        if not base.all():
            raise ValueError("Every training target was 0, so this model has no finite score.")
        base = np.log(base)

    # After early stopping the estimators predict with the best round; a bare Booster uses all.
    n_trees = len(stored.trees)
    if hasattr(model, "get_booster") and hasattr(model, "best_iteration"):
        n_trees = stored.round_starts[model.best_iteration + 1]
    outputs = np.array(stored.outputs[:n_trees])
    if link == "sigmoid" and not hasattr(model, "classes_"):  # it predicts the probability of 1
        return Scoring(base, outputs, link, sigmoid, None)
    classes = np.arange(max(n_outputs, 2)) if link in ("sigmoid", "softmax") else None
    return Scoring(base, outputs, link, LINKS[link], classes)


def _not_covered(loss: str) -> str:
    return (
        f"dtutils does not know how a booster fitted with {loss} gets from its trees to a "
        "prediction. You can still look at one tree: dtutils.inspection.as_tree(model, index)."
    )
