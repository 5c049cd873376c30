"""The data of lesson 8: handwritten digits, and two made-up tasks whose rules we know."""

import numpy as np
from sklearn.datasets import load_digits

from dtutils.tables.arrays import Floats, Ints

SIDE, CANVAS = 8, 12


def digits(*, shifted: bool = False) -> tuple[Floats, Ints]:
    """1,797 pictures as rows of pixels from 0 (paper) to 1 (ink), shuffled, and their digits.

    They are scikit-learn's 8×8 digits (Alpaydin and Kaynak, 1998). With `shifted`, each is put
    at a random place on a 12×12 canvas. The order of the rows is the same either way.
    """
    bunch, rng = load_digits(), np.random.default_rng(0)
    order = rng.permutation(len(bunch.target))
    pictures, labels = bunch.images[order] / 16, bunch.target[order]
    if shifted:
        canvases = np.zeros((len(pictures), CANVAS, CANVAS))
        corners = rng.integers(CANVAS - SIDE + 1, size=(len(pictures), 2))
        for canvas, picture, (top, left) in zip(canvases, pictures, corners, strict=True):
            canvas[top : top + SIDE, left : left + SIDE] = picture
        pictures = canvases
    return pictures.reshape(len(pictures), -1), labels


def parcels() -> tuple[Floats, Floats, Ints]:
    """Made-up parcels: their rows, their prices and their zones.

    A row is the 64 pixels of a handwritten zone, then the weight in kilograms and 1 for express.
    The price is 1 + zone × weight / 2, plus 2 for express.
    """
    pictures, zones = digits()
    rng = np.random.default_rng(1)
    weights, express = rng.integers(2, 21, len(zones)) / 10, rng.integers(2, size=len(zones))
    prices = 1 + zones * weights / 2 + 2 * express
    return np.column_stack([pictures, weights, express]), prices, zones


def corner(angle: float, noise_columns: int, n_rows: int, seed: int) -> tuple[Floats, Ints]:
    """Points whose class is 1 in one corner of the plane, turned by `angle` degrees.

    Columns of pure noise follow the two that matter. One seed always gives the same points.
    """
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(n_rows, 2))
    y = ((points[:, 0] > -0.5) & (points[:, 1] > -0.5)).astype(int)
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    turned = points @ np.array([[cos, sin], [-sin, cos]])
    return np.column_stack([turned, rng.normal(size=(noise_columns, n_rows)).T]), y
