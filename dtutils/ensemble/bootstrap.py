"""Sampling with replacement."""

from numbers import Integral
from typing import Any

import numpy as np

from dtutils.tables.arrays import Ints
from dtutils.tree.draws import generator


def bootstrap_sample(n: int, random_state: Any = None) -> tuple[Ints, Ints]:
    """Draw n of n rows with replacement. About 1/e of the rows are never drawn.

    Parameters
    ----------
    n : int
        The number of rows.
    random_state : int or NumPy generator, optional

    Returns
    -------
    in_bag : array
        n row numbers in the order drawn, repeats included.
    out_of_bag : array
        The row numbers never drawn, ascending.

    Examples
    --------
    >>> in_bag, out_of_bag = bootstrap_sample(6, random_state=0)
    >>> in_bag.tolist(), out_of_bag.tolist()
    ([5, 3, 3, 1, 1, 0], [2, 4])
    """
    if not isinstance(n, Integral) or n < 1:
        raise ValueError("n must be the number of rows, at least 1: pass len(X).")
    in_bag = draw_with_replacement(n, n, random_state)
    times_drawn = np.bincount(in_bag, minlength=n)
    return in_bag, np.flatnonzero(times_drawn == 0)


def draw_with_replacement(n_rows: int, n_draws: int, random_state: Any) -> Ints:
    return generator(random_state).integers(n_rows, size=n_draws)
