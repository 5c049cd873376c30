"""Record a node's question, and move its rows into those of its two children."""

import math

from numpy import int64 as signed
from numpy import uint64 as unsigned  # an index that numba need not check for being negative

from dtutils.arrays import Floats, Ints
from dtutils.compiled.bundles import (
    ALL_BITS,
    BLANK_BIN,
    N_CATEGORIES,
    Categories,
    Cut,
    Node,
    Nodes,
    Table,
    Work,
)
from dtutils.compiled.categories import PRESENT, choose_sides
from dtutils.compiled.jit import inlined, kernel
from dtutils.constants import TOLERANCE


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
    return _put_behind(entries, spare, int(signed(n_right)))


@inlined
def _partition_by_bin(rows: Ints, spare: Ints, bins: Ints, cut: Cut) -> int:
    """The same for the rows above a bin, which need no marks."""
    n_right, shift = unsigned(0), int(cut.blanks_left)  # adding 1 wraps the blank bin round to 0
    for i in range(unsigned(len(rows))):
        rows[i - n_right] = spare[n_right] = row = rows[i]
        n_right += unsigned((int(bins[row]) + shift) & BLANK_BIN > cut.low + shift)
    return _put_behind(rows, spare, int(signed(n_right)))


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
    marks[word] = int(marks[word]) & ~(1 << bit) | int(goes_right) << bit


@inlined
def divide_by_threshold(
    number: int, cut: Cut, node: Node, table: Table, row_bits: int, work: Work, nodes: Nodes
) -> int:
    """Return the number of rows that went left."""
    feature, rows = nodes.feature[number], work.rows[node.start : node.stop]
    nodes.blank_branch[number] = 0 if cut.blanks_left else 1
    if len(work.histograms):
        if cut.high == BLANK_BIN:
            nodes.threshold[number] = math.inf
        else:
            nodes.low[number], nodes.high[number] = cut.low, cut.high
        return _partition_by_bin(rows, work.spare_rows, table.bins[feature], cut)

    in_order, n_known = work.sorted_rows[work.sorted_at[feature]][node.start : node.stop], cut.high
    if cut.low + 1 == n_known:
        nodes.threshold[number] = math.inf
    else:
        nodes.low[number] = in_order[cut.low] & row_bits
        nodes.high[number] = in_order[cut.low + 1] & row_bits
    for i, entry in enumerate(in_order):
        goes_right = i > cut.low if i < n_known else not cut.blanks_left
        _mark(work.goes_right, int(entry) & row_bits, goes_right)
    return partition(rows, work.spare_rows, work.goes_right, row_bits)


@inlined
def divide_by_category(
    number: int, codes: Ints, cut: Cut, node: Node, work: Work, groups: Categories, nodes: Nodes
) -> tuple[int, bool]:
    """Return the number of rows that went left, and whether they are the cut's right side."""
    swapped = choose_sides(cut, groups)
    start = end = work.counters[N_CATEGORIES]
    for code in groups.present[: groups.lengths[PRESENT]]:
        if not groups.goes_right[code]:
            nodes.categories[end] = code - 1
            end += 1
    work.counters[N_CATEGORIES] = end
    nodes.category_start[number], nodes.n_categories[number] = start, end - start
    nodes.blank_branch[number] = 1
    if end - start == groups.lengths[PRESENT]:
        nodes.threshold[number] = math.inf

    rows = work.rows[node.start : node.stop]
    for row in rows:
        _mark(work.goes_right, int(row), groups.goes_right[codes[row]] == 1)
    return partition(rows, work.spare_rows, work.goes_right, int(signed(ALL_BITS))), swapped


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
