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
from dtutils.compiled.kernels.sorting import LOW_BITS, sort_keys
from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.constants import MOST_IN_A_GROUP

# The routes by which categories are moved to the left side, in the order that wins ties.
ONE_ALONE, FROM_LOWEST, FROM_HIGHEST, ALL_KNOWN = range(4)


@kernel
def scan_categories(
    bins: Array,
    keys: Ints,
    classes: Classes,
    sides: Categories,
    rules: Rules,
    node: Record,
    cut: Record,
) -> None:
    """Try each subset. If one is the best so far, leave it in `sides`."""
    counts, by_bin, logs = classes
    last, n_classes = len(bins) - 1, by_bin.shape[1]
    blank = Sums(signed(bins[last].n_rows), bins[last].weight, bins[last].total)
    for k in range(n_classes):
        counts[BLANKS, k] = by_bin[last, k]
    n_ordered = _put_in_order(bins, keys, counts, by_bin, rules, node)
    if rules.min_category_rows:
        n_grouped = min(n_ordered, MOST_IN_A_GROUP)
        lengths = last, n_grouped, n_grouped, last if blank.n_rows else 0
    else:
        lengths = 0, n_ordered, 0, last if blank.n_rows else 0

    best_route, best_step, n_rows, weight, total = NONE, 0, 0, 0.0, 0.0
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
                best_route, best_step = route, step
    if best_route == NONE:
        return
    cut.n_present = 0
    for i in range(last):
        sides.present[cut.n_present], sides.goes_right[bins[i].code] = bins[i].code, 1
        cut.n_present += signed(bins[i].n_rows > 0)
    for step in range(best_step if best_route == ONE_ALONE else 0, best_step + 1):
        sides.goes_right[bins[_bin_at(keys, n_ordered, best_route, step)].code] = 0


@inlined
def _bin_at(keys: Ints, n_ordered: int, route: int, step: int) -> int:
    if route == FROM_LOWEST:
        return keys[0, step] & LOW_BITS
    return keys[0, n_ordered - 1 - step] & LOW_BITS if route == FROM_HIGHEST else step


@kernel
def _put_in_order(
    bins: Array, keys: Ints, counts: Floats, by_bin: Floats, rules: Rules, node: Record
) -> int:
    """Sort the common categories by their means, and tied ones by their codes. Count them."""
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
    sort_keys(keys, n_common)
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
