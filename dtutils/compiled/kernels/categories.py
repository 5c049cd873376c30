"""Find a category column's best subset, as `subsets` in `tree/questions.py` does."""

import math

import numpy as np

from dtutils.compiled.kernels.bundles import (
    BLANKS,
    LEFT,
    NONE,
    TOTAL,
    Categories,
    Classes,
    Record,
    Rules,
    Sums,
)
from dtutils.compiled.kernels.jit import inlined, kernel, signed
from dtutils.compiled.kernels.scoring import offer
from dtutils.compiled.kernels.sorting import LOW_BITS
from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.constants import MOST_IN_A_GROUP

# The routes by which categories are moved to the left side, in the order that wins ties.
ONE_ALONE, FROM_LOWEST, FROM_HIGHEST, ALL_KNOWN = range(4)


@kernel
def scan_categories(
    bins: Array,
    keys: Ints,
    n_ordered: int,
    classes: Classes,
    rules: Rules,
    node: Record,
    cut: Record,
) -> None:
    """Try each subset. The best leaves its route in `cut.high`, and its last step in `cut.low`."""
    counts, by_bin, logs = classes
    last, n_classes = len(bins) - 1, by_bin.shape[1]
    blank = Sums(signed(bins[last].n_rows), bins[last].weight, bins[last].total)
    for k in range(n_classes):
        counts[BLANKS, k] = by_bin[last, k]
    if rules.min_category_rows:
        n_grouped = min(n_ordered, MOST_IN_A_GROUP)
        lengths = last, n_grouped, n_grouped, last if blank.n_rows else 0
    else:
        lengths = 0, n_ordered, 0, last if blank.n_rows else 0

    n_rows, weight, total = 0, 0.0, 0.0
    for route in range(4):
        for step in range(lengths[route]):
            if step == 0 or route == ONE_ALONE:
                n_rows, weight, total = 0, 0.0, 0.0
                for k in range(n_classes):
                    counts[LEFT, k] = 0.0
            i = _bin_at(keys, n_ordered, route, step)
            n_rows += signed(bins[i].n_rows)
            weight, total = weight + bins[i].weight, total + bins[i].total
            for k in range(n_classes):
                counts[LEFT, k] += by_bin[i, k]
            if n_rows == 0 or (route == ALL_KNOWN and step < last - 1):
                continue
            if offer(cut, node, rules, logs, counts, Sums(n_rows, weight, total), blank):
                cut.high, cut.low = route, step


@kernel
def note_sides(bins: Array, keys: Ints, n_ordered: int, cut: Record, sides: Categories) -> None:
    """Keep the best subset, before the next column's sums take the place of these."""
    present, goes_right = sides
    cut.n_present = 0
    for i in range(len(bins) - 1):
        present[cut.n_present], goes_right[bins[i].code] = bins[i].code, 1
        cut.n_present += signed(bins[i].n_rows > 0)
    for step in range(cut.low if cut.high == ONE_ALONE else 0, cut.low + 1):
        goes_right[bins[_bin_at(keys, n_ordered, cut.high, step)].code] = 0


@inlined
def _bin_at(keys: Ints, n_ordered: int, route: int, step: int) -> int:
    if route == FROM_LOWEST:
        return keys[0, step] & LOW_BITS
    return keys[0, n_ordered - 1 - step] & LOW_BITS if route == FROM_HIGHEST else step


@kernel
def order_categories(
    bins: Array, keys: Ints, counts: Floats, by_bin: Floats, rules: Rules, node: Record
) -> int:
    """Give the common categories keys that sort by their means, then their codes. Count them."""
    lead = _majority_class(counts, node) if rules.n_classes > 2 else NONE
    n_common, largest = 0, 0.0
    for i in range(len(bins) - 1):
        if bins[i].n_rows >= max(rules.min_category_rows, 1):
            keys[0, n_common] = i
            largest = max(largest, abs(_mean(bins, by_bin, i, lead)))
            n_common += 1
    step = TOLERANCE * (largest + math.sqrt(max(node.impurity, 0.0))) or 1.0
    for i in range(n_common):
        keys[0, i] += signed(np.rint(_mean(bins, by_bin, keys[0, i], lead) / step)) << 32
    return n_common


@inlined
def _mean(bins: Array, by_bin: Floats, i: int, lead: int) -> float:
    return (bins[i].total if lead == NONE else by_bin[i, lead]) / bins[i].weight


@inlined
def _majority_class(counts: Floats, node: Record) -> int:
    most, lead = 0.0, 0
    for k in range(counts.shape[1]):
        most = max(most, counts[TOTAL, k])
    while counts[TOTAL, lead] / node.weight < most / node.weight - TOLERANCE:
        lead += 1
    return lead
