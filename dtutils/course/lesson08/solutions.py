"""Worked solutions to lesson 8. `exercise.solution()` shows them to the student."""

from typing import Any

import numpy as np

from dtutils.tables.arrays import Floats, Ints


def my_scale(train: Floats, test: Floats) -> tuple[Floats, Floats]:
    """Both tables, scaled by the mean and standard deviation of each training column."""
    # Only the training rows are measured, so nothing about the test rows can leak in.
    mean, deviation = train.mean(axis=0), train.std(axis=0)
    # A constant column has a deviation of 0. Dividing by 1 leaves it harmless.
    deviation = np.where(deviation == 0, 1, deviation)
    return (train - mean) / deviation, (test - mean) / deviation


scale = my_scale


def my_fair_score(models: list[Any], X: Floats, y: Ints, parts: Any) -> float:
    """The test accuracy of the model that does best on the validation rows."""
    train, validation, test = parts
    X_train, X_validation = scale(X[train], X[validation])
    _, X_test = scale(X[train], X[test])
    scores = []
    for model in models:
        model.fit(X_train, y[train])
        scores.append(model.score(X_validation, y[validation]))
    # The validation rows choose. On a tie, argmax gives the first.
    best = models[np.argmax(scores)]
    # The test rows are used once, after every choice has been made.
    return best.score(X_test, y[test])


def my_paired_difference(first: Floats, second: Floats) -> tuple[float, int]:
    """The mean of first − second over the folds, and the number of folds that first wins."""
    # Subtracting fold by fold cancels what both models share: an easy fold or a hard one.
    differences = first - second
    return differences.mean(), int((differences > 0).sum())


def my_few_labels(y: Ints, k: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """The row numbers of k random rows of each class, and of all the other rows."""
    few: list[int] = []
    # Drawing class by class leaves no class out; without replacement, no row comes twice.
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        few.extend(rng.choice(rows, k, replace=False))
    # A training row must not be tested on.
    rest = np.setdiff1d(np.arange(len(y)), few)
    return np.array(few), rest
