"""Lesson 10's tables: made-up ones whose truth is known, and Adult with a rare class."""

import numpy as np
import pandas as pd

from dtutils.tables.arrays import Floats, Ints

NOISE = 0.3  # the standard deviation of what is added to each made-up target


def wave_truth(X: Floats) -> Floats:
    """One wave, as the first column goes from 0 to 1."""
    return np.sin(2 * np.pi * X[:, 0])


def wave(seed: int, *, noise: float = NOISE) -> tuple[Floats, Floats]:
    """60 rows of one column, whose targets are the wave plus noise."""
    rng = np.random.default_rng(seed)
    X = rng.random((60, 1))
    # Rounded, so that the last digits of a machine's sine cannot change a tree.
    return X, (wave_truth(X) + noise * rng.normal(size=60)).round(3)


def slope_truth(X: Floats) -> Floats:
    """The sum of the columns, with the first counted twice."""
    return X[:, 0] + X.sum(axis=1)


def slope(seed: int) -> tuple[Floats, Floats]:
    """60 rows of five columns, whose targets are the slope plus noise."""
    rng = np.random.default_rng(seed)
    X = rng.random((60, 5))
    return X, (slope_truth(X) + NOISE * rng.normal(size=60)).round(3)


def coin_tosses(seed: int, n_rows: int = 60) -> tuple[Floats, Ints]:
    """15 columns of random numbers, and labels that have nothing to do with them."""
    rng = np.random.default_rng(seed)
    return rng.random((n_rows, 15)), rng.integers(2, size=n_rows)


def make_rare(X: pd.DataFrame, income: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    """Drop high earners from a part of Adult until they are 1 row in 20, and label them 1."""
    high = (income == ">50K").to_numpy()
    places, wanted = np.flatnonzero(high), (~high).sum() // 19
    kept = ~high
    # Evenly spaced, so that the rare class does not gather at one end of the table.
    kept[places[np.arange(wanted) * len(places) // wanted]] = True
    return X[kept], (income[kept] == ">50K").astype(int)
