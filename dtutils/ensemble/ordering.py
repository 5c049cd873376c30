"""Sort numeric columns, once for all the trees."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from dtutils.tables.arrays import Floats, Ints, Mask

_ROWS_AT_ONCE = 25_000  # so that they stay in the cache from one NumPy call to the next


def for_each(work: Callable[[int], None], columns: Iterable[int], n_threads: int) -> None:
    """Call `work` on every column. A thread keeps the memory it frees, so one job starts none."""
    with ThreadPoolExecutor(n_threads) as threads:
        list(threads.map(work, columns) if n_threads > 1 else map(work, columns))


def sort_column(x: Floats) -> tuple[Ints, Mask]:
    """The rows by ascending value, blanks last; and whether each value is below the next.

    This is `x.argsort()`, several times faster on a long column: NumPy sorts plain integers
    best, so each row's number rides in the last bits of its value.

    >>> order, rises = sort_column(np.array([2.5, np.nan, -1, 2.5]))
    >>> order.tolist(), rises.tolist()
    ([2, 0, 3, 1], [True, False, False])
    """
    x = np.ascontiguousarray(x)
    row_bits = (1 << len(x).bit_length()) - 1
    starts = range(0, len(x), _ROWS_AT_ONCE)
    order, rises = np.empty(len(x), dtype=np.int64), np.empty(len(x) - 1, dtype=bool)
    for start in starts:
        stop = start + _ROWS_AT_ONCE
        order[start:stop] = _keys(x[start:stop], start, row_bits)
    order.sort()
    for start in starts:
        stop = start + _ROWS_AT_ONCE
        keys = order[start : stop + 1]
        rises[start:stop] = (keys[1:] ^ keys[:-1]).view(np.uint64) > row_bits
        order[start:stop] &= row_bits

    # Values that differ only in the bits given up may be out of order, and ties look the same.
    if not rises.all():
        doubtful = np.flatnonzero(np.r_[~rises, False] | np.r_[False, ~rises])
        values = x[order[doubtful]]
        if (values[1:] < values[:-1]).any():
            mended = values.argsort()
            order[doubtful], values = order[doubtful[mended]], values[mended]
        rises[doubtful[:-1]] |= values[1:] > values[:-1]
    n_known = len(x) - np.count_nonzero(np.isnan(x))
    rises[max(n_known - 1, 0) :] = False
    return order, rises


def _keys(x: Floats, first_row: int, row_bits: int) -> Ints:
    """Integers in the order of the values, each ending in its row's number."""
    keys = np.fmin(x, np.inf).view(np.int64)  # a blank becomes infinite; no value is
    sign = keys >> 63
    keys &= np.iinfo(np.int64).max & ~row_bits
    keys ^= sign  # these two negate it where the value is negative
    keys -= sign
    keys |= np.arange(first_row, first_row + len(x))
    return keys
