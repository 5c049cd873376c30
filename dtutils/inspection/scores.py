"""How each library's booster gets from its leaves to a prediction."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from dtutils.ensemble.losses import sigmoid, softmax
from dtutils.inspection.foreign.from_xgboost import XGBoostModel
from dtutils.inspection.models import Trees
from dtutils.tables.arrays import Array, Floats, Ints

Link = Literal["identity", "sigmoid", "softmax", "exponential"]

XGBOOST_LINKS: dict[str, Link] = {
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


@dataclass(frozen=True)
class Scoring:
    """prediction = link(base + scale × the sum of the leaves), with a sum for each output."""

    base: Floats
    outputs: Ints  # for each tree that counts, the score that it adds to
    link: Link
    classes: Array | None
    scale: float = 1.0

    def predictions(self, scores: Floats) -> Floats:
        """Class probabilities, or the one predicted number."""
        if self.link == "softmax":
            return softmax(scores)
        if self.link == "sigmoid":
            return sigmoid(scores if self.classes is None else np.r_[-scores, scores])
        return np.exp(scores) if self.link == "exponential" else scores


def scoring_of(model: Any, trees: Trees, row: Floats, leaves: Floats) -> Scoring | None:
    """How `model` adds up the `leaves` that `row` reaches, or None if it is no booster."""
    if trees.xgboost is not None:
        return _xgboost_scoring(model, trees.xgboost)
    if not isinstance(getattr(model, "estimators_", None), np.ndarray):
        return None
    n_outputs, classes = model.estimators_.shape[1], getattr(model, "classes_", None)
    outputs = np.arange(trees.count) % n_outputs
    link: Link = "identity" if classes is None else "sigmoid" if n_outputs == 1 else "softmax"
    if hasattr(model, "initial_scores_"):
        return Scoring(model.initial_scores_, outputs, link, classes)

    # scikit-learn starts from another estimator's prediction, and does not publish that score.
    table = pd.DataFrame([row], columns=trees.schema.names) if trees.schema.named else row[None]
    scores = np.ravel(getattr(model, "decision_function", model.predict)(table))
    base = scores - model.learning_rate * np.bincount(outputs, leaves[:, 0])
    base[np.abs(base) < 1e-12 * np.abs(leaves).max()] = 0.0
    factor = 2 if model.loss == "exponential" else 1  # that loss scores half the log-odds
    return Scoring(factor * base, outputs, link, classes, factor * model.learning_rate)


def _xgboost_scoring(model: Any, stored: XGBoostModel) -> Scoring:
    link, n_outputs = XGBOOST_LINKS.get(stored.objective), max(stored.outputs) + 1
    if link is None or (n_outputs > 1 and link != "softmax"):
        raise ValueError(
            f"explain does not cover XGBoost's {stored.objective!r} with {n_outputs} output(s). "
            "One tree's path is explain(dtutils.inspection.as_tree(model, index), row)."
        )
    base = np.broadcast_to(stored.base_score, n_outputs)
    if link in ("sigmoid", "exponential"):
        base = np.log(base / (1 - base) if link == "sigmoid" else base)

    # After early stopping the estimators predict with the best round; a bare Booster uses all.
    n_trees = len(stored.trees)
    if hasattr(model, "get_booster") and hasattr(model, "best_iteration"):
        n_trees = stored.round_starts[model.best_iteration + 1]
    classes = np.arange(n_outputs) if link == "softmax" else getattr(model, "classes_", None)
    return Scoring(base, np.array(stored.outputs[:n_trees]), link, classes)
