"""The wrong answers that lesson 10's checks know by name."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from dtutils.course.lesson10.solutions import Folds, my_bias_variance, my_precision_recall
from dtutils.estimators.trees import DecisionTreeClassifier
from dtutils.tables.arrays import Floats, Ints

Pair = tuple[float, float]


def with_bias(bias: Callable[[Floats, Floats], Any]) -> Callable[[Floats, Floats], Pair]:
    """The right variance, beside another first number."""
    return lambda said, truth: (bias(said, truth), my_bias_variance(said, truth)[1])


def with_variance(variance: Callable[[Floats], Any]) -> Callable[[Floats, Floats], Pair]:
    """The right squared bias, beside another second number."""
    return lambda said, truth: (my_bias_variance(said, truth)[0], variance(said))


def _pairs(rows: list[int], piles: list[list[int]]) -> Folds:
    return [([row for row in rows if row not in pile], pile) for pile in piles]


def cuts_into_blocks(rows: list[int], k: int) -> Folds:
    return _pairs(rows, [block.tolist() for block in np.array_split(rows, k)])


def drops_the_remainder(rows: list[int], k: int) -> Folds:
    return _pairs(rows, [rows[fold::k][: len(rows) // k] for fold in range(k)])


def deals_by_number(rows: list[int], k: int) -> Folds:
    return _pairs(rows, [[row for row in rows if row % k == fold] for fold in range(k)])


def strictly_above(y: Ints, scores: Floats, threshold: float) -> Pair:
    return my_precision_recall(y, scores, np.nextafter(threshold, np.inf))


def nan_when_nothing_is_flagged(y: Ints, scores: Floats, threshold: float) -> Pair:
    precision, recall = my_precision_recall(y, scores, threshold)
    return precision if (scores >= threshold).any() else np.nan, recall


def found_among_all_rows(y: Ints, scores: Floats, threshold: float) -> Pair:
    precision, recall = my_precision_recall(y, scores, threshold)
    return precision, recall * y.mean()


def auc_with_ties_worth(tie: float) -> Callable[[Ints, Floats], float]:
    def auc(y: Ints, scores: Floats) -> float:
        lead = np.subtract.outer(scores[y == 1], scores[y == 0])
        return float(np.mean((lead > 0) + tie * (lead == 0)))

    return auc


def tunes(slip: str) -> Callable[..., tuple[int, float]]:
    """`my_tune` with one slip."""

    def judged(X: pd.DataFrame, y: pd.Series, size: int, fit: list[int], held: list[int]) -> float:
        fit = sorted(fit + held) if slip == "fits on all rows" else fit
        held = fit if slip == "scores the training rows" else held
        tree = DecisionTreeClassifier(min_samples_leaf=size).fit(X.iloc[fit], y.iloc[fit])
        if slip == "accuracy":
            return tree.score(X.iloc[held], y.iloc[held])
        scores = tree.predict_proba(X.iloc[held])[:, 0 if slip == "first column" else 1]
        scores = tree.predict(X.iloc[held]) if slip == "labels" else scores
        return average_precision_score(y.iloc[held], scores)

    def tune(X: pd.DataFrame, y: pd.Series, sizes: list[int], folds: Folds) -> tuple[int, float]:
        means = [float(np.mean([judged(X, y, size, *fold) for fold in folds])) for size in sizes]
        best = int(np.argmin(means) if slip == "lowest" else np.argmax(means))
        return best if slip == "position" else sizes[best], means[best]

    return tune
