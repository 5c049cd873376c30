"""Wrong answers to lesson 7's exercises. A check names the one that a student's matches."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dtutils.course.lesson07.solutions import Stump, candidates, leaf_weight, split_gain, stump
from dtutils.tables.arrays import Array, Floats


def booster(slip: str) -> Callable[..., list[Stump]]:
    """`my_boost` with one step done wrongly."""

    def boost(x: Floats, y: Floats, rounds: int, learning_rate: float) -> list[Stump]:
        prediction, stumps = np.full(len(y), y.mean() if slip == "mean" else 0.0), []
        rate = 1 if slip == "no rate" else learning_rate
        for _ in range(rounds):
            target = {"target": y, "sign": prediction - y}.get(slip, y - prediction)
            threshold, left, right = stump(x, target)
            if slip == "threshold shrinks":
                threshold *= rate
            step = rate * np.where(x <= threshold, left, right)
            prediction = step if slip == "forgets" else prediction + step
            kept = 1 if slip == "stored whole" else rate
            stumps.append((threshold, kept * left, kept * right))
        return stumps

    return boost


def add_to_integers(stumps: list[Stump], x: Array) -> Array:
    prediction = np.zeros_like(x)
    for threshold, left, right in stumps:
        prediction += np.where(x <= threshold, left, right)
    return prediction


def add_to_integers_one_by_one(stumps: list[Stump], x: Array) -> Array:
    prediction = np.zeros_like(x)
    for threshold, left, right in stumps:
        for row, value in enumerate(x):
            prediction[row] += left if value <= threshold else right
    return prediction


def no_parent(g: Floats, h: Floats, left: Array, reg_lambda: float) -> float:
    return sum(g[side].sum() ** 2 / (h[side].sum() + reg_lambda) for side in (left, ~left))


def squares_first(g: Floats, h: Floats, left: Array, reg_lambda: float) -> float:
    sides = (left, ~left, left | ~left)
    terms = [(g[side] ** 2).sum() / (h[side].sum() + reg_lambda) for side in sides]
    return terms[0] + terms[1] - terms[2]


def stump_search(slip: str) -> Callable[..., Stump]:
    """`my_xgboost_stump` with one step done wrongly."""

    def search(x: Floats, g: Floats, h: Floats, reg_lambda: float) -> Stump:
        ordered = np.sort(x)
        thresholds = {
            "values": np.unique(x)[:-1],
            "repeats": (ordered[:-1] + ordered[1:]) / 2,
            "last tie": candidates(x)[::-1],
        }.get(slip, candidates(x))
        penalty = 0 if slip == "no penalty" else reg_lambda
        gains = [split_gain(g, h, x <= t, penalty) for t in thresholds]
        best: Any = thresholds[np.argmin(gains) if slip == "lowest" else np.argmax(gains)]
        if slip == "starts at 0" and max(gains) <= 0:
            best = None
        if slip == "first, unless above 0" and max(gains) <= 0:
            best = thresholds[0]
        left, right = (
            -g[side].mean() if slip == "means" else leaf_weight(g[side], h[side], reg_lambda)
            for side in (x <= best, x > best)
        )
        return best, left, right

    return search


def cut_between_rows(x: Floats, g: Floats, h: Floats, reg_lambda: float) -> Stump:
    order = np.argsort(x, kind="stable")
    x, g, h, rows = x[order], g[order], h[order], np.arange(len(x))
    n = max(rows[1:], key=lambda n: split_gain(g, h, rows < n, reg_lambda))
    left, right = leaf_weight(g[:n], h[:n], reg_lambda), leaf_weight(g[n:], h[n:], reg_lambda)
    return (x[n - 1] + x[n]) / 2, left, right
