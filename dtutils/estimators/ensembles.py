"""What forests and boosters both need."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
from tqdm import tqdm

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
