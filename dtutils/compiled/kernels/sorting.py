"""Put a node's rows in the order of a column's codes."""

from dtutils.compiled.kernels.jit import entry_point, inlined, kernel, signed, unsigned
from dtutils.tables.arrays import Ints

LOW_BITS = 2**32 - 1  # a key is sorted by the bits above these, which say whose it is
MOST_BUCKETS = 2**11
_FEW = 16


@kernel
def sort_keys(keys: Ints, n: int) -> None:
    """Sort the first n of `keys[0]`, whose low bits ascend. The other two rows are room.

    This is a radix sort: by the last digit, then the one before, always keeping ties in order.
    """
    if n <= _FEW:
        for i in range(n):
            n_smaller = 0
            for j in range(n):
                n_smaller += signed(keys[0, j] < keys[0, i])
            keys[1, unsigned(n_smaller)] = keys[0, i]
        for i in range(n):
            keys[0, i] = keys[1, i]
        return
    lowest = highest = keys[0, 0] >> 32
    for i in range(n):
        lowest, highest = min(lowest, keys[0, i] >> 32), max(highest, keys[0, i] >> 32)
    n_bits, n_digits = _bit_length(highest - lowest), 1
    while n_bits > n_digits * _bit_length(min(4 * n, MOST_BUCKETS - 1)):
        n_digits += 1
    width = (n_bits + n_digits - 1) // n_digits
    for digit in range(n_digits):
        _sort_by_digit(keys, n, lowest << 32, 32 + digit * width, (1 << width) - 1)


@inlined
def _sort_by_digit(keys: Ints, n: int, lowest: int, shift: int, mask: int) -> None:
    for digit in range(mask + 1):
        keys[2, digit] = 0
    for i in range(n):
        keys[2, unsigned((keys[0, i] - lowest) >> shift & mask)] += 1
    n_before = 0
    for digit in range(mask + 1):
        n_before, keys[2, digit] = n_before + keys[2, digit], n_before
    for i in range(n):
        key = keys[0, i]
        bucket = unsigned((key - lowest) >> shift & mask)
        place = keys[2, bucket]
        keys[1, unsigned(place)], keys[2, bucket] = key, place + 1
    for i in range(n):
        keys[0, i] = keys[1, i]


@inlined
def _bit_length(number: int) -> int:
    n_bits = 0
    while number >> n_bits:
        n_bits += 1
    return n_bits


@kernel
def sort_rows(rows: Ints, codes: Ints, keys: Ints, in_order: Ints) -> None:
    for i in range(len(rows)):
        keys[0, i] = signed(codes[rows[i]]) << 32 | signed(rows[i])
    sort_keys(keys, len(rows))
    for i in range(len(rows)):
        in_order[i] = keys[0, i] & LOW_BITS


@entry_point
def keep_rows(sorted_rows: Ints, lines: Ints, is_kept: Ints, kept_rows: Ints) -> None:
    """Copy some lines of sorted rows, leaving out the rows that take no part."""
    for i in range(len(lines)):
        n_kept = 0
        for row in sorted_rows[lines[i]]:
            # Overwritten unless it is kept, so a line has one spare entry.
            kept_rows[i, unsigned(n_kept)] = row
            n_kept += signed(is_kept[row])
