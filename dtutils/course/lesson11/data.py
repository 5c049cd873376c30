"""Lesson 11's made-up tables, for which we know the truth."""

from itertools import product

import numpy as np
import pandas as pd

TUTOR_ADDS = 5


def flats() -> tuple[pd.DataFrame, pd.Series]:
    """Eight flats, one for each combination of three features, and their weekly rents."""
    X = pd.DataFrame(product([0, 1], repeat=3), columns=["garden", "view", "lift"])
    rent = 100 + 40 * X["garden"] + 16 * X["view"] + 48 * X.all(axis=1)
    return X, rent.rename("rent")


def pupils(*, by_lottery: bool) -> tuple[pd.DataFrame, pd.Series]:
    """4,000 pupils and their marks. The weaker mostly get the tutors, unless a lottery decides."""
    rng, n = np.random.default_rng(0), 4000
    level = rng.integers(1, 6, n)
    homework = rng.integers(0, 6, n)
    tutor = (rng.random(n) < (0.5 if by_lottery else 1.1 - 0.2 * level)).astype(int)
    mark = 30 + 8 * level + 2 * homework + TUTOR_ADDS * tutor + rng.integers(-5, 6, n)
    X = pd.DataFrame({"level": level, "homework": homework, "tutor": tutor})
    return X, pd.Series(mark, name="mark")
