"""Move a node's rows into those of its two children, and record its question."""

import math

from dtutils.compiled.kernels.bundles import NONE, Categories, Record, Table, Work
from dtutils.compiled.kernels.jit import inlined, kernel, signed, unsigned
from dtutils.formulas.rounding import outweighs
from dtutils.tables.arrays import Floats, Ints

inlined(outweighs)


@kernel
def divide(
    node: Record, grown: Record, cut: Record, table: Table, goes_right: Ints, work: Work
) -> int:
    """Put the rows of the cut's left side first, and return their number."""
    column, rows = table.columns[cut.feature], work.rows[node.start : node.stop]
    if column.first_bin != NONE:
        if not column.is_text:
            grown.low, grown.high = cut.low, cut.high
            for code in range(column.blank):
                goes_right[code] = code > cut.low
        goes_right[column.blank] = not cut.blanks_left
        return partition(rows, work.spare_rows, table.bins[cut.feature], goes_right)

    codes, marks = table.codes[cut.feature], work.marks
    if column.is_text:
        goes_right[column.blank] = not cut.blanks_left
        for row in rows:
            marks[row] = goes_right[codes[row]]
    else:
        low, high, stays = cut.low, cut.high, column.blank if cut.blanks_left else NONE
        low_row = high_row = rows[0]
        for row in rows:
            code = signed(codes[row])
            marks[row] = (code > low) & (code != stays)
            low_row = row if code == low else low_row
            high_row = row if code == high else high_row
        grown.low, grown.high = low_row, high_row
    no_table = goes_right[:0]
    for line in range(len(table.lists) if len(rows) > 2 else 0):
        partition(table.lists[line, node.start : node.stop], work.spare_rows, marks, no_table)
    return partition(rows, work.spare_rows, marks, no_table)


@inlined
def partition(rows: Ints, spare: Ints, codes: Ints, goes_right: Ints) -> int:
    """Move some rows behind the others, keeping their order. Return how many stay in front.

    Without `goes_right`, the codes themselves say who goes. Each row is written to both sides
    and only one side advances: a branch here would be mispredicted half the time.
    """
    n_right = 0
    for i in range(len(rows)):
        rows[unsigned(i - n_right)] = spare[unsigned(n_right)] = row = rows[i]
        n_right += signed(goes_right[codes[row]] if len(goes_right) else codes[row])
    n_left = len(rows) - n_right
    for i in range(n_right):
        rows[unsigned(n_left + i)] = spare[i]
    return n_left


@kernel
def weigh(rows: Ints, weights: Floats) -> float:
    if len(weights) == 0:
        return float(len(rows))
    weight = 0.0
    for row in rows:
        weight += weights[row]
    return weight


@inlined
def ask_threshold(grown: Record, cut: Record, blank: int, left: float, right: float) -> None:
    """Without blanks to learn from, any later ones will go to the heavier side."""
    blanks_left = cut.blanks_left if cut.saw_blanks else outweighs(left, right)
    grown.blank_branch = 0 if blanks_left else 1
    if cut.high == blank:
        grown.threshold, grown.low = math.inf, NONE


@kernel
def ask_categories(
    grown: Record, cut: Record, sides: Categories, listed: Ints, left: float, right: float
) -> bool:
    """List the side without blanks, or else the lighter. Return whether it is the cut's right."""
    present, goes_right = sides
    swapped = cut.blanks_left
    if not cut.saw_blanks:
        swapped = not outweighs(right, left) if goes_right[present[0]] else outweighs(left, right)
    for i in range(cut.n_present):
        if goes_right[present[i]] == swapped:
            listed[grown.category_start + grown.n_categories] = present[i]
            grown.n_categories += 1
    grown.blank_branch = 1
    if grown.n_categories == cut.n_present:
        grown.threshold = math.inf
    return swapped
