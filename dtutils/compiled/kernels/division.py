"""Record a node's question, and move its rows into those of its two children."""

import math

from numpy import uint64 as unsigned  # an index that numba need not check for being negative

from dtutils.compiled.kernels.bundles import (
    ALL_BITS,
    BLANK_BIN,
    N_CATEGORIES,
    Categories,
    Cut,
    Nodes,
    Work,
)
from dtutils.compiled.kernels.categories import PRESENT, choose_sides
from dtutils.compiled.kernels.jit import inlined, kernel, pasted, signed
from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables.arrays import Floats, Ints


@pasted
def divide_by_threshold(
    number: int, rows: Ints, in_order: Ints, cut: Cut, row_bits: int, work: Work, nodes: Nodes
) -> int:
    """Return the number of rows that went left."""
    if cut.low + 1 == cut.high:  # after the last known row
        nodes.threshold[number] = math.inf
    else:
        nodes.low[number] = in_order[cut.low] & row_bits
        nodes.high[number] = in_order[cut.low + 1] & row_bits
    _mark_by_position(work.goes_right, in_order, cut, row_bits)
    return partition(rows, work.spare_rows, work.goes_right, row_bits)


@pasted
def divide_by_bin(number: int, rows: Ints, bins: Ints, cut: Cut, work: Work, nodes: Nodes) -> int:
    """Return the number of rows that went left."""
    if cut.high == BLANK_BIN:
        nodes.threshold[number] = math.inf
    else:
        nodes.low[number], nodes.high[number] = cut.low, cut.high
    return _partition_by_bin(rows, work.spare_rows, bins, cut)


@pasted
def divide_by_category(
    number: int, rows: Ints, codes: Ints, cut: Cut, work: Work, groups: Categories, nodes: Nodes
) -> tuple[int, bool]:
    """Return the number of rows that went left, and whether they are the cut's right side."""
    swapped, start = choose_sides(cut, groups), work.counters[N_CATEGORIES]
    n_listed = _list_left_side(groups, nodes.categories[start:])
    work.counters[N_CATEGORIES] += n_listed
    nodes.category_start[number], nodes.n_categories[number] = start, n_listed
    nodes.blank_branch[number] = 1
    if n_listed == groups.lengths[PRESENT]:
        nodes.threshold[number] = math.inf
    _mark_by_category(work.goes_right, rows, codes, groups.goes_right)
    return partition(rows, work.spare_rows, work.goes_right, signed(ALL_BITS)), swapped


@kernel
def partition(entries: Ints, spare: Ints, goes_right: Ints, row_bits: int) -> int:
    """Move the marked rows behind the others, keeping their order. Return how many are not.

    Each row is written to both sides and only one side advances: a branch here would be
    mispredicted half the time.
    """
    n_right = unsigned(0)
    for i in range(unsigned(len(entries))):
        entries[i - n_right] = spare[n_right] = entry = entries[i]
        n_right += unsigned(goes_right[unsigned((entry & row_bits) >> 5)] >> (entry & 31) & 1)
    return _put_behind(entries, spare, signed(n_right))


@inlined
def _partition_by_bin(rows: Ints, spare: Ints, bins: Ints, cut: Cut) -> int:
    """The same for the rows above a bin, which need no marks."""
    n_right, shift = unsigned(0), signed(cut.blanks_left)  # adding 1 wraps the blank bin round to 0
    for i in range(unsigned(len(rows))):
        rows[i - n_right] = spare[n_right] = row = rows[i]
        n_right += unsigned((signed(bins[row]) + shift) & BLANK_BIN > cut.low + shift)
    return _put_behind(rows, spare, signed(n_right))


@inlined
def _put_behind(entries: Ints, spare: Ints, n_right: int) -> int:
    right = entries[len(entries) - n_right :]
    for i in range(n_right):
        right[i] = spare[i]
    return len(entries) - n_right


@inlined
def _mark(marks: Ints, row: int, goes_right: bool) -> None:
    """Set the row's bit. With a byte for each row, a large table's marks would miss the cache."""
    word, bit = unsigned(row >> 5), row & 31
    marks[word] = signed(marks[word]) & ~(1 << bit) | signed(goes_right) << bit


@inlined
def _mark_by_position(marks: Ints, in_order: Ints, cut: Cut, row_bits: int) -> None:
    for i in range(len(in_order)):
        goes_right = i > cut.low if i < cut.high else not cut.blanks_left
        _mark(marks, signed(in_order[i]) & row_bits, goes_right)


@inlined
def _mark_by_category(marks: Ints, rows: Ints, codes: Ints, goes_right: Ints) -> None:
    for row in rows:
        _mark(marks, signed(row), goes_right[codes[row]] == 1)


@inlined
def _list_left_side(groups: Categories, listed: Ints) -> int:
    n_listed = 0
    for code in groups.present[: groups.lengths[PRESENT]]:
        if not groups.goes_right[code]:
            listed[n_listed] = code - 1
            n_listed += 1
    return n_listed


@inlined
def left_is_larger(rows: Ints, n_left: int, weights: Floats, equal_weights: bool) -> bool:
    if equal_weights:
        return 2 * n_left > len(rows)
    left, right = 0.0, 0.0
    for row in rows[:n_left]:
        left += weights[row]
    for row in rows[n_left:]:
        right += weights[row]
    return left > right * (1 + TOLERANCE)
