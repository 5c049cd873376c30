"""Wrong answers to lesson 8's exercises. A check names the one that a student's matches."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dtutils.course.lesson08 import solutions
from dtutils.tables.arrays import Floats, Ints

Pair = tuple[Floats, Floats]


def _scaled_by(measured: Floats, table: Floats) -> Floats:
    return solutions.my_scale(measured, table)[1]


def each_by_itself(train: Floats, test: Floats) -> Pair:
    return _scaled_by(train, train), _scaled_by(test, test)


def by_all_rows(train: Floats, test: Floats) -> Pair:
    both = np.vstack([train, test])
    return _scaled_by(both, train), _scaled_by(both, test)


def each_by_itself_unguarded(train: Floats, test: Floats) -> Pair:
    return divides_by_zero(train, train)[0], divides_by_zero(test, test)[0]


def one_mean(train: Floats, test: Floats) -> Pair:
    return (train - train.mean()) / train.std(), (test - train.mean()) / train.std()


def divides_by_zero(train: Floats, test: Floats) -> Pair:
    mean, deviation = train.mean(axis=0), train.std(axis=0)
    return (train - mean) / deviation, (test - mean) / deviation


def contest(
    *, chooser: int = 1, reported: int = 2, measured: str = "train", last_tie: bool = False
) -> Callable[..., float]:
    """`my_fair_score` with one step done wrongly. Parts 0, 1, 2 are train, validation, test."""

    def score(models: list[Any], X: Floats, y: Ints, parts: Any) -> float:
        tables = [X[rows] for rows in parts]
        if measured != "none":
            tables = [_scaled_by(X if measured == "all" else X[parts[0]], t) for t in tables]
        if measured == "scaled train":
            tables[2] = _scaled_by(tables[0], X[parts[2]])
        fitted = [model.fit(tables[0], y[parts[0]]) for model in models]
        fitted = fitted[::-1] if last_tie else fitted
        best = max(fitted, key=lambda model: model.score(tables[chooser], y[parts[chooser]]))
        return best.score(tables[reported], y[parts[reported]])

    return score


def with_replacement(y: Ints, k: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    few = np.concatenate([rng.choice(np.flatnonzero(y == label), k) for label in np.unique(y)])
    return few, np.setdiff1d(np.arange(len(y)), few)


def tests_on_everything(y: Ints, k: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    return solutions.my_few_labels(y, k, rng)[0], np.arange(len(y))


def masks(y: Ints, k: int, rng: np.random.Generator) -> tuple[Any, Any]:
    is_few = np.isin(np.arange(len(y)), solutions.my_few_labels(y, k, rng)[0])
    return is_few, ~is_few
