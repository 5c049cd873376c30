"""Wrong answers that the exercises of lesson 4 recognise."""

from typing import Any

import numpy as np

from dtutils.course.lesson04 import solutions
from dtutils.formulas.splits import information_gain
from dtutils.tables.arrays import Array, Floats


def by_position(x: list[str], categories: list[str]) -> Array:
    return np.eye(len(categories))[[categories.index(value) for value in x]]


def between(values: Any) -> Floats:
    return (np.array(values[:-1]) + np.array(values[1:])) / 2


def sweep(x: Floats, y: Array, thresholds: Any, pick: Any = max) -> tuple[float, float]:
    scored = [(t, round(information_gain(x <= t, y), 9)) for t in thresholds]
    return pick(scored, key=lambda pair: pair[1])


def first_peak(x: Floats, y: Array) -> tuple[float, float]:
    best = (np.nan, -1.0)
    for threshold in solutions.candidates(x):
        if (scored := sweep(x, y, [threshold]))[1] <= best[1]:
            break
        best = scored
    return best
