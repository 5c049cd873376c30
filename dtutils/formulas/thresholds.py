"""Where a numeric column can be cut, and what lies to the left of each cut."""

from collections.abc import Callable, Iterator

import numpy as np

from dtutils.tables.arrays import Floats, Ints

_EXACT_POWERS = np.array([float(10**power) for power in range(23)])  # all that float64 holds
_DIGITS = 15


def sweep(
    x: Floats, statistics: Callable[[Ints], Floats], step: int
) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Walk up a column, and yield the values on either side of each cut and the sums to its left.

    It goes `step` rows at a time, so that a long column of many classes needs little memory.
    """
    order = x.argsort()  # blanks go last
    so_far = 0.0
    for start in range(0, len(x) - 1, step):
        rows = order[start : start + step + 1]
        low, high = x[rows[:-1]], x[rows[1:]]
        left = so_far + statistics(rows[:-1]).cumsum(axis=0)
        so_far = left[-1]
        can_cut = low < high  # never between equal values
        yield low[can_cut], high[can_cut], left[can_cut]


def midpoints(low: Floats, high: Floats) -> Floats:
    """Thresholds t halfway between the values, with low <= t < high.

    Rounding noise is taken off, so that the printed rule is the rule itself.

    >>> (0.1 + 0.2) / 2
    0.15000000000000002
    >>> midpoints(np.array([0.1]), np.array([0.2])).tolist()
    [0.15]
    """
    middle = (low + high) / 2
    size = np.maximum(np.abs(low), np.abs(high))
    tidy = _without_noise(middle, size)
    is_midpoint = (np.abs(tidy - middle) <= 2 * np.spacing(size)) & (low < tidy) & (tidy < high)
    # Between neighbouring floats there is nothing, and the middle may round up to `high`.
    return np.where(is_midpoint, tidy, np.where(middle < high, middle, low))


def _without_noise(values: Floats, size: Floats) -> Floats:
    """Round to the decimal place of the fifteenth digit of `size`."""
    decimals = _DIGITS - 1 - np.floor(np.log10(size)).astype(int)
    scale = _EXACT_POWERS.take(decimals, mode="clip")
    rounded = np.rint(values * scale) / scale
    for i in np.flatnonzero((decimals < 0) | (decimals >= len(_EXACT_POWERS))):
        rounded[i] = round(float(values[i]), int(decimals[i]))
    return rounded + 0.0  # never -0.0


def shorten(threshold: float, margin: float) -> float:
    """The threshold in four digits, or as many more as keep it well within `margin`.

    One of up to six digits stays whole, so that it can be checked by hand.

    >>> shorten(0.123456789, 0.01), shorten(20240315.5, 0.5), shorten(7073.5, 200)
    (0.1235, 20240315.5, 7073.5)
    """
    if float(f"{threshold:.6g}") == threshold:
        return threshold
    for digits in range(4, 17):
        short = float(f"{threshold:.{digits}g}")
        if abs(short - threshold) < margin / 2:
            return short
    return threshold
