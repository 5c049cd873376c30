"""Wrong answers to lesson 9's exercises. A check names the one that a student's matches."""

from collections.abc import Callable

import numpy as np

from dtutils.course.lesson09.solutions import Voter, candidates, reweight, weighted_stump
from dtutils.tables.arrays import Array, Floats


def stump_search(slip: str) -> Callable[..., tuple[float, int]]:
    """`my_weighted_stump` with one step done wrongly."""

    def search(x: Array, y: Array, weights: Floats) -> tuple[float, int]:
        thresholds = np.unique(x)[:-1] if slip == "values" else candidates(x)
        sides = (1,) if slip == "one side" else (1, -1)
        stumps = [(threshold, left) for threshold in thresholds for left in sides]
        if slip == "last tie":
            stumps.reverse()
        if slip == "sides first":
            stumps.sort(key=lambda stump: -stump[1])

        def error(stump: tuple[float, int]) -> float:
            wrong = np.where(x <= stump[0], stump[1], -stump[1]) != y
            total = wrong.sum() if slip == "counts" else weights[wrong].sum()
            return total if slip == "unrounded" else round(total, 9)

        return (max if slip == "highest" else min)(stumps, key=error)

    return search


def booster(slip: str) -> Callable[..., list[Voter]]:
    """`my_adaboost` with one step done wrongly."""

    def boost(x: Array, y: Array, rounds: int) -> list[Voter]:
        weights = equal = np.ones(len(y)) / len(y)
        voters = []
        for _ in range(rounds):
            threshold, left = weighted_stump(x, y, weights)
            predicted = np.where(x <= threshold, left, -left)
            error = (equal if slip == "counts" else weights)[predicted != y].sum()
            log = np.log2 if slip == "bits" else np.log
            alpha = log((1 - error) / error) * {"no half": 1, "upside down": -0.5}.get(slip, 0.5)
            if slip != "never reweights":
                weights = reweight(equal if slip == "forgets" else weights, y, predicted, alpha)
            voters.append((threshold, left, alpha))
        return voters

    return boost
