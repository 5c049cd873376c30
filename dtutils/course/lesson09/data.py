"""Lesson 9's made-up table, in which we know which labels are wrong."""

import numpy as np

from dtutils.tables.arrays import Array, Floats, Ints

RADIUS = 0.8  # the disc then covers half of the square


def disc(n_rows: int, seed: int, noise: float = 0.0) -> tuple[Floats, Ints, Array]:
    """Points in a square, labelled +1 inside a disc, and a mask of the flipped labels.

    A share `noise` of the labels is flipped. The points depend on the seed alone.
    """
    X = np.random.default_rng(seed).uniform(-1, 1, (n_rows, 2))
    truth = np.where((X**2).sum(axis=1) < RADIUS**2, 1, -1)
    flipped = np.arange(n_rows) < round(noise * n_rows)  # the rows are in random order
    return X, np.where(flipped, -truth, truth), flipped
