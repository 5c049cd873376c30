"""What forests and boosters both need."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from dtutils.estimators.base import Training
from dtutils.tables import Column, is_identifier
from dtutils.tables.arrays import Floats, Ints

Step = TypeVar("Step")


def with_progress(steps: Iterable[Step], total: int, unit: str, verbose: int) -> Iterable[Step]:
    return tqdm(steps, total=total, unit=unit) if verbose else steps


def usable_features(X: Floats, columns: Sequence[Column], weights: Floats) -> Ints:
    """All columns but identifiers, which an ensemble's trees would peel off row by row."""
    return np.flatnonzero(
        [
            not column.categories
            or not is_identifier(len(column.categories), int((X[weights > 0, j] >= 0).sum()))
            for j, column in enumerate(columns)
        ]
    )


def hold_out(
    data: Training, share: float, by_class: bool, rng: np.random.Generator
) -> tuple[Training, Training]:
    """Rows to learn from and rows to watch. A class of two or more rows gets some of each."""
    is_held = np.zeros(len(data.y), dtype=bool)
    groups = data.y if by_class else np.zeros(len(data.y))
    for group in np.unique(groups):
        rows = rng.permutation(np.flatnonzero(groups == group))
        is_held[rows[: min(max(round(share * len(rows)), 1), len(rows) - 1)]] = True
    if not is_held.any():
        raise ValueError("There are too few rows to hold any out. Set validation_fraction=None.")
    return data.only(~is_held), data.only(is_held)
