"""Worked solutions to lesson 10. `exercise.solution()` shows them to the student."""

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import dtutils as dt
from dtutils.tables.arrays import Floats, Ints

Folds = list[tuple[list[int], list[int]]]


def my_bias_variance(predictions: Floats, truth: Floats) -> tuple[float, float]:
    """The squared bias and the variance, each averaged over the points."""
    # Down each column: what the models say about one point, on average.
    average = predictions.mean(axis=0)
    # Square first, or too high at one point would cancel too low at another.
    bias_squared = np.mean((average - truth) ** 2)
    variance = np.mean((predictions - average) ** 2)
    return bias_squared, variance


def my_folds(rows: list[int], k: int) -> Folds:
    """k pairs of (training rows, held-out rows)."""
    folds = []
    for fold in range(k):
        # Every k-th row, as in dealing cards. No row is left over, whatever their number.
        held_out = rows[fold::k]
        training = [row for row in rows if row not in held_out]
        folds.append((training, held_out))
    return folds


def my_precision_recall(y: Ints, scores: Floats, threshold: float) -> tuple[float, float]:
    """Precision and recall, when the rows that score at least `threshold` are flagged."""
    flagged = scores >= threshold
    found = np.sum(flagged & (y == 1))
    # The same count on top: of the flagged rows for precision, of the positive rows for recall.
    precision = found / flagged.sum() if flagged.any() else 0.0
    recall = found / np.sum(y == 1)
    return precision, recall


def my_auc(y: Ints, scores: Floats) -> float:
    """The share of (positive, negative) pairs in which the positive row scores higher."""
    positives, negatives = scores[y == 1], scores[y == 0]
    wins = 0.0
    for score in positives:
        # A tie is half a win. Trees tie often: all the rows of a leaf get the same score.
        wins += np.sum(score > negatives) + np.sum(score == negatives) / 2
    return wins / (len(positives) * len(negatives))


def my_tune(X: pd.DataFrame, y: pd.Series, sizes: list[int], folds: Folds) -> tuple[int, float]:
    """The leaf size with the highest mean average precision over the folds, and that mean."""
    means = []
    for size in sizes:
        results = []
        for training, held_out in folds:
            # A new tree for each fold, which has never seen the rows that judge it.
            tree = dt.DecisionTreeClassifier(min_samples_leaf=size)
            tree.fit(X.iloc[training], y.iloc[training])
            # Average precision judges a ranking, so it needs probabilities and not labels.
            scores = tree.predict_proba(X.iloc[held_out])[:, 1]
            results.append(average_precision_score(y.iloc[held_out], scores))
        means.append(np.mean(results))
    best = np.argmax(means)
    return sizes[best], float(means[best])
